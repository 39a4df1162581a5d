import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NONE } from '../../../src/model/table';
import { TrackState } from '../../../src/model/trackState';
import { runAllQueries } from '../../fuzz/runAllQueries';
import { describeContents, loadTrace, readFixture, withFile } from './load';

const GO_FILES = ['shop-1.26', 'shop-1.26-flight', 'shop-1.22', 'shop-1.21-cpu', 'shop-1.8'].map(
  (name) => `go/${name}.trace`,
);
const FILES = [...GO_FILES, 'jfr/jdk25-g1.jfr', 'jfr/jdk25-zgc.jfr', 'jfr/jdk8-g1.jfr'];

const check = (numRuns, ...parts) => fc.assert(fc.property(...parts), { seed: 7, numRuns });
const createIntegerBelow = (limit) => fc.noBias(fc.nat(Math.floor(limit) - 1));

describe.each(FILES)('%s', async (name) => {
  const bytes = readFixture(name);
  const whole = await loadTrace(bytes);

  test('any window equals the same range of the whole', async () => {
    const eventTime = createIntegerBelow(whole.spans.count).map((span) => whole.spans.startNs(span));
    const edge = fc.oneof(createIntegerBelow(whole.durationNs), eventTime);
    await check(8, edge, edge, async (a, b) => {
      const window = { fromNs: Math.min(a, b), toNs: Math.max(a, b) + 1 };
      expect(describeContents(await loadTrace(bytes, { window }), window)).toEqual(describeContents(whole, window));
    });
  });

  test('truncated at any offset, it ends in a result or a rejection', async () => {
    await check(10, createIntegerBelow(bytes.length), async (length) => {
      const state = await withFile(bytes.subarray(0, length), runAllQueries);
      expect(state.phase === 'ready' ? state.info.warnings[0] : state.rejection.message).toMatch(/cut|truncated/);
    });
  });

  test('with any byte changed, it ends in a result or a rejection', async () => {
    await check(12, createIntegerBelow(bytes.length), fc.integer({ min: 1, max: 255 }), async (offset, change) => {
      const changed = Buffer.from(bytes);
      changed[offset] ^= change;
      expect((await withFile(changed, runAllQueries)).phase).toMatch(/ready|rejected/);
    });
  });
});

test.each(GO_FILES)("in %s, a goroutine's states fill the lifetime that Go's own reader gives it", async (name) => {
  const { spans, tracks, durationNs } = await loadTrace(readFixture(name));
  const trackLifetimes = new Map();
  for (let track = 0; track < tracks.count; track++) {
    let statesNs = 0;
    let endNs = durationNs;
    for (let span = tracks.firstSpan[track]; span !== NONE; span = spans.next(span)) {
      if (spans.trackState(span) === TrackState.NotExist) endNs = spans.startNs(span);
      else statesNs += spans.endNs(span) - spans.startNs(span);
    }
    expect(statesNs).toBe(endNs - spans.startNs(tracks.firstSpan[track]));
    trackLifetimes.set(tracks.id[track], statesNs);
  }
  for (const { id, lifetimeNs } of JSON.parse(readFixture(`${name}.json`)).goroutines ?? []) {
    expect(Math.abs(trackLifetimes.get(id) - lifetimeNs)).toBeLessThan(1000);
  }
});
