import type { Scope, TimeRange } from '../../api/selection';
import type { IntervalTable } from '../../model/intervals';
import { NONE, Table } from '../../model/table';
import type { Trace } from '../../model/trace';
import type { TrackId } from '../../model/tracks';
import { type Coroutine, forEachChunk, forEachRow, memoizeCoroutine } from '../coroutine';
import { findRowsByName, selectRows } from '../indexes/grouping';
import { findScopeRow } from '../timeline/identities';

/** Intervals of tracks' time. Each track's are chained in order of start, and may overlap. 24 bytes a row. */
class TrackIntervalTable extends Table {
  track = new Int32Array(0);
  startNs = new Float64Array(0);
  endNs = new Float64Array(0);
  next = new Int32Array(0);

  add(track: TrackId, startNs: number, endNs: number): void {
    if (track === NONE) return;
    const row = this.addRow();
    this.track[row] = track;
    this.startNs[row] = startNs;
    this.endNs[row] = endNs;
  }
}

/** In `first`, a track that counts for all its lifetime. */
const WHOLE = -2;

/** Measures how much of a track's interval is in a scope. Call it for each track in order of time. */
export class ScopeCursor {
  private readonly at: Int32Array;

  constructor(
    private readonly first: Int32Array,
    private readonly intervals: TrackIntervalTable,
  ) {
    this.at = intervals.count > 0 ? first.slice() : first;
  }

  rewind(track: TrackId): void {
    this.at[track] = this.first[track];
  }

  /** Marks the spans whose tracks still have time in the scope. */
  markInScope(spans: Int32Array, count: number, trackBySpan: Int32Array, isInScope: Uint8Array): void {
    const { at } = this;
    for (let index = 0; index < count; index++) isInScope[index] = Number(at[trackBySpan[spans[index]]] !== NONE);
  }

  /** Negative if none of it is. An instant that is in the scope gives 0. */
  getSharedNs(track: TrackId, fromNs: number, toNs: number): number {
    let row = this.at[track];
    if (row === WHOLE) return toNs - fromNs;
    const { startNs, endNs, next } = this.intervals;
    while (row !== NONE && endNs[row] <= fromNs) row = next[row];
    this.at[track] = row;
    if (fromNs === toNs) return row !== NONE && startNs[row] <= fromNs ? 0 : -1;
    let sharedNs = 0;
    for (let reachedNs = fromNs; row !== NONE && startNs[row] < toNs && reachedNs < toNs; row = next[row]) {
      const stopNs = Math.min(endNs[row], toNs);
      if (stopNs <= reachedNs) continue;
      sharedNs += stopNs - Math.max(startNs[row], reachedNs);
      reachedNs = stopNs;
    }
    return sharedNs > 0 ? sharedNs : -1;
  }
}

class ScopeMask {
  /** Each track's first interval, WHOLE or NONE. */
  readonly first: Int32Array;
  readonly intervals = new TrackIntervalTable();
  /** No time of the scope lies outside. */
  readonly bounds: TimeRange = { fromNs: Infinity, toNs: -Infinity };

  constructor(tracks: number) {
    this.first = new Int32Array(tracks).fill(NONE);
  }

  hasTrack(track: TrackId): boolean {
    return track !== NONE && this.first[track] !== NONE;
  }

  createCursor(): ScopeCursor {
    return new ScopeCursor(this.first, this.intervals);
  }

  *addTracks(tracks: ArrayLike<TrackId>): Coroutine<void> {
    Object.assign(this.bounds, { fromNs: -Infinity, toNs: Infinity });
    yield* forEachRow(tracks.length, (index) => {
      this.first[tracks[index]] = WHOLE;
    });
  }

  *addIntervals({ owner, startNs, endNs }: IntervalTable, rows: Int32Array): Coroutine<void> {
    const { intervals, bounds } = this;
    yield* forEachChunk(rows.length, (from, to) => {
      for (let index = from; index < to; index++) {
        const row = rows[index];
        intervals.add(owner[row], startNs[row], endNs[row]);
        bounds.fromNs = Math.min(bounds.fromNs, startNs[row]);
        bounds.toNs = Math.max(bounds.toNs, endNs[row]);
      }
    });
  }

  /** `secondRun` is the first interval of the second call of `addIntervals`. */
  *linkIntervals(secondRun: number): Coroutine<void> {
    const { track, startNs, next, count } = this.intervals;
    const { first } = this;
    const order = mergeByStart(startNs, secondRun, count);
    yield* forEachChunk(count, (from, to) => {
      for (let index = from; index < to; index++) {
        const row = order[count - 1 - index];
        next[row] = first[track[row]];
        first[track[row]] = row;
      }
    });
  }
}

/** Merges two runs that are each in order of start: that of tasks and that of regions. Unknown starts go first. */
function mergeByStart(startNs: Float64Array, secondRun: number, count: number): Int32Array {
  const order = new Int32Array(count);
  let size = 0;
  for (let row = 0; row < count; row++) if (startNs[row] === -Infinity) order[size++] = row;
  for (let a = 0, b = secondRun; size < count;) {
    const row = b === count || (a < secondRun && startNs[a] <= startNs[b]) ? a++ : b++;
    if (startNs[row] !== -Infinity) order[size++] = row;
  }
  return order;
}

/** The regions of these tasks that lie on other goroutines than the one that began the task. */
function* findRegionsOnOtherTracks({ tasks, regions }: Trace, rows: Int32Array): Coroutine<Int32Array> {
  const isChosen = new Uint8Array(tasks.count);
  yield* forEachRow(rows.length, (index) => {
    isChosen[rows[index]] = 1;
  });
  return yield* selectRows(regions.count, (row) => {
    const task = regions.parent[row];
    return task !== NONE && isChosen[task] === 1 && regions.owner[row] !== tasks.owner[task];
  });
}

const TABLES = {
  group: 'tracks',
  track: 'tracks',
  taskType: 'tasks',
  task: 'tasks',
  regionType: 'regions',
  region: 'regions',
} as const;

/** A task's time is that of the goroutine that began it, and of its regions on other goroutines. */
export const getScopeMask = memoizeCoroutine(2, function* (trace: Trace, scope: Scope): Coroutine<ScopeMask> {
  const mask = new ScopeMask(trace.tracks.count);
  const table = TABLES[scope.kind];
  const rows =
    'name' in scope
      ? yield* findRowsByName(trace, table, scope.name)
      : Int32Array.of(findScopeRow(trace, scope)).filter((row) => row !== NONE);
  if (table === 'tracks') {
    yield* mask.addTracks(rows);
    return mask;
  }
  yield* mask.addIntervals(trace[table], rows);
  const secondRun = mask.intervals.count;
  if (table === 'tasks') yield* mask.addIntervals(trace.regions, yield* findRegionsOnOtherTracks(trace, rows));
  yield* mask.linkIntervals(secondRun);
  return mask;
});

/** Tests whether an instant on a track is in the scope, if there is one. Call it in order of time. */
export function* createScopeFilter(
  trace: Trace,
  scope?: Scope,
): Coroutine<(track: TrackId, timeNs: number) => boolean> {
  if (!scope) return () => true;
  const cursor = (yield* getScopeMask(trace, scope)).createCursor();
  return (track, timeNs) => track !== NONE && cursor.getSharedNs(track, timeNs, timeNs) === 0;
}
