import type { Distribution } from '../../api/records';
import type { Selection, TimeRange } from '../../api/selection';
import type { Collection } from '../../model/collections';
import type { AttributesId } from '../../model/spanAttributes';
import type { Trace } from '../../model/trace';
import type { Analysis } from '../analysis';
import { type Coroutine, memoizeCoroutine } from '../coroutine';
import { getDistribution, sortByDuration } from '../distribution';
import { listCollections } from '../indexes/collectionColumns';
import { getCycleCoverage } from '../indexes/coverage';
import type { IncrementalSort } from '../indexes/incrementalSort';
import { getPauseNs, listPauseRows } from '../indexes/pauseIndex';
import { getAttributeTotals } from '../selection/scan';
import { divideOrZero, getOverlapNs, sumBy } from '../time';
import { isGcCpuTime } from './utilization';

/** The durations in `range` of the pauses at `rows`, which it reorders. By default, of the collector's. */
export function sortPauses(
  { pauses }: Trace,
  range: TimeRange,
  rows = listPauseRows(pauses, range, 'gc'),
): Coroutine<IncrementalSort> {
  return sortByDuration(rows, (row) => getPauseNs(pauses, row, range));
}

/** The selection's time at the attribute rows that pass the test. */
export function* sumTimeWhere(
  analysis: Analysis,
  selection: Selection,
  test: (attributesId: AttributesId) => boolean,
): Coroutine<number> {
  const { ns } = yield* getAttributeTotals(analysis, selection);
  let totalNs = 0;
  for (let attributesId = 0; attributesId < ns.length; attributesId++)
    if (ns[attributesId] > 0 && test(attributesId)) totalNs += ns[attributesId];
  return totalNs;
}

/** The CPU time that the program could have used: GOMAXPROCS over the range. 0 where the trace has no Ps. */
export function getCapacityNs({ procs }: Trace, range: TimeRange): number {
  let ns = 0;
  for (let row = 0; row < procs.count; row++) {
    const [fromNs, toNs] = [row > 0 ? procs.timeNs[row] : 0, row + 1 < procs.count ? procs.timeNs[row + 1] : Infinity];
    ns += procs.value[row] * getOverlapNs(fromNs, toNs, range);
  }
  return ns;
}

/** From the reader's running total, else the sum of the heap's rises. Undefined if the file has neither. */
export function getAllocatedBytes(
  { allocatedBytes: total, heapBytes, heapAllocations, heapShowsAllocation }: Trace,
  { fromNs, toNs }: TimeRange,
): number | undefined {
  // Each end is rounded, not the difference, so that adjacent ranges add up exactly.
  if (total.count > 0) return Math.round(total.interpolateAt(toNs)) - Math.round(total.interpolateAt(fromNs));
  if (heapBytes.count < 2 || !heapShowsAllocation) return undefined;
  const { value } = heapBytes;
  let bytes = 0;
  for (let row = Math.max(1, heapBytes.findSample(fromNs) + 1), last = heapBytes.findSample(toNs); row <= last; row++) {
    bytes += heapAllocations.count > 0 ? heapAllocations.bytes[row] : Math.max(0, value[row] - value[row - 1]);
  }
  return bytes;
}

/** What the collector did in a range. These belong to the whole program, so no scope applies. */
export interface GcTotals {
  /** Those that overlap the range. */
  collections: Collection[];
  cycles: number;
  /** The time during which a collection was under way. */
  activeNs: number;
  /** Percentiles cover only the pauses whose times are recorded. */
  pauses: Distribution;
  /** Null if the file gives only the total pause time of some collection. */
  pauseCount: number | null;
  /** Of all Ps' time, the share that went to marking and sweeping. Undefined where the trace has no Ps. */
  cpuShare: number | undefined;
}

/** The CPU time of assists and background workers, where the file has it by cycle and not as spans. */
function getMarkCpuNs(collections: Collection[], range: TimeRange): number {
  return sumBy(collections, ({ markCpuNs, startNs, endNs }) => {
    if (!markCpuNs) return 0;
    const fraction = endNs > startNs ? getOverlapNs(startNs, endNs, range) / (endNs - startNs) : 1;
    return (markCpuNs.assistNs + markCpuNs.backgroundNs) * fraction;
  });
}

function addUntimedPauses(
  timedPauses: Distribution,
  collections: Collection[],
  range: TimeRange,
): Pick<GcTotals, 'pauses' | 'pauseCount'> {
  const pauses = { ...timedPauses };
  let pauseCount: number | null = pauses.count;
  for (const { startNs, untimedPauses } of collections) {
    // They count where their collection begins, so that the two sides of a split add up.
    if (!untimedPauses || Math.max(0, startNs) < range.fromNs) continue;
    pauses.totalNs += untimedPauses.totalNs;
    pauses.maxNs = Math.max(pauses.maxNs ?? 0, untimedPauses.maxNs);
    pauseCount = pauseCount === null || untimedPauses.count === undefined ? null : pauseCount + untimedPauses.count;
  }
  return { pauses, pauseCount };
}

export const GC_CPU_HINT = 'The share of GOMAXPROCS that went to dedicated and fractional workers, assists and sweeps.';

export const getGcTotals = memoizeCoroutine(2, computeGcTotals);

function* computeGcTotals(analysis: Analysis, range: TimeRange): Coroutine<GcTotals> {
  const { trace } = analysis;
  const cpuNs = yield* sumTimeWhere(analysis, { range }, (attributesId) =>
    isGcCpuTime(trace.spanAttributes, attributesId),
  );
  const collections = listCollections(trace, range);
  const timedPauses = yield* getDistribution(yield* sortPauses(trace, range));
  return {
    collections,
    cycles: collections.length,
    activeNs: getCycleCoverage(trace).getCoveredNs(range.fromNs, range.toNs),
    ...addUntimedPauses(timedPauses, collections, range),
    cpuShare:
      trace.procs.count > 0
        ? divideOrZero(cpuNs + getMarkCpuNs(collections, range), getCapacityNs(trace, range))
        : undefined,
  };
}

/** Bytes freed over the whole length of the collections that record them. One without a kind began before the trace. */
export function getFreedBytesPerSec(collections: Collection[]): number | undefined {
  const known = collections.filter(
    ({ kind, freedBytes, endNs }) => kind && freedBytes !== undefined && Number.isFinite(endNs),
  );
  const seconds = sumBy(known, ({ startNs, endNs }) => endNs - startNs) / 1e9;
  return seconds > 0 ? sumBy(known, ({ freedBytes = 0 }) => freedBytes) / seconds : undefined;
}
