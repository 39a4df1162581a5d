import { expect, test } from 'vitest';
import { createLatencyRecord } from '../../../src/analysis/latency/latency';
import { getSamples } from '../../../src/analysis/profiles/samples';
import { formatDelimited } from '../../../src/analysis/tables/text';
import { listTrackRecords } from '../../../src/analysis/tracks/records';
import { createScenario, openFixture, runToCompletion } from './scenario';

test.each([
  ['starts during a cycle', 150, 260, 50],
  ['ends during a cycle', 50, 130, 30],
  ['lives inside a cycle', 120, 170, 50],
  ['lives between two cycles', 210, 290, 0],
  ['spans one cycle and part of an unfinished one', 0, 350, 150],
])('the GC overlap of a goroutine that %s', (_, startNs, endNs, gcOverlapNs) => {
  const analysis = createScenario(
    400,
    [
      [startNs, 1, 'run', 0],
      [endNs, 1, 'exit'],
    ],
    {
      cycles: [
        [100, 200],
        [300, Infinity],
      ],
    },
  );
  expect(runToCompletion(listTrackRecords(analysis, {}, 0, 9))).toMatchObject([
    { gcOverlapNs, lifetimeNs: endNs - startNs },
  ]);
});

// 1 waits for 2, which waits for 3, which the collector holds up from 20 to 60. A pause stops 2 from 75 to 80.
const createWakerChain = () =>
  createScenario(
    100,
    [
      [0, 1, 'run', 0],
      [0, 3, 'run', 1],
      [0, 2, 'lock'],
      [10, 1, 'lock'],
      [20, 3, 'gcWait', undefined, 'main.allocate'],
      [60, 3, 'run', 1],
      [70, 2, 'woken', 1],
      [70, 2, 'run', 0],
      [90, 1, 'woken', 0],
      [90, 2, 'exit'],
      [95, 1, 'run', 0],
    ],
    {
      pauses: [[75, 80]],
      regions: [
        [1, 'request', 0, 100],
        [3, 'fill', 30, 50],
      ],
    },
  );

test('indirect GC time follows wake-ups through further waits', () => {
  expect(
    runToCompletion(createLatencyRecord(createWakerChain(), {}, { kind: 'regionType', name: 'request' })).slowest,
  ).toMatchObject({
    totalNs: 100,
    parts: { running: 15, 'locks and channels': 80, runnable: 5 },
    indirectGcNs: 45,
    indirectGcLines: [{ function: 'main.allocate', ns: 40 }],
  });
});

test('a profile limited to a region holds only the time inside it', () => {
  const getTotal = (name) =>
    runToCompletion(getSamples(createWakerChain(), { scope: { kind: 'regionType', name, title: '' } }, 'gc'))[0]?.value;
  expect([getTotal('fill'), getTotal('request')]).toEqual([20, undefined]);
});

test('the slowest lookups of the convoy waited for a goroutine that the collector held up', async () => {
  const { engine } = await openFixture('convoy-1.26');
  const lookups = await engine.query((analysis) =>
    createLatencyRecord(analysis, {}, { kind: 'regionType', name: 'lookup' }),
  );
  expect([lookups.count, (lookups.p99Ns / 1e6).toFixed(2), (lookups.maxNs / 1e6).toFixed(2)]).toEqual([
    1314,
    '6.73',
    '18.07',
  ]);
  const { totalNs, parts, indirectGcNs, indirectGcLines } = lookups.slowest;
  expect(Object.values(parts).reduce((sum, ns) => sum + ns)).toBe(totalNs);
  expect(indirectGcNs / totalNs).toBeGreaterThan(0.9);
  expect(indirectGcLines[0]).toMatchObject({ function: 'main.restock', line: 50 });
});

async function getFixtureFindings(name) {
  const { sendRequest } = await openFixture(name);
  return (await sendRequest('page', { selection: { hideTracer: true }, page: { name: 'findings' } })).sections[0]
    .findings;
}

test('findings lead with the line that lost most to the collector', async () => {
  const [first] = await getFixtureFindings('shop-1.26');
  expect(first).toMatchObject({ severity: 'high', frame: { function: 'main.renderPage', line: 99 } });
});

test('findings blame the lock, and neither the collector nor the idle workers', async () => {
  const findings = await getFixtureFindings('contention-1.26');
  expect(findings[1].headline).toBe('The GC is not the problem here: lock contention is.');
  expect(findings[0].frame.function).toBe('main.post');
  expect(JSON.stringify(findings)).not.toContain('main.idle');
});

test('text in a spreadsheet stays text, and numbers stay numbers', () => {
  const columns = [
    { title: 'Name', unit: 'text' },
    { title: 'Change', unit: 'ns' },
  ];
  const rows = ['=1+1', ' @a', 'a,"b"'].map((value) => ({ cells: [{ value }, { value: -5 }] }));
  expect(formatDelimited({ columns, rows }, ',', true)).toBe(`Name,Change (ns)\n'=1+1,-5\n' @a,-5\n"a,""b""",-5\n`);
});
