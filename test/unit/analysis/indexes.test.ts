import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findMinimumUtilization } from '../../../src/analysis/gc/utilization';
import { CounterPeakIndex } from '../../../src/analysis/indexes/counterBlocks';
import { IncrementalSort } from '../../../src/analysis/indexes/incrementalSort';
import { CountedState } from '../../../src/analysis/indexes/stateCounts';
import { TopK } from '../../../src/analysis/indexes/topK';
import { getTrackIndex } from '../../../src/analysis/indexes/trackIndex';
import { getAttributeTotals } from '../../../src/analysis/selection/scan';
import { getOverlapNs, overlapsRange } from '../../../src/analysis/time';
import { buildViewport } from '../../../src/analysis/timeline/viewport';
import { ColorCategory } from '../../../src/api/colorCategory';
import { Counter } from '../../../src/model/counter';
import { GcCost, TrackState } from '../../../src/model/trackState';
import { createRandomScenario, runToCompletion } from './scenario';

const check = (numRuns, ...property) => fc.assert(fc.property(...property), { seed: 7, numRuns });

describe('each index agrees with a plain scan', { timeout: 60_000 }, () => {
  const analysis = createRandomScenario(1, 500_000);
  const { trace } = analysis;
  const { spans, durationNs } = trace;
  const all = Array.from({ length: spans.count }, (_, span) => span);
  const ranges = fc
    .tuple(fc.integer({ min: 0, max: 45 }), fc.integer({ min: 50, max: 100 }))
    .map((ends) => ends.map((percent) => Math.floor((durationNs * percent) / 100)))
    .map(([fromNs, toNs]) => ({ fromNs, toNs }));

  test('time by site, for a range and a scope', async () => {
    expect(analysis.spanAggregates.crossBlockSpans.count).toBeGreaterThan(20);
    await check(10, ranges, fc.boolean(), (range, isScoped) => {
      const totals = { ns: 0, count: 0, longestNs: 0 };
      const expected = Object.fromEntries(
        Object.keys(totals).map((key) => [key, new Float64Array(trace.spanAttributes.count)]),
      );
      for (const span of all) {
        if (isScoped && trace.tracks.id[spans.track[span]] % 3 !== 1) continue;
        if (!overlapsRange(spans.startNs(span), spans.endNs(span), range)) continue;
        const [attributesId, ns] = [
          spans.attributesId[span],
          getOverlapNs(spans.startNs(span), spans.endNs(span), range),
        ];
        expected.ns[attributesId] += ns;
        expected.count[attributesId]++;
        expected.longestNs[attributesId] = Math.max(expected.longestNs[attributesId], ns);
      }
      const scope = isScoped ? { kind: 'group', name: 'main.group1', title: '' } : undefined;
      expect({ ...runToCompletion(getAttributeTotals(analysis, { range, scope })) }).toEqual(expected);
    });
  });

  test('the peaks of goroutines waiting on GC', async () => {
    await check(5, ranges, fc.integer({ min: 1, max: 3000 }), ({ fromNs, toNs }, buckets) => {
      const waiting = new Set();
      let span = 0;
      const apply = () => waiting[spans.trackState(span) === TrackState.GcWait ? 'add' : 'delete'](spans.track[span++]);
      while (spans.startNs(span) <= fromNs) apply();
      const expected = new Float32Array(buckets).map((_, bucket) => {
        let peak = waiting.size;
        while (span < spans.count && spans.startNs(span) < fromNs + ((toNs - fromNs) * (bucket + 1)) / buckets) {
          apply();
          peak = Math.max(peak, waiting.size);
        }
        return peak;
      });
      expect(analysis.stateCounts.getPeaks({ fromNs, toNs }, buckets)[CountedState.GcWaiting]).toEqual(expected);
    });
  });

  test("a zoomed-out lane's share of assists", async () => {
    const assists = all.filter(
      (span) => spans.proc(span) === 2 && trace.spanAttributes.gcCost[spans.attributesId[span]] === GcCost.AssistWork,
    );
    await check(4, ranges, (range) => {
      const { layers } = runToCompletion(buildViewport(analysis, range, 40, ['proc:2:0'])).lanes[0].body;
      const bucketNs = (range.toNs - range.fromNs) / 40;
      for (const [bucket, fraction] of layers
        .find(({ colorCategory }) => colorCategory === ColorCategory.AssistWork)
        .fraction.entries()) {
        const part = { fromNs: range.fromNs + bucket * bucketNs, toNs: range.fromNs + (bucket + 1) * bucketNs };
        const ns = assists.reduce((sum, span) => sum + getOverlapNs(spans.startNs(span), spans.endNs(span), part), 0);
        expect(Math.abs(fraction / 255 - ns / bucketNs)).toBeLessThan(0.03);
      }
    });
  });

  test("a goroutine's span at a time", async () => {
    const index = runToCompletion(getTrackIndex(trace));
    await check(200, fc.nat(spans.count - 1), (span) => {
      fc.pre(spans.endNs(span) > spans.startNs(span));
      expect(index.findSpan(spans.track[span], spans.startNs(span))).toBe(span);
    });
  });
});

test('minimum mutator utilization is that of the worst window, tried at every nanosecond', async () => {
  const marginsNs = fc.tuple(fc.nat(700), fc.nat(700));
  await check(
    40,
    fc.integer({ min: 1, max: 1000 }),
    fc.integer({ min: 1, max: 2000 }),
    marginsNs,
    (seed, windowNs, [headNs, tailNs]) => {
      const analysis = createRandomScenario(seed, 400);
      const { spans, spanAttributes, durationNs } = analysis.trace;
      const range = { fromNs: headNs, toNs: durationNs - tailNs };
      const lost = new Float64Array(durationNs);
      for (let span = 0; span < spans.count; span++) {
        if (spanAttributes.gcCost[spans.attributesId[span]] !== GcCost.AssistWork) continue;
        for (let ns = spans.startNs(span); ns < spans.endNs(span); ns++) lost[ns] += 1 / 4;
      }
      lost.fill(1, 500, 520);
      const sums = [0];
      for (const fraction of lost.subarray(range.fromNs, range.toNs)) sums.push(sums.at(-1) + fraction);
      const worst = Math.max(...sums.slice(windowNs).map((sum, from) => sum - sums[from]));
      expect(runToCompletion(findMinimumUtilization(analysis, range, windowNs)).utilization).toBeCloseTo(
        1 - worst / windowNs,
        9,
      );
    },
  );
});

const keyLists = fc.array(fc.nat(300), { minLength: 1, maxLength: 6000, size: 'max' });

test('a counter keeps its peaks', async () => {
  await check(20, keyLists, (values) => {
    const counter = new Counter();
    for (const [ns, value] of values.entries()) counter.add(ns + 0.5, value);
    const blocks = new CounterPeakIndex(counter);
    blocks.updateIndex();
    const expected = new Float32Array(7).map((_, bucket) => {
      const from = Math.min(Math.max(0, bucket * 1000 - 1), values.length - 1);
      return Math.max(...values.slice(from, (bucket + 1) * 1000));
    });
    expect(blocks.getPeaks({ fromNs: 0, toNs: 7000 }, 7)).toEqual(expected);
  });
});

test('pages of a lazy order, and the longest few, are those of a full sort', async () => {
  await check(30, keyLists, fc.array(fc.nat(6000), { minLength: 1, maxLength: 4 }), (keys, offsets) => {
    const sorted = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
    const order = new IncrementalSort(Float64Array.from(keys), Int32Array.from(keys.keys()));
    for (const from of offsets)
      expect([...runToCompletion(order.slice(from, from + 50))]).toEqual(sorted.slice(from, from + 50));
    const longest = new TopK(10);
    for (const [row, key] of keys.entries()) longest.add(row, key);
    const kept = longest.trim().key.slice(0, longest.count).sort();
    expect([...kept]).toEqual(sorted.slice(-10).map((row) => keys[row]));
  });
});
