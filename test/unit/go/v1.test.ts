import { expect, test } from 'vitest';
import { formatTrackSpans, listPauses, loadTrace, readFixture } from '../formats/load';
import { buildV1Trace, V1_PREAMBLE } from './traceBuilder';

const createStack = (name) => [[name, 'main.go', 1]];
const loadEvents = (events, others = {}, options = {}) =>
  loadTrace(buildV1Trace({ 0: [...V1_PREAMBLE, ...events], ...others }, options));
const formatSpansAfterPreamble = (trace) => formatTrackSpans(trace, 1).slice(2);

test('a futile wake-up reads as one wait', async () => {
  const trace = await loadEvents([
    [10, 'GoBlockRecv', createStack('main.first')],
    [20, 'GoUnblock', 1, 2, 0],
    [30, 'GoStart', 1, 3],
    [35, 'FutileWakeup'],
    [40, 'GoBlockRecv', createStack('main.second')],
    [50, 'GoUnblock', 1, 4, 0],
    [60, 'GoStart', 1, 5],
  ]);
  expect(formatSpansAfterPreamble(trace)).toEqual([
    '10 Sync (chan receive)',
    '50 Runnable (woken by the runtime)',
    '60 Running',
  ]);
});

test('a block on the GC is an assist wait', async () => {
  const trace = await loadEvents([[10, 'GoBlockGc', createStack('main.alloc')]], {}, { version: 8 });
  expect(formatSpansAfterPreamble(trace)).toEqual(['10 GcWait (assist wait) +AssistWait']);
});

test('a system call has a length only if it blocked, and ends at its real time', async () => {
  const baseTicks = 2n ** 60n + 1n;
  const trace = await loadEvents(
    [
      [10, 'GoSysCall', 0],
      [20, 'GoSysCall', 0],
      [25, 'GoSysBlock'],
      [90, 'GoSysExit', 1, 2, baseTicks + 61n],
      [95, 'GoStart', 1, 3],
    ],
    {},
    { baseTicks },
  );
  expect(formatSpansAfterPreamble(trace)).toEqual([
    '10 Syscall',
    '10 Running',
    '20 Syscall',
    '61 Runnable (system call returned)',
    '95 Running',
  ]);
});

test('timestamps that are out of order are repaired, with a warning', async () => {
  const trace = await loadEvents([[50, 'GoCreate', 2, createStack('main.worker'), 0]], {
    1: [
      [5, 'ProcStart', 101],
      [30, 'GoStart', 2, 1],
      [80, 'GoSched', 0],
      [70, 'GoStartLocal', 2],
      [90, 'GoEnd'],
    ],
  });
  expect(formatTrackSpans(trace, 2)).toEqual([
    '50 Runnable (created)',
    '50 Running',
    '80 Runnable (runtime.Gosched)',
    '80 Running',
    '90 NotExist',
  ]);
  expect(trace.warnings).toEqual([expect.stringMatching(/out of order.*up to 20 ns/)]);
});

test.each([1, 2, 40])('a cgo callback with no create event may begin at sequence number %i', async (seq) => {
  const trace = await loadEvents([], {
    1: [
      [5, 'ProcStart', 101],
      [10, 'GoSysExit', 17, seq, 0],
      [20, 'GoStart', 17, seq + 1],
    ],
  });
  expect(formatTrackSpans(trace, 17)).toEqual(['10 Syscall', '10 Runnable (system call returned)', '20 Running']);
  expect(trace.warnings).toEqual([]);
});

test('a cgo callback that was queued begins with its start', async () => {
  const trace = await loadEvents([], { 1: [[10, 'GoStart', 17, 1]] }, { version: 11 });
  expect([formatTrackSpans(trace, 17), trace.warnings]).toEqual([['10 Runnable', '10 Running'], []]);
});

test('in a second trace of a process, a cgo callback may begin with an event that has no sequence number', async () => {
  const events = [
    [10, 'GoStartLocal', 17],
    [20, 'GoSched', 0],
    [30, 'GoStart', 17, 67],
  ];
  const trace = await loadEvents([], { 1: events }, { version: 19 });
  expect([formatTrackSpans(trace, 17).at(-1), trace.warnings]).toEqual(['30 Running', []]);
});

test('a goroutine whose create event has a later timestamp is no cgo callback', async () => {
  const create = [50, 'GoCreate', 2, createStack('main.worker'), 0];
  const trace = await loadEvents([create], { 1: [[30, 'GoStart', 2, 1]] }, { version: 11 });
  expect(formatTrackSpans(trace, 2)).toEqual(['50 Runnable (created)', '50 Running']);
});

test('truncation in the stack table has a warning wherever it loses a stack that is used', async () => {
  const bytes = buildV1Trace({ 0: [...V1_PREAMBLE, [10, 'GoBlockRecv', createStack('main.wait')]] });
  const listBlockStack = ({ spanAttributes, ...trace }) =>
    trace.stacks.listFrames(spanAttributes.stack[spanAttributes.count - 1]);
  let lossCount = 0;
  for (let length = bytes.indexOf('main.go'); length <= bytes.length; length++) {
    const trace = await loadTrace(bytes.subarray(0, length));
    if (listBlockStack(trace).length > 0) continue;
    lossCount++;
    expect([trace.warnings, trace.capabilities.stacks]).toEqual([
      [expect.stringMatching(/stacks are missing/)],
      'sampled',
    ]);
  }
  expect(lossCount).toBeGreaterThan(20);
});

test.each([
  ['shop-1.8', 'sampled'],
  ['shop-1.21-cpu', 'complete'],
  ['shop-1.26', 'complete'],
])('%s declares its pauses and GC waits as %s', async (name, availability) => {
  const { capabilities } = await loadTrace(readFixture(`go/${name}.trace`));
  expect(capabilities).toMatchObject({
    gcCycles: 'complete',
    stacks: 'complete',
    pauses: availability,
    gcWaits: availability,
  });
});

test('wake-ups by the timer goroutine and the poller are distinguished', async () => {
  const bytes = buildV1Trace({
    0: [
      ...V1_PREAMBLE,
      [1, 'GoCreate', 2, createStack('runtime.timerproc'), 0],
      [10, 'GoBlockNet', 0],
      [20, 'GoUnblock', 1, 2, 0],
      [21, 'GoStart', 1, 3],
      [22, 'GoBlockSelect', 0],
      [30, 'GoStart', 2, 1],
      [40, 'GoUnblock', 1, 4, 0],
    ],
  });
  const timerGoroutineIs2 = Buffer.from([35, 2]);
  const trace = await loadTrace(Buffer.concat([bytes, timerGoroutineIs2]));
  expect(formatTrackSpans(trace, 1).filter((line) => /Runnable \(/.test(line))).toEqual([
    '20 Runnable (network poller)',
    '40 Runnable (timer)',
  ]);
});

test.each([
  [9, [], 'GC mark termination'],
  [19, [1], 'GC sweep termination'],
  [21, [1], 'GC mark termination'],
  [21, [7], 'read mem stats'],
])('in format 1.%i a stop-the-world of kind %j is %s', async (version, kind, name) => {
  const trace = await loadEvents(
    [
      [10, 'StwStart', ...kind],
      [20, 'StwDone'],
    ],
    {},
    { version },
  );
  expect(listPauses(trace)).toMatchObject([{ name, isGc: name.startsWith('GC'), startNs: 10, endNs: 20 }]);
});

test('a file that ends within the padding of its header is refused as truncated', async () => {
  await expect(loadTrace(Buffer.from('go 1.8 trace\0\0\0'))).rejects.toThrow(/trace is truncated/);
});
