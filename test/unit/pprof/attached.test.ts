import { expect, test } from 'vitest';
import { applyProfileCompanions } from '../../../src/engine/heapProfiles';
import { openFile, openFixture } from '../analysis/scenario';
import { loadTrace, readFixture } from '../formats/load';

const [HEAP, BASE, CPU] = ['server.heap', 'server.heap-base', 'cpu'].map(
  (name) => `test/fixtures/server/${name}.pprof`,
);

test('the heap profiles beside a trace give its lines, whatever the selection', async () => {
  const { info, sendRequest } = await openFile('server/server.trace');
  expect(info.warnings).toEqual([]);
  const selection = { range: { fromNs: 0, toNs: 1e6 } };
  const { totalBytes, rows } = await sendRequest('allocations', { selection, by: 'line' });
  expect([totalBytes, rows[0].name, rows[1].name]).toEqual([150115752, 'main.exportReports', 'main.servePage']);
  const { allocations } = await sendRequest('fileCosts', { selection, fileName: 'main.go' });
  expect(allocations[0]).toMatchObject({ frame: { line: 54 }, bytes: rows[0].bytes });
  const inUse = await sendRequest('profile', { selection, query: { kind: 'inuse', granularity: 'line' } });
  expect(inUse).toMatchObject({ total: 2241223, note: expect.stringMatching(/does not follow the selection/) });
});

test('the growth of what is in use is the difference of the two profiles', async () => {
  const sumInUse = async (name) => {
    const { sendRequest } = await openFile(`server/${name}.pprof`);
    return (await sendRequest('profile', { selection: {}, query: { kind: 'inuse', granularity: 'line' } })).total;
  };
  const trace = await loadTrace(readFixture('server/server.trace'));
  await applyProfileCompanions(trace, { heapProfile: HEAP, heapBaseProfile: BASE }, true, async () => {});
  const growthBytes = trace.pprof.inUseGrowth.totalsByStack.values().reduce((bytes, { value }) => bytes + value, 0);
  expect(growthBytes).toBe((await sumInUse('server.heap')) - (await sumInUse('server.heap-base')));
});

test.each([
  ['with no base', { heapProfile: HEAP }, /counts from the start of the process/, true],
  ['from before the trace', { heapProfile: BASE }, /before the trace ended/, true],
  ['that is older than its base', { heapProfile: BASE, heapBaseProfile: HEAP }, /expected the earlier profile/, false],
  ['that is a CPU profile', { heapProfile: CPU }, /not a heap profile/, false],
  ['with a base of another kind', { heapProfile: HEAP, heapBaseProfile: CPU }, /sample types/, false],
  ['that does not exist', { heapProfile: 'missing.pprof' }, /missing\.pprof: There is no such file/, false],
])('a profile %s has a warning', async (_, companions, expectedWarning, isAttached) => {
  const { info } = await openFile('server/server.trace', { companions });
  expect([info.warnings, info.profileKinds.includes('alloc')]).toEqual([
    [expect.stringMatching(expectedWarning)],
    isAttached,
  ]);
});

test("another program's profile is not attached, and rejects the load if it is required", async () => {
  const companions = { heapProfile: HEAP };
  const { info } = await openFixture('shop-1.26', { companions });
  expect([info.warnings, info.sampleTypes]).toEqual([[expect.stringMatching(/of another program/)], []]);
  expect((await openFixture('shop-1.26', { companions, requireProfiles: true })).info).toBeUndefined();
});
