import { expect, it } from 'vitest';
import { Comparison } from '../../../src/analysis/compare/comparison';
import { isRegression } from '../../../src/analysis/compare/noise';
import { open, text } from './open';

const COLLECTION =
  'Background concurrent copying GC freed 5(10MB) AllocSpace objects, 0(0B) LOS objects, 40% free, 145MB/256MB, paused 1ms total 200ms';
/** Synthetic, and 10 s long. */
const formatLog = (systemWaitMs, appPid, appWaitMs) =>
  [
    `03-04 10:00:00.200 900 900 I system_server: ${COLLECTION}`,
    `03-04 10:00:01.000 900 900 I system_server: WaitForGcToComplete blocked Alloc on Background for ${systemWaitMs}ms`,
    `03-04 10:00:03.000 ${appPid} ${appPid} I com.shop: WaitForGcToComplete blocked Alloc on Background for ${appWaitMs}ms`,
    `03-04 10:00:10.000 900 900 I system_server: ${COLLECTION}`,
  ].join('\n');

async function compareGcTime(...files) {
  const [before, after] = await Promise.all(
    files.map(async (file) => (await open(file)).sendRequest('snapshot', { name: 'file' })),
  );
  const metrics = new Comparison({ before: [before], after: [after] }).metrics.filter(({ id }) => id === 'gc-time');
  return metrics.map((metric) => [metric.subject, metric.before, metric.after, isRegression(metric, 0.1)]);
}

it('logs are compared process by process, whatever their ids', async () => {
  expect(await compareGcTime(formatLog(900, 4711, 50), formatLog(100, 5822, 600))).toEqual([
    ['system_server', 90e6, 10e6, false],
    ['com.shop', 5e6, 60e6, true],
  ]);
});

it('files of many dumps are compared by the last dump of each process', async () => {
  const dumps = text('traces-android8.txt');
  const changes = await compareGcTime(dumps, dumps.replace('complete: 5us', 'complete: 5s'));
  expect(changes).toContainEqual(['com.example.mail · dump', 90e6, 90e6, false]);
  expect(changes).toContainEqual(['system_server · dump', 5e3, 5e9, true]);
});

it('a summary names the process of its findings, with the totals of that process alone', async () => {
  const { summary } = await open(text('logcat.txt'));
  expect(summary.subject).toMatchObject({ title: 'om.example.shop (4711)', gc: { cycles: 4, pauseNs: 7.56e6 } });
  expect(summary.title).toContain('om.example.shop');
});

it.each([
  ['log', (index) => `  ${1000 + index}.000 900 900 I system_server: ${COLLECTION}\n`],
  [
    'system trace',
    (index) => `app-7 [000] ...1 ${1000 + index}.000: tracing_mark_write: C|7|Heap size (KB)|${index}\n`,
  ],
])('a %s counts against the memory budget', async (_, formatLine) => {
  const file = Array.from({ length: 20_000 }, (_, index) => formatLine(index)).join('');
  await expect(open(file, { memoryBudgetBytes: 2 ** 20 })).rejects.toThrow(/exceeds the memory budget/);
  expect((await open(file, { memoryBudgetBytes: 2 ** 26 })).info.overBudget).toBe(false);
});
