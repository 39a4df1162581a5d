/** Finds the GC workers' lanes, and the phases of each pause. */

import { type Coroutine, forEachChunk, memoizeByOwner, memoizeCoroutine } from '../../analysis/coroutine';
import { overlapsRange } from '../../analysis/time';
import type { TimeRange } from '../../api/selection';
import type { IntervalTable } from '../../model/intervals';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';

/** Marks the lanes that are workers'. */
export const getWorkerLaneMask = memoizeByOwner(({ phaseLanes }: Trace) =>
  Uint8Array.from(phaseLanes, ({ kind }) => Number(kind === 'worker')),
);

export function hasWorkerPhases({ phaseLanes }: Trace): boolean {
  return phaseLanes.some(({ kind }) => kind === 'worker');
}

/** How many workers ran a phase in the range. A JVM may use more in some pauses than in others. */
export function* countWorkers(trace: Trace, range: TimeRange): Coroutine<number> {
  const { startNs, endNs, owner, count } = trace.phases;
  const isUnseen = getWorkerLaneMask(trace).slice();
  let workerCount = 0;
  yield* forEachChunk(count, (from, to) => {
    for (let row = from; row < to; row++) {
      if (isUnseen[owner[row]] === 0 || !overlapsRange(startNs[row], endNs[row], range)) continue;
      isUnseen[owner[row]] = 0;
      workerCount++;
    }
  });
  return workerCount;
}

type Extent = [first: number, last: number];
const NO_EXTENT: Extent = [0, -1];

/**
 * The workers' phases and the others lie in separate runs of rows, so each collection has an extent for either kind.
 */
function getExtentKey(collectionId: number, isWorker: number): number {
  return 2 * collectionId + isWorker;
}

/** `kindOfLane` is 1 for a worker, 0 for another lane of pauses, and NONE for the rest. */
function updateExtents(
  found: Map<number, Extent>,
  { parent, owner }: IntervalTable,
  kindOfLane: Int8Array,
  from: number,
  to: number,
): void {
  for (let row = from | 0, end = to | 0; row < end;) {
    const first = row++;
    const collectionId = parent[first];
    const kind = kindOfLane[owner[first]];
    while (row < end && parent[row] === collectionId && kindOfLane[owner[row]] === kind) row++;
    if (collectionId === NONE || kind === NONE) continue;
    const key = getExtentKey(collectionId, kind);
    const extent = found.get(key);
    if (extent) extent[1] = row - 1;
    else found.set(key, [first, row - 1]);
  }
}

/** For each collection, the rows between which the phases of its pauses lie. */
const getExtents = memoizeCoroutine(1, function* (trace: Trace): Coroutine<Map<number, Extent>> {
  const { phases, phaseLanes } = trace;
  const found = new Map<number, Extent>();
  const isWorker = getWorkerLaneMask(trace);
  const kindOfLane = Int8Array.from(phaseLanes, ({ kind }, lane) => (kind === 'concurrent' ? NONE : isWorker[lane]));
  yield* forEachChunk(phases.count, (from, to) => updateExtents(found, phases, kindOfLane, from, to));
  return found;
});

/**
 * The rows of the phases that begin in the pause, on the workers' lanes or on the others, in order of start within each
 * lane. The next call overwrites them.
 */
export type PhasesOfPause = (pause: number, lanes: 'workers' | 'others') => Int32Array;

export function* indexPausePhases(trace: Trace): Coroutine<PhasesOfPause> {
  const byCollection = yield* getExtents(trace);
  const isWorker = getWorkerLaneMask(trace);
  let scratch = new Int32Array(0);
  return (pause, lanes) => {
    const { startNs, parent, owner } = trace.phases;
    const { collectionId = NONE, startNs: fromNs, endNs: toNs } = trace.pauses.get(pause);
    const laneKind = Number(lanes === 'workers');
    const [first, last] = byCollection.get(getExtentKey(collectionId, laneKind)) ?? NO_EXTENT;
    if (scratch.length <= last - first) scratch = new Int32Array(2 * (last - first + 1));
    const rows = scratch;
    let count = 0;
    for (let row = first; row <= last; row++) {
      const isOfPause = parent[row] === collectionId && startNs[row] >= fromNs && startNs[row] <= toNs;
      if (isOfPause && isWorker[owner[row]] === laneKind) rows[count++] = row;
    }
    return rows.subarray(0, count);
  };
}
