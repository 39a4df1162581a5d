import type { ComparisonBaseline } from '../api/comparison';
import type { Companions } from '../api/info';
import type { Selection, TimeRange } from '../api/selection';
import type { Trace } from '../model/trace';
import type { BenchmarkResult } from '../text/benchmarkOutput';
import { PROC_CATEGORIES } from './colorCategories';
import { CounterPeakIndex } from './indexes/counterBlocks';
import { SpanAggregateIndex } from './indexes/spanAggregates';
import { StateCountIndex } from './indexes/stateCounts';
import { clampNs } from './time';
import { SpanSeries } from './timeline/series';

/** A trace with the indexes that the findings need. Every other index is built on first use. */
export class Analysis {
  complete = false;
  /** The recordings that this one is compared with. */
  baseline?: ComparisonBaseline;
  /** Counts the changes of `baseline`, for caches. */
  comparisons = 0;

  companions: Companions = {};
  /** From `companions.benchmarkOutput`. */
  benchmarkResults: BenchmarkResult[] = [];
  readonly spanAggregates: SpanAggregateIndex;
  readonly stateCounts: StateCountIndex;
  readonly heap: CounterPeakIndex;
  readonly heapLimit: CounterPeakIndex;
  readonly procSeries: SpanSeries[] = [];

  constructor(readonly trace: Trace) {
    this.spanAggregates = new SpanAggregateIndex(trace);
    this.stateCounts = new StateCountIndex(trace);
    this.heap = new CounterPeakIndex(trace.heapBytes);
    this.heapLimit = new CounterPeakIndex(trace.heapLimitBytes);
  }

  /** Indexes what was read since the last call, while it is still in the processor's cache. */
  updateIndex(): void {
    const { trace, procSeries } = this;
    for (const rows of trace.spans.byProc.slice(procSeries.length)) {
      procSeries.push(new SpanSeries(trace, rows, PROC_CATEGORIES, 'track'));
    }
    this.stateCounts.updateIndex();
    this.spanAggregates.updateIndex(this.complete);
    this.heap.updateIndex();
    this.heapLimit.updateIndex();
  }

  finish(): void {
    this.complete = true;
    this.updateIndex();
  }

  /** The selected part of what is loaded. */
  getRange({ range }: Selection): TimeRange {
    return range ? clipRange(range, this.trace.range) : this.trace.range;
  }
}

export function clipRange(range: TimeRange, bounds: TimeRange): TimeRange {
  const clip = (ns: number): number => clampNs(ns, bounds.fromNs, bounds.toNs);
  return { fromNs: clip(range.fromNs), toNs: clip(Math.max(range.fromNs, range.toNs)) };
}
