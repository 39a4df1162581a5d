import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createDirectory } from '../source/fileSystem';

const runCompare = (...args) => spawnSync(process.execPath, ['dist/cli.js', 'compare', ...args], { encoding: 'utf8' });
const queryJson = (...args) => JSON.parse(runCompare(...args, '--json').stdout);
const findMetrics = ({ metrics }, id) => metrics.filter((metric) => metric.id === id);
const readFixture = (name) => readFileSync(`test/fixtures/benchmarks/${name}`);
const [BEFORE, AFTER] = ['before', 'after'].map((side) => `test/fixtures/benchmarks/rows-${side}.trace.gz`);

test('a benchmark is compared per operation, and its Markdown leads with the verdict', () => {
  const { status, stdout } = runCompare(AFTER, BEFORE, '--threshold', '20%', '--format', 'markdown');
  expect(stdout).toMatch(/^### Worse: Allocated per op \(B\/op\) rose 60%, from 800 KiB to 1\.25 MiB\.\n/);
  expect(stdout).toMatch(
    /rows\.buildPages[\s\S]*\*\*Failed\*\*[\s\S]*\| Time per op \(ns\/op\) \| 2\.27 ms \| 2\.30 ms/,
  );
  expect(status).toBe(3);
});

test('without its output a benchmark gets no verdict, and --ops recovers B/op from the trace', () => {
  const directory = createDirectory({ 'a.trace': readFixture('rows-before.trace.gz') });
  const path = join(directory, 'a.trace');
  expect(runCompare(path, AFTER)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/bench\.txt.*--ops/),
  });
  const [{ before }] = findMetrics(queryJson(path, AFTER, '--ops', '326,331'), 'allocation');
  expect(before / 1_310_736).toBeCloseTo(1, 1);
});

test('only the timed part of the reported round counts, for each benchmark of a trace', () => {
  // UTF-16, as PowerShell saves it, and without B/op, so that the bytes come from the trace.
  const output = Buffer.from(`\ufeff${String(readFixture('buffers.bench.txt')).replace(/\d+ B\/op/g, '')}`, 'utf16le');
  const path = join(
    createDirectory({ 'a.trace.gz': readFixture('buffers.trace.gz'), 'a.bench.txt': output }),
    'a.trace.gz',
  );
  const kibPerOp = findMetrics(queryJson(path, path), 'allocation').map(({ subject, after }) => [
    subject,
    Math.round(after / 1024),
  ]);
  expect(kibPerOp).toEqual([
    ['BenchmarkBuffers/b.N_64KiB', 64],
    ['BenchmarkBuffers/b.Loop_128KiB', 128],
  ]);
  expect(runCompare(path, path, '--ops', '1,1').status).toBe(2);
});

test('the count does not apply to a time window, or to output of another run', () => {
  expect(runCompare(BEFORE, AFTER, '--to', '300ms').stderr).toMatch(/only partly loaded/);
  const files = {
    'a.trace': gunzipSync(readFixture('rows-before.trace.gz')),
    'a.bench.txt': readFixture('buffers.bench.txt'),
  };
  expect(runCompare(join(createDirectory(files), 'a.trace'), AFTER).stderr).toMatch(
    /1 benchmark result, but the output beside it has 2/,
  );
});

test('directories of runs are compared by medians and a rank test', () => {
  const [before, after] = ['before', 'after'].map((side) => {
    const entries = [1, 2, 3, 4].flatMap((run) =>
      ['trace.gz', 'bench.txt'].map((suffix) => [`${run}.${suffix}`, readFixture(`rows-${side}.${suffix}`)]),
    );
    return createDirectory(Object.fromEntries(entries));
  });
  expect(findMetrics(queryJson(before, after), 'allocation')).toMatchObject([
    { runs: { before: 4, after: 4 }, assessment: 'better', pValue: expect.closeTo(2 / 70) },
  ]);
});
