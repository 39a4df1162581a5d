import { describe, expect, it } from 'vitest';
import { describeContents, formatTrackSpans, listPauses } from '../formats/load';
import { listHeadlines, open, text } from './open';
import { buildPerfettoTrace } from './perfettoBuilder';

const LOG = text('logcat.txt');
const SYSTRACE = text('systrace.txt');
const message = (total) =>
  `Explicit concurrent copying (sampled) GC freed 21(46KB) AllocSpace objects, 0(0B) LOS objects, 86% free, 242KB/1778KB, paused 288us,6us total ${total}`;

describe('a log', () => {
  it('starts on the process that lost most time, and ends each event at its timestamp', async () => {
    const { info, trace, table } = await open(LOG);
    expect(info.recordingTitles).toEqual([
      'om.example.shop (4711) · log',
      'system_server (900) · log',
      'All processes · log',
    ]);
    expect(trace.collections[0]).toMatchObject({ startNs: 0, endNs: 200e6, freedBytes: 20 * 2 ** 20 });
    expect(formatTrackSpans(trace, 4711)).toEqual(['2700000000 GcWait (Alloc wait) +Stall', '3000000000 NotExist']);
    expect(await table('causes')).toContain('concurrent copying | Alloc | 1 | 500 ms | 500 ms | 2.00 MiB/s');
  });

  it('sums all processes in the summary, unless one is chosen', async () => {
    expect((await open(LOG)).summary).toMatchObject({ gc: { cycles: 6 }, art: { collectionNs: 2050e6, waits: 2 } });
    expect((await open(LOG, { part: 1 })).summary).toMatchObject({ gc: { cycles: 2 }, art: { waits: 0 } });
    expect((await open(LOG, { part: 2 })).trace.collections).toHaveLength(6);
  });

  it("blames the main thread's wait, but not that of the runtime's own thread", async () => {
    expect(listHeadlines(await open(LOG))).toEqual([
      'The heap is nearly full: 1 full collection left under 1% of it free.',
      '1 collection blocked the thread that began it, for 500 ms in all.',
      'The main thread waited 300 ms for the GC, in 1 wait.',
    ]);
  });

  it('gives no figure that needs every collection', async () => {
    const { sections } = await (await open(LOG)).sendRequest('page', { page: { name: 'gc' } });
    expect(sections[0].statistics.map(({ label }) => label)).toEqual([
      'Collections',
      'Waited for GC',
      'Paused',
      'Longest pause',
    ]);
    expect(sections[1].text).toMatch(/only explicit collections and slow ones/);
  });

  const createExportEntry = (seconds, line) => ({
    header: { pid: 7098, tid: 7113, applicationId: 'com.shop', tag: 'x', timestamp: { seconds, nanos: 399e6 } },
    message: line,
  });
  const lines = (prefix) => `${prefix(16)}${message('5ms')}\n${prefix(18)}${message('7ms')}\n`;
  const logcatMessages = [createExportEntry(1789000016, message('5ms')), createExportEntry(1789000018, message('7ms'))];
  it.each([
    ['threadtime', lines((s) => `09-15 00:18:${s}.399  7098  7113 I com.shop: `)],
    [
      'threadtime with year, zone and uid',
      lines((s) => `2026-09-15 00:18:${s}.399000 +0200 10123  7098  7113 I com.shop: `),
    ],
    ['epoch', lines((s) => `  17890000${s}.399  7098  7113 I com.shop: `)],
    ['time', lines((s) => `09-15 00:18:${s}.399 I/com.shop( 7098): `)],
    ['colour', lines((s) => `\x1b[38;5;40m09-15 00:18:${s}.399  7098  7113 I com.shop: `)],
    ['long', lines((s) => `\n[ 09-15 00:18:${s}.399  7098: 7113 I/com.shop ]\r\n`)],
    ['Studio', lines((s) => `2026-09-15 00:18:${s}.399  7098-7113  m.shop       com.shop        I  `)],
    ['Studio with fewer columns', lines((s) => `00:18:${s}.399  7098  com.shop   I  `)],
    ['older Studio', lines((s) => `09-15 00:18:${s}.399 7098-7113/com.shop I/art: `)],
    ['.logcat', JSON.stringify({ logcatMessages }, null, 2)],
    ['.logcat on one line', JSON.stringify({ logcatMessages })],
  ])('is read in the layout %s', async (_, log) => {
    const { summary } = await open(log);
    expect(summary.art.processes).toMatchObject([{ pid: 7098, name: 'com.shop', cycles: 2, pauseNs: 588e3 }]);
    expect(summary.durationNs).toBe(2005e6);
  });

  it('sums the relative timestamps of `flutter run -v` over all lines', async () => {
    const other = '[+1000 ms] I/flutter ( 7098): frame\n';
    const log = `${other}[ +100 ms] I/art( 7098): ${message('5ms')}\n${other.repeat(9000)}[   +2 ms] x\n[        ] I/art( 7098): ${message('7ms')}\n`;
    const { summary } = await open(log);
    expect(summary).toMatchObject({
      durationNs: 9000e9 + 7e6,
      problems: [],
      art: { processes: [{ pid: 7098, cycles: 2 }] },
    });
  });

  it('lays events without timestamps end to end, and says so', async () => {
    const { summary } = await open(
      `${lines(() => 'I/art  ( 7098): ')}I/art  ( 7098): WaitForGcToComplete blocked for 9ms for cause Alloc`,
    );
    expect(summary).toMatchObject({ durationNs: 21e6, problems: [expect.stringMatching(/no timestamps/)] });
  });

  it.each([
    ['12-31 23:59:59', '01-01 00:00:01', 2],
    ['02-28 23:59:59', '03-01 00:00:01', 2],
    ['02-29 23:59:59', '03-01 00:00:01', 2],
  ])('runs on from %s to %s', async (first, second, seconds) => {
    const { summary } = await open(lines((s) => `${s === 16 ? first : second}.000 1 2 I a: `));
    expect(summary.durationNs).toBe(seconds * 1e9 + 5e6);
  });

  it('leaves out what came before the clock was set, and says so', async () => {
    const { summary } = await open(lines((s) => `${s === 16 ? '1970-01-01' : '2026-09-15'} 00:00:01.000 1 2 I a: `));
    expect(summary).toMatchObject({ gc: { cycles: 1 }, problems: [expect.stringMatching(/clock jumps/)] });
  });

  it('counts a line once that a bugreport holds twice, and reports one that is truncated', async () => {
    const { summary } = await open(LOG + LOG.slice(0, -8));
    expect(summary).toMatchObject({ gc: { cycles: 6 }, problems: [expect.stringMatching(/^1 GC line/)] });
  });
});

describe('a system trace', () => {
  it('has collections, nested phases, pauses, waits and the heap', async () => {
    const { trace, summary } = await open(SYSTRACE);
    expect(trace.collections).toMatchObject([
      {
        startNs: 10e6,
        endNs: 60e6,
        heapBeforeBytes: 40 * 2 ** 20,
        heapAfterBytes: 20 * 2 ** 20,
        freedBytes: 20 * 2 ** 20,
      },
      { startNs: 90e6, endNs: Number.POSITIVE_INFINITY, kind: 'young concurrent copying' },
    ]);
    expect(listPauses(trace)).toMatchObject([{ startNs: 14e6, endNs: 16e6, isGc: true }]);
    expect(describeContents(trace).phases).toContain('22000000 30000000 VisitConcurrentRoots');
    expect(formatTrackSpans(trace, 4711)).toEqual(['25000000 GcWait (Alloc wait) +Stall', '62000000 NotExist']);
    expect(summary.art).toMatchObject({ collectionNs: 60e6, heapSamples: 6 });
  });

  it.each([
    ['without the TGID column', SYSTRACE.replace(/\( *\d+\) /g, '')],
    [
      'in HTML',
      `<html><script>${'f("tracing_mark_write: B");'.repeat(1e4)}</script><script class="trace-data">\n${SYSTRACE}</script>`,
    ],
    ...['none', 'zlib', 'zstd'].map((compression) => [
      `as Perfetto, compression ${compression}`,
      buildPerfettoTrace(SYSTRACE, compression),
    ]),
  ])('is the same %s', async (_, bytes) => {
    const [plain, other] = [await open(SYSTRACE), await open(bytes)];
    expect(describeContents(other.trace)).toEqual(describeContents(plain.trace));
    expect(other.summary).toEqual(plain.summary);
  });

  /** Synthetic. Each mark is "milliseconds name", or "milliseconds" for an end. */
  const formatMarks = (thread, ...markers) =>
    markers
      .map((mark) => {
        const [, ms, name] = /(\d+) ?(.*)/.exec(mark);
        return `${thread}-20 [000] ...1 100.${ms.padStart(3, '0')}: tracing_mark_write: ${name ? `B|7|${name}` : 'E|7'}\n`;
      })
      .join('');

  it('ends the pause of a flip at RunningThreadFlips', async () => {
    const markers = [
      '0 Background concurrent mark compact GC',
      '10 ThreadListFlip',
      '11 RunningThreadFlips',
      '30',
      '30',
      '50',
    ];
    expect((await open(formatMarks('HeapTaskDaemon', ...markers))).summary.gc).toMatchObject({
      pauses: 1,
      pauseNs: 1e6,
    });
  });

  it.each([
    ['the daemon', 'HeapTaskDaemon', ['0', '1 SweepArray', '2', '3', '4', '9'], 9e6],
    ["an app's thread, inside its own slices", 'main', ['0', '1 ReclaimPhase', '5', '6', '20', '30'], 6e6],
    ["an app's thread, in a nested phase", 'main', ['0 Sweep', '2', '5', '6', '20'], 6e6],
  ])('counts a collection that began before it on %s', async (_, thread, markers, endNs) => {
    const { trace } = await open(formatMarks(thread, ...markers, '40 Alloc concurrent copying GC', '45'));
    expect(trace.collections).toMatchObject([
      { startNs: 0, endNs, kind: undefined },
      { startNs: 40e6, endNs: 45e6 },
    ]);
  });

  it('counts a collection that outlasts it at both ends, but none for unmatched ends alone', async () => {
    expect((await open(formatMarks('main', '0 CopyingPhase', '5'))).summary.gc).toMatchObject({
      cycles: 1,
      activeNs: 5e6,
    });
    const markers = ['0', '1 draw', '2', '3', '40 Alloc concurrent copying GC', '45'];
    expect((await open(formatMarks('main', ...markers))).summary.gc.cycles).toBe(1);
  });

  it('keeps the packets before a truncation', async () => {
    const { summary } = await open(buildPerfettoTrace(SYSTRACE).subarray(0, -20));
    expect(summary.problems[0]).toMatch(/truncated or corrupt at byte/);
    expect(summary.art.heapSamples).toBe(3);
  });

  it('asks for the dalvik category if it has no GC events', async () => {
    const frames = SYSTRACE.replace(/^(?!.*Choreographer).*\n/gm, '');
    for (const bytes of [frames, buildPerfettoTrace(frames)])
      await expect(open(bytes)).rejects.toThrow(/category dalvik/);
  });
});

it.each([
  ['log', LOG, { fromNs: 2.5e9, toNs: 3.5e9 }],
  ['system trace', SYSTRACE, { fromNs: 15e6, toNs: 40e6 }],
])('a window of a %s holds what the whole holds in that time', async (_, file, window) => {
  const [whole, part] = [await open(file), await open(file, { window })];
  expect(describeContents(part.trace)).toEqual(describeContents(whole.trace, window));
  expect(part.trace.collections.length).toBeLessThan(whole.trace.collections.length);
});
