import { expect, test } from 'vitest';
import { getAllocatedBytes } from '../../../src/analysis/gc/totals';
import { ByteHistogram } from '../../../src/formats/jfr/byteHistogram';
import { Counter } from '../../../src/model/counter';
import { loadTrace, readFixture } from '../formats/load';

const loadRecording = (name, options = {}) => loadTrace(readFixture(`jfr/${name}.jfr.gz`), options);
const listWeights = ({ allocationSamples: { value, count } }) => [...value.subarray(0, count)];
const sumWeights = (trace) => listWeights(trace).reduce((sum, bytes) => sum + bytes, 0);

// The expected bytes are what ThreadMXBean reported to the recorded program.
test.each([
  ['late-start', 134_480_232, 0.01],
  ['one-collection', 840_504_056, 0.01],
  ['virtual-threads', 419_484_680, 0.01],
  ['stackless-stalls', 3_355_446_960, 0.01],
  ['no-statistics', 419_437_456, 0.05],
  ['heap-only', 419_437_160, 0.1],
])('%s: allocatedBytes is close to %d', async (name, expectedBytes, tolerance) => {
  const trace = await loadRecording(name);
  expect(Math.abs(getAllocatedBytes(trace, trace.range) / expectedBytes - 1)).toBeLessThan(tolerance);
});

test.each([
  ['late-start', 134_480_232],
  ['virtual-threads', 419_484_680],
  ['no-statistics', 419_437_456],
])('%s: samples exclude the bytes allocated before the recording', async (name, expectedBytes) => {
  const ratio = sumWeights(await loadRecording(name)) / expectedBytes;
  expect(ratio).toBeGreaterThan(0.7);
  expect(ratio).toBeLessThan(1.01);
});

test('threads that end before they are sampled still count, through the heap', async () => {
  const trace = await loadRecording('short-threads');
  const expectedBytes = 420_017_032;
  expect(sumWeights(trace)).toBeLessThan(expectedBytes / 10);
  // The heap also holds the unused part of each thread's TLAB.
  expect(getAllocatedBytes(trace, trace.range)).toBeGreaterThan(expectedBytes);
  expect(getAllocatedBytes(trace, trace.range)).toBeLessThan(2 * expectedBytes);
});

test('allocation is unknown without allocation or heap events', async () => {
  const trace = await loadRecording('gc-events-off');
  expect([trace.capabilities.allocation, getAllocatedBytes(trace, trace.range)]).toEqual(['absent', undefined]);
});

test('the two sides of a split add up, and a window equals the same range', async () => {
  const whole = await loadRecording('no-statistics');
  const [before, after] = [
    { fromNs: 0, toNs: 612_345_678 },
    { fromNs: 612_345_678, toNs: whole.durationNs },
  ];
  expect(getAllocatedBytes(whole, before) + getAllocatedBytes(whole, after)).toBe(
    getAllocatedBytes(whole, whole.range),
  );
  const windowed = await loadRecording('no-statistics', { window: after });
  expect(getAllocatedBytes(windowed, after)).toBe(getAllocatedBytes(whole, after));
  expect(windowed.allocationSamples.count).toBeLessThan(whole.allocationSamples.count);
  expect(listWeights(windowed)).toEqual(listWeights(whole).slice(-windowed.allocationSamples.count));
});

test('a histogram keeps its bytes in place when its buckets widen', () => {
  const [histogram, counter] = [new ByteHistogram(), new Counter()];
  histogram.add(0, 10e9, 1000);
  histogram.add(900e9, 1000e9, 5000);
  histogram.writeCumulative(counter, 1000e9);
  const totals = [5e9, 500e9, 950e9, 1000e9].map((timeNs) => Math.round(counter.interpolateAt(timeNs)));
  expect(totals).toEqual([500, 1000, 3500, 6000]);
});
