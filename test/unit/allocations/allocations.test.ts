import { expect, test } from 'vitest';
import { getAllocations } from '../../../src/analysis/allocations/allocations';
import { openFile, openFixture, runToCompletion } from '../analysis/scenario';

const MIB = 2 ** 20;
const sumColumn = (rows, key) => rows.reduce((sum, row) => sum + row[key], 0);
const findRow = ({ rows }, name) => rows.find((row) => row.name === name);

test("a server's groups and request types have the bytes that the program allocates", async () => {
  const { sendRequest } = await openFile('server/server.trace');
  const groups = await sendRequest('allocations', { selection: {}, by: 'group' });
  expect(groups.rows[0]).toMatchObject({ name: 'main.main', frame: { function: 'main.exportReports' } });
  expect(groups.rows[0].bytes / (120 * MIB)).toBeCloseTo(1, 1);
  const tasks = await sendRequest('allocations', { selection: {}, by: 'task' });
  expect(findRow(tasks, 'main.servePage request (inferred)').bytes / (20 * MIB)).toBeCloseTo(1.05, 1);
});

test.each(['shop-1.8', 'shop-1.21-cpu', 'shop-1.26'])('the groups of %s add up to its summary', async (name) => {
  const { sendRequest } = await openFixture(name);
  const { gc } = await sendRequest('summary', { selection: {} });
  const { totalBytes, rows } = await sendRequest('allocations', { selection: {}, by: 'group' });
  expect([totalBytes, sumColumn(rows, 'bytes')]).toEqual([gc.allocatedBytes, gc.allocatedBytes]);
  expect(sumColumn(rows, 'paidNs')).toBe(gc.lostNs);
  expect(Math.abs(sumColumn(rows, 'causedNs') - gc.lostNs)).toBeLessThan(rows.length);
});

test.each(['task', 'region'])("each %s type's row equals the totals of its scope", async (by) => {
  const { engine, sendRequest } = await openFixture('shop-1.26');
  const range = { fromNs: 0.5e9, toNs: 2e9 };
  const { rows } = await sendRequest('allocations', { selection: { range }, by });
  expect(rows.length).toBeGreaterThan(0);
  for (const { name, bytes, paidNs } of rows) {
    const selection = { range, scope: { kind: `${by}Type`, name, title: name } };
    const scoped = runToCompletion(getAllocations(engine.analysis, selection, 'group'));
    expect([bytes, paidNs], name).toEqual([scoped.totalBytes, sumColumn(scoped.rows, 'paidNs')]);
  }
});

test('adjacent ranges add up, and a window equals the same range of the whole trace', async () => {
  const { sendRequest, info } = await openFixture('shop-1.26');
  const getTotal = async (range) =>
    (await sendRequest('allocations', { selection: { range }, by: 'group' })).totalBytes;
  const window = { fromNs: 1e9, toNs: info.durationNs };
  expect((await getTotal({ fromNs: 0, toNs: 1e9 })) + (await getTotal(window))).toBe(await getTotal(undefined));
  const windowed = await openFixture('shop-1.26', { window });
  expect((await windowed.sendRequest('allocations', { selection: {}, by: 'group' })).totalBytes).toBe(
    await getTotal(window),
  );
});

test('the area under the allocation lane is the total', async () => {
  const { sendRequest, info } = await openFixture('shop-1.26');
  const { lanes } = await sendRequest('viewport', { range: info.range, buckets: 100, lanes: ['allocation:0:0'] });
  const { totalBytes } = await sendRequest('allocations', { selection: {}, by: 'group' });
  const rateSum = lanes[0].body.series.flatMap(({ peak }) => [...peak]).reduce((sum, rate) => sum + rate);
  expect((rateSum * info.durationNs) / 100e9 / totalBytes).toBeCloseTo(1, 3);
});

test("a JVM's threads, lines and classes each add up to its samples, and its pauses are the time caused", async () => {
  const { sendRequest } = await openFile('jfr/jdk25-g1.jfr');
  const { gc, profiles } = await sendRequest('summary', { selection: {} });
  expect(profiles.alloc.bytes).toBeGreaterThan(0);
  for (const by of ['group', 'line', 'class']) {
    const { rows } = await sendRequest('allocations', { selection: {}, by });
    expect(sumColumn(rows, 'bytes'), by).toBe(profiles.alloc.bytes);
    expect(sumColumn(rows, 'causedNs') / gc.pauseNs).toBeCloseTo(1, 3);
    expect(rows[0].paidNs).toBeNull();
  }
});

test('without a heap profile, the lines of a Go trace are unknown', async () => {
  const { sendRequest } = await openFixture('shop-1.26');
  expect(await sendRequest('allocations', { selection: {}, by: 'line' })).toEqual({ totalBytes: null, rows: [] });
});
