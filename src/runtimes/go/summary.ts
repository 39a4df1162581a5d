import type { Analysis } from '../../analysis/analysis';
import { GC_CATEGORIES } from '../../analysis/colorCategories';
import type { Coroutine } from '../../analysis/coroutine';
import { sumTimeWhere } from '../../analysis/gc/totals';
import { findMinimumUtilization } from '../../analysis/gc/utilization';
import { CountedState } from '../../analysis/indexes/stateCounts';
import { findMarkerRows, getSamples } from '../../analysis/profiles/samples';
import { sumBy } from '../../analysis/time';
import { selectTracks, TrackLifetimes } from '../../analysis/tracks/lifetimes';
import type { Selection, TimeRange } from '../../api/selection';
import type { GoSummary } from '../../api/summary';
import type { IntervalTable } from '../../model/intervals';
import { GcCost, isOnCpu } from '../../model/trackState';

const MMU_WINDOWS_NS = { '1ms': 1e6, '10ms': 10e6, '100ms': 100e6 };

function countBegun(
  { startNs, count }: IntervalTable,
  { fromNs, toNs }: TimeRange,
  isCounted?: (row: number) => boolean,
): number {
  let begun = 0;
  for (let row = 0; row < count; row++)
    if (startNs[row] >= fromNs && startNs[row] <= toNs && (isCounted?.(row) ?? true)) begun++;
  return begun;
}

export function* summarizeGo(analysis: Analysis, selection: Selection): Coroutine<GoSummary> {
  const { trace, stateCounts } = analysis;
  const range = analysis.getRange(selection);
  const samples = yield* getSamples(analysis, selection, 'gc');
  const sum = (cost: Exclude<GcCost, GcCost.None>, key: 'value' | 'count' = 'value'): number =>
    sumBy(samples, (sample) => (sample.category === GC_CATEGORIES[cost].name ? sample[key] : 0));
  const gcOverlapNs = yield* new TrackLifetimes(trace, range).measure();
  const mmu: Record<string, number | null> = {};
  for (const [name, windowNs] of Object.entries(MMU_WINDOWS_NS)) {
    mmu[name] = (yield* findMinimumUtilization(analysis, range, windowNs))?.utilization ?? null;
  }
  const countMarkers = (table: 'logs' | 'cpuSamples'): number =>
    findMarkerRows(trace[table], range).reduce((from, to) => to - from);
  return {
    goroutines:
      selection.range || trace.range.fromNs > 0
        ? (yield* selectTracks(analysis, selection)).length
        : trace.tracks.count,
    runningNs: yield* sumTimeWhere(analysis, selection, (attributesId) =>
      isOnCpu(trace.spanAttributes.trackState[attributesId]),
    ),
    gcOverlapNs,
    assistWaits: sum(GcCost.AssistWait, 'count'),
    assistWaitNs: sum(GcCost.AssistWait),
    assistWorkNs: sum(GcCost.AssistWork),
    assistRunnableNs: sum(GcCost.AssistRunnable),
    phaseWaitNs: sum(GcCost.PhaseWait),
    cycleWaitNs: sum(GcCost.CycleWait),
    sweepNs: sum(GcCost.Sweep),
    maxGCWaiting: stateCounts.getPeak(CountedState.GcWaiting, range),
    tasks: countBegun(trace.tasks, range, (row) => !trace.tasks.isInferred[row]),
    requests: countBegun(trace.tasks, range, (row) => trace.tasks.isInferred[row] === 1),
    regions: countBegun(trace.regions, range),
    logs: countMarkers('logs'),
    cpuSamples: countMarkers('cpuSamples'),
    mmu,
  };
}
