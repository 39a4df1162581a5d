import { readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { Destination } from '../../../src/recording/destination';
import { buildSelectionFlags, findGoTests } from '../../../src/recording/goTests';
import { TestOutputParser } from '../../../src/recording/testOutput';
import { createDirectory } from '../source/fileSystem';

const findNames = (text) => findGoTests(text).map(({ name }) => name);

test('tests and benchmarks are found by the rules of go test', () => {
  const text = `func TestA(t *testing.T) {}\nfunc Testing(t *testing.T) {}\nfunc TestMain(m *testing.M) {}
func (s *Suite) TestB(t *testing.T) {}\n/*\nfunc TestC(t *testing.T) {}\n*/\nfunc Benchmark_é(*testing.B) {}`;
  expect(findNames(text)).toEqual(['TestA', 'Benchmark_é']);
});

test('subtests with literal names are found, under their parents', () => {
  const text = `func TestA(t *testing.T) {
	t.Run("empty input", func(inner *testing.T) {
		check(")", ')') // t.Run("comment", nil)
		inner.Run(\`a(b\`, helper)
	})
	t.Run(name, func(t *testing.T) { t.Run("under a computed name", helper) })
	t.Run("size"+suffix, helper)
	server.Run("not a test", nil)
	t.Run("empty input", helper)
}
func helper(t *testing.T) { t.Run("in a helper", nil) }`;
  expect(findNames(text)).toEqual(['TestA', 'TestA/empty_input', 'TestA/empty_input/a(b', 'TestA/empty_input#01']);
});

test('a benchmark runs without the tests, and each element of its name matches literally', () => {
  expect(buildSelectionFlags('BenchmarkA/n=1.5(x)').join(' ')).toBe(
    String.raw`-run=^$ -bench=^BenchmarkA$/^n=1\.5\(x\)$ -benchmem -count=1`,
  );
});

test.each([
  ['TestA', '--- PASS: TestA (0.00s)', 'ran'],
  ['TestA', '--- SKIP: TestA (0.00s)', 'skipped'],
  ['TestA', '--- PASS: TestA (0.00s)\n    --- SKIP: TestA/x (0.00s)', 'skipped'],
  ['TestA', '--- PASS: TestA (0.00s)\n    --- SKIP: TestA/x (0.00s)\n    --- PASS: TestA/y (0.00s)', 'ran'],
  ['TestA/x', '--- SKIP: TestA (0.00s)', 'skipped'],
  ['TestA/x', '--- PASS: TestA (0.00s)\ntesting: warning: no tests to run', 'not-found'],
  ['BenchmarkA', 'BenchmarkA\nBenchmarkA-2   \t 331\t 2267570 ns/op', 'ran'],
  ['BenchmarkA', 'BenchmarkA\n--- SKIP: BenchmarkA', 'skipped'],
  ['BenchmarkA', 'PASS', 'not-found'],
])('%s with the output %j: %s', (name, output, expected) => {
  const parser = new TestOutputParser(name);
  for (const line of output.split('\n')) parser.addLine(line);
  expect(parser.getStatus()).toBe(expected);
});

test('a destination never takes the name of a trace, a companion or a recording in progress', async () => {
  const stem = 'host-6060-20250102-030405';
  const directory = createDirectory({ [`${stem}.trace`]: '', [`${stem}-2.heap-base.pprof`]: '' });
  const reserve = () => Destination.reserveIn(directory, 'host:6060', 1, new Date(2025, 0, 2, 3, 4, 5));
  const destinations = [await reserve(), await reserve()];
  expect(destinations.map(({ path }) => basename(path))).toEqual([`${stem}-3.trace`, `${stem}-4.trace`]);
  for (const destination of destinations) await destination.release();
  expect(readdirSync(directory)).toHaveLength(2);
  await expect(Destination.reserve(join(directory, `${stem}.trace`))).rejects.toThrow(/never overwritten/);
});

test('a directory that cannot be created is explained', async () => {
  const file = join(createDirectory({}), 'file');
  writeFileSync(file, '');
  await expect(Destination.reserveIn(join(file, 'traces'), 'a')).rejects.toThrow(
    /^Cannot save recordings in .*file\.$/,
  );
});
