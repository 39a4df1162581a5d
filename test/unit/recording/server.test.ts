import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { Destination } from '../../../src/recording/destination';
import { parseTraceAddress } from '../../../src/recording/pprofServer';
import { recordServer } from '../../../src/recording/recordServer';
import { canOpenTrace } from '../../../src/recording/traceCheck';
import { createDirectory } from '../source/fileSystem';

const TRACE = readFileSync('test/fixtures/go/shop-1.26.trace');

test.each([
  [':6060', 'http://localhost:6060/debug/pprof/trace'],
  ['6060', 'http://localhost:6060/debug/pprof/trace'],
  [' app.test:80/ ', 'http://app.test/debug/pprof/trace'],
  ['https://app.test/admin/debug/pprof/', 'https://app.test/admin/debug/pprof/trace'],
  ['app.test/debug/pprof/heap', 'http://app.test/debug/pprof/trace'],
  ['app.test/ops/trace?token=1', 'http://app.test/ops/trace?token=1'],
  ['file:///trace', undefined],
  ['', undefined],
])('the address "%s" means %s', (input, expected) => {
  expect(parseTraceAddress(input)?.href).toBe(expected);
});

/** Returns the result or the error, and the files that are left. The heap endpoint is missing by default. */
async function record(
  onTrace,
  { onHeap = undefined, prefix = 'dev:secret@', runCount = 1, abort = new AbortController() } = {},
) {
  const server = createServer((request, response) => {
    if (!request.url.includes('/heap')) onTrace(request, response);
    else if (onHeap) onHeap(request, response);
    else response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const directory = createDirectory({});
  const url = parseTraceAddress(`${prefix}127.0.0.1:${server.address().port}?token=secret`);
  const destination = await Destination.reserve(join(directory, runCount > 1 ? 'a' : 'a.trace'), runCount);
  const options = { url, seconds: 0.1, timeoutMs: 900, canOpenTrace, signal: abort.signal };
  const outcome = await recordServer(options, destination).catch((error) => ({ error }));
  return { ...outcome, directory, files: readdirSync(directory, { recursive: true }).sort() };
}

const sendTrace = (_, response) => response.end(TRACE);

test('saves the trace between two heap profiles', async () => {
  const urls = [];
  const { isComplete, warnings, files, directory } = await record(
    (request, response) => urls.push(request.url) && response.end(TRACE),
    { onHeap: (request, response) => response.end(gzipSync(String(urls.push(request.url)))) },
  );
  const heapUrl = '/debug/pprof/heap?token=secret&gc=1';
  expect(urls).toEqual([heapUrl, '/debug/pprof/trace?token=secret&seconds=0.1', heapUrl]);
  expect([isComplete, warnings, files]).toEqual([true, [], ['a.heap-base.pprof', 'a.heap.pprof', 'a.trace']]);
  expect(readFileSync(join(directory, 'a.trace')).equals(TRACE)).toBe(true);
  expect(readFileSync(join(directory, 'a.heap-base.pprof'))).toEqual(gzipSync('1'));
});

let heapRequestCount = 0;
test.each([
  ['is missing', undefined],
  ['returns a page', (_, response) => response.end('<html>')],
  ['hangs', () => {}],
  ['fails the second time', (_, response) => response.writeHead(heapRequestCount++ ? 500 : 200).end(gzipSync('1'))],
])('saves the trace alone if the heap endpoint %s', async (_, onHeap) => {
  const { isComplete, warnings, files } = await record(sendTrace, { onHeap });
  expect([isComplete, files]).toEqual([true, ['a.trace']]);
  expect(warnings).toEqual([expect.stringContaining('no heap profile')]);
});

test('keeps the complete runs if a later one fails', async () => {
  let requestCount = 0;
  const onTrace = (_, response) => (requestCount++ < 2 ? response.end(TRACE) : response.writeHead(500).end());
  const { files, warnings } = await record(onTrace, { runCount: 4 });
  expect(files).toEqual(['a', join('a', 'run-1.trace'), join('a', 'run-2.trace')]);
  expect(warnings.at(-1)).toMatch(/500.*before run 3 of 4/);
});

test('keeps the readable part of a trace whose connection broke', async () => {
  const { isComplete, warnings, files } = await record((_, response) => {
    response.write(TRACE.subarray(0, -10), () => setTimeout(() => response.destroy(), 300));
  });
  expect([isComplete, files]).toEqual([false, ['a.trace']]);
  expect(warnings[0]).toMatch(/connection .* broke/);
});

test.each([
  [
    'dies in its first generation',
    (_, r) => r.write(TRACE.subarray(0, 5000), () => r.destroy()),
    /broke.*nothing was saved/,
  ],
  ['stalls in its first generation', (_, r) => r.write(TRACE.subarray(0, 16)), /stopped sending.*nothing was saved/],
  ['hangs after its headers', (_, r) => r.flushHeaders(), /stopped sending.*nothing was saved/],
  ['never responds', () => {}, /did not respond within 1\.00 s/],
  [
    'is already tracing',
    (_, r) => r.writeHead(500).end('tracing is already enabled\n'),
    /500 Internal Server Error: tracing is already enabled\.$/,
  ],
  ['lacks the handler', (_, r) => r.writeHead(404).end(), /import net\/http\/pprof/],
  ['redirects', (_, r) => r.writeHead(302, { location: '/login?token=secret' }).end(), /redirects to \/login/],
  ['sends a page', (_, r) => r.end('<html>Welcome</html>'), /other than a Go trace: <html>Welcome/],
  ['rejects the password', (_, r) => r.writeHead(401).end(), /rejected the user name or password/],
])('a server that %s leaves no file, and a message without the password', async (_, onTrace, expected) => {
  const { error, files } = await record(onTrace);
  expect(error.message).toMatch(expected);
  expect(error.message).not.toContain('secret');
  expect(files).toEqual([]);
});

test('a 401 without credentials says how to give them', async () => {
  const { error } = await record((_, response) => response.writeHead(401).end(), { prefix: '' });
  expect(error.message).toContain('http://USER:PASSWORD@127.0.0.1');
});

test.each([
  ['p@ss=word', 'p@ss=word'],
  ['a%2Fb', 'a/b'],
  ['100%', '100%'],
])('the password %s is sent as %s', async (input, expected) => {
  let authorization: string;
  const onTrace = (request, response) => {
    authorization = request.headers.authorization;
    response.end(TRACE);
  };
  await record(onTrace, { prefix: `dev:${input}@` });
  expect(authorization).toBe(`Basic ${btoa(`dev:${expected}`)}`);
});

test('https to a plain server suggests http', async () => {
  expect((await record(sendTrace, { prefix: 'https://' })).error.message).toMatch(/Use http:\/\/ instead/);
});

test('a cancelled recording leaves no file', async () => {
  const abort = new AbortController();
  const { error, files } = await record((_, response) => response.write(TRACE, () => abort.abort()), { abort });
  expect([error.code, files]).toEqual(['cancelled', []]);
});
