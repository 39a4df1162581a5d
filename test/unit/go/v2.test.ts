import { describe, expect, test } from 'vitest';
import { AFTER_TRACE, BEFORE_TRACE } from '../../../src/model/intervals';
import { formatTrackSpans, listPauses, loadTrace, readFixture } from '../formats/load';
import { buildV2Trace, createRunningStatus, SYSCALL, WAITING } from './traceBuilder';

const createStack = (name, line = 1) => [[name, 'main.go', line]];

describe.each([22, 26])('format 1.%i', (version) => {
  const loadGenerations = (...generations) => loadTrace(buildV2Trace(generations, version));

  test('an assist is split into work, waiting and being runnable', async () => {
    const trace = await loadGenerations({
      1: [
        ...createRunningStatus(0, 0, 1),
        [10, 'AssistBegin', createStack('main.alloc')],
        [20, 'GoBlock', 'GC mark assist wait for work', createStack('runtime.gcParkAssist')],
        [50, 'GoUnblock', 1, 1, 0],
        [60, 'GoStart', 1, 2],
        [70, 'AssistEnd'],
      ],
    });
    expect(formatTrackSpans(trace, 1)).toEqual([
      '0 Running',
      '10 Running +AssistWork',
      '20 GcWait (assist wait) +AssistWait',
      '50 Runnable (woken by the runtime) +AssistRunnable',
      '60 Running +AssistWork',
      '70 Running',
    ]);
  });

  test('a stall in gcStart is GC time, not lock contention, unless the collector itself stalls', async () => {
    const stall = (caller) => [
      ...createStack('runtime.semacquire'),
      ...createStack('runtime.gcStart'),
      ...createStack(caller),
    ];
    const trace = await loadGenerations({
      1: [...createRunningStatus(0, 0, 1), [10, 'GoBlock', 'sync', stall('main.alloc')]],
      2: [...createRunningStatus(0, 1, 2), [10, 'GoBlock', 'sync', stall('runtime.forcegchelper')]],
    });
    expect(formatTrackSpans(trace, 1)[1]).toBe('10 Sync (sync) +PhaseWait');
    expect(formatTrackSpans(trace, 2)[1]).toBe('10 Sync (sync)');
  });

  test('a thread whose clock is behind starts a goroutine only after its wake-up', async () => {
    const trace = await loadGenerations({
      1: [...createRunningStatus(0, 0, 1), [1, 'GoStatus', 2, 0, WAITING], [50, 'GoUnblock', 2, 1, 0]],
      2: [
        [0, 'ProcStatus', 1, 1],
        [30, 'GoStart', 2, 2],
        [80, 'GoDestroy'],
      ],
    });
    expect(formatTrackSpans(trace, 2)).toEqual(['0 Blocked', '50 Runnable (woken)', '50 Running', '80 NotExist']);
    const wakeUp = trace.spans.next(trace.tracks.firstSpan[1]);
    expect(trace.tracks.id[trace.spans.track[trace.spans.findWaker(wakeUp)]]).toBe(1);
  });

  test("events that are written late do not compress the next generation's start", async () => {
    const idle = (time) => [[time, 'GoStatusStack', 2, 0, WAITING, createStack('main.idle')]];
    const straggler = [...createRunningStatus(0, 1, 3), [400, 'GoDestroy']];
    const second = [...createRunningStatus(100, 0, 1), [110, 'StwBegin', 'GC mark termination', 0], [140, 'StwEnd']];
    const trace = await loadGenerations(
      { 1: createRunningStatus(0, 0, 1), 2: idle(500), 3: straggler },
      { 1: second, 2: idle(900) },
    );
    expect(listPauses(trace)).toMatchObject([{ startNs: 110, endNs: 140 }]);
    expect(formatTrackSpans(trace, 3)).toEqual(['0 Running', '100 NotExist']);
    expect(trace.durationNs).toBe(900);
  });

  test('a system call ends only after its P has been stolen', async () => {
    const trace = await loadGenerations({
      1: [...createRunningStatus(0, 0, 1), [10, 'GoSyscallBegin', 1, 0], [20, 'GoSyscallEndBlocked']],
      2: [[25, 'ProcSteal', 0, 2, 1]],
    });
    expect(formatTrackSpans(trace, 1)).toEqual(['0 Running', '10 Syscall', '25 Runnable (system call returned)']);
  });

  test('a status written as the generation ends has held since it began', async () => {
    const trace = await loadGenerations({ 1: [...createRunningStatus(100, 0, 1), [900, 'GoStatus', 7, 5, SYSCALL]] });
    expect(formatTrackSpans(trace, 7)).toEqual(['0 Syscall']);
  });

  test('C threads call into Go with no stack, and a reused id is a new goroutine', async () => {
    const call = (from) => [
      [from, 'GoCreateSyscall', 4],
      [from + 10, 'GoDestroySyscall'],
    ];
    const trace = await loadGenerations({ 1: call(0), 2: call(5) });
    expect([formatTrackSpans(trace, 4, 0), formatTrackSpans(trace, 4, 1)]).toEqual([
      ['0 Syscall', '10 NotExist'],
      ['10 Syscall', '15 NotExist'],
    ]);
  });

  test('a coroutine switch transfers the P', async () => {
    const trace = await loadGenerations({
      1: [
        ...createRunningStatus(0, 0, 1),
        [5, 'GoCreateBlocked', 2, createStack('iter.Pull'), 0],
        [10, 'GoSwitch', 2, 1],
        [20, 'GoSwitchDestroy', 1, 1],
      ],
    });
    expect(formatTrackSpans(trace, 2)).toEqual([
      '5 Blocked (coroutine)',
      '10 Runnable (woken)',
      '10 Running',
      '20 NotExist',
    ]);
    expect(formatTrackSpans(trace, 1).at(-1)).toBe('20 Running');
  });

  test('a wait keeps its reason across generations, whose string ids start again', async () => {
    const trace = await loadGenerations(
      { 1: [...createRunningStatus(0, 0, 1), [10, 'GoBlock', 'chan send', 0]] },
      {
        1: [
          [50, 'ProcStatus', 0, 1],
          [50, 'GoStatus', 1, 0, WAITING],
          [60, 'GoUnblock', 1, 1, 0],
          [70, 'GoStart', 1, 2],
          [80, 'GoBlock', 'sleep', 0],
        ],
      },
    );
    expect(formatTrackSpans(trace, 1).filter((line) => /Sync|Sleep/.test(line))).toEqual([
      '10 Sync (chan send)',
      '80 Sleep (sleep)',
    ]);
  });

  test('an assist, a sweep and a label last across generations', async () => {
    const trace = await loadGenerations(
      {
        1: [
          ...createRunningStatus(0, 0, 1),
          [10, 'AssistBegin', createStack('main.alloc')],
          [20, 'GoBlock', 'GC mark assist wait for work', 0],
        ],
        2: [...createRunningStatus(0, 1, 2), [10, 'SweepBegin', 0]],
        3: [...createRunningStatus(0, 2, 3), [10, 'GoLabel', 'GC (idle)']],
      },
      {
        1: [
          [50, 'ProcStatus', 0, 1],
          [50, 'GoStatus', 1, 0, WAITING],
          [50, 'AssistActive', 1],
          [60, 'GoUnblock', 1, 1, 0],
          [70, 'GoStart', 1, 2],
          [80, 'AssistEnd'],
        ],
        2: [...createRunningStatus(50, 1, 2), [50, 'SweepActive', 1], [60, 'SweepEnd', 0, 0]],
        3: [...createRunningStatus(50, 2, 3), [55, 'AssistEnd'], [60, 'GoStop', 'preempted', 0]],
      },
    );
    expect(formatTrackSpans(trace, 1).slice(3)).toEqual([
      '60 Runnable (woken by the runtime) +AssistRunnable',
      '70 Running +AssistWork',
      '80 Running',
    ]);
    const resumedAssist = trace.spans.attributesId[trace.spans.findFirstFrom(70)];
    expect(trace.describeStack(trace.spanAttributes.gcStack[resumedAssist])[0].function).toBe('main.alloc');
    expect(formatTrackSpans(trace, 2)).toEqual(['0 Running', '10 Running +Sweep', '60 Running']);
    expect(formatTrackSpans(trace, 3)).toEqual(['0 Running', '10 MarkIdle (GC (idle))', '60 Runnable (preempted)']);
  });

  test.each([
    ['another status', [[50, 'GoStatus', 1, 0, WAITING]], /does not leave goroutine 1 with status Waiting/],
    ['an unknown goroutine', createRunningStatus(50, 0, 2), /does not leave goroutine 2/],
    ['an earlier time', createRunningStatus(3, 0, 1), /begins at 20 ns or later/],
  ])('a generation that continues with %s is corrupt', async (_, events, warning) => {
    const first = [...createRunningStatus(10, 0, 1), [20, 'GoStop', 'preempted', 0], [30, 'GoStart', 1, 1]];
    const trace = await loadGenerations({ 1: first }, { 1: events });
    expect(trace.warnings).toEqual([expect.stringMatching(warning)]);
    expect(formatTrackSpans(trace, 1)).toEqual(['0 Running', '10 Runnable (preempted)', '20 Running']);
  });

  test('an event of a goroutine that has left its thread needs no status in its generation', async () => {
    const generations = [
      {
        1: [...createRunningStatus(0, 0, 1), [1, 'GoStatus', 2, 0, WAITING]],
        2: [...createRunningStatus(0, 1, 3), [5, 'ProcsChange', 2, 0]],
      },
      {
        1: [
          [50, 'GoStatus', 2, 0, WAITING],
          [50, 'ProcStatus', 0, 1],
          [51, 'GoSwitchDestroy', 2, 1],
          [60, 'GoStatus', 3, 0, WAITING],
          [60, 'GoUnblock', 3, 1, 0],
        ],
        2: [
          [50, 'ProcStatus', 1, 1],
          [55, 'GoBlock', 'preempted', 0],
          [70, 'GoStart', 3, 2],
        ],
      },
      { 2: [...createRunningStatus(80, 1, 3), [90, 'GoDestroy']] },
    ];
    const trace = await loadGenerations(...generations);
    expect(trace.warnings).toEqual([]);
    expect(formatTrackSpans(trace, 1)).toEqual(['0 Running', '51 NotExist']);
    expect(formatTrackSpans(trace, 3)).toEqual([
      '0 Running',
      '55 Blocked (preempted)',
      '60 Runnable (woken)',
      '70 Running',
      '90 NotExist',
    ]);
    // A flight recording may begin with that generation.
    expect((await loadGenerations(...generations.slice(1))).warnings).toEqual([]);
  });

  test('a trace that starts in mid-collection has a cycle from time 0, not from long before', async () => {
    const start = 9e14;
    const trace = await loadGenerations({
      1: [
        ...createRunningStatus(start, 0, 1),
        [start + 5, 'GcActive', 41],
        [start + 6, 'GoStatus', 2, 0, WAITING],
        [start + 6, 'AssistActive', 2],
        [start + 30, 'GcEnd', 42],
      ],
    });
    expect(trace.collections).toMatchObject([{ startNs: 0, endNs: 30 }]);
    expect(formatTrackSpans(trace, 2)).toEqual(['0 GcWait (assist wait) +AssistWait']);
  });

  test('regions and tasks may cross either boundary of the trace', async () => {
    const { regions, tasks } = await loadGenerations({
      1: [
        ...createRunningStatus(0, 0, 1),
        [10, 'RegionBegin', 0, 'inner', 0],
        [20, 'RegionEnd', 0, 'inner', 0],
        [30, 'RegionEnd', 0, 'early', 0],
        [35, 'TaskEnd', 9, 0],
        [40, 'TaskBegin', 10, 0, 'parent', 0],
        [45, 'TaskEnd', 10, 0],
        [50, 'TaskBegin', 11, 10, 'child', 0],
        [60, 'RegionBegin', 11, 'late', 0],
      ],
    });
    const rows = (table) =>
      [0, 1, 2].map((row) => [table.startNs[row], table.endNs[row], table.depth[row], table.parent[row]]);
    expect(rows(regions)).toEqual([
      [10, 20, 1, -1],
      [BEFORE_TRACE, 30, 0, -1],
      [60, AFTER_TRACE, 0, 2],
    ]);
    expect(rows(tasks)).toEqual([
      [BEFORE_TRACE, 35, 0, -1],
      [40, 45, 0, -1],
      [50, AFTER_TRACE, 0, 1],
    ]);
  });

  test('an idle gap longer than 32 bits of nanoseconds keeps its length', async () => {
    const trace = await loadGenerations({
      1: [...createRunningStatus(0, 0, 1), [7, 'GoBlock', 'sleep', 0], [60e9, 'GoUnblock', 1, 1, 0]],
    });
    expect(formatTrackSpans(trace, 1)).toEqual(['0 Running', '7 Sleep (sleep)', '60000000000 Runnable (timer)']);
  });
});

test('a newer format is tried, and stops at the first event that is new', async () => {
  const trace = await loadTrace(
    buildV2Trace(
      [{ 1: [...createRunningStatus(0, 0, 1), [10, 'GoStop', 'preempted', 0], [20, 99, 1], [30, 'GoStart', 1, 1]] }],
      31,
    ),
  );
  expect(trace.warnings).toEqual([expect.stringMatching(/Go 1\.31, is newer/), expect.stringMatching(/event type 99/)]);
  expect(formatTrackSpans(trace, 1)).toEqual(['0 Running', '10 Runnable (preempted)']);
});

test("what follows a thread's missing events is excluded from the range", async () => {
  const trace = await loadTrace(
    buildV2Trace([
      {
        1: [...createRunningStatus(0, 0, 1), [90, 'GoStop', 'preempted', 0]],
        2: [
          [0, 'ProcStatus', 1, 1],
          [30, 'GoStart', 5, 1],
        ],
      },
    ]),
  );
  expect(trace.range).toEqual({ fromNs: 0, toNs: 30 });
  expect(trace.warnings).toEqual([expect.stringMatching(/events are missing.*first 30 ns/)]);
});

test('the shop has its wall-clock time, its logs and the causes of its collections', async () => {
  const trace = await loadTrace(readFixture('go/shop-1.26.trace'));
  expect(new Date(trace.wallClockStartMs).getUTCFullYear()).toBe(2027);
  expect(trace.logs.getMessage(1)).toBe('<b>#32</b> für Zoë');
  expect(trace.collections.filter(({ cause }) => cause === 'forced')).toHaveLength(1);
});
