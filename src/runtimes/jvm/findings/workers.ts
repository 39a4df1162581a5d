/** How evenly GC workers shared their pauses. */

import { type FindingRule, getSeverity } from '../../../analysis/findings/rule';
import { createPageLink, createPausePageLink } from '../../../analysis/links';
import { divideOrZero, getLengthNs, sumBy } from '../../../analysis/time';
import { formatDuration, formatPercent } from '../../../text/units';
import { buildPhaseTree, listLaneTimes } from '../phaseTotals';
import { getEfficiency, getImbalanceNs, listWorkerLoads } from '../workerLoads';
import { indexPausePhases } from '../workerPhases';

/** Below this fraction of the pauses, uneven work is ordinary. */
const NOTABLE_IMBALANCE = 0.15;

const findUnevenWork: FindingRule = function* ({ trace, range, gc }) {
  const workerLoads = yield* listWorkerLoads(trace, range);
  const lostNs = sumBy(workerLoads, getImbalanceNs);
  if (divideOrZero(lostNs, gc.pauses.totalNs) < NOTABLE_IMBALANCE) return [];
  const worst = workerLoads.reduce((a, b) => (getImbalanceNs(b) > getImbalanceNs(a) ? b : a));
  const { lane } = worst.busiest;
  const getPausePhases = yield* indexPausePhases(trace);
  const [slowest] = buildPhaseTree(trace, getPausePhases(worst.pause, 'workers'))
    .filter(({ depth, name }) => depth === 0 && name !== 'Termination')
    .map((phase) => ({
      name: phase.name,
      ns: phase.byLane.get(lane)?.ns ?? 0,
      meanNs: sumBy(listLaneTimes(phase), (ns) => ns) / worst.workerCount,
    }))
    .sort((a, b) => b.ns - b.meanNs - (a.ns - a.meanNs));
  const gcId = trace.pauses.collectionId[worst.pause];
  return [
    {
      id: 'worker-imbalance',
      role: 'symptom',
      severity: getSeverity(divideOrZero(lostNs, getLengthNs(range))),
      headline: `GC workers shared their work unevenly, which made pauses ${formatDuration(lostNs)} longer, at a parallel efficiency of ${formatPercent(getEfficiency(workerLoads))}.`,
      detail:
        slowest &&
        `In GC ${gcId}, ${trace.phaseLanes[lane].title.toLowerCase()} spent ${formatDuration(slowest.ns)} in ${slowest.name}, against a mean of ${formatDuration(slowest.meanNs)}.`,
      fallbackAdvice:
        'Check that -XX:ParallelGCThreads is not above the CPUs that the JVM really gets. If it is not, look for long linked lists or very deep stacks, which only one worker can follow.',
      lostNs,
      evidence: [
        { label: `GC ${gcId} by worker`, link: createPausePageLink(trace, worst.pause) },
        { label: 'All pauses', link: createPageLink('workers') },
      ],
      blamesGc: true,
    },
  ];
};

const findLateWorkers: FindingRule = function* ({ trace, range, gc }) {
  const workerLoads = yield* listWorkerLoads(trace, range);
  const lostNs = sumBy(workerLoads, ({ startDelayNs }) => startDelayNs);
  const severity = getSeverity(divideOrZero(lostNs, getLengthNs(range)));
  if (severity === 'info' || divideOrZero(lostNs, gc.pauses.totalNs) < NOTABLE_IMBALANCE) return [];
  const { pause, lastToStart } = workerLoads.reduce((a, b) => (b.startDelayNs > a.startDelayNs ? b : a));
  const gcId = trace.pauses.collectionId[pause];
  return [
    {
      id: 'late-workers',
      role: 'symptom',
      severity,
      headline: `GC workers started late, which made pauses ${formatDuration(lostNs)} longer.`,
      detail:
        lastToStart &&
        `In GC ${gcId}, ${trace.phaseLanes[lastToStart.lane].title.toLowerCase()} started ${formatDuration(lastToStart.lateStartNs)} after the first, when the work was already done.`,
      fallbackAdvice:
        'The workers had to wait for a CPU. Give the JVM more CPUs, or lower -XX:ParallelGCThreads to the number that it really gets.',
      lostNs,
      evidence: [
        { label: `GC ${gcId} by worker`, link: createPausePageLink(trace, pause) },
        { label: 'All pauses', link: createPageLink('workers') },
      ],
      blamesGc: true,
    },
  ];
};

export const findWorkerImbalance: FindingRule = function* (context) {
  return [...(yield* findUnevenWork(context)), ...(yield* findLateWorkers(context))];
};
