// All lines are synthetic.
import { expect, test } from 'vitest';
import { listPauses, loadTrace } from '../formats/load';
import { openLog } from './open';

const MIB = 2 ** 20;
const formatCycle = (id, seconds, suffix = '') =>
  `gc ${id} @${seconds.toFixed(3)}s 3%: 0.5+100+0.25 ms clock, 2+30/70/11+1 ms cpu, 14->19->9 MB, 18 MB goal, 1 MB stacks, 2 MB globals, 4 P${suffix}\n`;

test('a line gives a cycle, its two pauses, its CPU time and its heap', async () => {
  const { trace, summary, info } = await openLog(formatCycle(1, 0.9) + formatCycle(2, 1.9, ' (forced)'));
  expect(trace.collections[0]).toMatchObject({
    id: 1,
    startNs: 900e6,
    endNs: 1000.75e6,
    cause: 'allocation',
    heapBeforeBytes: 14 * MIB,
    heapAtMarkEndBytes: 19 * MIB,
    heapAfterBytes: 9 * MIB,
    heapGoalBytes: 18 * MIB,
    rootBytes: 3 * MIB,
    markCpuNs: { assistNs: 30e6, backgroundNs: 70e6, idleNs: 11e6 },
  });
  expect(trace.ignoresMemoryLimit).toBe(false);
  expect(trace.collections[1].causeId).toBe('explicit');
  expect(
    listPauses(trace)
      .slice(0, 2)
      .map(({ startNs, endNs }) => [startNs, endNs]),
  ).toEqual([
    [900e6, 900.5e6],
    [1000.5e6, 1000.75e6],
  ]);
  expect(summary.gc).toMatchObject({ allocatedBytes: 29 * MIB, peakHeapBytes: 19 * MIB, lostNs: null });
  expect(summary.gc.cpuShare).toBeCloseTo(0.2 / (4 * 2.00075));
  expect([summary.go, summary.profiles, info.profileKinds]).toEqual([undefined, {}, []]);
});

test.each([
  ['1.5', '0.1+1+2+4+0.3 ms clock, 0.4+1+0+3/5/6+1.2 ms cpu, 4->5->1 MB, 4 MB goal, 4 P', 6e6],
  ['1.6 to 1.17', '0.1+7+0.3 ms clock, 0.4+3/5/6+1.2 ms cpu, 4->5->1 MB, 4 MB goal, 4 P', 5e6],
])('the layout of Go %s is read', async (_, rest, backgroundNs) => {
  const { collections, ignoresMemoryLimit } = await loadTrace(`gc 1 @0.000s 1%: ${rest}\n`);
  expect(ignoresMemoryLimit).toBe(true);
  expect(collections).toMatchObject([
    { endNs: 7.4e6, rootBytes: undefined, markCpuNs: { assistNs: 3e6, backgroundNs, idleNs: 6e6 } },
  ]);
});

test('"GC forced" marks the next cycle as periodic, and GOGC=off has no goal', async () => {
  const noGoal = formatCycle(3, 130).replace('18 MB goal', '8532210231531 MB goal');
  const { collections } = await loadTrace(`${formatCycle(1, 1)}GC forced\n${formatCycle(2, 122)}${noGoal}`);
  expect(collections.map(({ cause }) => cause)).toEqual(['allocation', 'periodic', 'allocation']);
  expect(collections[2].heapGoalBytes).toBeUndefined();
});

test('restarts are laid end to end, and each run opens by itself', async () => {
  const log = formatCycle(50, 60) + formatCycle(51, 61) + formatCycle(1, 2) + formatCycle(2, 3) + formatCycle(3, 4);
  const all = await loadTrace(log);
  expect(all.collections.map(({ id }) => id)).toEqual([50, 51, 52, 53, 54]);
  expect(all.processStartsNs).toEqual([0, 1100.75e6]);
  expect(all.warnings).toEqual([expect.stringMatching(/holds 2 runs/)]);
  const second = await loadTrace(log, { part: 2 });
  expect(second.collections.map(({ id, startNs }) => `${id} ${startNs / 1e9}`)).toEqual(['1 2', '2 3', '3 4']);
  expect(second.warnings).toEqual([]);
});

test.each([
  ['their cycle numbers', '', '', [3, 1, 2, 4]],
  ["kubectl's prefixes", '[pod/a/app] ', '[pod/b/app] ', [1, 1, 2, 2]],
])('interleaved processes are separated by %s', async (_, first, second, ids) => {
  const lines = ids.map((id, index) => ([0, 3].includes(index) ? first : second) + formatCycle(id, index + 1));
  const { recordingTitles, warnings } = await loadTrace(lines.join(''));
  expect(recordingTitles.slice(1).map((title) => title.split(' · ').at(-1))).toEqual(['2 GCs', '2 GCs']);
  expect(warnings).toHaveLength(1);
});

test("a line that the program's output broke is reported", async () => {
  const broken = formatCycle(2, 2).replace('100+', 'listening on :80\n100+');
  const { collections, warnings } = await loadTrace(formatCycle(1, 1) + broken + formatCycle(3, 3));
  expect(collections.map(({ id }) => id)).toEqual([1, 3]);
  expect(warnings).toEqual([expect.stringMatching(/corrupt GC lines.*\(1\)/), expect.stringMatching(/lacks 1 of 3/)]);
});

test('a log over the memory budget keeps its start, and its full length', async () => {
  const log = Array.from({ length: 30_000 }, (_, index) => formatCycle(index + 1, index)).join('');
  const trace = await loadTrace(log, { memoryBudgetBytes: 7 * MIB });
  expect(trace.overBudget).toBe(true);
  expect(trace.collections.length).toBeLessThan(30_000);
  expect(trace.collections.at(-1).startNs).toBe(trace.range.toNs);
  expect(trace.durationNs).toBe(29_999.10075e9);
});
