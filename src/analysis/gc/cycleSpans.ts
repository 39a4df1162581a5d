/** The time of the collector's spans, by cycle. A span counts for the last cycle that began before it. */

import type { TimeRange } from '../../api/selection';
import type { Collection } from '../../model/collections';
import { GcCost, TrackState } from '../../model/trackState';
import type { Analysis } from '../analysis';
import { type Coroutine, memoizeCoroutine } from '../coroutine';
import { createAttributeMask, type SpanBatch, scanSpans } from '../selection/scan';
import { isGcCpuTime } from './utilization';

export interface SpanCosts {
  /** Its part of the GC blocking profile, until the next collection begins. */
  stallNs: number;
  /** Indexed by `TrackState`; assists are under Running. */
  cpuNs: number[];
  lastEndNs: number;
}

/** Sums the time in `range` of the spans that start in [`starts.fromNs`, `starts.toNs`). */
function* sumSpanCosts(
  analysis: Analysis,
  range: TimeRange,
  collections: Collection[],
  starts: TimeRange = { fromNs: -Infinity, toNs: Infinity },
): Coroutine<SpanCosts[]> {
  const { trace } = analysis;
  const { spans, spanAttributes } = trace;
  const costs = collections.map(() => ({
    stallNs: 0,
    cpuNs: new Array<number>(TrackState.MarkIdle + 1).fill(0),
    lastEndNs: -Infinity,
  }));
  const isMarking = createAttributeMask(
    trace,
    (id) =>
      spanAttributes.trackState[id] === TrackState.MarkIdle ||
      (isGcCpuTime(spanAttributes, id) && spanAttributes.gcCost[id] !== GcCost.Sweep),
  );
  const isStall = createAttributeMask(trace, (id) => spanAttributes.gcCost[id] !== GcCost.None);
  let cycle = 0;
  let isPastStarts = false;
  const addBatch: SpanBatch = (batch, ns, count) => {
    for (let index = 0; index < count; index++) {
      const startNs = spans.startNs(batch[index]);
      isPastStarts = startNs >= starts.toNs;
      if (isPastStarts || startNs < starts.fromNs) continue;
      const id = spans.attributesId[batch[index]];
      while (cycle + 1 < collections.length && collections[cycle + 1].startNs <= startNs) cycle++;
      const cost = costs[cycle];
      if (isMarking[id]) cost.cpuNs[spanAttributes.trackState[id]] += ns[index];
      cost.stallNs += isStall[id] * ns[index];
      cost.lastEndNs = Math.max(cost.lastEndNs, Math.max(startNs, range.fromNs) + ns[index]);
    }
  };
  const scanRange = { fromNs: Math.max(range.fromNs, starts.fromNs), toNs: range.toNs };
  const attributeMask = isMarking.map((bit, id) => bit | isStall[id]);
  for (const _ of scanSpans(analysis, { range: scanRange }, attributeMask, addBatch)) {
    if (isPastStarts) break;
    yield;
  }
  return costs;
}

const sumAllSpanCosts = memoizeCoroutine(1, (analysis: Analysis) =>
  sumSpanCosts(analysis, analysis.trace.range, analysis.trace.collections),
);

/** `rows` are those of the collections that overlap `range`, and not empty. Only the cycles at its edges are scanned. */
export function* getSpanCosts(analysis: Analysis, range: TimeRange, rows: number[]): Coroutine<SpanCosts[]> {
  const allCosts = yield* sumAllSpanCosts(analysis);
  const collections = rows.map((row) => analysis.trace.collections[row]);
  // The first cycle also takes the spans before it.
  const headEnd = Math.max(1, collections.findLastIndex(({ startNs }) => startNs <= range.fromNs) + 1);
  const clippedIndex = rows.findIndex((row, index) => index >= headEnd && allCosts[row].lastEndNs > range.toNs);
  const tailStart = clippedIndex < 0 ? rows.length : clippedIndex;
  const getStartNs = (index: number): number => collections[index]?.startNs ?? Infinity;
  const [head, tail] = [collections.slice(0, headEnd), collections.slice(tailStart)];
  return [
    ...(yield* sumSpanCosts(analysis, range, head, { fromNs: -Infinity, toNs: getStartNs(headEnd) })),
    ...rows.slice(headEnd, tailStart).map((row) => allCosts[row]),
    ...(tail.length > 0
      ? yield* sumSpanCosts(analysis, range, tail, { fromNs: getStartNs(tailStart), toNs: Infinity })
      : []),
  ];
}
