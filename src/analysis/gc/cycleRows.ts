/** What each collection cost. */

import type { TimeRange } from '../../api/selection';
import type { Collection } from '../../model/collections';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { TrackState } from '../../model/trackState';
import { MIB } from '../../text/units';
import { type Analysis, clipRange } from '../analysis';
import { type Coroutine, forEachRow, memoizeByOwner, memoizeCoroutine } from '../coroutine';
import { listCollectionRows } from '../indexes/collectionColumns';
import { getPauseIndex } from '../indexes/pauseIndex';
import { CountedState } from '../indexes/stateCounts';
import type { ItemList } from '../tables/table';
import { sumBy } from '../time';
import { getSpanCosts, type SpanCosts } from './cycleSpans';

export interface CycleRow extends Partial<Pick<SpanCosts, 'stallNs' | 'cpuNs'>> {
  row: number;
  collection: Collection;
  pauseNs?: number;
  peakWaiting?: number;
}

const CYCLES_PER_CHUNK = 256;

/** Its pauses, plus what it took from single tracks. */
export function getCycleLostNs({ pauseNs, stallNs, collection }: CycleRow): number | undefined {
  const pausedNs = pauseNs ?? collection.untimedPauses?.totalNs;
  const stalledNs = stallNs ?? collection.markCpuNs?.assistNs;
  return pausedNs === undefined ? stalledNs : pausedNs + (stalledNs ?? 0);
}

export function getMarkNsPerLiveMib({
  cpuNs,
  collection: { markCpuNs, heapAfterBytes },
}: CycleRow): number | undefined {
  const parts = cpuNs ?? (markCpuNs && Object.values(markCpuNs));
  return parts && heapAfterBytes ? sumBy(parts, (ns) => ns) / (heapAfterBytes / MIB) : undefined;
}

const getPauseBounds = memoizeByOwner((trace: Trace) => {
  const { startNs, endNs, count } = trace.pauses;
  const index = getPauseIndex(trace);
  const firstStartsNs = new Float64Array(trace.collections.length).fill(Infinity);
  const lastEndsNs = new Float64Array(trace.collections.length).fill(-Infinity);
  for (let row = 0; row < count; row++) {
    const owner = index.getOwnerRow(row);
    if (owner === NONE) continue;
    firstStartsNs[owner] = Math.min(firstStartsNs[owner], startNs[row]);
    lastEndsNs[owner] = Math.max(lastEndsNs[owner], endNs[row]);
  }
  return { firstStartsNs, lastEndsNs };
});

/** The collection with all its pauses, which may begin before it or end after it. */
export function getCycleExtent(trace: Trace, { row, collection: { startNs, endNs } }: CycleRow): TimeRange {
  const { firstStartsNs, lastEndsNs } = getPauseBounds(trace);
  return { fromNs: Math.min(startNs, firstStartsNs[row]), toNs: Math.max(endNs, lastEndsNs[row]) };
}

/** By index in `rows`. Undefined if no track can wait for the collector. */
function* listPeaksWaiting(
  { trace, stateCounts }: Analysis,
  range: TimeRange,
  rows: Int32Array,
): Coroutine<number[] | undefined> {
  if (!trace.hasAllTrackStates && !trace.spanAttributes.trackState.includes(TrackState.GcWait)) return undefined;
  const peaks: number[] = [];
  const addPeak = (index: number): void => {
    const { startNs, endNs } = trace.collections[rows[index]];
    peaks.push(stateCounts.getPeak(CountedState.GcWaiting, clipRange({ fromNs: startNs, toNs: endNs }, range)));
  };
  yield* forEachRow(rows.length, addPeak, CYCLES_PER_CHUNK);
  return peaks;
}

/** A log has too many cycles to keep an object for each. */
export const listCycleRows = memoizeCoroutine(1, function* (analysis: Analysis, range: TimeRange): Coroutine<
  ItemList<CycleRow>
> {
  const { trace } = analysis;
  const { collections, hasAllTrackStates } = trace;
  const rows = listCollectionRows(trace, range);
  const pausesNs = getPauseIndex(trace).sumByCollection(range);
  yield;
  const hasSpanCosts = trace.capabilities.gcWaits !== 'absent' && rows.length > 0;
  const costs = hasSpanCosts ? yield* getSpanCosts(analysis, range, [...rows]) : undefined;
  const peaks = yield* listPeaksWaiting(analysis, range, rows);
  return {
    length: rows.length,
    at(index) {
      const row = rows[index];
      return {
        row,
        collection: collections[row],
        pauseNs: Number.isNaN(pausesNs[row]) ? undefined : pausesNs[row],
        stallNs: costs?.[index].stallNs,
        cpuNs: hasAllTrackStates ? costs?.[index].cpuNs : undefined,
        peakWaiting: peaks?.[index],
      };
    },
  };
});
