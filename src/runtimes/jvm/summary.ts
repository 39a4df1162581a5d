import type { Analysis } from '../../analysis/analysis';
import type { Coroutine } from '../../analysis/coroutine';
import { findMarkerRows } from '../../analysis/profiles/samples';
import type { Selection, TimeRange } from '../../api/selection';
import type { JvmSummary } from '../../api/summary';
import type { Trace } from '../../model/trace';
import { getPhaseTotals } from './phaseTotals';
import { getEfficiency, listWorkerLoads } from './workerLoads';
import { countWorkers } from './workerPhases';
import { getStatsEfficiency, listPauseStats, listPhaseStats } from './workerStatsPage';

function summarizeLog(trace: Trace, range: TimeRange): JvmSummary {
  const pauses = listPauseStats(trace, range);
  const phases = listPhaseStats(trace, range);
  return {
    cpuSamples: null,
    allocationsRequiringGC: null,
    workers: pauses.reduce((count, { workerCount }) => Math.max(count, workerCount), 0) || null,
    parallelEfficiency: pauses.length > 0 ? getStatsEfficiency(pauses) : undefined,
    parallelPhases: Object.fromEntries(phases.map(({ name, count, sumNs }) => [name, { count, ns: sumNs }])),
  };
}

/** The `jvm` key of `gclens summary`. */
export function* summarizeJvm(analysis: Analysis, selection: Selection): Coroutine<JvmSummary> {
  const { trace } = analysis;
  const range = analysis.getRange(selection);
  if (trace.isGcLog) return summarizeLog(trace, range);
  const [cpuSamples, allocationsRequiringGC] = [trace.cpuSamples, trace.forcedAllocations].map((markers) =>
    findMarkerRows(markers, range).reduce((from, to) => to - from),
  );
  const workerLoads = yield* listWorkerLoads(trace, range);
  const totals = yield* getPhaseTotals(trace, range);
  return {
    cpuSamples,
    allocationsRequiringGC,
    workers: yield* countWorkers(trace, range),
    parallelEfficiency: workerLoads.length > 0 ? getEfficiency(workerLoads) : undefined,
    parallelPhases: Object.fromEntries(totals.map(({ name, count, ns }) => [name, { count, ns }])),
  };
}
