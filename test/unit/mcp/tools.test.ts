import { spawnSync } from 'node:child_process';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { connectClient } from './client';

const SHOP = 'media/sample/shop-1.26.trace';
const SERVER = 'test/fixtures/server/server.trace';
const JFR = 'test/fixtures/jfr/jdk25-g1.jfr';
const DUMP = 'test/fixtures/art/anr-android14.txt';
const LOG = 'test/fixtures/gclog/go-1.26.log';
const [BEFORE, AFTER] = ['before', 'after'].map((side) => `test/fixtures/benchmarks/rows-${side}.trace.gz`);
const GO_LOCATION = /\.go:\d+$/;

const queryCli = (...args) =>
  JSON.parse(spawnSync(process.execPath, ['dist/cli.js', ...args, '--json'], { encoding: 'utf8' }).stdout);

const { client, tools, callTool } = await connectClient();
afterAll(() => client.close());

test('lists six read-only tools that require a path', () => {
  expect(tools.map(({ name }) => name)).toEqual([
    'get_summary',
    'get_profile',
    'get_allocations',
    'get_latency',
    'predict_tuning',
    'compare_recordings',
  ]);
  for (const { inputSchema, annotations } of tools) {
    expect(inputSchema.required).toContain('path');
    expect(annotations).toEqual({ readOnlyHint: true, openWorldHint: false });
  }
});

test("get_summary has the CLI's figures and findings, with file:line", async () => {
  const { data, isTruncated } = await callTool('get_summary', { path: SHOP });
  const { gc, go, findings } = queryCli('summary', SHOP);
  expect(data).toMatchObject({ gc, go, findings: findings.map(({ frame, ...finding }) => finding) });
  expect(data.findings[0].frame.location).toBe(`${findings[0].frame.file}:${findings[0].frame.line}`);
  expect(isTruncated).toBe(false);
});

test.each([JFR, DUMP, LOG, 'test/fixtures/server/cpu.pprof'])('get_summary reads %s', async (path) => {
  const { runtime, gc, findings } = queryCli('summary', path);
  const { data } = await callTool('get_summary', { path });
  expect(data).toMatchObject({ runtime, gc, findingCount: findings.length });
});

test('fromNs and toNs read a time range', async () => {
  const { data } = await callTool('get_summary', { path: SHOP, fromNs: 1e8, toNs: 3e8 });
  expect(data.gc).toEqual(queryCli('summary', SHOP, '--from', '100ms', '--to', '300ms').gc);
});

test('get_profile defaults to the GC blocking profile by line', async () => {
  const { data } = await callTool('get_profile', { path: SHOP });
  expect(data).toMatchObject({ kind: 'gc', unit: 'ns', total: queryCli('summary', SHOP).gc.lostNs });
  expect(data.ownLines[0].frame).toMatchObject({ origin: 'own', location: expect.stringMatching(GO_LOCATION) });
  expect(data.rows[0]).toMatchObject({
    frame: { location: expect.stringMatching(GO_LOCATION) },
    cum: expect.any(Number),
  });
  expect((await callTool('get_profile', { path: JFR, by: 'function' })).data.unit).toBe('bytes');
});

test('pages that the size limit shortens still cover every stack once', async () => {
  const rows = [];
  let pageCount = 0;
  for (let offset = 0; offset !== null; pageCount++) {
    const { data, page } = await callTool('get_profile', { path: SHOP, by: 'stack', limit: 200, offset });
    rows.push(...data.rows);
    offset = page.nextOffset;
  }
  const expectedRows = queryCli('profile', SHOP);
  expect(rows.map(({ category, ns }) => [category, ns])).toEqual(
    expectedRows.map(({ category, ns }) => [category, ns]),
  );
  expect(pageCount).toBeGreaterThan(Math.ceil(rows.length / 200));
});

test('get_allocations gives lines where there is a heap profile, and groups otherwise', async () => {
  const { data, page } = await callTool('get_allocations', { path: SERVER, limit: 2, offset: 1 });
  const { totalBytes, rows } = queryCli('allocations', SERVER, '--by', 'line');
  expect(data).toMatchObject({ by: 'line', totalBytes, rows: rows.slice(1, 3).map(({ frame, ...row }) => row) });
  expect(data.rows[0].frame.location).toMatch(GO_LOCATION);
  expect(page).toEqual({ list: 'rows', offset: 1, count: 2, nextOffset: 3 });
  expect((await callTool('get_allocations', { path: SHOP })).data.by).toBe('group');
});

test('get_latency explains the default type, or a named one', async () => {
  const { data } = await callTool('get_latency', { path: SHOP });
  expect(data.type).toEqual(data.availableTypes[0]);
  const { count, p99Ns, slowest } = queryCli('latency', SHOP, '--task', data.type.name);
  expect(data).toMatchObject({ count, p99Ns, slowest: { totalNs: slowest.totalNs } });
  const meanNs = data.parts.reduce((totalNs, { slowestNs }) => totalNs + slowestNs, 0);
  expect(meanNs).toBeCloseTo(slowest.totalNs / slowest.count, 0);
  expect(data.parts.some(({ frame }) => GO_LOCATION.test(frame?.location))).toBe(true);
  const requests = await callTool('get_latency', { path: SERVER, kind: 'request' });
  expect(requests.data.count).toBe(queryCli('latency', SERVER, '--requests').count);
});

test("predict_tuning has the CLI's prediction", async () => {
  const { data } = await callTool('predict_tuning', { path: SHOP, gogc: 400 });
  expect(data).toEqual(queryCli('tune', SHOP, '--gogc', '400'));
});

test("compare_recordings has the CLI's verdict and regressions", async () => {
  const params = { baselinePath: AFTER, path: BEFORE, threshold: 0.2 };
  const { verdict, regressions, metrics, functions } = queryCli('compare', AFTER, BEFORE, '--threshold', '20%');
  const { data } = await callTool('compare_recordings', { ...params, limit: 5 });
  expect(data).toMatchObject({ verdict: { outcome: 'worse', headline: verdict.headline }, regressions });
  expect(data.metrics).toEqual(metrics.slice(0, 5));
  expect(data.verdict.frame.location).toMatch(GO_LOCATION);
  const functionPage = await callTool('compare_recordings', { ...params, list: 'functions', limit: 3 });
  expect(functionPage.data.functions).toEqual(functions.slice(0, 3));
});

test('concurrent calls on different files each get their own result', async () => {
  const results = await Promise.all([SHOP, JFR, DUMP].map((path) => callTool('get_summary', { path })));
  expect(results.map(({ data }) => data.runtime)).toEqual(['go', 'jvm', 'art']);
});

test.each([
  ['get_summary', { path: 'missing.trace' }, 'rejected', /no such file/],
  ['get_summary', { path: SHOP, fromNs: 5, toNs: 5 }, 'invalid-params', /toNs above fromNs/],
  ['get_summary', { path: SHOP, fromNs: 1e12 }, 'invalid-params', /fromNs below/],
  ['get_summary', { path: DUMP, part: 99 }, 'invalid-params', /part of at most/],
  ['get_profile', { path: SHOP, kind: 'inuse' }, 'not-found', /^The recording has no inuse profile/],
  ['get_profile', { path: SHOP, category: 'unknown' }, 'not-found', /no category "unknown"/],
  ['get_allocations', { path: SHOP, by: 'line' }, 'not-recorded', /heapProfilePath/],
  ['get_latency', { path: SHOP, name: 'unknown' }, 'not-found', /no task "unknown"\. It has: /],
  ['get_latency', { path: SHOP, kind: 'group' }, 'invalid-params', /needs a name/],
  ['get_latency', { path: JFR }, 'not-recorded', /Go execution trace/],
  ['predict_tuning', { path: JFR }, 'not-recorded', /Go trace or gctrace log/],
  ['compare_recordings', { path: SHOP, baselinePath: JFR }, 'not-comparable', /different runtimes/],
  ['compare_recordings', { path: SHOP, baselinePath: SHOP, metricIds: ['cycles'] }, 'invalid-params', /threshold/],
])('%s with %j fails with %s', async (name, params, code, message) => {
  expect((await callTool(name, params)).error).toEqual({ code, message: expect.stringMatching(message) });
});

test('a missing, invalid or unknown parameter is named', async () => {
  expect((await callTool('get_summary', {})).validationError).toMatch(/path/);
  expect((await callTool('get_profile', { path: SHOP, limit: 0 })).validationError).toMatch(/limit/);
  expect((await callTool('predict_tuning', { path: SHOP, GOGC: 200 })).validationError).toMatch(/GOGC/);
});

test('a cancelled call leaves the server usable', async () => {
  for (const delayMs of [0, 50, 200]) {
    await callTool('get_summary', { path: LOG });
    const signal = AbortSignal.timeout(delayMs);
    // The call may finish before the signal aborts it.
    await Promise.allSettled([client.callTool({ name: 'get_summary', arguments: { path: SHOP } }, { signal })]);
    expect((await callTool('get_summary', { path: SHOP })).data.gc.cycles).toBe(31);
  }
});

test('serves a client of the 2026 protocol revision too', async () => {
  const connection = await connectClient({ clientOptions: { versionNegotiation: { mode: { pin: '2026-07-28' } } } });
  onTestFinished(() => connection.client.close());
  expect((await connection.callTool('get_summary', { path: LOG })).data.gc.cycles).toBe(11);
});
