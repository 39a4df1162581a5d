// All traces and logs here are synthetic.
import { describe, expect, test } from 'vitest';
import { getFindings } from '../../../src/analysis/findings/findings';
import { createAnalysis } from '../../../src/analysis/plugin';
import { NO_PROC } from '../../../src/model/spans';
import { Trace } from '../../../src/model/trace';
import { GcCost, TrackState } from '../../../src/model/trackState';
import { RUNTIME_PLUGINS } from '../../../src/runtimes';
import { predictTuning } from '../../../src/runtimes/go/tuning/recommendation';
import { MIB } from '../../../src/text/units';
import { internStack, runToCompletion } from '../analysis/scenario';
import { loadTrace } from '../formats/load';

const DURATION_NS = 10e9;

function analyze(trace) {
  const analysis = createAnalysis(trace, RUNTIME_PLUGINS);
  analysis.finish();
  return analysis;
}

function formatFindings(trace) {
  return runToCompletion(getFindings(analyze(trace), {}))
    .map(({ id, headline, detail, advice }) => `${id}: ${headline} ${detail} ${advice}`)
    .join('\n');
}

function createTrace() {
  const trace = Object.assign(new Trace(), { durationNs: DURATION_NS });
  for (const key of Object.keys(trace.capabilities)) trace.capabilities[key] = 'complete';
  trace.procs.add(0, 2);
  return trace;
}

/** Each goroutine is created, and then takes `steps` in turn, a microsecond apart: [state, reason, ...stack]. */
function addGoroutines(trace, startsNs, steps) {
  const { spans, spanAttributes, strings, tracks } = trace;
  for (const startNs of startsNs) {
    const track = tracks.add(tracks.count + 1, strings.intern('main.worker'));
    for (const [index, [state, reason, ...names]] of [[TrackState.Runnable, 'created'], ...steps].entries()) {
      const id = spanAttributes.intern(state, GcCost.None, strings.intern(reason), internStack(trace, ...names), 0, 0);
      spans.begin(track, startNs + index * 1000, id, NO_PROC);
    }
  }
  return trace;
}

describe('200 goroutines that are started throughout', () => {
  const STARTS_NS = Array.from({ length: 200 }, (_, index) => 1e6 + index * 49e6);
  const diagnose = (...steps) => formatFindings(addGoroutines(createTrace(), STARTS_NS, steps));

  test('leak if they sleep for good', () => {
    expect(diagnose([TrackState.Sleep, 'sleep', 'main.worker'])).toMatch(/^goroutine-leak: 200 .* never exit/);
  });

  test('get advice about the response body if they belong to HTTP connections', () => {
    const findings = diagnose([TrackState.Sync, 'select', 'net/http.(*persistConn).writeLoop']);
    expect(findings).toMatch(/^goroutine-leak: .*Close every response's Body/);
  });

  test('do not leak if they are idle connections of a server', () => {
    const read = [TrackState.Network, 'network', 'net/http.(*conn).serve', 'net/http.(*connReader).Read'];
    expect(diagnose(read)).toMatch(/^all-clear/);
  });

  test('do not leak if as many older ones come out of their waits', () => {
    const poll = [TrackState.Sync, 'select', 'main.worker'];
    const trace = createTrace();
    const { spans, spanAttributes, strings, tracks } = trace;
    const earlierWait = spanAttributes.intern(TrackState.Blocked, GcCost.None, 0, 0, 0, 0);
    const older = STARTS_NS.map((_, id) => tracks.add(1000 + id, strings.intern('main.worker')));
    for (const track of older) spans.begin(track, 0, earlierWait, NO_PROC);
    for (const [index, startNs] of STARTS_NS.entries()) {
      addGoroutines(trace, [startNs], [poll]);
      spans.begin(older[index], startNs + 1e6, 0, NO_PROC);
    }
    expect(formatFindings(trace)).toMatch(/^all-clear/);
    expect(diagnose(poll)).toMatch(/^goroutine-leak: .*a case of the select in main\.worker/);
  });

  test.each([
    ['a timer', 'timer', /^goroutine-leak: 200 .* never exit/],
    ['a goroutine, as in a pool', 'woken', /^all-clear/],
  ])('and are woken late by %s', (_, reason, expected) => {
    const receive = [TrackState.Sync, 'chan receive', 'main.worker'];
    const trace = addGoroutines(createTrace(), STARTS_NS, [receive]);
    const { spans, spanAttributes, strings, tracks } = trace;
    const wakeUp = spanAttributes.intern(TrackState.Runnable, GcCost.None, strings.intern(reason), 0, 0, 0);
    for (let track = 0; track < tracks.count; track++) {
      const wait = spans.attributesId[tracks.lastSpan[track]];
      spans.begin(track, 9.9e9 + 2 * track, wakeUp, NO_PROC);
      spans.begin(track, 9.9e9 + 2 * track + 1, wait, NO_PROC);
    }
    expect(formatFindings(trace)).toMatch(expected);
  });
});

test.each([
  ['main.lookUp', /^lock-contention/],
  ['sync.(*Once).doSlow', /^all-clear/],
])('long waits for a mutex under %s', (caller, expected) => {
  const wait = [TrackState.Sync, 'sync', 'main.worker', caller, 'sync.(*Mutex).Lock'];
  expect(formatFindings(addGoroutines(createTrace(), [1e6, 2e6, 3e6], [wait]))).toMatch(expected);
});

test('lock contention names the function that ended the longest wait', () => {
  const trace = addGoroutines(createTrace(), [1e6], [[TrackState.Sync, 'sync', 'main.serve', 'sync.(*Mutex).Lock']]);
  const { spans, spanAttributes, strings } = trace;
  const unlock = internStack(trace, 'main.refresh', 'sync.(*Mutex).Unlock');
  spans.begin(
    0,
    9e9,
    spanAttributes.intern(TrackState.Runnable, GcCost.None, strings.intern('woken'), 0, 0, unlock),
    NO_PROC,
  );
  expect(formatFindings(trace)).toMatch(/in main\.refresh, which ended the longest wait, and in main\.serve/);
});

test('a heap that grows with no goal and no collection gets no all-clear', () => {
  const trace = createTrace();
  trace.heapBytes.add(0, 50 * MIB);
  trace.heapBytes.add(9e9, 1000 * MIB);
  expect(formatFindings(trace)).toMatch(/^inconclusive: The heap grew from 50\.0 MiB[^\n]*$/);
  trace.heapLimitBytes.add(0, 2000 * MIB);
  expect(formatFindings(trace)).toMatch(/^all-clear/);
});

describe('a heap that grows from 100 MiB', () => {
  const diagnose = (inUse, growth) => {
    const trace = createTrace();
    for (let id = 0; id < 10; id++)
      trace.collections.push({ id, startNs: id * 1e9, endNs: id * 1e9 + 1, heapAfterBytes: (100 + 6 * id) * MIB });
    const createProfile = (sizes) => ({
      sampleType: 'inuse_space',
      totalsByStack: new Map(
        Object.entries(sizes).map(([name, size]) => [internStack(trace, name), { value: size * MIB, count: 1 }]),
      ),
    });
    trace.pprof = {
      profiles: new Map([['inuse', createProfile(inUse)]]),
      inUseGrowth: growth && createProfile(growth),
    };
    return formatFindings(trace);
  };

  test('is blamed on the line that grew, not on the largest', () => {
    const inUse = { 'main.loadTable': 99, 'main.retain': 55 };
    expect(diagnose(inUse, { 'main.retain': 54 })).toMatch(/from main\.retain .* grew by 54\.0 MiB/);
    expect(diagnose(inUse)).not.toContain('main.');
    expect(diagnose({ 'main.retain': 150 })).toContain('main.retain');
  });
});

describe('a gctrace log', () => {
  /** A cycle every 100 ms that marks for `markMs`. `getSizes` returns its peak, marked size and goal in MiB. */
  const loadLog = (count, getSizes, markMs, suffix = '') => {
    const lines = Array.from({ length: count }, (_, index) => {
      const [peak, marked, goal] = getSizes(index);
      const times = `0.01+${markMs}+0.01 ms clock, 0.02+0/${markMs / 2}/0+0.02 ms cpu`;
      return `gc ${index + 1} @${((index + 1) / 10).toFixed(3)}s 1%: ${times}, ${peak}->${peak}->${marked} MB, ${goal} MB goal, 0 MB stacks, 0 MB globals, 2 P${suffix}\n`;
    });
    return loadTrace(lines.join(''));
  };
  const tune = (trace, options) => runToCompletion(predictTuning(analyze(trace), {}, options));

  test('of forced collections counts them as the wait of their caller', async () => {
    const trace = await loadLog(20, () => [45, 37, 75], 10, ' (forced)');
    expect(formatFindings(trace)).toMatch(/^explicit-gc: .*waited 200 ms or more/);
  });

  test('whose goal stays put as the marked size varies is at a limit', async () => {
    const trace = await loadLog(40, (index) => [48, 37 + (index % 6), 48], 50);
    expect(formatFindings(trace)).toMatch(/^memory-limit/);
  });

  test('whose marked size is too steady to tell names both causes', async () => {
    expect(formatFindings(await loadLog(40, () => [50, 40, 50], 50))).toMatch(/GOGC=25, or else a memory limit,/);
  });

  test('of a growing heap is predicted at its own GOGC', async () => {
    const trace = await loadLog(6, (index) => [16 * 2 ** index, 16 * 2 ** index, 16 * 2 ** index], 50);
    const { recorded, predicted } = tune(trace, { gogc: 100 });
    expect(predicted.cycles).toBeGreaterThanOrEqual(recorded.cycles - 1);
    expect(predicted.peakHeapBytes.low / recorded.peakHeapBytes).toBeCloseTo(1, 1);
  });

  test('of a cheap collector is not called cheap in less memory than it needs', async () => {
    const trace = await loadLog(10, () => [1000, 500, 1000], 1);
    expect(tune(trace, {}).obstacle).toBe('already-cheap');
    expect(tune(trace, { availableMemoryBytes: 512 * MIB }).obstacle).toBe('insufficient-memory');
  });

  test('with GOGC=off keeps that setting and its limit if they are cheap', async () => {
    const { recommended, recorded } = tune(await loadLog(10, () => [170, 40, 8532210231531], 1), {});
    expect(recommended.gogc).toBe('off');
    expect(recommended.memoryLimitBytes / recorded.memoryLimitBytes).toBeCloseTo(1, 1);
  });
});
