/**
 * Waits for a CPU. A runnable goroutine waits either because every P is busy, or because the thread of an idle P does
 * not get to run. Only the second shows that the process gets less CPU than GOMAXPROCS assumes.
 */

import { memoizeByOwner } from '../../../analysis/coroutine';
import { assessImpact, isPaced } from '../../../analysis/findings/impact';
import type { FindingRule } from '../../../analysis/findings/rule';
import { getHighestSeverity } from '../../../analysis/findings/rule';
import { getCapacityNs, sumTimeWhere } from '../../../analysis/gc/totals';
import { getGcPauseCoverage } from '../../../analysis/indexes/coverage';
import { CountedState } from '../../../analysis/indexes/stateCounts';
import { createItemLink } from '../../../analysis/links';
import { createAttributeMask, getAttributeTotals } from '../../../analysis/selection/scan';
import { divideOrZero, getLengthNs, sumBy } from '../../../analysis/time';
import { findLongestSpans } from '../../../analysis/tracks/waits';
import type { TimeRange } from '../../../api/selection';
import type { SpanId } from '../../../model/spans';
import { EMPTY_STACK } from '../../../model/stacks';
import type { Trace } from '../../../model/trace';
import { GcCost, isOnCpu, TrackState } from '../../../model/trackState';
import { formatCount, formatDuration, formatPercent, formatQuantity } from '../../../text/units';
import { isRuntimeGoroutine } from '../frames';

const EXAMINED_WAIT_COUNT = 200;
/** Waking an idle P takes tens of microseconds. */
const SLOW_WAKE_NS = 2e6;
const MIN_SLOW_WAKE_COUNT = 20;
/** On average, so many goroutines must be waiting for the delay to matter. */
const MIN_MEAN_WAITING = 0.5;
const SATURATED_LOAD = 0.8;
const MIN_MEAN_WAIT_NS = 0.5e6;

/** The runtime's own goroutines, such as bgsweep, yield whenever there is other work, so their waits are no loss. */
const getProgramRunnableMask = memoizeByOwner((trace: Trace): Uint8Array => {
  const { spanAttributes, stacks, frames, strings } = trace;
  const isProgram = new Uint8Array(stacks.count).fill(1);
  for (let stack = 1; stack < stacks.count; stack++) {
    const root = stacks.prefix[stack] === EMPTY_STACK && strings.getText(frames.function[stacks.frame[stack]]);
    isProgram[stack] = root === false ? isProgram[stacks.prefix[stack]] : Number(!isRuntimeGoroutine(root));
  }
  return createAttributeMask(
    trace,
    (id) =>
      spanAttributes.trackState[id] === TrackState.Runnable &&
      spanAttributes.gcCost[id] === GcCost.None &&
      isProgram[spanAttributes.stack[id]] > 0,
  );
});

export const findCpuShortage: FindingRule = function* (context) {
  const { analysis, trace, selection, range, gc, runningNs } = context;
  if (!trace.hasAllTrackStates || trace.procs.count === 0) return [];
  const { spans, procs, spanAttributes } = trace;
  const mask = getProgramRunnableMask(trace);
  const totals = yield* getAttributeTotals(analysis, selection);
  const [waitNs, waitCount] = [totals.ns, totals.count].map((column) =>
    sumBy(mask.keys(), (id) => mask[id] * column[id]),
  );
  const durationNs = getLengthNs(range);
  if (waitNs < MIN_MEAN_WAITING * durationNs || waitNs < MIN_MEAN_WAIT_NS * waitCount) return [];
  const longest = yield* findLongestSpans(analysis, selection, mask, EXAMINED_WAIT_COUNT);
  const procCount = procs.value[Math.max(0, procs.findSample(range.toNs))];
  const getWait = (span: SpanId): TimeRange => ({ fromNs: spans.startNs(span), toNs: spans.endNs(span) });
  const slowWaits = [...longest.row.subarray(0, longest.count)].filter((span) => {
    const { fromNs, toNs } = getWait(span);
    return toNs - fromNs - getGcPauseCoverage(trace).getCoveredNs(fromNs, toNs) >= SLOW_WAKE_NS;
  });
  const slowWakes = slowWaits.filter(
    (span) => analysis.stateCounts.getPeak(CountedState.Running, getWait(span)) < procCount,
  );
  const findLongest = (candidates: SpanId[]): SpanId =>
    candidates.reduce((a, b) => (getLengthNs(getWait(b)) > getLengthNs(getWait(a)) ? b : a));
  const meanWait = `${formatDuration(waitNs / waitCount)} on average`;
  const onCpuNs = yield* sumTimeWhere(
    analysis,
    { range },
    (id) => isOnCpu(spanAttributes.trackState[id]) && spanAttributes.trackState[id] !== TrackState.MarkIdle,
  );
  if (slowWakes.length < Math.max(MIN_SLOW_WAKE_COUNT, slowWaits.length / 2)) {
    const load = divideOrZero(onCpuNs, getCapacityNs(trace, range));
    if (slowWaits.length === 0) return [];
    const worst = findLongest(slowWaits);
    return [
      {
        id: 'scheduler-latency',
        role: 'symptom',
        // More goroutines than Ps is how a batch job fills its CPUs. It is a problem only where tasks have to wait.
        severity: trace.tasks.count > 0 && load >= SATURATED_LOAD ? 'medium' : 'info',
        headline: `Goroutines waited for a P, ${meanWait} and up to ${formatDuration(getLengthNs(getWait(worst)))}.`,
        detail: `The ${formatQuantity(procCount, 'P')} ran the program and the collector for ${formatPercent(load)} of their time.`,
        fallbackAdvice: `There is more work than ${formatQuantity(procCount, 'CPU')} can run at once. Add CPUs, or find the hot code with a CPU profile.`,
        lostNs: waitNs,
        evidence: [{ label: 'The longest wait', link: createItemLink(trace, 'span', worst) }],
        blamesGc: (gc.cpuShare ?? 0) >= 0.1,
        topic: 'waiting for a CPU',
      },
    ];
  }
  const worst = findLongest(slowWakes);
  const usedProcs = Math.max(1, Math.floor(onCpuNs / durationNs));
  const meanPause =
    gc.pauses.count > 0
      ? ` A GC pause, which waits for every P, took ${formatDuration(gc.pauses.totalNs / gc.pauses.count)} on average.`
      : '';
  return [
    {
      id: 'cpu-starvation',
      role: 'cause',
      severity: getHighestSeverity(waitNs > runningNs ? 'high' : 'medium', assessImpact(context, isPaced).severity),
      headline: `The process gets less CPU than GOMAXPROCS=${procCount} assumes: goroutines waited up to ${formatDuration(getLengthNs(getWait(worst)))} to run while Ps were idle.`,
      detail: `That was so for ${formatCount(slowWakes.length)} of the ${formatQuantity(slowWaits.length, 'longest wait')}; a wait took ${meanWait}.${meanPause}`,
      advice:
        2 * usedProcs <= procCount
          ? `Set GOMAXPROCS to the CPUs that the process really has, such as its container's limit. GOMAXPROCS=${usedProcs} is an upper bound: no more Ps than that were in use on average.`
          : `Other processes or a container's quota take its CPUs. Give it ${formatQuantity(procCount, 'CPU')} of its own, or lower GOMAXPROCS to what it gets.`,
      lostNs: waitNs,
      evidence: [{ label: 'The longest such wait', link: createItemLink(trace, 'span', worst) }],
      blamesGc: false,
      topic: 'a shortage of CPU',
    },
  ];
};
