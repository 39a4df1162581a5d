import { expect, test } from 'vitest';
import { Comparison } from '../../../src/analysis/compare/comparison';
import { compareFunctions } from '../../../src/analysis/compare/functions';
import { isRegression } from '../../../src/analysis/compare/noise';
import { computeMedianInterval, computePValue } from '../../../src/analysis/compare/rankStatistics';
import { createVerdict } from '../../../src/analysis/compare/verdict';
import { parseBenchmarkOutput } from '../../../src/text/benchmarkOutput';

const MIB = 2 ** 20;
const BASE = { allocation: 1000 * MIB, cycles: 100, 'gc-time': 50e6, 'peak-heap': 40 * MIB };
const UNITS = { allocation: 'bytes', cycles: 'count', 'gc-time': 'ns', 'peak-heap': 'bytes', 'live-heap': 'bytes' };

/** A synthetic run of 1,000 tasks in one second. */
function createRun(values = {}, overrides = {}) {
  const metrics = Object.entries({ ...BASE, ...values }).map(([id, value]) => {
    return { id, label: id, unit: UNITS[id], value, isTotal: !id.endsWith('-heap') };
  });
  return { work: { task: 1000, second: 1, file: 1 }, metrics, frames: [], ...overrides };
}

function compare(before, after, options = {}) {
  const createSide = (runs) => [{ name: 'a.trace', runtime: 'go', runs: [runs].flat() }];
  const comparison = new Comparison({ before: createSide(before), after: createSide(after) }, options);
  const metrics = Object.fromEntries(comparison.metrics.map((metric) => [metric.id, metric]));
  return { comparison, metrics, verdict: createVerdict(comparison, compareFunctions(comparison)) };
}

const createRange = (from, count) => Array.from({ length: count }, (_, index) => from + index);

test('the rank test gives the exact p-value, and none where it could not be significant', () => {
  expect(computePValue([1, 2, 3, 4], [5, 6, 7, 8])).toBeCloseTo(2 / 70);
  expect(computePValue([1, 2, 3, 4, 6], [5, 7, 8, 9, 10])).toBeCloseTo(4 / 252);
  expect(computePValue([7, 7, 7, 7], [7, 7, 7, 7])).toBe(1);
  expect(computePValue([9, 9, 9, 9], [7, 7, 7, 7])).toBeCloseTo(2 / 70);
  expect(computePValue([1, 2, 3], [4, 5, 6])).toBeNull();
  // U = 21 of 100: the exact two-sided value is 0.0288.
  expect(computePValue(createRange(0, 10), createRange(3.5, 10))).toBeCloseTo(0.03, 2);
});

test('the interval of a median is the range up to 8 runs, then narrows', () => {
  expect(computeMedianInterval(createRange(1, 5))).toEqual({ low: 1, high: 5, confidence: 1 - 2 / 32 });
  expect(computeMedianInterval(createRange(1, 10))).toMatchObject({ low: 2, high: 9 });
  expect(computeMedianInterval(createRange(1, 200))).toMatchObject({ low: 86, high: 115 });
});

test('the same work in less time is not a change', () => {
  const { comparison, metrics, verdict } = compare(
    createRun(),
    createRun({}, { work: { task: 1000, second: 0.25, file: 1 } }),
  );
  expect([comparison.basis, metrics.allocation.change, verdict.outcome]).toEqual(['task', 0, 'no-clear-change']);
});

test('per second, an allocation that the cost does not follow is throughput, and no improvement', () => {
  const perSecond = { work: { second: 1, file: 1 } };
  const compareWith = (values) => compare(createRun({}, perSecond), createRun(values, perSecond));
  const slower = compareWith({ allocation: 200 * MIB, cycles: 220, 'gc-time': 80e6 });
  expect([slower.metrics.allocation.assessment, slower.verdict.outcome]).toEqual(['throughput', 'worse']);
  expect(slower.verdict.details[0]).toContain('less work per second');
  const faster = compareWith({ allocation: 2500 * MIB, cycles: 250, 'gc-time': 5e6 });
  expect(faster.verdict.outcome).toBe('no-clear-change');
  expect(compareWith({ allocation: 5000 * MIB, cycles: 120, 'gc-time': 60e6 }).verdict.outcome).toBe('worse');
});

test('the unused slots of many more collections are not more allocation', () => {
  const { metrics } = compare(createRun(), createRun({ allocation: 2000 * MIB, cycles: 10_000 }));
  expect([metrics.allocation.assessment, metrics.cycles.assessment]).toEqual(['within-noise', 'worse']);
});

test('a verdict per task points out an unequal rate', () => {
  const getDetails = (second) =>
    compare(
      createRun(),
      createRun({ allocation: 2000 * MIB }, { work: { task: 1000, second } }),
    ).verdict.details.join();
  expect(getDetails(2)).toContain('from 1,000 to 500 tasks a second');
  expect(getDetails(1)).not.toContain('a second');
});

test('in single runs, GC time counts only if allocation or the collections moved with it', () => {
  const loaded = compare(createRun(), createRun({ 'gc-time': 1500e6, cycles: 130 }));
  expect([loaded.metrics['gc-time'].assessment, loaded.verdict.outcome]).toEqual(['too-few-runs', 'no-clear-change']);
  expect(isRegression(loaded.metrics.cycles, 0.2)).toBe(false);
  expect(isRegression(loaded.metrics['gc-time'], 0.2)).toBe(true);
  const changed = compare(createRun(), createRun({ 'gc-time': 150e6, cycles: 130, allocation: 1300 * MIB }));
  expect(Object.values(changed.metrics).map(({ assessment }) => assessment)).toEqual([
    'worse',
    'worse',
    'worse',
    'within-noise',
  ]);
});

test('totals per second need a larger change than totals per task', () => {
  const runs = [createRun(), createRun({ allocation: 1200 * MIB, cycles: 105, 'peak-heap': 70 * MIB })];
  expect(['task', 'second'].map((per) => compare(...runs, { per }).verdict.outcome)).toEqual([
    'worse',
    'no-clear-change',
  ]);
});

test('more collections fail the gate, unless a smaller live heap accounts for them, as on an idle machine', () => {
  for (const runCount of [1, 5]) {
    const createRuns = (cycles, liveMib) => Array(runCount).fill(createRun({ cycles, 'live-heap': liveMib * MIB }));
    const failsGate = (liveMib) =>
      isRegression(compare(createRuns(100, 4), createRuns(190, liveMib)).metrics.cycles, 0.2);
    expect([failsGate(3.8), failsGate(2.7)]).toEqual([true, false]);
  }
});

test('a change below the absolute floor or of a few collections is not a regression', () => {
  const { metrics, verdict } = compare(
    createRun({ allocation: 20_000, cycles: 1 }),
    createRun({ allocation: 90_000, cycles: 3 }),
  );
  expect([metrics.allocation.assessment, metrics.cycles.assessment]).toEqual(['within-noise', 'too-few-collections']);
  expect(Object.values(metrics).filter((metric) => isRegression(metric, 0))).toEqual([]);
  expect(verdict.details[0]).toMatch(/too few collections/);
});

test('several runs resolve a change that one cannot, and ignore an outlier', () => {
  const createRuns = (...times) => times.map((ms) => createRun({ 'gc-time': ms * 1e6 }));
  const before = createRuns(50, 51, 49, 52, 48);
  expect(compare(before, createRuns(65, 66, 64, 67, 63)).metrics['gc-time']).toMatchObject({
    assessment: 'worse',
    after: 65e3,
  });
  expect(compare(before, createRuns(50, 900, 49, 51, 47)).metrics['gc-time'].assessment).toBe('within-noise');
});

test('a peak heap that rose alone needs a larger change than machine load makes', () => {
  const outcomes = [110, 200].map(
    (mebibytes) => compare(createRun(), createRun({ 'peak-heap': mebibytes * MIB })).verdict.outcome,
  );
  expect(outcomes).toEqual(['no-clear-change', 'worse']);
});

test('a higher GOGC is a trade-off, and names no function', () => {
  const { verdict } = compare(createRun(), createRun({ cycles: 50, 'peak-heap': 60 * MIB }));
  expect(verdict).toMatchObject({
    outcome: 'trade-off',
    headline: expect.stringMatching(/fell 50%.*peak-heap rose 50%/),
    frame: undefined,
  });
});

test("a trade-off's headline names the metric that rose most", () => {
  const { verdict } = compare(createRun(), createRun({ cycles: 20, allocation: 1200 * MIB, 'peak-heap': 160 * MIB }));
  expect(verdict.headline).toMatch(/cycles.* fell 80%.*peak-heap rose/);
  expect(verdict.details.join()).toMatch(/allocation.* rose 20%/);
});

test('the named function is the one that changed, not the largest, even if load multiplied all times', () => {
  const frames = ['main.large', 'main.changed'].map((name) => ({
    function: name,
    file: 'a.go',
    line: 1,
    origin: 'own',
  }));
  const withTimes = (...times) => ({
    frames,
    gcStacks: times.map((ns, index) => ({ stack: [index], userFrame: index, ns })),
  });
  const { verdict } = compare(
    createRun({}, withTimes(90, 10)),
    createRun({ allocation: 1500 * MIB }, withTimes(900, 600)),
  );
  expect(verdict.frame.function).toBe('main.changed');
});

test('a benchmark without a count gets no verdict, unless counts or a basis are given', () => {
  const run = createRun(
    {},
    { work: { second: 1, file: 1 }, benchmark: { missingCountReason: '', isOneOfSeveral: false } },
  );
  expect(() => compare(run, run)).toThrow(/--ops/);
  expect(compare(run, run, { beforeOps: 100, afterOps: 400 }).metrics.allocation.change).toBe(-0.75);
  expect(compare(run, run, { per: 'second' }).comparison.basis).toBe('second');
});

test('benchmark output keeps names apart that differ only in a numeric suffix', () => {
  const parseNames = (text) => parseBenchmarkOutput(text).map(({ name, iterations }) => `${name} ${iterations}`);
  expect(parseNames('BenchmarkA-8 \t10\t 5 ns/op\r\nBenchmarkB-8\tlog line\n \t20\t 0.5 ns/op\r\n')).toEqual([
    'BenchmarkA 10',
    'BenchmarkB 20',
  ]);
  expect(parseNames('BenchmarkA/n-1 10 5 ns/op\nBenchmarkA/n-2 20 5 ns/op')).toEqual([
    'BenchmarkA/n-1 10',
    'BenchmarkA/n-2 20',
  ]);
});
