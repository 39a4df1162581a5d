import { expect, test } from 'vitest';
import { getFileCosts } from '../../../src/analysis/profiles/fileCosts';
import { buildProfile, buildProfileTable } from '../../../src/analysis/profiles/profile';
import { findLongestSpans } from '../../../src/analysis/tracks/waits';
import { NO_PROC } from '../../../src/model/spans';
import { GcCost, TrackState } from '../../../src/model/trackState';
import { createRandomScenario, createScenario, runToCompletion } from './scenario';

/** Each wait is [nanoseconds, its stack from the root as "function:line"]. */
function createAssistWaits(waits) {
  const analysis = createScenario(1000, []);
  const { strings, frames, stacks, spanAttributes, tracks, spans } = analysis.trace;
  const track = tracks.add(1, 0);
  let nowNs = 0;
  for (const [ns, calls] of waits) {
    const stack = calls.split(' ').reduce((caller, call) => {
      const [name, line] = call.split(':');
      return stacks.push(caller, frames.intern(strings.intern(name), strings.intern('main.go'), Number(line)));
    }, 0);
    spans.begin(track, nowNs, spanAttributes.intern(TrackState.GcWait, GcCost.AssistWait, 0, stack, stack, 0), NO_PROC);
    nowNs += ns;
  }
  spans.begin(track, nowNs, 0, NO_PROC);
  analysis.finish();
  return analysis;
}

const RECURSIVE = [
  [100, 'main:1 walk:5 walk:6 walk:5 grow:9'],
  [30, 'main:2 walk:6 grow:9'],
  [7, 'main:1 walk:7'],
];

test('a flame graph by function merges the lines of a call, and stands at the heaviest', () => {
  const { flame } = runToCompletion(
    buildProfile(createAssistWaits(RECURSIVE), {}, { kind: 'gc', granularity: 'function' }),
  );
  const nodes = [...flame.frame].map((frame, node) => {
    const { function: name, line } = flame.frames[frame];
    return `${'.'.repeat(flame.depth[node])}${name}:${line} ${flame.value[node]}`;
  });
  expect(nodes).toEqual([
    'main:1 137',
    '.walk:5 137',
    '..walk:6 100',
    '...walk:5 100',
    '....grow:9 100',
    '..grow:9 30',
  ]);
});

test('recursion counts once in the table and in hints', () => {
  const analysis = createAssistWaits(RECURSIVE);
  const table = runToCompletion(buildProfileTable(analysis, {}, { kind: 'gc', granularity: 'function' }));
  const rows = Array.from({ length: table.count }, (_, row) => table.row(row).cells.map(({ value }) => value));
  expect(rows.map(([name, , flat, cum]) => `${name} ${flat} ${cum}`)).toEqual([
    'grow 130 130',
    'walk 7 137',
    'main 0 137',
  ]);
  const { lines, functions } = runToCompletion(getFileCosts(analysis, {}, 'main.go'));
  const costs = (list) => Object.fromEntries(list.map(({ frame, gcNs }) => [frame.line, gcNs]));
  expect(costs(lines)).toEqual({ 1: 107, 2: 30, 5: 100, 6: 130, 7: 7, 9: 130 });
  expect(costs(functions)).toEqual({ 1: 137, 6: 137, 9: 130 });
});

test("a line's worst waits are its longest, whichever stacks they have", () => {
  const waits = [50, 10, 20, 30, 40, 45].map((ns, index) => [ns, `main:1 work:${2 + (index % 5)}`]);
  const [{ worst }] = runToCompletion(getFileCosts(createAssistWaits(waits), {}, 'main.go')).lines;
  expect(worst.map(({ fromNs, toNs }) => toNs - fromNs)).toEqual([50, 45, 40]);
});

test('passing over blocks loses none of the longest waits, and counts all', () => {
  const analysis = createRandomScenario(3, 600_000);
  const { spans, spanAttributes } = analysis.trace;
  const wanted = spanAttributes.gcCost.slice(0, spanAttributes.count).map((cost) => Number(cost === GcCost.AssistWork));
  const lengths = Array.from({ length: spans.count }, (_, span) => span)
    .filter((span) => wanted[spans.attributesId[span]])
    .map((span) => spans.endNs(span) - spans.startNs(span));
  const { key, count, inputCount } = runToCompletion(findLongestSpans(analysis, {}, wanted, 2));
  expect(inputCount).toBe(lengths.length);
  expect([...key.slice(0, count).sort()]).toEqual([...Float64Array.from(lengths).sort().slice(-2)]);
});

test("a function's heaviest line is the sum over its stacks, not the line of the heaviest stack", () => {
  const analysis = createAssistWaits([
    [50, 'main:1 grow:9'],
    [30, 'main:2 left:3'],
    [30, 'main:2 right:4'],
  ]);
  const query = { kind: 'gc', granularity: 'function' };
  const { flame } = runToCompletion(buildProfile(analysis, {}, query));
  expect(flame.frames[flame.frame[0]]).toMatchObject({ function: 'main', line: 2 });
  const table = runToCompletion(buildProfileTable(analysis, {}, query));
  const locations = Array.from({ length: table.count }, (_, row) => table.row(row).cells[1]);
  expect(locations.map(({ value }) => value).sort()).toEqual(['main.go:2', 'main.go:3', 'main.go:4', 'main.go:9']);
  expect(locations.map(({ link }) => link.frame.line).sort()).toEqual([2, 3, 4, 9]);
});
