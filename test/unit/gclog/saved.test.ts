// Logs as users keep them: among other output, behind prefixes, truncated and rotated.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openTrace } from '../../../src/formats/open';
import { Trace } from '../../../src/model/trace';
import { describeContents, listPauses, loadTrace } from '../formats/load';
import { mapLines, readLogFixture } from './open';

const STAMP = '2027-01-08T10:00:00.123456789Z';
const NOISE = 'INFO user@example.com Using Redis, Version: 7 of GC(ish) größe 回収\n';
const prefixLines = (prefix) => (log) => mapLines(log, (line) => prefix + line);
const SAVED = {
  CRLF: (log) => log.replaceAll('\n', '\r\n'),
  CR: (log) => log.replaceAll('\n', '\r'),
  'UTF-16': (log) => Buffer.from(`\ufeff${log.replaceAll('\n', '\r\n')}`, 'utf16le'),
  "the program's output": (log) => NOISE.repeat(3000) + mapLines(log, (line) => `${NOISE}${line}`),
  'the hole that copytruncate leaves': (log) => '\0'.repeat(100_000) + log,
  kubectl: prefixLines(`[pod/shop-7d9/app] ${STAMP} `),
  "a node's container log": prefixLines(`${STAMP} stderr F `),
  journald: prefixLines('Jan 08 10:00:00 web1 shop[4711]: '),
  'Docker Compose': prefixLines('shop-1  | '),
  "Docker's JSON lines": (log) =>
    mapLines(log, (line) =>
      JSON.stringify({ log: `${line}\n`, stream: 'stderr', time: STAMP }).replaceAll('>', '\\u003e'),
    ),
  "journald's JSON lines": (log) => mapLines(log, (line) => JSON.stringify({ MESSAGE: line, _PID: '4711' })),
};

const describeLog = (trace) => ({ ...describeContents(trace), warnings: trace.warnings, gcConfig: trace.gcConfig });

describe.each(['go-1.26.log', 'jdk25-g1.log.gz', 'jdk21-zgc.log.gz', 'jdk21-shenandoah.log.gz'])('%s', async (name) => {
  const log = readLogFixture(name);
  const clean = await loadTrace(log);
  const lines = log.split(/(?<=\n)/);

  test.each(Object.keys(SAVED))('is the same with %s', async (form) => {
    expect(describeLog(await loadTrace(SAVED[form](log)))).toEqual(describeLog(clean));
  });

  test('a slice from and to any offset is one run of the same pauses', async () => {
    const listDurations = (trace) =>
      listPauses(trace)
        .flatMap(({ startNs, endNs, isGc }) => (isGc ? endNs - startNs : []))
        .join();
    const offsets = fc.noBias(fc.nat(log.length >> 2));
    const property = fc.property(offsets, offsets, async (head, tail) => {
      const trace = await loadTrace(log.slice(head, log.length - tail));
      expect(trace.recordingTitles).toEqual([]);
      expect(trace.pauses.count).toBeGreaterThan(4);
      expect(listDurations(clean)).toContain(listDurations(trace));
    });
    await fc.assert(property, { seed: 7, numRuns: 12 });
  });

  test('rotated files give the same pauses and collections in any order', async () => {
    const summarize = ({ collections, pauses, warnings }) => [
      collections.map(({ id, kind }) => `${id} ${kind}`).sort(),
      pauses.count,
      warnings,
    ];
    const offsets = fc.noBias(fc.integer({ min: lines.length >> 3, max: lines.length >> 2 }));
    const property = fc.property(
      offsets,
      offsets,
      fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
      async (first, second, order) => {
        const files = [lines.slice(0, first), lines.slice(first, first + 2 * second), lines.slice(first + 2 * second)];
        expect(summarize(await loadTrace(order.map((index) => files[index].join('')).join('')))).toEqual(
          summarize(clean),
        );
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 12 });
  });

  test('a window equals the same range of the whole', async () => {
    const window = { fromNs: Math.round(clean.durationNs * 0.6), toNs: Math.round(clean.durationNs * 0.8) };
    expect(describeContents(await loadTrace(log, { window }))).toEqual(describeContents(clean, window));
  });
});

test('rotated files open as a directory or as a list, compressed or not', async () => {
  const log = readLogFixture('jdk25-parallel.log.gz');
  const middle = log.indexOf('\n', log.length / 2);
  const directory = mkdtempSync(join(tmpdir(), 'gc-lens-test-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const files = { 'gc.log': log.slice(middle + 1), 'gc.log.0.gz': gzipSync(log.slice(0, middle)), 'app.log': NOISE };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(directory, name), bytes);
  const { pauses } = await loadTrace(log);
  for (const [path, options] of [
    [directory, {}],
    [join(directory, 'gc.log'), { rotatedPaths: [join(directory, 'gc.log.0.gz')] }],
  ]) {
    const trace = new Trace();
    await openTrace(path, trace, options, async () => {});
    expect([trace.pauses.count, trace.warnings]).toEqual([pauses.count, []]);
  }
});
