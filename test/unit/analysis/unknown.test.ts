// What a file does not record is unknown, never zero.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { buildSummary } from '../../../src/analysis/summary';
import { openFile } from './scenario';

const NO_GC_EVENTS = 'jfr/gc-events-off.jfr.gz';
const summarize = async (path) => (await openFile(path)).engine.query((analysis) => buildSummary(analysis, {}));
const runCompare = (before, after, ...flags) =>
  spawnSync(
    process.execPath,
    ['dist/cli.js', 'compare', `test/fixtures/${before}`, `test/fixtures/${after}`, ...flags],
    { encoding: 'utf8' },
  );

test('a recording without GC events has no GC figures and no verdict', async () => {
  const { gc, findings } = await summarize(NO_GC_EVENTS);
  expect(gc).toMatchObject({
    cycles: null,
    activeNs: null,
    pauses: null,
    pauseNs: null,
    maxPauseNs: null,
    lostNs: null,
  });
  expect(findings[0].headline).toMatch(/does not record garbage collections/);
  expect(JSON.stringify(findings)).not.toMatch(/not the problem/);
});

test('G1 records pauses but no stalls, and ZGC both', async () => {
  const [g1, zgc] = [await summarize('jfr/jdk25-g1.jfr'), await summarize('jfr/jdk25-zgc.jfr')];
  expect([g1.gc.lostNs, g1.profiles.gc.isRecorded, g1.gc.pauses]).toEqual([null, false, 31]);
  expect([zgc.gc.lostNs, zgc.profiles.gc.isRecorded]).toEqual([zgc.profiles.gc.ns, true]);
});

test.each([
  ['without GC events', NO_GC_EVENTS, /"pause-time" is not recorded in both/],
  ['of another runtime', 'go/shop-1.22.trace', /different runtimes/],
])('a gate against a file %s is a usage error', (_, after, message) => {
  const { status, stderr } = runCompare('jfr/jdk25-g1.jfr', after, '--threshold', '10%');
  expect(stderr).toMatch(message);
  expect(status).toBe(2);
});

test('a comparison of G1 recordings leads with their pauses', () => {
  const { stdout } = runCompare('jfr/jdk25-g1.jfr', 'jfr/jdk25-g1-evacuation-failure.jfr');
  expect(stdout).toMatch(/Paused\s+per\s+second/);
  expect(stdout).not.toMatch(/took no time|Lost to GC/);
});
