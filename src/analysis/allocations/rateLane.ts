import type { TimeRange } from '../../api/selection';
import type { CounterPeaks } from '../../api/timeline';
import { findFirstIndex } from '../../model/search';
import { EMPTY_STRING } from '../../model/strings';
import { NONE } from '../../model/table';
import type { Analysis } from '../analysis';
import { type Coroutine, forEachRow } from '../coroutine';
import { getLengthNs } from '../time';
import { formatGroupTitle } from '../titles';
import { getAllocationEvents } from './events';
import { GROUP_COLORS, listTopGroups, OTHER_GROUPS } from './topGroups';

const EVENTS_PER_BLOCK = 32;
/** An event stands for many allocations, so a rate is taken over at least the mean time of this many. */
const MIN_EVENTS_PER_RATE = 16;

/** Returns a function that gives the allocation rate of the top groups, and of all others, in each bucket. */
export function* createRateCounter(analysis: Analysis): Coroutine<(range: TimeRange, buckets: number) => CounterPeaks> {
  const { strings, tracks, range: loadedRange } = analysis.trace;
  const { count, timeNs, track, value } = getAllocationEvents(analysis.trace);
  const names = yield* listTopGroups(analysis);
  const legend = [
    ...names.map((name, index) => ({ label: formatGroupTitle(name), colorCategory: GROUP_COLORS[index] })),
    OTHER_GROUPS,
  ];
  const seriesByName = new Uint8Array(strings.count).fill(names.length);
  for (const [index, name] of names.entries()) seriesByName[strings.find(name) ?? EMPTY_STRING] = index;
  const getSeries = (row: number): number => seriesByName[track[row] === NONE ? EMPTY_STRING : tracks.name[track[row]]];

  // Each series' running total at the start of each block.
  const blockTotals = new Float64Array((Math.floor(count / EVENTS_PER_BLOCK) + 1) * legend.length);
  const totals = new Float64Array(legend.length);
  yield* forEachRow(count, (row) => {
    totals[getSeries(row)] += value[row];
    if ((row + 1) % EVENTS_PER_BLOCK === 0) blockTotals.set(totals, ((row + 1) / EVENTS_PER_BLOCK) * legend.length);
  });
  const addTotalsBefore = (ns: number, sign: number): void => {
    const endRow = findFirstIndex(count, (row) => timeNs[row] >= ns);
    const block = Math.floor(endRow / EVENTS_PER_BLOCK);
    for (let index = 0; index < legend.length; index++)
      totals[index] += sign * blockTotals[block * legend.length + index];
    for (let row = block * EVENTS_PER_BLOCK; row < endRow; row++) totals[getSeries(row)] += sign * value[row];
  };

  return (range, buckets) => {
    const bucketNs = getLengthNs(range) / buckets;
    const windowNs = Math.max(bucketNs, (MIN_EVENTS_PER_RATE * getLengthNs(loadedRange)) / count);
    const series = legend.map((entry) => ({ ...entry, style: 'area' as const, peak: new Float32Array(buckets) }));
    for (let bucket = 0; bucket < buckets; bucket++) {
      const centerNs = range.fromNs + (bucket + 0.5) * bucketNs;
      const fromNs = Math.max(loadedRange.fromNs, centerNs - windowNs / 2);
      const toNs = Math.min(loadedRange.toNs, centerNs + windowNs / 2);
      if (toNs <= fromNs) continue;
      totals.fill(0);
      addTotalsBefore(toNs, 1);
      addTotalsBefore(fromNs, -1);
      for (let index = 0; index < legend.length; index++)
        series[index].peak[bucket] = (totals[index] * 1e9) / (toNs - fromNs);
    }
    return { type: 'counter', unit: 'bytesPerSec', isStacked: true, series };
  };
}
