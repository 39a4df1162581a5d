import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isSameFile } from '../../../src/engine/sameFile';
import { openTrace } from '../../../src/formats/open';
import { Trace } from '../../../src/model/trace';
import { describeContents, loadTrace, readFixture } from './load';

const [earlier, later] = ['jdk25-g1', 'jdk25-parallel']
  .map((name) => readFixture(`jfr/${name}.jfr`))
  .sort((a, b) => Number(a.readBigInt64BE(32) - b.readBigInt64BE(32)));

function createDirectory(files) {
  const directory = mkdtempSync(join(tmpdir(), 'gc-lens-test-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), bytes);
  }
  return directory;
}

async function loadDirectory(files, options = {}) {
  const trace = new Trace();
  await openTrace(createDirectory(files), trace, options, async () => {});
  return trace;
}

test('chunks are read by start time, whatever their names', async () => {
  const trace = await loadDirectory({ 'a.jfr': later, 'b.jfr': earlier, 'notes.txt': 'hello' });
  expect(describeContents(trace)).toEqual(describeContents(await loadTrace(Buffer.concat([earlier, later]))));
});

test('a chunk without a header is named in a warning', async () => {
  const trace = await loadDirectory({ 'a.jfr': earlier, 'b.jfr': '' });
  expect(trace.warnings).toEqual([expect.stringMatching(/left out: b\.jfr/)]);
});

test('the parent of one repository opens it, and the parent of several asks which', async () => {
  const expected = describeContents(await loadTrace(later));
  expect(describeContents(await loadDirectory({ 'second/a.jfr': later }))).toEqual(expected);
  const files = { 'first/a.jfr': earlier, 'second/a.jfr': later };
  for (const entry of [undefined, 'third'])
    await expect(loadDirectory(files, { entry })).rejects.toMatchObject({ details: { entries: ['first', 'second'] } });
  expect(describeContents(await loadDirectory(files, { entry: 'second' }))).toEqual(expected);
});

test('any other directory is rejected', async () => {
  await expect(loadDirectory({ 'notes.txt': 'hello' })).rejects.toThrow(/not a JFR repository/);
});

test('an export may not overwrite a chunk', () => {
  const directory = createDirectory({ 'first/a.jfr': earlier, 'profile.txt': 'old' });
  expect(['first/a.jfr', 'profile.txt'].map((name) => isSameFile(join(directory, name), directory))).toEqual([
    true,
    false,
  ]);
});
