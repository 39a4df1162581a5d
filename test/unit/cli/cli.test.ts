import { spawnSync } from 'node:child_process';
import {
  closeSync,
  copyFileSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { Profile } from 'pprof-format';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { getFixturePath } from '../analysis/scenario';

const directory = mkdtempSync(join(tmpdir(), 'gclens-cli-'));
const [shop, convoy, contention] = ['shop-1.26', 'convoy-1.26', 'contention-1.26'].map(getFixturePath);
const [g1, zgc, parallel] = ['g1', 'zgc', 'parallel'].map((name) => `test/fixtures/jfr/jdk25-${name}.jfr`);
const run = (...args) => spawnSync(process.execPath, [join(directory, 'cli.js'), ...args], { encoding: 'utf8' });
const runJson = (...args) => JSON.parse(run(...args, '--json').stdout);
const sum = (values) => values.reduce((total, value) => total + value, 0);

beforeAll(() => {
  const entryPoints = { cli: 'src/cli/main.ts' };
  buildSync({ entryPoints, bundle: true, platform: 'node', outdir: directory });
});
afterAll(() => rmSync(directory, { recursive: true }));

describe('gclens', { timeout: 30_000 }, () => {
  test("a row of an Android log names its process, and has only that process's figures", () => {
    const { stdout } = run('summary', 'test/fixtures/art/logcat.txt', 'test/fixtures/art/systrace.txt');
    expect(stdout).toMatch(/logcat\.txt: om\.example\.shop \(4711\) +5\.00 s +4 +– +400 ms +7\.56 ms/);
  });

  test('exports read back as the profile', () => {
    const rows = runJson('profile', shop);
    const out = join(directory, 'gc.pb.gz');
    run('profile', shop, '--format', 'pprof', '-o', out);
    const { sample, location, function: functions, stringTable } = Profile.decode(gunzipSync(readFileSync(out)));
    const readBack = sample.map(({ value, label, locationId }) => ({
      category: stringTable.strings[label[0].str],
      count: Number(value[0]),
      ns: Number(value[1]),
      stack: locationId.map((id) => {
        const [{ functionId, line }] = location[id - 1].line;
        const { name, filename } = functions[functionId - 1];
        return { function: stringTable.strings[name], file: stringTable.strings[filename], line };
      }),
    }));
    expect(readBack).toEqual(rows);
    const folded = run('profile', shop, '--format', 'folded').stdout.trim().split('\n');
    expect(sum(folded.map((line) => Number(line.split(' ').at(-1))))).toBe(sum(rows.map(({ ns }) => ns)));
  });

  test('never writes over the trace, even through a link', () => {
    const [copy, link] = [join(directory, 'trace.out'), join(directory, 'link')];
    copyFileSync(convoy, copy);
    symlinkSync(copy, link);
    expect(run('profile', copy, '--format', 'pprof', '-o', link).status).toBe(2);
    expect(readFileSync(copy).equals(readFileSync(convoy))).toBe(true);
  });

  test('no control character from a trace reaches the terminal', () => {
    const path = join(directory, 'escapes.trace');
    writeFileSync(
      path,
      readFileSync(convoy, 'latin1').replaceAll(/main\.(restock|main\.go)/g, 'main.\x1b[2J\x7f\n!'),
      'latin1',
    );
    for (const args of [['summary'], ['profile'], ['goroutines'], ['profile', '--json'], ['summary', '--json']]) {
      const { stdout } = run(...args, path);
      expect(stdout).toContain('\\u001b[2J');
      expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
    }
  });

  test.each([
    [2, /1\.5s/, ['summary', shop, '--from', 'soon']],
    [2, /past its end/, ['summary', shop, '--from', '1m']],
    [2, /lookup/, ['latency', convoy, '--region', 'lokup']],
    [2, /gc-time/, ['compare', shop, convoy, '--threshold', '5%', '--metric', 'typo']],
    [2, /no category "asist wait".*assist wait/, ['profile', convoy, '--category', 'asist wait']],
    [0, /nothing is in the category/, ['profile', contention, '--category', 'assist wait']],
    [1, /no recording named "typo"/, ['summary', 'test/fixtures/saved/ci-artifact.zip', '--entry', 'typo']],
    [1, /missing\.trace/, ['summary', 'missing.trace']],
    [3, /Allocated per second/, ['compare', contention, convoy, '--threshold', '10%']],
    [2, /"gc-time" is not recorded in both/, ['compare', zgc, g1, '--threshold', '10%']],
    [3, /Paused per second/, ['compare', zgc, g1, '--threshold', '10%', '--metric', 'pause-time']],
    [0, /^$/, ['compare', convoy, contention, '--threshold', '10%']],
  ])('exits with %i and says %s', (status, message, args) => {
    expect(run(...args)).toMatchObject({ status, stderr: expect.stringMatching(message) });
  });

  test('- is standard input and standard output', () => {
    const input = readFileSync(convoy);
    const runWith = (options, ...args) =>
      spawnSync(process.execPath, [join(directory, 'cli.js'), ...args], {
        encoding: 'utf8',
        cwd: directory,
        ...options,
      });
    expect(runWith({ input }, 'profile', '-', '-o', '-').stdout).toBe(run('profile', convoy).stdout);
    expect(runWith({ input }, 'compare', '-', '-').status).toBe(2);
    const copy = join(directory, 'redirected.trace');
    copyFileSync(convoy, copy);
    const fd = openSync(copy);
    expect(runWith({ stdio: [fd] }, 'summary', '-').status).toBe(0);
    expect(runWith({ stdio: [fd] }, 'profile', '-', '-o', copy).status).toBe(2);
    closeSync(fd);
  });

  test('--limit applies to every table of a profile', () => {
    const tables = run('profile', shop, '--limit', '1').stdout.trim().split('\n\n').slice(1);
    const expected = [expect.any(String), expect.any(String), expect.stringMatching(/more \(see --limit\)/)];
    expect(tables.map((table) => table.split('\n'))).toEqual([expected, expected, expected]);
  });

  test('with no options, it shows what the editor would', () => {
    expect(run('profile', parallel).stdout).toMatch(/^Allocation profile[\s\S]*GcWorkload\.java:\d+/);
    expect(run('latency', convoy).stdout).toMatch(/^Why was region lookup slow/);
  });

  test('a refused file among several does not take the rows of the others', () => {
    const { status, stdout } = run('summary', shop, 'missing.trace', convoy);
    expect([status, stdout.trim().split('\n').length]).toEqual([1, 3]);
  });

  test('the function that no longer pays leads a comparison', () => {
    expect(runJson('compare', convoy, contention).functions[0]).toMatchObject({
      function: 'main.restock',
      ownNs: { after: 0 },
    });
  });
});

test("a log's rotated files have one summary, and other numbered files one each", () => {
  const lines = readFileSync('test/fixtures/gclog/go-1.26.log', 'utf8').split(/(?<=\n)/);
  const [current, rotated, ...traces] = ['gc.log', 'gc.log.1', 'trace.1', 'trace.2'].map((name) =>
    join(directory, name),
  );
  writeFileSync(rotated, lines.slice(0, 4).join(''));
  writeFileSync(current, lines.slice(4).join(''));
  expect(runJson('summary', current, rotated)).toMatchObject({ problems: [], gc: { cycles: lines.length } });
  for (const path of traces) copyFileSync(convoy, path);
  expect(runJson('summary', ...traces)).toHaveLength(2);
});

test('advises --memory for a log over the budget, but not for one over the heap limit', () => {
  const path = join(directory, 'synthetic-long.log');
  const figures = '3%: 0.04+1.2+0.02 ms clock, 0.08+0.1/0.5/1+0.04 ms cpu, 14->19->9 MB, 17 MB goal, 2 P';
  writeFileSync(path, Array.from({ length: 150_000 }, (_, row) => `gc ${row + 1} @${row}.000s ${figures}\n`).join(''));
  expect(run('summary', path, '--memory', '30M').stderr).toContain('--memory');
  const smallHeapFlags = ['--max-old-space-size=64', '--max-semi-space-size=1'];
  const { stderr } = spawnSync(process.execPath, [...smallHeapFlags, join(directory, 'cli.js'), 'summary', path], {
    encoding: 'utf8',
  });
  expect(stderr).toContain('too many collections');
  expect(stderr).not.toContain('--memory');
});
