import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { createDirectory } from '../source/fileSystem';
import { connectClient } from './client';

const SHOP = resolve('media/sample/shop-1.26.trace');
const SERVER = 'test/fixtures/server/server';
const SECRET = 'password=synthetic-secret';

async function startServer(options) {
  const { client, callTool } = await connectClient(options);
  onTestFinished(() => client.close());
  return callTool;
}

test('a file is loaded once, and again when it or a companion changes', async () => {
  const cwd = createDirectory({ 'a.trace.gz': gzipSync(readFileSync(`${SERVER}.trace`)) });
  const spoolDirectory = join(cwd, 'spool');
  mkdirSync(spoolDirectory);
  const callTool = await startServer({ cwd, env: { TMPDIR: spoolDirectory, TEMP: spoolDirectory } });
  const params = { path: 'a.trace.gz' };
  const { gc } = (await callTool('get_summary', params)).data;
  await callTool('compare_recordings', { ...params, baselinePath: 'a.trace.gz' });
  expect(readdirSync(spoolDirectory)).toEqual([]);

  // Without the temporary directory, another load of the compressed file would fail.
  rmdirSync(spoolDirectory);
  expect((await callTool('get_allocations', params)).data.by).toBe('group');
  expect((await callTool('compare_recordings', { path: SHOP, baselinePath: 'a.trace.gz' })).error).toBeUndefined();
  expect((await callTool('get_summary', params)).error.code).toBe('rejected');

  mkdirSync(spoolDirectory);
  expect((await callTool('get_summary', params)).data.gc).toEqual(gc);
  copyFileSync(`${SERVER}.heap.pprof`, join(cwd, 'a.heap.pprof'));
  expect((await callTool('get_allocations', params)).data.by).toBe('line');
  copyFileSync('test/fixtures/jfr/jdk25-g1.jfr', join(cwd, 'a.trace.gz'));
  expect((await callTool('get_summary', params)).data.runtime).toBe('jvm');
});

test('a recording over the memory budget is refused, not reported in part', async () => {
  const callTool = await startServer({ args: ['--memory', '0.1M'] });
  expect((await callTool('get_summary', { path: SHOP })).error).toEqual({
    code: 'over-budget',
    message: expect.stringMatching(/fromNs and toNs/),
  });
});

test('no result quotes a file that is not a recording', async () => {
  const cwd = createDirectory({
    'notes.txt': SECRET,
    'notes.gz': gzipSync(SECRET),
    'notes.bin': `\0\0\0${SECRET}`,
    'logs/server.log': SECRET,
    'a.trace': readFileSync(`${SERVER}.trace`),
    'a.heap.pprof': SECRET,
    'a.bench.txt': SECRET,
  });
  const callTool = await startServer({ cwd });
  for (const [name, params] of [
    ...['notes.txt', 'notes.gz', 'notes.bin', 'logs'].map((path) => ['get_summary', { path }]),
    ['get_allocations', { path: 'a.trace', heapProfilePath: 'notes.txt' }],
    ['get_profile', { path: resolve(`${SERVER}.heap.pprof`), heapBasePath: 'notes.txt' }],
    ['compare_recordings', { path: 'a.trace', baselinePath: 'logs' }],
  ]) {
    const { error } = await callTool(name, params);
    expect(error.code).toBe('rejected');
    expect(error.message).not.toContain('secret');
  }
  const { data } = await callTool('get_summary', { path: 'a.trace' });
  expect(data.problems).toEqual([expect.stringMatching(/a\.heap\.pprof: This is text/)]);
  expect(JSON.stringify(data)).not.toContain('secret');
});

test.skipIf(process.platform === 'win32')('standard input, pipes and devices are never read', async () => {
  const cwd = createDirectory({ 'a.trace': readFileSync(SHOP) });
  execFileSync('mkfifo', [join(cwd, 'a.heap.pprof')]);
  const callTool = await startServer({ cwd });
  expect((await callTool('get_summary', { path: '-' })).error.message).toMatch(/no such file/);
  for (const params of [
    { path: '/dev/stdin' },
    { path: '/dev/null' },
    { path: 'a.heap.pprof' },
    { path: 'a.trace' },
    { path: SHOP, heapProfilePath: '/dev/stdin' },
  ])
    expect((await callTool('get_summary', params)).error.message).toMatch(/pipe, socket or device/);
  expect((await callTool('get_summary', { path: SHOP, heapProfilePath: '-' })).error.message).toMatch(/no such file/);
  expect((await callTool('get_summary', { path: SHOP })).data.runtime).toBe('go');
});

test('every tool works where Node.js denies writes, child processes and the network', async () => {
  const nodeArgs = ['--permission', '--allow-fs-read=*', '--allow-worker', '--no-warnings'];
  const callTool = await startServer({ nodeArgs });
  for (const name of ['get_summary', 'get_profile', 'get_allocations', 'get_latency', 'predict_tuning'])
    expect((await callTool(name, { path: SHOP })).error).toBeUndefined();
  expect((await callTool('compare_recordings', { path: SHOP, baselinePath: SHOP })).error).toBeUndefined();
  // Decompression needs a temporary file, which shows that the restriction reaches the engine's thread.
  const { error } = await callTool('get_summary', { path: 'test/fixtures/causes/go-healthy.trace.gz' });
  expect(error.message).toMatch(/allow-fs-write/);
});

test('the bundle that VS Code starts exits when its standard input closes, with a recording loaded', async () => {
  const server = spawn(process.execPath, ['dist/mcp.js', '0'], { stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => server.kill());
  const sendRequest = async (id, method, params) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    return String(await once(server.stdout, 'data'));
  };
  const clientInfo = { name: 'test', version: '1.0.0' };
  await sendRequest(1, 'initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  expect(await sendRequest(2, 'tools/call', { name: 'predict_tuning', arguments: { path: SHOP } })).toMatch(
    /recommended/,
  );
  server.stdin.end();
  expect(await once(server, 'exit')).toEqual([0, null]);
});
