import { expect, test } from 'vitest';
import { listIntervalTypes } from '../../../src/analysis/latency/latency';
import { buildTasksPage } from '../../../src/analysis/tasks/pages';
import { listTypeRows } from '../../../src/analysis/tasks/tables';
import { createScenario, runToCompletion } from '../analysis/scenario';
import { loadTrace, readFixture } from '../formats/load';
import { buildV2Trace, createRunningStatus } from './traceBuilder';

/** 40 generations of 50 tasks, whose names of 1,000 bytes are all alike or all distinct. */
function createTaskTrace(hasDistinctNames) {
  const generations = Array.from({ length: 40 }, (_, generation) => {
    const tasks = Array.from({ length: 50 }, (_, index) => generation * 50 + index + 1).flatMap((id) => [
      [2 * id, 'TaskBegin', id, 0, String(hasDistinctNames ? id : 0).padEnd(1000, '.'), 0],
      [2 * id + 1, 'TaskEnd', id, 0],
    ]);
    return { 1: [...createRunningStatus(tasks[0][0], 0, 1), ...tasks] };
  });
  return buildV2Trace(generations);
}

test('distinct task names count against the memory budget, and stop growing with the window', async () => {
  const options = { memoryBudgetBytes: 500_000 };
  expect((await loadTrace(createTaskTrace(false), options)).overBudget).toBe(false);
  const trace = await loadTrace(createTaskTrace(true), options);
  expect(trace.overBudget).toBe(true);
  expect(trace.strings.memoryBytes).toBeLessThan(options.memoryBudgetBytes);
});

test('a column reserves address space in proportion to the file', async () => {
  const bytes = readFixture('go/shop-1.26.trace');
  const { buffer } = (await loadTrace(bytes)).spans.track;
  expect(buffer.growable).toBe(true);
  expect(buffer.maxByteLength).toBeLessThan(4 * bytes.length);
});

test('only the region types with the most time become objects, and the page says so', () => {
  const regions = Array.from({ length: 10_002 }, (_, index) => [1, `type ${index}`, index, 2 * index + 1]);
  const analysis = createScenario(30_000, [[0, 1, 'run', 0]], { regions });
  const names = runToCompletion(listTypeRows(analysis, {}, 'regionType')).map(({ name }) => name);
  expect([names.length, names[0]]).toEqual([10_000, 'type 2']);
  expect(runToCompletion(listIntervalTypes(analysis, {}, 'regionType'))).toHaveLength(10_000);
  expect(runToCompletion(buildTasksPage(analysis, {})).sections[0].title).toMatch(/10,000 of 10,002 types/);
  expect(runToCompletion(listTypeRows(analysis, { range: { fromNs: 0, toNs: 1 } }, 'regionType'))[0].name).toBe(
    'type 0',
  );
});
