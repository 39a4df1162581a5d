// Lines written here are synthetic.
import { expect, test } from 'vitest';
import { listPauses, loadTrace } from '../formats/load';
import { mapLines, openLog, readLogFixture } from './open';

const formatYoung = (id) => `GC(${id}) Pause Young (Normal) (G1 Evacuation Pause) 15M->3M(256M) 2.500ms`;
const formatLog = (...lines) => lines.map(([seconds, text]) => `[${seconds.toFixed(3)}s][info][gc] ${text}\n`).join('');
const listDurationsMs = (intervals) => intervals.map(({ startNs, endNs }) => (endNs - startNs) / 1e6);

test.each([
  ['uptime', (ms) => `[${(ms / 1000).toFixed(3)}s]`],
  ['uptime with a decimal comma', (ms) => `[${(ms / 1000).toFixed(3).replace('.', ',')}s][info][gc     ]`],
  ['uptimemillis', (ms) => `[${ms}ms][4711]`],
  ['uptimenanos', (ms) => `[${ms}000000ns]`],
  ['timenanos after uptime', (ms) => `[${(ms / 1000).toFixed(3)}s][9${ms}000000000ns]`],
  ['timemillis', (ms) => `[${1.8e12 + ms}ms][host][4711][4712]`],
  ['time', (ms) => `[${new Date(1.8e12 + ms).toISOString().replace('Z', '+0100')}][gc]`],
  ["none but kubectl's timestamps", (ms) => new Date(1.8e12 + ms).toISOString()],
])('decorators: %s', async (_, formatDecorators) => {
  const { pauses, warnings } = await loadTrace(
    `${formatDecorators(1000)} ${formatYoung(7)}\n${formatDecorators(3500)} ${formatYoung(8).replace('2.5', '2,5')}\n`,
  );
  expect(listPauses({ pauses }).map(({ startNs, endNs }) => [startNs, endNs])).toEqual([
    [0, 2.5e6],
    [2500e6, 2502.5e6],
  ]);
  expect(warnings).toEqual([]);
});

test("a pause's steps lie end to end within it, in each run and in a window", async () => {
  const run = formatLog(
    [0, 'Using G1'],
    [1, 'GC(0)   Pre Evacuate Collection Set: 0.25ms'],
    [1, 'GC(0)   Evacuate Collection Set: 2.3ms'],
    [1, formatYoung(0)],
  );
  const listSteps = async (options) => {
    const { phases, strings } = await loadTrace(run + run, options);
    return Array.from({ length: phases.count }, (_, row) =>
      [
        phases.parent[row],
        strings.getText(phases.name[row]),
        phases.startNs[row] / 1e6,
        phases.endNs[row] / 1e6,
      ].join(),
    );
  };
  const expected = [
    '0,Pre Evacuate Collection Set,997.5,997.75',
    '0,Evacuate Collection Set,997.75,1000',
    '1,Pre Evacuate Collection Set,1997.5,1997.75',
    '1,Evacuate Collection Set,1997.75,2000',
  ];
  expect(await listSteps({})).toEqual(expected);
  expect(await listSteps({ window: { fromNs: 1999e6, toNs: 2000e6 } })).toEqual(expected.slice(3));
  expect(await listSteps({ part: 2 })).toEqual(expected.slice(0, 2));
});

test('without timestamps, pauses keep their lengths and there are no rates', async () => {
  const { summary } = await openLog(`${formatYoung(0)}\n${formatYoung(1)}\n`);
  expect(summary.gc).toMatchObject({ cycles: 2, pauseNs: 5e6, activeFraction: null });
  expect(summary.problems).toEqual([expect.stringMatching(/no timestamps/)]);
});

test('the startup lines give the settings', async () => {
  const { gcConfig, title, collections } = await loadTrace(readLogFixture('jdk25-g1.log.gz'));
  expect(title).toBe('JDK 25 · G1 · GC log');
  expect(gcConfig).toEqual({
    collector: 'G1',
    cpuCount: 2,
    gcThreadCount: 2,
    maxHeapBytes: 48 * 2 ** 20,
    regionBytes: 2 ** 20,
  });
  expect(collections.filter(({ causeId }) => causeId === 'explicit')).toMatchObject([
    { kind: 'G1 full', isFull: true },
  ]);
  expect(collections.some(({ humongousRegionCount }) => humongousRegionCount > 0)).toBe(true);
});

test("the young and mixed pauses of JDK 9 are G1's", async () => {
  const { collections } = await loadTrace(
    formatLog(
      [1, 'GC(0) Pause Initial Mark (G1 Evacuation Pause) 9M->5M(16M) 1.000ms'],
      [2, 'GC(1) Pause Mixed (G1 Evacuation Pause) 9M->5M(16M) 1.000ms'],
    ),
  );
  expect(collections.map(({ kind }) => kind)).toEqual(['G1 young (initial mark)', 'G1 young (mixed)']);
});

test('a full collection inside a young one is not counted twice', async () => {
  const { pauses, collections } = await loadTrace(
    formatLog(
      [2, 'GC(24) Pause Full (Allocation Failure) 46M->21M(46M) 109.000ms'],
      [2, 'GC(23) Pause Young (Allocation Failure) 46M->21M(46M) 110.000ms'],
    ),
  );
  expect(listDurationsMs(listPauses({ pauses }))).toEqual([1, 109]);
  expect(collections.map(({ id, heapAfterBytes }) => [id, heapAfterBytes / 2 ** 20])).toEqual([
    [23, 46],
    [24, 21],
  ]);
});

test('a collection that has lost its sizes does not erase those of the one logged after it', async () => {
  const { collections } = await loadTrace(formatLog([2, 'GC(24) Pause Young (Norm 0.0ms'], [2, formatYoung(23)]));
  expect(collections.find(({ id }) => id === 23).heapAfterBytes).toBe(3 * 2 ** 20);
});

test("ZGC's phases by thread are not pauses", async () => {
  const { pauses } = await loadTrace(
    formatLog([1, 'GC(0) Pause Roots JNIHandles (ZWorker#0) 0.002ms'], [1, 'GC(0) Pause Mark Start 0.500ms']),
  );
  expect(listPauses({ pauses }).map(({ name }) => name)).toEqual(['Pause Mark Start']);
});

test('ZGC with the tag gc alone has stalls, but unknown pauses, durations and allocation', async () => {
  const { summary, info } = await openLog(
    formatLog([1, 'Allocation Stall (pool (1)) 4.000ms'], [1, 'GC(0) Garbage Collection (Warmup) 34M(13%)->8M(3%)']),
  );
  expect(summary.gc).toMatchObject({ cycles: 1, lostNs: 4e6, pauses: null, activeNs: null, allocatedBytes: null });
  expect(info.profileKinds).toEqual(['gc']);
  expect(summary.findings.find(({ id }) => id === 'gc-not-recorded').advice).toMatch(/-Xlog:gc\*/);
});

test.each([
  [
    [
      'Safepoint "ThreadDump", Time since last: 1 ns, Reaching safepoint: 5000000 ns, At safepoint: 2 ns, Total: 8000000 ns',
    ],
  ],
  [
    [
      'Entering safepoint region: ThreadDump',
      'Total time for which application threads were stopped: 0,0080000 seconds, Stopping threads took: 0,0050000 seconds',
    ],
  ],
])("a safepoint that is not the collector's is a stop of its own: %#", async (lines) => {
  const { trace, summary } = await openLog(formatLog([1, formatYoung(0)], ...lines.map((line) => [2, line])));
  expect(trace.pauses.get(1)).toMatchObject({ name: 'ThreadDump', isGc: false, startNs: 1992e6, endNs: 2000e6 });
  expect(trace.phases.endNs[1] - trace.phases.startNs[1]).toBe(5e6);
  expect(summary.gc.pauses).toBe(1);
});

test('worker statistics fill the GC workers tab', async () => {
  const { info, table, summary } = await openLog(
    formatLog(
      [1, 'GC(0)     Object Copy (ms):  Min:  0.2, Avg:  0.7, Max:  1.2, Diff:  1.0, Sum:  1.4, Workers: 2'],
      [1, 'GC(0)     Termination (ms):  Min:  0.0, Avg:  0.2, Max:  0.4, Diff:  0.4, Sum:  0.4, Workers: 2'],
      [1, 'GC(0)       Termination Attempts:  Min: 1, Avg:  1.0, Max: 1, Diff: 0, Sum: 2, Workers: 2'],
      [1, 'GC(0)     GC Worker Total (ms):  Min:  1.0, Avg:  1.5, Max:  2.0, Diff:  1.0, Sum:  3.0, Workers: 2'],
      [1, formatYoung(0)],
    ),
  );
  expect(info.tabs.map(({ title }) => title)).toContain('GC workers');
  expect(summary.jvm.parallelEfficiency).toBe(0.65);
  expect(Object.keys(summary.jvm.parallelPhases)).toEqual(['Object Copy', 'Termination']);
  expect((await table('phaseStats'))[0]).toMatch(/^Object Copy \| 1\.40? ms \| 2 \| 200 µs/);
});

test.each([
  ['uptime', (line) => line.replace(/^\[[^\]]*\]/, '')],
  ['the wall clock', (line) => line.replace(/\[[\d.]+s\]/, '')],
])('a restart is detected with %s', async (_, format) => {
  const log = mapLines(readLogFixture('jdk25-parallel.log.gz'), format);
  const [one, two] = [await loadTrace(log), await loadTrace(log + log)];
  expect(two.processStartsNs).toEqual([0, one.durationNs]);
  expect(two.collections.map(({ id }) => id)).toEqual([...Array(2 * one.collections.length).keys()]);
});

test.each([
  '2027-01-08T10:00:00.000+0000: 0.512: [GC (Allocation Failure) [PSYoungGen: 65536K->1588K(76288K)] 65536K->1596K(251392K), 0.0021 secs]',
  '0.512: [GC pause (G1 Evacuation Pause) (young), 0.0021 secs]',
  '[Full GC (System.gc())  1596K->1203K(251392K), 0.0112 secs]',
])("JDK 8's layout is rejected with a flag that works: %#", async (line) => {
  await expect(loadTrace(`${line}\n`)).rejects.toThrow(/layout of JDK 8.*StartFlightRecording/);
});

test("a rise of the heap during a phase of JDK 11's Shenandoah is allocation", async () => {
  const { summary } = await openLog(
    formatLog(
      [1, 'GC(5) Concurrent marking 10M->30M(64M) 7.000ms'],
      [2, 'GC(5) Concurrent cleanup 32M->8M(64M) 0.100ms'],
    ),
  );
  expect(summary.gc.allocatedBytes).toBe(22 * 2 ** 20);
});
