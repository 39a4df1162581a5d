// Windows refuses to delete or rename an open file. Here each such call is checked against Linux's descriptor tables.

import { once } from 'node:events';
import { existsSync, openSync, readFileSync, unlinkSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { readFingerprint } from '../../../src/editor/fingerprint';
import { Spool } from '../../../src/formats/compression/spool';
import { Destination } from '../../../src/recording/destination';
import { JOB_FILES, startTestJob, waitForTestJob } from '../../../src/recording/job';
import { parseTraceAddress } from '../../../src/recording/pprofServer';
import { recordServer } from '../../../src/recording/recordServer';
import { recordTest } from '../../../src/recording/recordTest';
import { renameWithRetry } from '../../../src/recording/rename';
import { canOpenTrace } from '../../../src/recording/traceCheck';
import { SnapshotStore } from '../../../src/source/client/snapshots';
import { createDirectory } from '../source/fileSystem';

const monitor = await vi.hoisted(async () => {
  const { existsSync, readdirSync, readlinkSync } = await import('node:fs');
  const listOpenPaths = (pid) => {
    const directory = `/proc/${pid}/fd`;
    const links = existsSync(directory) ? readdirSync(directory).map((fd) => `${directory}/${fd}`) : [];
    return links.filter((link) => existsSync(link)).map((link) => readlinkSync(link));
  };
  const state = {
    pids: [],
    /** The files that were open when they, or a directory above them, were deleted or renamed. */
    violations: [],
    wrapCall: (call) =>
      vi.fn((path, ...args) => {
        state.violations.push(...state.pids.flatMap(listOpenPaths).filter((file) => `${file}/`.startsWith(`${path}/`)));
        return call(path, ...args);
      }),
  };
  return state;
});

vi.mock('node:fs/promises', async (importOriginal) => {
  const fs = await importOriginal();
  return { ...fs, rm: monitor.wrapCall(fs.rm), rename: monitor.wrapCall(fs.rename) };
});
vi.mock('node:fs', async (importOriginal) => {
  const fs = await importOriginal();
  // On Linux, O_CREAT has the value of Windows' _O_TEMPORARY. This is its value on Windows.
  const constants = { ...fs.constants, O_CREAT: 0x100 };
  return { ...fs, constants, openSync: vi.fn(fs.openSync), unlinkSync: vi.fn(fs.unlinkSync) };
});

const TRACE_PATH = join(process.cwd(), 'test/fixtures/go/shop-1.26.trace');
const { signal } = new AbortController();

beforeEach(() => {
  vi.clearAllMocks();
  Object.assign(monitor, { pids: [process.pid], violations: [] });
});

describe.runIf(process.platform === 'linux')('no open file is deleted or renamed', () => {
  test('the monitor detects a violation', async () => {
    const directory = createDirectory({ 'a/file': '' });
    await using _file = await open(join(directory, 'a/file'));
    await rm(join(directory, 'a'), { recursive: true });
    expect(monitor.violations).toEqual([join(directory, 'a/file')]);
  });

  test.each(['complete', 'truncated'])('by a server recording that is %s', async (ending) => {
    const trace = readFileSync(TRACE_PATH);
    const server = createServer((request, response) => {
      if (request.url.includes('/heap')) response.writeHead(404).end();
      else if (ending === 'complete') response.end(trace);
      else response.write(trace.subarray(0, -100), () => response.destroy());
    }).listen(0, '127.0.0.1');
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, 'listening');
    const destination = await Destination.reserve(join(createDirectory({}), 'a.trace'));
    const url = parseTraceAddress(`127.0.0.1:${server.address().port}`);
    const { isComplete } = await recordServer({ url, seconds: 0.1, canOpenTrace, signal }, destination);
    expect([isComplete, monitor.violations]).toEqual([ending === 'complete', []]);
  });

  test('by a test recording that fails', async () => {
    // Node.js stands in for `go`, so that `go test` runs the script `test`.
    const script = `const flag = process.argv.find((argument) => argument.startsWith('-trace='));
      if (flag) require('node:fs').copyFileSync(${JSON.stringify(TRACE_PATH)}, flag.slice(7));
      process.exitCode = flag ? 1 : 0;`;
    const directory = createDirectory({ test: script });
    const destination = await Destination.reserve(join(directory, 'a.trace'));
    await recordTest({ directory, name: 'TestA', goPath: process.execPath }, destination, { signal, onLine() {} });
    expect([existsSync(destination.path), monitor.violations]).toEqual([true, []]);
  });

  test('by a job whose process exits after it has written its outcome', async () => {
    const script = `const { jobDirectory } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
      require('node:fs').writeFileSync(jobDirectory + '/outcome.partial', '{"result":{"path":"a.trace"}}');
      require('node:fs').renameSync(jobDirectory + '/outcome.partial', jobDirectory + '/${JOB_FILES.outcome}');
      setTimeout(() => {}, 400);`;
    const directory = createDirectory({ 'job.cjs': script });
    const job = await startTestJob(join(directory, 'job.cjs'), directory, {}, new Destination('a.trace'));
    monitor.pids.push(job.pid);
    expect(await waitForTestJob(job, () => {})).toEqual({ path: 'a.trace' });
    expect([existsSync(job.jobDirectory), monitor.violations]).toEqual([false, []]);
  });

  test('by the store of source snapshots', async () => {
    const store = new SnapshotStore(join(createDirectory({}), 'store'));
    const trace = { path: TRACE_PATH, fingerprint: await readFingerprint(TRACE_PATH) };
    await store.write(trace, '/app/main.go', 'package main');
    expect(await store.read(trace, '/app/main.go')).toBe('package main');
    await store.delete(trace.fingerprint);
    expect(monitor.violations).toEqual([]);
  });
});

test('on Windows, a spool is opened with _O_TEMPORARY, and not unlinked', () => {
  vi.mocked(openSync).mockReturnValueOnce(-1);
  new Spool(1, 'win32');
  expect(vi.mocked(openSync).mock.lastCall[1] & 0x40).toBe(0x40);
  expect(unlinkSync).not.toHaveBeenCalled();
});

test.each([
  ['win32', 'EBUSY', true],
  ['win32', 'EPERM', true],
  ['win32', 'ENOENT', false],
  ['darwin', 'EPERM', false],
])('on %s, whether a rename is retried after %s is %s', async (platform, code, expected) => {
  const directory = createDirectory({ old: '' });
  vi.mocked(rename).mockRejectedValueOnce(Object.assign(new Error(code), { code }));
  const error = await renameWithRetry(join(directory, 'old'), join(directory, 'new'), platform).catch((cause) => cause);
  expect([existsSync(join(directory, 'new')), error?.code]).toEqual([expected, expected ? undefined : code]);
});
