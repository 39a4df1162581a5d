// Properties that hold for every format.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildSummary } from '../../../src/analysis/summary';
import { listTrackRecords } from '../../../src/analysis/tracks/records';
import { openFile } from './scenario';

const FILES = [
  'go/shop-1.8.trace',
  'go/shop-1.21-cpu.trace',
  'go/shop-1.26-flight.trace',
  'go/convoy-1.26.trace',
  'jfr/jdk8-g1.jfr',
  'jfr/jdk25-g1.jfr',
  'jfr/jdk25-zgc.jfr',
  'art/logcat.txt',
  'art/systrace.txt',
];
const ADDITIVE_KEY = /^(gc\.(activeNs|pauseNs|lostNs|allocatedBytes)|profiles\.\w+\.(ns|bytes)|go\.\w+Ns|tracks\..*)$/;
const RUNS = { seed: 13, numRuns: 6 };

function flatten(value, prefix) {
  if (typeof value !== 'object' || value === null) return [[prefix, value]];
  return Object.entries(value).flatMap(([key, child]) => flatten(child, `${prefix}.${key}`));
}

/** Every numeric figure of the summary, and each track figure summed by track id. */
async function getFigures({ engine }, range) {
  const { gc, profiles, go } = await engine.query((analysis) => buildSummary(analysis, { range }));
  const statistics = new Map([...flatten(gc, 'gc'), ...flatten(profiles, 'profiles'), ...flatten(go ?? {}, 'go')]);
  for (const { id, name: _, ...times } of await engine.query((it) => listTrackRecords(it, { range }, 0, 1e6))) {
    for (const [key, ns] of flatten(times, `tracks.${id}`))
      if (ns) statistics.set(key, (statistics.get(key) ?? 0) + ns);
  }
  return statistics;
}

describe.each(FILES)('%s', async (path) => {
  const whole = await openFile(path);
  const { durationNs } = whole.info;
  const { collections, cpuSamples } = whole.engine.analysis.trace;
  const eventTimesNs = [
    ...collections.flatMap(({ startNs, endNs }) => [startNs, Math.round((startNs + endNs) / 2), endNs]),
    ...cpuSamples.timeNs.subarray(0, cpuSamples.count),
  ].filter((ns) => ns > 0 && ns < durationNs);
  const instant = fc.oneof(fc.integer({ min: 1, max: durationNs - 1 }), fc.constantFrom(...eventTimesNs));

  test('the two sides of a split add up to the whole', async () => {
    const expected = await getFigures(whole);
    const check = async (splitNs) => {
      const left = await getFigures(whole, { fromNs: 0, toNs: splitNs });
      const right = await getFigures(whole, { fromNs: splitNs, toNs: durationNs });
      for (const [key, value] of expected) {
        if (ADDITIVE_KEY.test(key))
          expect((left.get(key) ?? 0) + (right.get(key) ?? 0), key).toBeCloseTo(value ?? 0, -1);
      }
    };
    await fc.assert(fc.property(instant, check), { ...RUNS, numRuns: 25 });
  });

  test('a window equals the same range selected', async () => {
    const check = async (first, second) => {
      fc.pre(first !== second);
      const range = { fromNs: Math.min(first, second), toNs: Math.max(first, second) };
      const expected = await getFigures(whole, range);
      const actual = await getFigures(await openFile(path, { window: range }));
      for (const [key, value] of expected) {
        if (typeof value === 'number') expect(actual.get(key), key).toBeCloseTo(value, key.endsWith('Bytes') ? -1 : 3);
      }
    };
    await fc.assert(fc.property(instant, instant, check), { ...RUNS, endOnFailure: true });
  });

  test('a group equals the sum of its tracks', async () => {
    const check = async (fromNs) => {
      const selection = { range: { fromNs, toNs: durationNs } };
      const getRows = (table) => whole.sendRequest('rows', { selection, query: { table }, offset: 0, limit: 1e6 });
      const sumColumn = ({ columns, rows }, id) => {
        const column = columns.findIndex((candidate) => candidate.id === id);
        return rows.reduce((ns, { cells }) => ns + cells[column].value, 0);
      };
      const groups = await getRows({ name: 'groups' });
      for (const row of groups.rows) {
        const tracks = await getRows({ name: 'tracks', args: { group: row.link.page.args.name } });
        for (const id of ['totalNs', 'blockedNs'])
          expect(sumColumn(tracks, id), id).toBeCloseTo(sumColumn({ ...groups, rows: [row] }, id), -1);
      }
    };
    await fc.assert(fc.property(instant, check), { ...RUNS, examples: [[0]] });
  });
});
