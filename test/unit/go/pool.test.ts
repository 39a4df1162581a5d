// Every size of the decoder pool builds the same model, on real threads.
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Trace } from '../../../src/model/trace';
import { loadTrace, readFixture, withFile } from '../formats/load';

const directory = mkdtempSync(join(tmpdir(), 'gclens-pool-'));
const TRACES = {
  'sessions-1.26': gunzipSync(readFixture('go/sessions-1.26.trace.gz')),
  'sessions-1.22': gunzipSync(readFixture('go/sessions-1.22.trace.gz')),
  'shop-1.26': readFixture('go/shop-1.26.trace'),
  'shop-1.21': readFixture('go/shop-1.21-cpu.trace'),
};

beforeAll(() => {
  const stdin = "export { openTrace } from './src/formats/open'; export { Trace } from './src/model/trace';";
  const options = { bundle: true, platform: 'node' };
  buildSync({ ...options, stdin: { contents: stdin, resolveDir: '.' }, outfile: join(directory, 'reader.js') });
  buildSync({ ...options, entryPoints: { 'go-decoder': 'src/formats/go/decoderThread.ts' }, outdir: directory });
});
afterAll(() => rmSync(directory, { recursive: true }));

/** With the bundle, beside which a thread finds its script. */
function loadOnThreads(bytes, options) {
  const reader = createRequire(import.meta.url)(join(directory, 'reader.js'));
  const trace = new reader.Trace();
  return withFile(bytes, (path) => reader.openTrace(path, trace, options, async () => {}).then(() => trace));
}

/** Every column of every table, byte for byte, and all that the model keeps as objects. */
function describeModel(trace) {
  const columns = Object.keys(new Trace()).flatMap((tableName) =>
    Object.entries(trace[tableName] ?? {})
      .filter(([, column]) => ArrayBuffer.isView(column))
      .map(([name, column]) => `${tableName}.${name} ${column.subarray(0, trace[tableName].count).join()}`),
  );
  const strings = Array.from({ length: trace.strings.count }, (_, id) => trace.strings.getText(id));
  const { collections, warnings, range, durationNs } = trace;
  const overview = trace.overview.series.map((bins) => bins.join());
  return { columns, strings, collections, warnings, range, durationNs, overview };
}

test.each(Object.keys(TRACES))(
  '%s, whole, truncated or in a window, is the same for any thread count',
  async (name) => {
    const { durationNs } = await loadTrace(TRACES[name]);
    const instant = fc.nat(100).map((percent) => Math.floor((percent / 100) * durationNs));
    const window = fc
      .tuple(instant, instant)
      .map((ends) => ({ fromNs: Math.min(...ends), toNs: Math.max(...ends) + 1 }));
    const keptPercent =
      name === 'shop-1.21' ? fc.constant(100) : fc.oneof(fc.constant(100), fc.integer({ min: 60, max: 99 }));
    const check = async (threadCount, window, percent) => {
      const bytes = TRACES[name].subarray(0, Math.floor((TRACES[name].length * percent) / 100));
      const expected = describeModel(await loadTrace(bytes, { window, threadCount: 0 }));
      expect(expected.columns.length).toBeGreaterThan(50);
      expect(describeModel(await loadOnThreads(bytes, { window, threadCount }))).toEqual(expected);
    };
    const parameters = [fc.integer({ min: 1, max: 5 }), fc.option(window, { nil: undefined, freq: 2 }), keptPercent];
    await fc.assert(fc.property(...parameters, check), { seed: 19, numRuns: 6, examples: [[3, undefined, 100]] });
  },
);
