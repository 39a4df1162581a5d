import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { WorkerPhaseDecoder } from '../../../src/formats/jfr/workerPhases/decoder';
import { StagedWaits, writeWaits } from '../../../src/formats/staging/waits';
import { Trace } from '../../../src/model/trace';
import { GcCost, TrackState } from '../../../src/model/trackState';
import { describeContents, formatTrackSpans, listPauses, loadTrace, readFixture } from '../formats/load';

const g1 = readFixture('jfr/jdk25-g1.jfr');
const zgc = readFixture('jfr/jdk25-zgc.jfr');
const listStrings = ({ strings }) => Array.from({ length: strings.count }, (_, id) => strings.getText(id));

test('a thread name with an emoji is read intact', async () => {
  expect(listStrings(await loadTrace(g1))).toContain('größe-回収-🧹');
});

test('a collection has its kind, cause, heap and trigger', async () => {
  const trace = await loadTrace(g1);
  const collection = trace.collections[3];
  expect(collection).toMatchObject({
    id: 3,
    kind: 'G1 young',
    cause: 'G1 Evacuation Pause',
    heapBeforeBytes: 31717648,
  });
  expect(trace.describeStack(collection.triggerStack)[0].file).toBe('GcWorkload.java');
});

test('no command line or environment is read', async () => {
  const recording = readFixture('jfr/jdk25-secrets.jfr');
  expect(recording.includes('hunter2')).toBe(true);
  const trace = await loadTrace(recording);
  expect(trace.title).toBe('JDK 25 · Serial');
  expect(listStrings(trace).join()).not.toContain('hunter2');
});

test('recordings of different JVMs are laid end to end, and keep their figures', async () => {
  const [first, second, joined] = [
    await loadTrace(g1),
    await loadTrace(zgc),
    await loadTrace(Buffer.concat([g1, zgc])),
  ];
  const getPauseDurations = (trace) => listPauses(trace).map(({ startNs, endNs }) => endNs - startNs);
  expect(getPauseDurations(joined)).toEqual([...getPauseDurations(first), ...getPauseDurations(second)]);
  expect(new Set(joined.collections.map(({ id }) => id)).size).toBe(
    first.collections.length + second.collections.length,
  );
  expect(joined.durationNs).toBe(first.durationNs + second.durationNs);
  expect(joined.warnings).toEqual([expect.stringMatching(/joins 2 recordings/)]);
});

test('a truncated chunk is kept up to its last flush', async () => {
  const [cut, whole] = [await loadTrace(g1.subarray(0, 250_000)), await loadTrace(g1)];
  expect(cut.warnings).toEqual([expect.stringMatching(/truncated after/)]);
  expect(cut.pauses.count).toBeGreaterThan(10);
  expect(listPauses(cut)).toMatchObject(listPauses(whole).slice(0, cut.pauses.count));
});

test('a corrupt chunk does not affect the next one', async () => {
  const trace = await loadTrace(Buffer.concat([g1.subarray(0, 5000), zgc]));
  expect(trace.collections).toHaveLength(34);
  expect(trace.warnings[0]).toMatch(/Chunk 1 cannot be read/);
});

test('a truncated chunk is kept up to its last flush when another recording follows it', async () => {
  const [alone, joined] = [
    await loadTrace(g1.subarray(0, 250_000)),
    await loadTrace(Buffer.concat([g1.subarray(0, 250_000), zgc])),
  ];
  expect(joined.collections).toHaveLength(alone.collections.length + 34);
  expect(joined.warnings[0]).toMatch(/truncated after/);
});

/** The offset of the encoding tag of the first worker phase with this name. */
const findPhaseName = (name) => g1.indexOf(Buffer.from([3, name.length, ...Buffer.from(name)]));

test('a worker phase whose name has another encoding is read the same', async () => {
  const latin1 = Buffer.from(g1).fill(5, findPhaseName('ObjCopy'), findPhaseName('ObjCopy') + 1);
  expect(describeContents(await loadTrace(latin1))).toEqual(describeContents(await loadTrace(g1)));
});

test('a corrupt worker phase is left out alone, with a warning', async () => {
  const lengthOffset = findPhaseName('ObjCopy') + 1;
  const trace = await loadTrace(Buffer.from(g1).fill(100, lengthOffset, lengthOffset + 1));
  expect(trace.phases.count).toBe((await loadTrace(g1)).phases.count - 1);
  expect(trace.warnings).toEqual(['Corrupt events are left out: 1 phase of GC workers.']);
});

test('a window of many chunks holds what the whole file has in that range', async () => {
  const joined = Buffer.concat([g1, g1, zgc, g1, readFixture('jfr/jdk25-shenandoah.jfr'), g1]);
  const whole = await loadTrace(joined);
  const timeNs = fc.integer({ min: 0, max: whole.durationNs });
  const check = async (first, second) => {
    const window = { fromNs: Math.min(first, second), toNs: Math.max(first, second) };
    const trace = await loadTrace(joined, { window });
    expect(describeContents(trace)).toEqual(describeContents(whole, window));
    expect([trace.durationNs, trace.overview, trace.allocatedBytes]).toEqual([
      whole.durationNs,
      whole.overview,
      whole.allocatedBytes,
    ]);
  };
  await fc.assert(fc.property(timeNs, timeNs, check), { seed: 19, numRuns: 8, endOnFailure: true });
});

test('the worker phases of a chunk outside the window are not decoded', async () => {
  const { durationNs } = await loadTrace(g1);
  const addChunk = vi.spyOn(WorkerPhaseDecoder.prototype, 'addChunk');
  await loadTrace(Buffer.concat(Array(9).fill(g1)), { window: { fromNs: 4.4 * durationNs, toNs: 4.6 * durationNs } });
  expect(addChunk.mock.calls.map(([{ chunk }]) => chunk.offset / g1.length)).toEqual([4]);
  addChunk.mockRestore();
});

test("a killed JVM's open chunk is read, with a note", async () => {
  const trace = await loadTrace(readFixture('jfr/jdk25-g1-killed.jfr'));
  expect(trace.collections).toHaveLength(JSON.parse(readFixture('jfr/jdk25-g1-killed.jfr.json')).summary.gc.cycles);
  expect(trace.warnings).toEqual([expect.stringMatching(/killed/)]);
});

test('gzip makes no difference', async () => {
  expect(describeContents(await loadTrace(gzipSync(g1)))).toEqual(describeContents(await loadTrace(g1)));
});

test('format 0.9 is rejected by name', async () => {
  await expect(loadTrace(Buffer.from('FLR\0\0\0\0\x09 and so on'))).rejects.toThrow(/format 0\.9/);
});

test('an event that was off is explained, with its flag', async () => {
  expect((await loadTrace(g1)).profileWarnings.net).toMatch(/jdk\.SocketRead#enabled=true/);
});

test('waits of one thread that overlap both keep their time', () => {
  const trace = new Trace();
  const track = trace.tracks.add(7, 0);
  const attributesId = trace.spanAttributes.intern(TrackState.Sync, GcCost.None, 0, 0, 0, 0);
  const waits = new StagedWaits();
  for (const [startNs, endNs] of [
    [30, 40],
    [-5, 20],
    [10, 15],
    [20, 20],
  ])
    waits.add(startNs, endNs, track, attributesId);
  writeWaits(trace, waits);
  expect(formatTrackSpans(trace, 7, 0)).toEqual([
    '-5 Sync',
    '20 NotExist',
    '20 Sync',
    '20 NotExist',
    '30 Sync',
    '40 NotExist',
  ]);
  expect(formatTrackSpans(trace, 7, 1)).toEqual(['10 Sync', '15 NotExist']);
});
