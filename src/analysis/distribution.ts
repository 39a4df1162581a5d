import type { Link } from '../api/link';
import type { HistogramBin, Section, Statistic } from '../api/page';
import type { Distribution } from '../api/records';
import { type Coroutine, forEachChunk } from './coroutine';
import { IncrementalSort } from './indexes/incrementalSort';
import { createStatistics } from './page';

/** 0, 2, 5, 10, 20, 50… */
const EDGES_NS = Float64Array.from({ length: 60 }, (_, bin) => (bin === 0 ? 0 : getOneTwoFiveStep(bin)));

/** 1, 2, 5, 10, 20, 50… */
export function getOneTwoFiveStep(step: number): number {
  return [1, 2, 5][step % 3] * 10 ** Math.floor(step / 3);
}

/** Shortest first. Sorts `rows` in place. */
export function* sortByDuration(rows: Int32Array, durationNs: (row: number) => number): Coroutine<IncrementalSort> {
  const keys = new Float64Array(rows.length);
  yield* forEachChunk(rows.length, (from, to) => {
    for (let index = from; index < to; index++) keys[index] = durationNs(rows[index]);
  });
  return new IncrementalSort(keys, rows);
}

export function sumValues(keys: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < keys.length; index++) sum += keys[index];
  return sum;
}

export function* getDistribution(durations: IncrementalSort): Coroutine<Distribution> {
  return {
    count: durations.count,
    totalNs: sumValues(durations.keys),
    p50Ns: yield* durations.getPercentile(0.5),
    p90Ns: yield* durations.getPercentile(0.9),
    p99Ns: yield* durations.getPercentile(0.99),
    maxNs: yield* durations.getPercentile(1),
  };
}

export function createPercentileStatistics({ p50Ns, p90Ns, p99Ns, maxNs }: Distribution): Statistic[] {
  return createStatistics(
    ['Median', p50Ns, 'ns'],
    ['p90', p90Ns, 'ns'],
    ['p99', p99Ns, 'ns'],
    ['Longest', maxNs, 'ns'],
  );
}

interface HistogramBucket {
  count: number;
  longestNs: number;
  row: number;
}

/** The keys are partly sorted, so the search for each one's bin starts from the last one's. */
function fillBuckets({ keys, rows }: IncrementalSort, bins: HistogramBucket[]): void {
  for (let index = 0, at = 0; index < keys.length; index++) {
    const ns = keys[index];
    while (ns >= EDGES_NS[at + 1]) at++;
    while (ns < EDGES_NS[at] && at > 0) at--;
    const bin = bins[at];
    bin.count++;
    if (ns <= bin.longestNs) continue;
    bin.longestNs = ns;
    bin.row = rows[index];
  }
}

/** Bins on a log scale. Each links to its longest row. One step, since another query may sort further between two. */
export function createHistogram(title: string, durations: IncrementalSort, linkTo: (row: number) => Link): Section[] {
  const bins = Array.from({ length: EDGES_NS.length - 1 }, () => ({ count: 0, longestNs: -1, row: 0 }));
  fillBuckets(durations, bins);
  const all = bins.map(
    ({ count, row }, bin): HistogramBin => ({
      from: EDGES_NS[bin],
      to: EDGES_NS[bin + 1],
      count,
      link: count > 0 ? linkTo(row) : undefined,
    }),
  );
  const used = all.slice(
    all.findIndex(({ count }) => count > 0),
    all.findLastIndex(({ count }) => count > 0) + 1,
  );
  return used.length > 0 ? [{ type: 'histogram', title, unit: 'ns', bins: used }] : [];
}
