// Each log is compared with a recording of the same run.
import { expect, test } from 'vitest';
import { listPauses, loadTrace, readFixture } from '../formats/load';
import { openLog, readLogFixture } from './open';

const MIB = 2 ** 20;
const sumNs = (intervals) => intervals.reduce((ns, { startNs, endNs }) => ns + endNs - startNs, 0);
const listOwnPauses = (trace, id) => listPauses(trace).filter(({ collectionId, isGc }) => isGc && collectionId === id);

async function loadPair(logName, recordingName) {
  return [await loadTrace(readFixture(`gclog/${logName}`)), await loadTrace(readFixture(`gclog/${recordingName}`))];
}

test.each(['jdk11-g1', 'jdk17-serial', 'jdk17-zgc', 'jdk21-zgc', 'jdk21-shenandoah', 'jdk25-g1', 'jdk25-parallel'])(
  '%s agrees with Flight Recorder, collection by collection',
  async (name) => {
    const [log, recording] = await loadPair(`${name}.log.gz`, `${name}.jfr.gz`);
    expect(log.warnings).toEqual([]);
    expect(recording.collections.length).toBeGreaterThan(10);
    for (const expected of recording.collections) {
      const actual = log.collections.find(({ id }) => id === expected.id);
      const [actualPauses, expectedPauses] = [log, recording].map((trace) => listOwnPauses(trace, expected.id));
      expect([actual.cause, actual.evacuationFailed]).toEqual([expected.cause, expected.evacuationFailed]);
      expect(actual.kind.split(' ')[0]).toBe(expected.kind.split(' ')[0]);
      expect(actualPauses.length).toBe(expectedPauses.length);
      expect(Math.abs(sumNs(actualPauses) - sumNs(expectedPauses))).toBeLessThan(0.5e6);
      // The two measure the heap of a concurrent cycle at different moments.
      if (/young|full/.test(actual.kind))
        expect(Math.abs(actual.heapAfterBytes - expected.heapAfterBytes)).toBeLessThan(MIB);
    }
  },
);

// The expected bytes are what ThreadMXBean reported to the program.
test.each([
  ['jdk17-serial', 544e6],
  ['jdk25-parallel', 539e6],
])('%s: the allocated bytes are within 3%%', async (name, expectedBytes) => {
  const { summary } = await openLog(readLogFixture(`${name}.log.gz`));
  expect(Math.abs(summary.gc.allocatedBytes / expectedBytes - 1)).toBeLessThan(0.03);
});

test("ZGC's stalls agree with Flight Recorder", async () => {
  const [log, recording] = await Promise.all(
    ['log', 'jfr'].map((extension) => openLog(readFixture(`gclog/jdk17-zgc.${extension}.gz`))),
  );
  expect(log.summary.profiles.gc.count).toBe(recording.summary.profiles.gc.count);
  expect(log.summary.gc.lostNs / recording.summary.gc.lostNs).toBeCloseTo(1, 1);
});

test('a gctrace log agrees with the execution trace', async () => {
  const [log, trace] = await loadPair('go-1.26.log', 'go-1.26.trace.gz');
  expect(log.collections.map(({ cause }) => cause)).toEqual(trace.collections.map(({ cause }) => cause));
  for (const [index, expected] of trace.collections.entries()) {
    const actual = log.collections[index];
    expect(Math.abs(sumNs([actual]) - sumNs([expected]))).toBeLessThan(1e6);
    for (const key of ['heapBeforeBytes', 'heapAfterBytes'])
      expect(Math.abs(actual[key] - expected[key])).toBeLessThan(MIB);
  }
  const [{ gc }, { gc: expectedGc }] = await Promise.all(
    ['go-1.26.log', 'go-1.26.trace.gz'].map(async (name) => (await openLog(readFixture(`gclog/${name}`))).summary),
  );
  expect(gc.pauses).toBe(expectedGc.pauses);
  expect(gc.allocatedBytes / expectedGc.allocatedBytes).toBeCloseTo(1, 1);
  // The trace counts sweeping too.
  expect(Math.abs(gc.cpuShare - expectedGc.cpuShare)).toBeLessThan(0.02);
});
