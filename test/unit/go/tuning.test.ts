import { expect, test } from 'vitest';
import { inferSettings } from '../../../src/runtimes/go/tuning/inference';
import { MIB } from '../../../src/text/units';
import { openFile } from '../analysis/scenario';

/** Synthetic cycles whose marked size varies around `markedMib`. */
function createCycles(markedMib, getGoalMib) {
  return Array.from({ length: 30 }, (_, id) => {
    const mebibytes = markedMib * (1 + 0.05 * Math.sin(id));
    return {
      previousMarkedBytes: mebibytes * MIB,
      triggerBytes: 0,
      collection: { id, heapGoalBytes: getGoalMib(mebibytes) * MIB },
    };
  });
}

test.each([
  ['the default', 50, (marked) => 2 * marked + 0.3, 100],
  ['a low value, which is no limit', 50, (marked) => 1.1 * marked + 0.03, 10],
  ['a high value', 50, (marked) => 5 * marked + 1, 400],
  ['the default under large stacks', 10, (marked) => 2 * marked + 30, 100],
  ['the minimum heap', 0.5, () => 8, 200],
])('GOGC is inferred for %s', (_, markedMib, getGoalMib, gogc) => {
  expect(inferSettings(createCycles(markedMib, getGoalMib), 1)).toMatchObject({ gogc, isLimitBound: false });
});

test.each([
  ['a constant goal', () => 60],
  ['a goal at the marked size', (marked) => marked],
])('a limit is inferred from %s', (_, getGoalMib) => {
  expect(inferSettings(createCycles(50, getGoalMib), 1)).toMatchObject({ gogc: null, isLimitBound: true });
});

async function predictTuning(path, options = {}) {
  return (await openFile(path)).sendRequest('tuning', { selection: {}, options });
}

test('the recorded setting predicts the recorded cycles, and twice the headroom about half of them', async () => {
  const { recorded, predicted } = await predictTuning('go/shop-1.26.trace', { gogc: 100 });
  expect(recorded).toMatchObject({ gogc: 100, cycles: 31 });
  expect(Math.abs(predicted.cycles - 31)).toBeLessThanOrEqual(3);
  expect(predicted.peakHeapBytes.high).toBeGreaterThan(recorded.peakHeapBytes);
  expect(
    Math.abs((await predictTuning('go/shop-1.26.trace', { gogc: 200 })).predicted.cycles - 15),
  ).toBeLessThanOrEqual(3);
});

test('the tab leads with the chosen settings, and otherwise with the recommendation', async () => {
  const { sendRequest } = await openFile('go/shop-1.26.trace');
  const getNote = async (args) =>
    (await sendRequest('page', { selection: {}, page: { name: 'tuning', args } })).sections[0].text;
  expect(await getNote({})).toMatch(/^If the process can have/);
  expect(await getNote({ gogc: 3200 })).toMatch(/^With GOGC=3200: about \d.* may not fit .* If the process can have/);
});

test('a recommendation keeps within the available memory', async () => {
  const { recommended, predicted } = await predictTuning('go/shop-1.26.trace', { availableMemoryBytes: 100 * MIB });
  expect(recommended.memoryLimitBytes).toBe(90 * MIB);
  expect(predicted.peakHeapBytes.high).toBeLessThan(100 * MIB);
});

test.each([
  ['causes/go-healthy-warm-up.trace.gz', {}, 'already-cheap'],
  ['causes/go-explicit-gc.trace.gz', {}, 'explicit-gc'],
  ['go/shop-1.26.trace', { availableMemoryBytes: 48 * MIB }, 'insufficient-memory'],
])('no setting helps %s with %o', async (path, options, obstacle) => {
  expect(await predictTuning(path, options)).toMatchObject({ obstacle });
});

test('a JVM recording cannot be tuned', async () => {
  await expect(predictTuning('jfr/jdk25-g1.jfr')).rejects.toMatchObject({ code: 'not-recorded' });
});

test('Go 1.18 and earlier ignore GOMEMLIMIT, so GOGC alone keeps the heap within the memory', async () => {
  const availableMemoryBytes = 128 * MIB;
  const { recommended, predicted } = await predictTuning('go/shop-1.8.trace', { availableMemoryBytes });
  expect(recommended.memoryLimitBytes).toBeNull();
  expect(recommended.gogc).toBeGreaterThan(100);
  expect(predicted.peakHeapBytes.high).toBeLessThan(availableMemoryBytes);
});
