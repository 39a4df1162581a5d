import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createAnalysis } from '../../../src/analysis/plugin';
import { getSamples } from '../../../src/analysis/profiles/samples';
import { writeNotes } from '../../../src/formats/jfr/coverage';
import { Settings } from '../../../src/formats/jfr/settings';
import { Trace } from '../../../src/model/trace';
import { RUNTIME_PLUGINS } from '../../../src/runtimes';
import { runToCompletion } from '../analysis/scenario';
import { loadTrace, readFixture } from '../formats/load';

const loadRecording = (name) => loadTrace(readFixture(`jfr/${name}`));
function listSamples(trace, kind, selection = {}) {
  const analysis = createAnalysis(trace, RUNTIME_PLUGINS);
  analysis.finish();
  return runToCompletion(getSamples(analysis, selection, kind));
}
const sumProfile = (...args) => listSamples(...args).reduce((sum, { value }) => sum + value, 0);

test('a wait is clipped to its own recording, also in a joined file', async () => {
  const bytes = gunzipSync(readFixture('jfr/parked-before.jfr.gz'));
  expect(sumProfile(await loadTrace(bytes), 'block')).toBe(513_386_752);
  expect(sumProfile(await loadTrace(Buffer.concat([bytes, bytes])), 'block')).toBe(2 * 513_386_752);
});

test('CPU-time samples count at their own period, and lost ones are reported', async () => {
  const trace = await loadRecording('cpu-time-samples.jfr.gz');
  expect([trace.cpuSamples.count, sumProfile(trace, 'cpu')]).toEqual([58, 580e6]);
  expect(trace.profileWarnings.cpu).toMatch(/lost 29 CPU-time samples/);
});

test('a throttle is reported, with a flag that writes a file', async () => {
  const { net } = (await loadRecording('throttled-sockets.jfr.gz')).profileWarnings;
  expect(net).toMatch(/throttled jdk\.SocketRead, jdk\.SocketWrite to 300\/s/);
  expect(net).toContain('-XX:StartFlightRecording:filename=app.jfr,settings=profile,jdk.SocketRead#throttle=off,');
});

test('stalls without stacks have a note, whether a setting or the JVM is the cause', async () => {
  expect((await loadRecording('stackless-stalls.jfr.gz')).profileWarnings.gc).toContain(
    'ZAllocationStall#stackTrace=true',
  );
  expect((await loadRecording('jdk25-zgc.jfr')).profileWarnings.gc).toBeUndefined();
  const trace = new Trace();
  writeNotes(trace, new Settings(), { waits: 3, waitsWithStack: 0, stalls: 3, stallsWithStack: 0, lostCpuSamples: 0 });
  expect(trace.profileWarnings.gc).toMatch(/no stack traces for its stalls/);
});

test("hideTracer leaves out the waits and samples of the recorder's threads", async () => {
  const listFunctions = (trace, kind, hideTracer) =>
    listSamples(trace, kind, { hideTracer })
      .flatMap(({ stack }) => trace.describeStack(stack).map((frame) => frame.function))
      .join();
  for (const [name, kind] of [
    ['jdk8-g1.jfr', 'block'],
    ['jdk25-zgc.jfr', 'alloc'],
  ]) {
    const trace = await loadRecording(name);
    expect(listFunctions(trace, kind, false)).toContain('PlatformRecorder.periodicTask');
    expect(listFunctions(trace, kind, true)).not.toContain('PlatformRecorder.periodicTask');
    expect(listFunctions(trace, kind, true)).toContain('GcWorkload');
  }
});

test.each([
  ['gc-events-off.jfr.gz', { gcCycles: 'absent', pauses: 'absent', gcWaits: 'absent', trackStates: 'absent' }],
  // Its GC events were on, and no collection ran.
  ['late-start.jfr.gz', { gcCycles: 'complete', pauses: 'complete', gcWaits: 'absent', heapSize: 'absent' }],
  ['jdk25-g1.jfr', { gcCycles: 'complete', pauseTimes: 'complete', gcWaits: 'absent', trackStates: 'sampled' }],
  ['jdk25-zgc.jfr', { gcWaits: 'complete', allocation: 'sampled' }],
])('%s declares what it records', async (name, expected) => {
  expect((await loadRecording(name)).capabilities).toMatchObject(expected);
});
