// Pins the JSON of every command. After an intended change, review the diff of `vitest run --project unit json -u`.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

const MAX_ARRAY_LENGTH = 6;
const COMMANDS = [
  'summary go/shop-1.26.trace',
  'summary go/shop-1.21-cpu.trace --from 100ms --to 300ms',
  'summary go/shop-1.8.trace go/convoy-1.26.trace',
  'summary jfr/jdk25-g1.jfr',
  'summary jfr/jdk25-zgc.jfr',
  'summary jfr/gc-events-off.jfr.gz',
  'summary art/anr-android14.txt',
  'summary art/logcat.txt',
  'summary art/systrace.txt',
  'summary art/metrics.xml',
  'profile go/convoy-1.26.trace',
  'profile go/convoy-1.26.trace --kind sched',
  'profile jfr/jdk25-g1.jfr',
  'profile art/anr-android14.txt',
  'goroutines go/convoy-1.26.trace',
  'goroutines jfr/jdk25-zgc.jfr',
  'latency go/convoy-1.26.trace --region lookup',
  'compare go/contention-1.26.trace go/convoy-1.26.trace --threshold 10%',
  'compare jfr/jdk25-g1.jfr jfr/jdk25-g1-evacuation-failure.jfr',
  'compare art/logcat.txt art/logcat.txt',
];

/** Sorts keys, whose order is not part of the contract, and shortens long arrays to a reviewable size. */
function normalizeValue(_key, value) {
  if (Array.isArray(value))
    return value.length > MAX_ARRAY_LENGTH ? [...value.slice(0, MAX_ARRAY_LENGTH), `${value.length} in all`] : value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

test.each(COMMANDS)('gclens %s --json', (command) => {
  const { stdout } = spawnSync(process.execPath, ['../../dist/cli.js', ...command.split(' '), '--json'], {
    cwd: 'test/fixtures',
    encoding: 'utf8',
  });
  expect(JSON.stringify(JSON.parse(stdout, normalizeValue), null, 1)).toMatchSnapshot();
});
