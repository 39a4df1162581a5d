import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createGroupLineLookup } from '../../../src/analysis/allocations/groupLines';
import { createAttributeMask, scanSpans } from '../../../src/analysis/selection/scan';
import { overlapsRange } from '../../../src/analysis/time';
import { GcCost, TrackState } from '../../../src/model/trackState';
import { createScenario, runToCompletion } from './scenario';

const BLOCK_SPANS = 2 ** 16;
/** For each block of the index, how many spans lie between two assists. */
const ASSIST_PERIODS = [50, Infinity, 2, 50, Infinity, 50];

test('a scan visits exactly the masked spans, in blocks with few, many or no spans of the collector', async () => {
  const spanCount = ASSIST_PERIODS.length * BLOCK_SPANS;
  // Goroutine 1 waits from the first block to the fifth, and goroutine 2 from the second block to the end.
  const longWaits = { 7: [1, 'gcWait'], [4.5 * BLOCK_SPANS]: [1, 'woken'], [1.5 * BLOCK_SPANS]: [2, 'gcWait'] };
  const steps = Array.from({ length: spanCount }, (_, index) => {
    const isAssist = index % ASSIST_PERIODS[Math.floor(index / BLOCK_SPANS)] === 0;
    return [index, ...(longWaits[index] ?? [0, isAssist ? 'assist' : 'run', 0])];
  });
  const analysis = createScenario(spanCount, steps);
  const { spans, spanAttributes } = analysis.trace;
  const masks = [
    (id) => spanAttributes.gcCost[id] !== GcCost.None,
    (id) => spanAttributes.trackState[id] === TrackState.GcWait,
    (id) => spanAttributes.gcCost[id] !== GcCost.None || spanAttributes.trackState[id] === TrackState.Runnable,
  ].map((isMasked) => createAttributeMask(analysis.trace, isMasked));
  const timeNs = fc.noBias(fc.nat(spanCount));
  const check = (mask, first, second) => {
    const range = { fromNs: Math.min(first, second), toNs: Math.max(first, second) };
    const visited = [];
    runToCompletion(
      scanSpans(analysis, { range }, mask, (batch, _ns, count) => visited.push(...batch.subarray(0, count))),
    );
    const expected = [...steps.keys()].filter(
      (span) => mask[spans.attributesId[span]] && overlapsRange(spans.startNs(span), spans.endNs(span), range),
    );
    expect(visited.join()).toBe(expected.join());
  };
  await fc.assert(fc.property(fc.constantFrom(...masks), timeNs, timeNs, check), {
    seed: 19,
    numRuns: 30,
    endOnFailure: true,
  });
});

test("a group's line comes from its assists, whether or not their stacks end at its start function", () => {
  const analysis = createScenario(100, [
    [0, 1, 'assist', 0, 'main.group1'],
    [0, 2, 'assist', 1, 'main.group2'],
    [10, 2, 'assist', 1, 'main.truncated'],
    [60, 1, 'assist', 0, 'main.truncated'],
  ]);
  const findLine = runToCompletion(createGroupLineLookup(analysis, {}));
  const lines = ['main.group1', 'main.group2'].map(
    (name) => findLine(analysis.trace.strings.find(name)).frame.function,
  );
  expect(lines).toEqual(['main.group1', 'main.truncated']);
});
