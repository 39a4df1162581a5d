import type { IntervalTable } from '../../model/intervals';
import type { Trace } from '../../model/trace';
import { type Coroutine, forEachChunk, memoizeCoroutine } from '../coroutine';

/** The rows that hold each key, in their own order. */
export type Grouping = (key: number) => Int32Array;

function countKeys(keys: ArrayLike<number>, offsets: Int32Array, from: number, to: number): void {
  for (let row = from; row < to; row++) {
    const key = keys[row] | 0;
    if (key >= 0) offsets[key + 2]++;
  }
}

function scatterRows(keys: ArrayLike<number>, offsets: Int32Array, rows: Int32Array, from: number, to: number): void {
  for (let row = from; row < to; row++) {
    const key = keys[row] | 0;
    if (key >= 0) rows[offsets[key + 1]++] = row;
  }
}

/** A counting sort, at 4 bytes a row and a key. Rows with a negative key are left out. */
function* groupRows(keys: ArrayLike<number>, count: number, keyCount: number): Coroutine<Grouping> {
  const offsets = new Int32Array(keyCount + 2);
  yield* forEachChunk(count, (from, to) => countKeys(keys, offsets, from, to));
  yield* forEachChunk(keyCount, (from, to) => {
    for (let key = from; key < to; key++) offsets[key + 2] += offsets[key + 1];
  });
  const rows = new Int32Array(offsets[keyCount + 1]);
  yield* forEachChunk(count, (from, to) => scatterRows(keys, offsets, rows, from, to));
  return (key) => (key >= 0 && key < keyCount ? rows.subarray(offsets[key], offsets[key + 1]) : rows.subarray(0, 0));
}

export const groupRowsByName = memoizeCoroutine(3, (trace: Trace, table: 'tracks' | 'tasks' | 'regions') =>
  groupRows(trace[table].name, trace[table].count, trace.strings.count),
);

export const groupMarkersByTrack = memoizeCoroutine(2, (trace: Trace, table: 'logs' | 'cpuSamples') =>
  groupRows(trace[table].track, trace[table].count, trace.tracks.count),
);

export const groupRegionsByTrack = memoizeCoroutine(1, ({ regions, tracks }: Trace) =>
  groupRows(regions.owner, regions.count, tracks.count),
);

export const groupPhasesByLane = memoizeCoroutine(1, ({ phases, phaseLanes }: Trace) =>
  groupRows(phases.owner, phases.count, phaseLanes.length),
);

/** A task's regions, child tasks or logs. */
export const groupRowsByTask = memoizeCoroutine(3, (trace: Trace, table: 'regions' | 'tasks' | 'logs') =>
  groupRows(table === 'logs' ? trace.logs.value : trace[table].parent, trace[table].count, trace.tasks.count),
);

/** `groupRowsByTask` for the regions of a few tasks, without the memory for all. */
export function* groupRegionsOfTasks({ regions, tasks }: Trace, chosen: Int32Array): Coroutine<Grouping> {
  const isChosen = new Uint8Array(tasks.count);
  for (const task of chosen) isChosen[task] = 1;
  const lists = new Map<number, number[]>(Array.from(chosen, (task) => [task, []]));
  yield* forEachChunk(regions.count, (from, to) => {
    const { parent } = regions;
    for (let row = from; row < to; row++)
      if (parent[row] >= 0 && isChosen[parent[row]]) lists.get(parent[row])?.push(row);
  });
  return (task) => Int32Array.from(lists.get(task) ?? []);
}

export function* findRowsByName(
  trace: Trace,
  table: 'tracks' | 'tasks' | 'regions',
  name: string,
): Coroutine<Int32Array> {
  return (yield* groupRowsByName(trace, table))(trace.strings.find(name) ?? -1);
}

/** The rows of [0, count) that pass the test. */
export function* selectRows(count: number, test: (row: number) => boolean): Coroutine<Int32Array> {
  const kept = new Int32Array(count);
  let size = 0;
  yield* forEachChunk(count, (from, to) => {
    for (let row = from; row < to; row++) if (test(row)) kept[size++] = row;
  });
  return kept.subarray(0, size);
}

export function* filterRows(rows: Int32Array, test: (row: number) => boolean): Coroutine<Int32Array> {
  const kept = yield* selectRows(rows.length, (index) => test(rows[index]));
  yield* forEachChunk(kept.length, (from, to) => {
    for (let index = from; index < to; index++) kept[index] = rows[kept[index]];
  });
  return kept;
}

/** Not `filterRows`, whose callback for each row is too slow for millions of phases. */
export function filterRowsByDepth({ depth }: IntervalTable, rows: Int32Array, requestedDepth: number): Int32Array {
  const kept = new Int32Array(rows.length);
  let count = 0;
  for (let index = 0; index < rows.length; index++)
    if (depth[rows[index]] === requestedDepth) kept[count++] = rows[index];
  return kept.subarray(0, count);
}

/** Moves the intervals that began before the trace, which were added as they ended, to the front. */
export function sortByStart({ startNs }: IntervalTable, rows: Int32Array): Int32Array {
  const early = rows.filter((row) => startNs[row] === -Infinity);
  if (early.length === 0) return rows;
  const ordered = new Int32Array(rows.length);
  ordered.set(early);
  ordered.set(
    rows.filter((row) => startNs[row] !== -Infinity),
    early.length,
  );
  return ordered;
}

/** How many tracks have each name. */
export const getGroupSizes = memoizeCoroutine(1, function* ({ tracks, strings }: Trace): Coroutine<Int32Array> {
  const sizes = new Int32Array(strings.count);
  yield* forEachChunk(tracks.count, (from, to) => {
    for (let track = from; track < to; track++) sizes[tracks.name[track]]++;
  });
  return sizes;
});
