// Large files are read on two threads. These inputs are synthetic: recorded ones, repeated until they are large.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MIN_RING_BLOCKS } from '../../../src/formats/go/decoderPool';
import { readFixture } from '../formats/load';
import { buildV2Trace, createRunningStatus } from '../go/traceBuilder';

const directory = mkdtempSync(join(tmpdir(), 'gclens-threads-'));
const JFR_HEADER_BYTES = 68;

beforeAll(() => {
  const cli = { cli: 'src/cli/main.ts' };
  const threads = {
    'go-decoder': 'src/formats/go/decoderThread.ts',
    'jfr-decoder': 'src/formats/jfr/workerPhases/decoderThread.ts',
  };
  for (const [name, entryPoints] of Object.entries({ alone: cli, whole: { ...cli, ...threads } })) {
    mkdirSync(join(directory, name));
    buildSync({ entryPoints, bundle: true, platform: 'node', outdir: join(directory, name) });
  }
  for (const cores of [1, 2]) {
    writeFileSync(join(directory, `${cores}.cjs`), `require('node:os').availableParallelism = () => ${cores};`);
  }
});
afterAll(() => rmSync(directory, { recursive: true }));

function runCli(build, cores, args, nodeArgs = []) {
  const command = [
    ...nodeArgs,
    '--require',
    join(directory, `${cores}.cjs`),
    join(directory, build, 'cli.js'),
    ...args,
  ];
  return spawnSync(process.execPath, command, { encoding: 'utf8', maxBuffer: 2 ** 26 });
}

function appendTraces(name, trace = readFixture(name)) {
  return Buffer.concat(Array(Math.ceil(2 ** 23 / trace.length)).fill(trace));
}

/** Three chunks, each with its events many times over. */
function repeatChunkEvents(name) {
  const recording = readFixture(name);
  const chunk = Buffer.concat([recording, ...Array(15).fill(recording.subarray(JFR_HEADER_BYTES))]);
  chunk.writeBigInt64BE(BigInt(chunk.length), 8);
  return Buffer.concat([chunk, chunk, chunk]);
}

test.each([
  ['go/shop-1.26.trace', appendTraces, ['goroutines', '--json']],
  ['go/shop-1.21-cpu.trace', appendTraces, ['profile', '--json']],
  ['jfr/jdk25-g1.jfr', repeatChunkEvents, ['tab', 'GC workers']],
])('%s gives the same output on two threads as on one', { timeout: 60_000 }, (name, enlarge, [command, ...rest]) => {
  const path = join(directory, 'input');
  writeFileSync(path, enlarge(name));
  const args = [command, path, ...rest];
  const singleThreaded = runCli('alone', 1, args);
  expect(singleThreaded.status).toBe(0);
  expect(runCli('whole', 2, args).stdout).toBe(singleThreaded.stdout);
  // Without the thread's script it fails, so the run above did use the thread.
  expect(runCli('alone', 2, args).stderr).toMatch(/Cannot find module/);
});

/** Stalls the consumer at its first block until the decoder has filled the ring and waits. Logs each such wait. */
const STALL_CONSUMER = `
  const { appendFileSync, existsSync } = require('node:fs');
  const { store, wait } = Atomics;
  const logPath = __dirname + '/waits.log';
  if (require('node:worker_threads').isMainThread) {
    Atomics.store = (...args) => {
      const deadline = Date.now() + 10_000;
      while (!existsSync(logPath) && Date.now() < deadline) wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
      return store(...args);
    };
  } else {
    Atomics.wait = (array, index, usedCount) => {
      appendFileSync(logPath, usedCount + '\\n');
      return wait(array, index, usedCount);
    };
  }`;

test('no block is lost or overwritten when the ring is full and wraps around', { timeout: 60_000 }, () => {
  // Each generation is two blocks, with a task of its own name and duration.
  const blockCount = 5 * MIN_RING_BLOCKS + 3;
  const generations = Array.from({ length: blockCount }, (_, index) => ({
    1: [
      ...createRunningStatus(1000 * index, 0, 1),
      [1000 * index + 1, 'TaskBegin', index + 1, 0, `task ${index}`, 0],
      [1000 * index + 2 + index, 'TaskEnd', index + 1, 0],
    ],
  }));
  const [path, preloadPath] = [join(directory, 'ring.trace'), join(directory, 'stall.cjs')];
  writeFileSync(path, appendTraces('synthetic', buildV2Trace(generations)));
  writeFileSync(preloadPath, STALL_CONSUMER);
  const args = ['tab', path, 'Tasks', '--limit', '1000'];
  const expected = runCli('alone', 1, args).stdout;
  expect(new Set(expected.match(/task \d+/g)).size).toBe(blockCount);
  expect(runCli('whole', 2, args, ['--require', preloadPath]).stdout).toBe(expected);
  expect(readFileSync(join(directory, 'waits.log'), 'utf8')).toMatch(/^0\n/);
});
