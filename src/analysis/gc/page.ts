import type { CurvePoint, Section, Statistic } from '../../api/page';
import type { Selection, TimeRange } from '../../api/selection';
import type { Trace } from '../../model/trace';
import type { Analysis } from '../analysis';
import type { Coroutine } from '../coroutine';
import { createHistogram, createPercentileStatistics, getOneTwoFiveStep } from '../distribution';
import { createItemLink } from '../links';
import { createStatistics, createTableSection, type PageBuilder, type TabTitle } from '../page';
import { getPlugin } from '../plugin';
import { divideOrZero, getLengthNs } from '../time';
import { getRuntime } from '../traits';
import { getGcStatistics } from './statistics';
import { GC_CPU_HINT, getAllocatedBytes, getGcTotals, sortPauses } from './totals';
import { findMinimumUtilization } from './utilization';

const RATE_POINTS = 60;
const SHORTEST_WINDOW_NS = 10_000;

function getAllocationRate(trace: Trace, range: TimeRange): number | undefined {
  const bytes = getAllocatedBytes(trace, range);
  return bytes === undefined || trace.capabilities.timeAxis === 'absent'
    ? undefined
    : divideOrZero(bytes, getLengthNs(range) / 1e9);
}

export function* createGcStatistics(analysis: Analysis, selection: Selection): Coroutine<Statistic[]> {
  const { trace } = analysis;
  const gc = yield* getGcStatistics(analysis, selection);
  const lostHint =
    gc.lostNs === null
      ? (trace.profileWarnings.gc ?? 'This file does not record it.')
      : `The GC blocking profile's total, summed over ${getRuntime(trace).terms.track}s.`;
  const lostLink = gc.lostNs === null ? undefined : ({ to: 'profile', kind: 'gc' } as const);
  return [
    { label: 'Collections', value: gc.cycles, unit: 'count' },
    ...createStatistics(
      ['Collecting', gc.activeFraction, 'share', 'The share of the time in which a collection was under way.'],
      ['GC CPU', gc.cpuShare, 'share', GC_CPU_HINT],
    ),
    { label: getRuntime(trace).terms.lostTime, value: gc.lostNs, unit: 'ns', hint: lostHint, link: lostLink },
    {
      label: 'Paused',
      value: gc.pauseNs,
      unit: 'ns',
      hint: 'The time for which the collector stopped the whole program.',
    },
    { label: 'Longest pause', value: gc.maxPauseNs, unit: 'ns' },
    ...createStatistics(
      ['Allocation rate', getAllocationRate(trace, analysis.getRange(selection)), 'bytesPerSec'],
      ['Live heap', gc.liveHeapBytes, 'bytes', 'The median heap size after a collection.'],
      ['Peak heap', gc.peakHeapBytes, 'bytes'],
    ),
  ];
}

function* createPauseSections(analysis: Analysis, range: TimeRange): Coroutine<Section[]> {
  const { trace } = analysis;
  const { pauses } = yield* getGcTotals(analysis, range);
  if (pauses.count === 0) return [];
  return [
    {
      type: 'statistics',
      title: 'GC pauses',
      statistics: [...createStatistics(['Pauses', pauses.count, 'count']), ...createPercentileStatistics(pauses)],
    },
    ...createHistogram('Pauses by length', yield* sortPauses(trace, range), (row) =>
      createItemLink(trace, 'pause', row),
    ),
  ];
}

function* createUtilizationSections(analysis: Analysis, range: TimeRange): Coroutine<Section[]> {
  const points: CurvePoint[] = [];
  for (let step = 0; ; step++) {
    const windowNs = SHORTEST_WINDOW_NS * getOneTwoFiveStep(step);
    const worst = yield* findMinimumUtilization(analysis, range, windowNs);
    if (!worst) break;
    points.push({ x: windowNs, y: worst.utilization, link: { to: 'timeline', range: worst.range } });
  }
  const title = 'Minimum mutator utilization';
  const hint =
    'The least share of the CPU that the collector left the program, in any window of each length. Click a point to see that window.';
  const series = [{ label: 'utilization', points }];
  return points.length > 0 ? [{ type: 'curve', title, hint, xUnit: 'ns', yUnit: 'share', logX: true, series }] : [];
}

function createAllocationSections(trace: Trace, range: TimeRange): Section[] {
  if (getAllocatedBytes(trace, range) === undefined || getLengthNs(range) === 0) return [];
  const stepNs = getLengthNs(range) / RATE_POINTS;
  const points = Array.from({ length: RATE_POINTS }, (_, step): CurvePoint => {
    const part = { fromNs: range.fromNs + step * stepNs, toNs: range.fromNs + (step + 1) * stepNs };
    return {
      x: part.fromNs + stepNs / 2,
      y: getAllocationRate(trace, part) ?? 0,
      link: { to: 'timeline', range: part },
    };
  });
  return [
    {
      type: 'curve',
      title: 'Allocation rate',
      xUnit: 'time',
      yUnit: 'bytesPerSec',
      series: [{ label: 'allocated', points }],
    },
  ];
}

export const getGcTabTitle: TabTitle = (trace) =>
  trace.collections.length + trace.pauses.count + trace.heapBytes.count + trace.allocatedBytes.count > 0
    ? 'GC'
    : undefined;

export const buildGcPage: PageBuilder = function* (analysis, selection) {
  const range = analysis.getRange(selection);
  const stopsHint = 'Those that are not for the collector are listed here, but are no part of the figures above.';
  const { before = [], after = [] } = getPlugin(analysis.trace).createGcSections?.(analysis.trace, range) ?? {};
  const { gcCycles, pauseTimes } = analysis.trace.capabilities;
  const hasPauseTimes = pauseTimes !== 'absent';
  const { missingDataNote, collections } = analysis.trace;
  // Totals by cycle do not say when the workers and assists ran.
  const hasUntimedWork = getRuntime(analysis.trace).hasUnmeasuredGcThreads || collections[0]?.markCpuNs !== undefined;
  const noCycles =
    gcCycles === 'complete'
      ? 'No collection ran in this time. Select or record a longer one.'
      : 'The file records no collection in this time.';
  return {
    title: 'Garbage collection',
    sections: [
      { type: 'statistics', statistics: yield* createGcStatistics(analysis, selection) },
      ...(missingDataNote ? [{ type: 'note', text: missingDataNote } as const] : []),
      ...before,
      createTableSection('Collections', 'cycles', noCycles),
      ...after,
      ...(yield* createPauseSections(analysis, range)),
      ...(hasPauseTimes && !hasUntimedWork ? yield* createUtilizationSections(analysis, range) : []),
      ...createAllocationSections(analysis.trace, range),
      ...(hasPauseTimes
        ? [createTableSection('All stops', 'pauses', 'Nothing stopped the whole program in this time.', {}, stopsHint)]
        : []),
    ],
  };
};
