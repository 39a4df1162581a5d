// Goroutines, tasks and regions at the boundaries of a time window.
import { expect, test } from 'vitest';
import { sortCompleteInstances } from '../../../src/analysis/latency/instances';
import { getTablePage } from '../../../src/analysis/tables/rows';
import { selectTracks } from '../../../src/analysis/tracks/lifetimes';
import { Engine } from '../../../src/engine/engine';
import { runToCompletion } from '../analysis/scenario';
import { describeContents, loadTrace, withFile } from '../formats/load';
import { buildV2Trace, createRunningStatus } from './traceBuilder';

const createStack = (name) => [[name, 'main.go', 6]];

async function analyze(bytes, window) {
  const engine = new Engine(() => {});
  await withFile(bytes, (path) => engine.open(path, { window }));
  return engine.analysis;
}

const ANNOTATIONS = buildV2Trace([
  {
    1: [
      ...createRunningStatus(0, 0, 1),
      [2, 'TaskEnd', 1, 0],
      [3, 'TaskBegin', 10, 0, 'before', 0],
      [4, 'TaskEnd', 10, 0],
      [5, 'TaskBegin', 11, 0, 'carried', 0],
    ],
  },
  {
    1: [
      ...createRunningStatus(6, 0, 1),
      [7, 'RegionBegin', 0, 'inner', 0],
      [15, 'TaskEnd', 10, 0],
      [16, 'TaskEnd', 1, 0],
      [30, 'GoStop', 'preempted', createStack('main.main')],
      [31, 'GoStart', 1, 1],
      [32, 'RegionEnd', 0, 'inner', 0],
      [33, 'TaskEnd', 11, 0],
      [34, 'TaskBegin', 12, 0, 'after', 0],
      [35, 'TaskEnd', 12, 0],
      [40, 'RegionEnd', 2, 'early', 0],
      [50, 'TaskEnd', 2, 0],
    ],
  },
]);

test('a window keeps tasks and regions that began before the trace and end after the window', async () => {
  const window = { fromNs: 10, toNs: 20 };
  const trace = await loadTrace(ANNOTATIONS, { window });
  const expected = { regions: ['-Infinity 40 early', '7 32 inner'], tasks: ['-Infinity 50 ', '5 33 carried'] };
  expect(describeContents(trace)).toMatchObject(expected);
  expect(describeContents(await loadTrace(ANNOTATIONS), window)).toMatchObject(expected);
  expect([...trace.regions.depth.subarray(0, 2)]).toEqual([1, 0]);
});

test('a goroutine is named by a stack that it shows after the window', async () => {
  const { strings, tracks } = await loadTrace(ANNOTATIONS, { window: { fromNs: 10, toNs: 20 } });
  expect(strings.getText(tracks.name[0])).toBe('main.main');
});

test('names that only occur outside the window are not stored', async () => {
  const { strings } = await loadTrace(ANNOTATIONS, { window: { fromNs: 10, toNs: 20 } });
  expect(['before', 'after'].map((name) => strings.find(name))).toEqual([undefined, undefined]);
});

const WORKERS = buildV2Trace([
  {
    1: [
      ...createRunningStatus(0, 0, 1),
      [10, 'GoCreate', 2, createStack('main.worker'), 0],
      [10, 'GoCreate', 3, createStack('main.worker'), 0],
      [11, 'GoStop', 'preempted', 0],
      [12, 'GoStart', 2, 1],
      [20, 'GoBlock', 'forever', createStack('main.leak')],
      [21, 'GoStart', 3, 1],
      [30, 'GoDestroy'],
      [100, 'GoStart', 1, 1],
    ],
  },
]);

test.each([
  [0, 100, { blockedNs: [80], completeCount: 1, trackCount: 3 }],
  [10, 50, { blockedNs: [30], completeCount: 1, trackCount: 3 }],
  [11, 50, { blockedNs: [30], completeCount: 0, trackCount: 3 }],
  [40, 50, { blockedNs: [10], completeCount: 0, trackCount: 1 }],
  [0, 15, { blockedNs: [], completeCount: 0, trackCount: 3 }],
])('from %i to %i ns, a goroutine that blocks forever has not finished', async (fromNs, toNs, expected) => {
  const range = { fromNs, toNs };
  for (const [analysis, selection] of [
    [await analyze(WORKERS), { range }],
    [await analyze(WORKERS, range), {}],
  ]) {
    const { rows } = runToCompletion(getTablePage(analysis, selection, { table: { name: 'blocked' } }, 0, 10));
    expect(rows.map(({ cells }) => cells.map(({ value }) => value))).toEqual(
      expected.blockedNs.map((ns) => ['main.leak (main.go:6)', 'forever', 1, ns]),
    );
    const instances = runToCompletion(
      sortCompleteInstances(analysis, selection, { kind: 'group', name: 'main.worker' }),
    );
    expect(instances.count).toBe(expected.completeCount);
    expect(runToCompletion(selectTracks(analysis, selection))).toHaveLength(expected.trackCount);
  }
});
