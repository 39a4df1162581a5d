import { describe, expect, it } from 'vitest';
import { listHeadlines, open, text } from './open';

const ANR = text('anr-android14.txt');
const TRACES = text('traces-android8.txt');

describe('a dump', () => {
  it('shows young beside full, by wall and by CPU time', async () => {
    const { table, info } = await open(ANR);
    expect(info).toMatchObject({ hasTimeline: false, gcProfileKind: 'waiting', warnings: [] });
    expect((await table('throughput')).slice(0, 5)).toEqual([
      'Tracing throughput, wall | 90.0 MiB/s | 120 MiB/s',
      'Tracing throughput, CPU | 100 MiB/s | 600 MiB/s',
      'Freed throughput, wall | 450 MiB/s | 50.0 MiB/s',
      'Freed throughput, CPU | 500 MiB/s | 250 MiB/s',
      'On-CPU share | 90% | 20%',
    ]);
    expect(await table('collectorPauses')).toContain('Longest pause | 400 µs | 9.00 ms');
    const phases = await table('collectorPhases');
    expect(phases).toContain('ClearFromSpace | 800 ms | 480 ms | 13%');
    expect(phases.join()).not.toContain('Compiling');
  });

  it('has six histograms with an open last bucket, and their averages', async () => {
    const { sections } = await (await open(ANR)).sendRequest('page', { page: { name: 'throughput' } });
    const histograms = sections.filter(({ type }) => type === 'histogram');
    expect(histograms).toHaveLength(6);
    const { bins, statistics } = histograms.find(({ title }) => title === 'Full collection time');
    expect([bins[1], bins[14]]).toEqual([
      { from: 4e9, to: 8e9, count: 1 },
      { from: 56e9, to: null, count: 0 },
    ]);
    expect(statistics[0]).toMatchObject({ label: 'Average', value: 800e6 });
  });

  it('counts the threads that wait on the GC by stack, and gives them no duration', async () => {
    const { sendRequest, summary, trace } = await open(ANR);
    const profile = await sendRequest('profile', { query: { kind: 'waiting', granularity: 'line' } });
    expect(profile).toMatchObject({ unit: 'count', total: 2 });
    expect(profile.ownLines[0].frame).toMatchObject({ file: 'com/example/shop/Gallery.kt', line: 6 });
    expect(trace.describeStack(trace.waitingThreads.stack[1])).toEqual([
      { function: 'a.b.c$d.e', file: 'a/b/c.java', line: 375 },
      { function: 'a.b.f.run', file: 'a/b/f.java', line: 0 },
    ]);
    expect(summary.profiles).toEqual({ waiting: { count: 2, isRecorded: true } });
  });

  it('finds the waiting main thread, the full heap, the starved collector and the blocking collections', async () => {
    expect(listHeadlines(await open(ANR))).toEqual([
      'The heap is nearly full: 12.0 MiB of its limit of 256 MiB is left.',
      'The collector was starved of CPU, not slow: it ran for only 20% of its time.',
      '4 of 50 collections blocked a thread, for 1.90 s in all.',
      'The main thread was waiting on the GC when the dump was taken, as was 1 other.',
    ]);
  });

  it('opens with its threads alone, and claims no GC figures', async () => {
    const { summary, info } = await open(ANR.slice(ANR.indexOf('"main"'), ANR.indexOf('Heap:')));
    expect(summary.art).toMatchObject({ dumps: [], threadsWaitingForGc: 2 });
    expect(summary.gc.cycles).toBeNull();
    expect(info.tabs.map(({ title }) => title)).toEqual(['Findings']);
  });

  it('keeps the complete part of a truncated dump, and says so', async () => {
    const { summary } = await open(ANR.slice(0, ANR.indexOf('Start Dumping Averages for 40')));
    expect(summary.art.dumps[0].collectors).toHaveLength(1);
    expect(summary.problems[0]).toMatch(/com\.example\.shop \(4711\) is truncated/);
  });

  it('is compared with another', async () => {
    const before = await (await open(ANR)).sendRequest('snapshot', { name: 'before' });
    const after = await open(
      ANR.replace('throughput: 120MB/s', 'throughput: 60MB/s').replace('complete: 2.400s', 'complete: 3s'),
    );
    await after.sendRequest('compareWith', { baseline: { before: [before] } });
    expect(await after.table('compareMetrics')).toContain(
      'com.example.shop · dump · Full: Tracing throughput, wall | 120 MiB/s | 60.0 MiB/s | -50% | too few runs to tell',
    );
    const page = JSON.stringify(await after.sendRequest('page', { page: { name: 'compare', args: {} } }));
    expect(page).toContain('from 2.40 s to 3.00 s');
    expect(page).not.toContain('took no time');
  });
});

describe('a file of many dumps', () => {
  it('lists each that has GC data, and starts on the one that lost most time', async () => {
    const { info, summary } = await open(TRACES);
    expect(summary.art.dumps.map(({ pid }) => pid)).toEqual([900, 2100, 2100, 2500]);
    expect(info.recordingTitles[info.part]).toBe('com.example.mail (2100) · dump of 2019-03-29 09:49:50');
    expect(listHeadlines(await open(TRACES, { part: 3 }))).toEqual(['Nothing in this dump points at the GC.']);
  });

  it('says what the main thread was doing, if not waiting on the GC', async () => {
    const [{ detail }] = (await open(TRACES, { part: 3 })).summary.findings;
    expect(detail).toContain('state Native, at android.os.MessageQueue.nativePollOnce');
  });

  it('tells them apart without their headers', async () => {
    const { summary } = await open(TRACES.replace(/^(-----|Cmd line).*\n/gm, ''));
    expect(summary.art.dumps.map(({ waitingForGcNs }) => waitingForGcNs)).toEqual([5e3, 40e6, 90e6, 0]);
  });

  it('shows what an old version lacks, and a division by zero, as absent', async () => {
    expect((await (await open(TRACES)).table('throughput')).slice(0, 3)).toEqual([
      'Tracing throughput, wall | – | –',
      'Tracing throughput, CPU | – | –',
      'Freed throughput, wall | 50.0 MiB/s | –',
    ]);
  });
});

describe('a metrics report as XML', () => {
  it.each([
    ['compact', text('metrics.xml')],
    ['indented', text('metrics.xml').replaceAll('><', '>\n    <')],
  ])('gives a dump for each root when %s', async (_, xml) => {
    const { summary, sendRequest } = await open(xml);
    expect(summary.art.dumps.map(({ counters }) => counters.YoungGcCount)).toEqual([3, 8]);
    expect(summary.art.dumps[1].histogramRanges).toEqual({ YoungGcTracingThroughput: [0, 1000] });
    expect(summary.art.dumps[1].histograms.YoungGcTracingThroughput).toEqual([
      0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1,
    ]);
    const { sections } = await sendRequest('page', { page: { name: 'throughput' } });
    const { statistics } = sections.find(({ title }) => title === 'Young tracing throughput');
    expect(statistics.map(({ value }) => value)).toEqual([210 * 2 ** 20, null, null, '0 to 1,000 MiB/s']);
    expect(sections.filter(({ title }) => title?.startsWith('Full'))).toEqual([]);
  });
});
