import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { listCycleRows } from '../../../src/analysis/gc/cycleRows';
import { listItems } from '../../../src/analysis/tables/table';
import { getOverlapNs, overlapsRange } from '../../../src/analysis/time';
import { GcCost, TrackState } from '../../../src/model/trackState';
import { listPauses } from '../formats/load';
import { createRandomScenario, runToCompletion } from './scenario';

/** A span counts for the last of `collections` that began before it, or else for the first. */
function sumByPlainScan({ spans, spanAttributes, pauses }, collections, range) {
  const sums = collections.map(({ id }) => ({
    pauseNs: listPauses({ pauses })
      .filter(({ collectionId }) => collectionId === id)
      .reduce((sumNs, { startNs, endNs }) => (sumNs ?? 0) + getOverlapNs(startNs, endNs, range), undefined),
    stallNs: 0,
    assistNs: 0,
  }));
  for (let span = 0; span < spans.count && sums.length > 0; span++) {
    const gcCost = spanAttributes.gcCost[spans.attributesId[span]];
    const ns = getOverlapNs(spans.startNs(span), spans.endNs(span), range);
    const index = collections.findLastIndex(({ startNs }) => startNs <= spans.startNs(span));
    if (gcCost !== GcCost.None) sums[Math.max(0, index)].stallNs += ns;
    if (gcCost === GcCost.AssistWork) sums[Math.max(0, index)].assistNs += ns;
  }
  return sums;
}

test("each cycle's costs in a range are those of a plain scan, also where cycles overlap or waits outlast them", async () => {
  const timeNs = fc.noBias(fc.nat(50_000));
  const cycles = fc.array(fc.tuple(timeNs, fc.nat(4000), fc.boolean()), { minLength: 1, maxLength: 30, size: 'max' });
  const ranges = fc.array(fc.tuple(timeNs, timeNs), { minLength: 4, maxLength: 4 });
  const check = (seed, cycleTimes, rangeEnds) => {
    const analysis = createRandomScenario(seed, 6000);
    const { trace } = analysis;
    for (const [id, [startNs, durationNs, hasPause]] of cycleTimes.toSorted((a, b) => a[0] - b[0]).entries()) {
      trace.collections.push({ id, startNs, endNs: startNs + durationNs });
      if (hasPause) trace.pauses.insert({ startNs, endNs: startNs + 900, name: 'GC', isGc: true, collectionId: id });
    }
    for (const ends of rangeEnds) {
      const range = { fromNs: Math.min(...ends), toNs: Math.max(...ends) };
      const collections = trace.collections.filter(({ startNs, endNs }) => overlapsRange(startNs, endNs, range));
      const actual = listItems(runToCompletion(listCycleRows(analysis, range))).map(({ pauseNs, stallNs, cpuNs }) => ({
        pauseNs,
        stallNs,
        assistNs: cpuNs[TrackState.Running],
      }));
      expect(actual).toEqual(sumByPlainScan(trace, collections, range));
    }
  };
  await fc.assert(fc.property(fc.integer({ min: 1, max: 1000 }), cycles, ranges, check), {
    seed: 19,
    numRuns: 40,
    endOnFailure: true,
  });
});
