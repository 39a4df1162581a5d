// Synthetic schedules of heap events.
import { expect, test } from 'vitest';
import { loadTrace } from '../formats/load';
import { buildV1Trace, buildV2Trace, createRunningStatus, V1_PREAMBLE } from './traceBuilder';

function sumBytesByGoroutine({ heapAllocations, heapBytes, tracks }) {
  expect(heapAllocations.count).toBe(heapBytes.count);
  const totals = {};
  for (let row = 0; row < heapAllocations.count; row++) {
    const id = tracks.id[heapAllocations.track[row]];
    if (heapAllocations.bytes[row] > 0) totals[id] = (totals[id] ?? 0) + heapAllocations.bytes[row];
  }
  return totals;
}

/** Goroutines 1 and 2 run on two threads. The heap starts at 100 bytes. */
async function attributeEvents(firstEvents, secondEvents, options = {}) {
  const threads = {
    1: [...createRunningStatus(0, 0, 1), [1, 'HeapAlloc', 100], ...firstEvents],
    2: [...createRunningStatus(0, 1, 2), ...secondEvents],
  };
  return sumBytesByGoroutine(await loadTrace(buildV2Trace([threads]), options));
}

test('a rise belongs to the goroutine on whose thread it is written', async () => {
  expect(await attributeEvents([[10, 'HeapAlloc', 108]], [[20, 'HeapAlloc', 140]])).toEqual({ 1: 8, 2: 32 });
});

test('two events whose timestamps and values are in different order split the rise', async () => {
  const firstEvents = [
    [10, 'HeapAlloc', 140],
    [30, 'HeapAlloc', 141],
  ];
  expect(await attributeEvents(firstEvents, [[20, 'HeapAlloc', 108]])).toEqual({ 1: 33, 2: 8 });
});

test('the reset at mark termination is no allocation, and later rises count from it', async () => {
  const collection = [
    [10, 'GcBegin', 1, 0],
    [20, 'StwBegin', 'GC mark termination', 0],
    [21, 'HeapAlloc', 120],
    [22, 'GcEnd', 2],
    [23, 'StwEnd'],
  ];
  const allocations = [
    [5, 'HeapAlloc', 200],
    [30, 'HeapAlloc', 128],
  ];
  expect(await attributeEvents(collection, allocations)).toEqual({ 2: 108 });
});

test('slots that a flush returns are not counted again when they are refilled', async () => {
  const flush = [
    [20, 'StwBegin', 'read mem stats', 0],
    [21, 'HeapAlloc', 150],
    [22, 'StwEnd'],
  ];
  const allocations = [
    [5, 'HeapAlloc', 200],
    [30, 'HeapAlloc', 190],
    [40, 'HeapAlloc', 210],
  ];
  expect(await attributeEvents(flush, allocations)).toEqual({ 2: 110 });
});

test('a window keeps only its own rises, measured from the sample before it', async () => {
  const allocations = [5, 15, 25].map((time) => [time, 'HeapAlloc', 100 + time]);
  expect(await attributeEvents([], allocations, { window: { fromNs: 10, toNs: 20 } })).toEqual({ 2: 10 });
});

test('an object over 4 GiB keeps its size', async () => {
  expect(await attributeEvents([[10, 'HeapAlloc', 100 + 2 ** 33]], [])).toEqual({ 1: 2 ** 33 });
});

test('in the old format, a rise belongs to the goroutine that runs on the P', async () => {
  const events = [
    [1, 'HeapAlloc', 100],
    [2, 'HeapAlloc', 108],
    [3, 'GoCreate', 2, [['main.worker', 'main.go', 1]], 0],
    [4, 'GoSched', 0],
    [5, 'GoStartLocal', 2],
    [6, 'HeapAlloc', 140],
  ];
  expect(sumBytesByGoroutine(await loadTrace(buildV1Trace({ 0: [...V1_PREAMBLE, ...events] })))).toEqual({
    1: 8,
    2: 32,
  });
});

test("a goroutine that starts at one of Go 1.17's wrappers is named by the function that it wraps", async () => {
  const wrapper = [['main.main·dwrap·1', 'main.go', 1]];
  const events = [
    [1, 'GoCreate', 2, wrapper, 0],
    [2, 'GoCreate', 3, wrapper, 0],
    [3, 'GoSched', 0],
    [4, 'GoStartLocal', 3],
    [5, 'GoBlockRecv', [['main.worker', 'main.go', 9]]],
  ];
  const { strings, tracks } = await loadTrace(buildV1Trace({ 0: [...V1_PREAMBLE, ...events] }, { version: 11 }));
  expect([1, 2].map((track) => strings.getText(tracks.name[track]))).toEqual(['main.worker', 'main.worker']);
});
