// All inputs are synthetic, in the layouts of the tools that they name.
import { describe, expect, it } from 'vitest';
import { listHeadlines, open, text } from './open';

const MAIN_WAITS = 'The main thread was waiting on the GC when the dump was taken.';
const SYMBOLS = [
  'ConditionVariable::WaitHoldingLocks',
  'gc::Heap::WaitForGcToCompleteLocked',
  'gc::Heap::WaitForGcToComplete',
  'gc::Heap::CollectGarbageInternal',
];
const formatNativeFrames = (symbols) =>
  symbols
    .map((symbol, index) => `  #0${index}  pc 0x5${index}000  /apex/lib64/libart.so (art::${symbol}+140)\n`)
    .join('');
const MANAGED_FRAMES =
  '  at java.util.Arrays.copyOf (Arrays.java:3500)\n  at com.notes.Exporter.render (Exporter.kt:41)\n';
const IDLE_THREAD = '\n"pool-1" tid=14 Waiting\n  at com.notes.Queue.take (Queue.kt:9)\n';

describe('a GC wait is recognised by its native frames', () => {
  it.each([
    [
      'Play Console',
      `Thread 1\n"main" tid=1 Waiting\nMain thread\n${formatNativeFrames(SYMBOLS)}${MANAGED_FRAMES}${IDLE_THREAD}`,
    ],
    [
      'Crashlytics',
      `# Crashlytics - Stack trace\n\nmain (waiting):tid=1 systid=77 \n${formatNativeFrames(SYMBOLS)}${MANAGED_FRAMES}\npool (waiting):tid=2 systid=78\n  at a.B.c(B.java:1)\n`,
    ],
    [
      'Sentry',
      `ApplicationNotResponding: ANR\n${SYMBOLS.map((symbol) => `  libart  0x050000  art::${symbol}\n`).join('')}   copyOf (Arrays.java:3500)\n   render (Exporter.kt:41)\n`,
    ],
    [
      'Sentry, as a Java stack',
      `io.sentry.android.core.ApplicationNotResponding: ANR\n${SYMBOLS.map((symbol) => `    at art::${symbol}(Unknown Source)\n`).join('')}${MANAGED_FRAMES}`,
    ],
    [
      'ART, with the state too',
      `"main" prio=5 tid=1 WaitingForGcToComplete\n  | group="main"\n${formatNativeFrames(SYMBOLS)}${MANAGED_FRAMES}${IDLE_THREAD}`,
    ],
    [
      'ART, with mangled symbols',
      `"main" prio=5 tid=1 Native\n  native: #02 pc 00192c23  /system/lib/libart.so (_ZN3art2gc4Heap25WaitForGcToCompleteLockedENS0_7GcCauseE+230)\n${MANAGED_FRAMES}`,
    ],
  ])('in the layout of %s', async (_, report) => {
    for (const bytes of [report, report.replaceAll('\n', '\r\n'), report.replace(/^/gm, '> ')]) {
      const { summary, trace } = await open(bytes);
      expect(summary).toMatchObject({ problems: [], gc: { cycles: null }, art: { threadsWaitingForGc: 1 } });
      expect(summary.findings).toMatchObject([
        { headline: MAIN_WAITS, frame: { file: expect.stringMatching(/Exporter\.kt$/), line: 41 } },
      ]);
      expect(trace.describeStack(trace.waitingThreads.stack[0])).toHaveLength(2);
    }
  });

  it('once for each thread, with the state that its innermost GC frame implies', async () => {
    const formatThread = (name, ...symbols) =>
      `"${name}" tid=2 Waiting\n${formatNativeFrames(symbols)}${MANAGED_FRAMES}\n`;
    const { trace } = await open(
      formatThread('a', ...SYMBOLS) +
        formatThread('HeapTaskDaemon', 'gc::Heap::CollectGarbageInternal') +
        formatThread('b', 'gc::Heap::CollectGarbageInternal') +
        formatThread('fast path', 'gc::ReferenceProcessor::GetReferent') +
        formatThread('c', SYMBOLS[0], 'gc::ReferenceProcessor::GetReferent') +
        formatThread('d', SYMBOLS[0], 'gc::Heap::IncrementDisableThreadFlip'),
    );
    const { waitingThreads, tracks, strings } = trace;
    const states = Array.from(
      { length: waitingThreads.count },
      (_, row) =>
        `${strings.getText(tracks.name[waitingThreads.track[row]])} ${strings.getText(waitingThreads.name[row])}`,
    );
    expect(states).toEqual([
      'a WaitingForGcToComplete',
      'b WaitingPerformingGc',
      'c WaitingWeakGcRootRead',
      'd WaitingForGcThreadFlip',
    ]);
  });

  it('but not in prose, and a report without one is named as such', async () => {
    const report = `Is it\n[libart.so] art::gc::Heap::WaitForGcToCompleteLocked again?\n${IDLE_THREAD}`;
    await expect(open(report)).rejects.toThrow(/no thread that waits on the GC/);
  });
});

describe('a thread list', () => {
  const formatDump = (declaredCount, threads, end = '----- end 7 -----\n') =>
    `----- pid 7 at 2025-01-02 03:04:05 -----\nCmd line: com.notes\nDumping cumulative Gc timings\nTotal time waiting for GC to complete: 0\nTotal GC count: 3\nTotal GC time: 3ms\nTotal blocking GC count: 0\nTotal blocking GC time: 0\nDALVIK THREADS (${declaredCount}):\n${threads}${end}`;
  const MAIN = `"main" in thread flip prio=5 tid=1 Native\n${MANAGED_FRAMES}`;

  it('has headers with "in thread flip"', async () => {
    expect((await open(formatDump(1, MAIN))).summary.findings[0].detail).toContain(
      'state Native, at com.notes.Exporter.render',
    );
    expect(listHeadlines(await open(formatDump(1, MAIN.replace('Native', 'WaitingForGcThreadFlip'))))).toEqual([
      MAIN_WAITS,
    ]);
  });

  it('that is truncated has a warning, and does not rule out a wait', async () => {
    const { summary } = await open(formatDump(4, MAIN, ''));
    expect(summary.problems).toEqual([expect.stringMatching(/truncated: it lists 1 of its 4 threads/)]);
    expect(summary.art.threadsWaitingForGc).toBeNull();
    expect(summary.findings[0].detail).toContain('cannot rule out a wait');
    expect((await open(formatDump(1, MAIN, ''))).summary.problems).toEqual([
      expect.stringMatching(/before its end line/),
    ]);
  });

  it('that is truncated before any GC data says so in the rejection', async () => {
    const dump = text('anr-android14.txt').replaceAll('WaitingForGcToComplete', 'Native');
    await expect(open(dump.slice(0, dump.indexOf('"HeapTaskDaemon"')))).rejects.toThrow(/1 of its 4 threads/);
  });

  it('is complete however far its end is from a marker', async () => {
    expect((await open(formatDump(9001, MAIN + IDLE_THREAD.repeat(9000)))).summary.problems).toEqual([]);
  });
});
