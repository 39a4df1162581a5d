import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ABSENT_ATTRIBUTES } from '../../../src/model/spanAttributes';
import { SpanList } from '../../../src/model/spanList';
import { NO_PROC } from '../../../src/model/spans';
import { NONE } from '../../../src/model/table';
import { Trace } from '../../../src/model/trace';
import { GcCost, TrackState } from '../../../src/model/trackState';

/** A synthetic track for each distance, with two spans that far apart. One more track fills the rows between. */
function findWrongLinks(distances, first, { isAbsentFirst = false, absenceIsFinal = false } = {}) {
  const { spans, tracks, spanAttributes } = new Trace();
  spans.farLinks.absenceIsFinal = absenceIsFinal;
  const attributesId = spanAttributes.intern(TrackState.Sleep, GcCost.None, 0, 0, 0, 0);
  const filler = tracks.add(0, 0);
  const trackAt = new Map();
  for (const [index, distance] of distances.entries()) {
    const track = tracks.add(index + 1, 0);
    trackAt.set(first + index, track).set(first + index + distance, track);
  }
  const expected = new Int32Array(Math.max(...trackAt.keys()) + 70_000).fill(NONE);
  for (let span = 0; span < expected.length; span++) {
    const track = trackAt.get(span) ?? filler;
    const last = tracks.lastSpan[track];
    if (last !== NONE) expected[last] = span;
    spans.begin(
      track,
      span,
      (last === NONE) === isAbsentFirst && track !== filler ? ABSENT_ATTRIBUTES : attributesId,
      NO_PROC,
    );
  }
  return expected.filter((next, span) => spans.next(span) !== next).length;
}

test.each([0, 1020, 5000])('a span at row %i finds its next one at any distance', (first) => {
  const distances = [50, 63_480, 63_488, 64_500, 64_511, 64_512, 64_513, 65_535, 65_536, 140_000];
  expect(findWrongLinks(distances, first)).toBe(0);
  expect(findWrongLinks(distances, first, { isAbsentFirst: true })).toBe(0);
  expect(findWrongLinks(distances, first, { absenceIsFinal: true })).toBe(0);
});

test('a list of spans gives back what was added, across gaps of any length', async () => {
  const gaps = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 300_000 })), {
    minLength: 1,
    maxLength: 200,
  });
  const property = fc.property(gaps, fc.nat(), (steps, start) => {
    let span = -1;
    const added = steps.map((step) => (span += step));
    const list = new SpanList();
    for (const row of added) list.add(row);
    expect(added.map((_, index) => list.at(index))).toEqual(added);
    const from = start % added.length;
    const read = new Int32Array(added.length - from);
    list.read(from, added.length, read);
    expect([...read]).toEqual(added.slice(from));
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
});
