import type { TimeRange } from '../../api/selection';
import { Counter } from '../../model/counter';
import type { AttributesId, SpanAttributeTable } from '../../model/spanAttributes';
import type { Trace } from '../../model/trace';
import { GcCost, TrackState } from '../../model/trackState';
import type { Analysis } from '../analysis';
import { type Coroutine, memoizeCoroutine } from '../coroutine';
import { listPauseRows } from '../indexes/pauseIndex';
import { createAttributeMask, scanSpans } from '../selection/scan';
import { getLengthNs } from '../time';

/** Idle workers are left out: they take only CPU time that the program left idle. */
export function isGcCpuTime(spanAttributes: SpanAttributeTable, attributesId: AttributesId): boolean {
  const [trackState, cost] = [spanAttributes.trackState[attributesId], spanAttributes.gcCost[attributesId]];
  if (trackState === TrackState.MarkDedicated || trackState === TrackState.MarkFractional) return true;
  return cost === GcCost.AssistWork || cost === GcCost.Sweep;
}

/** The Ps that can run the program: GOMAXPROCS, or 0 in a GC pause. The last sample is at infinity. */
function createCapacityCounter(trace: Trace): Counter {
  const { procs } = trace;
  const { startNs, endNs } = trace.pauses;
  const rows = listPauseRows(trace.pauses, trace.range, 'gc');
  const [startsNs, endsNs] = [new Float64Array(rows.length), new Float64Array(rows.length)];
  rows.forEach((row, index) => {
    startsNs[index] = startNs[row];
    endsNs[index] = endNs[row];
  });
  endsNs.sort();
  const capacity = new Counter();
  let [startedCount, endedCount, procsRow] = [0, 0, 0];
  for (let timeNs = -Infinity; timeNs < Infinity;) {
    while (startedCount < startsNs.length && startsNs[startedCount] <= timeNs) startedCount++;
    while (endedCount < endsNs.length && endsNs[endedCount] <= timeNs) endedCount++;
    while (procsRow + 1 < procs.count && procs.timeNs[procsRow + 1] <= timeNs) procsRow++;
    capacity.add(timeNs, startedCount > endedCount ? 0 : (procs.count > 0 && procs.value[procsRow]) || 1);
    const nextProcsNs = procsRow + 1 < procs.count ? procs.timeNs[procsRow + 1] : Infinity;
    timeNs = Math.min(startsNs[startedCount] ?? Infinity, endsNs[endedCount] ?? Infinity, nextProcsNs);
  }
  capacity.add(Infinity, 0);
  return capacity;
}

/** Integrates the fraction of the Ps that the collector takes, from its spans in order of start. */
class LossIntegral {
  readonly lost = new Counter();
  /** The ends of the spans under way, latest first. There are no more of them than Ps. */
  private readonly endsNs: number[] = [Infinity];
  private readonly capacity: Counter;
  private capacityRow = 0;

  constructor(
    private readonly trace: Trace,
    private readonly range: TimeRange,
  ) {
    this.capacity = createCapacityCounter(trace);
    this.lost.add(range.fromNs, 0);
  }

  addSpans(batch: Int32Array, count: number): void {
    const { spans } = this.trace;
    const { endsNs } = this;
    for (let index = 0; index < count; index++) {
      this.advanceTo(spans.startNs(batch[index]));
      const endNs = spans.endNs(batch[index]);
      let at = endsNs.push(endNs) - 1;
      for (; endsNs[at - 1] < endNs; at--) endsNs[at] = endsNs[at - 1];
      endsNs[at] = endNs;
    }
  }

  finish(): Counter {
    this.advanceTo(this.range.toNs);
    return this.lost;
  }

  private advanceTo(timeNs: number): void {
    const { lost, endsNs, capacity } = this;
    for (let nowNs = lost.timeNs[lost.count - 1]; nowNs < timeNs;) {
      while (endsNs[endsNs.length - 1] <= nowNs) endsNs.pop();
      while (capacity.timeNs[this.capacityRow + 1] <= nowNs) this.capacityRow++;
      const untilNs = capacity.timeNs[this.capacityRow + 1];
      const procs = capacity.value[this.capacityRow];
      const busy = endsNs.length - 1;
      const nextNs = Math.min(endsNs[busy], untilNs, timeNs);
      lost.add(nextNs, lost.value[lost.count - 1] + (busy < procs ? busy / procs : 1) * (nextNs - nowNs));
      nowNs = nextNs;
    }
  }
}

/** The integral of 1 − mutator utilization over all that is loaded, which is linear between its samples. */
const integrateLostTime = memoizeCoroutine(1, function* (analysis: Analysis): Coroutine<Counter> {
  const { trace } = analysis;
  const { range } = trace;
  const integral = new LossIntegral(trace, range);
  const attributeMask = createAttributeMask(trace, (attributesId) => isGcCpuTime(trace.spanAttributes, attributesId));
  yield* scanSpans(analysis, { range }, attributeMask, (batch, _ns, count) => integral.addSpans(batch, count));
  return integral.finish();
});

export interface WorstWindow {
  utilization: number;
  range: TimeRange;
}

/** The last row from `row` on that is before `limitNs`, or `row`. Costs the logarithm of the distance. */
function seekBefore({ timeNs, count }: Counter, row: number, limitNs: number): number {
  let at = row;
  for (let step = 1, isGrowing = true; step > 0; step = isGrowing ? step * 2 : step >> 1) {
    if (at + step < count && timeNs[at + step] < limitNs) at += step;
    else isGrowing = false;
  }
  return at;
}

/**
 * The worst window has an edge on a sample or an end of the range, so this slides from sample to sample with each edge in turn. A window's
 * loss changes no faster than it slides, so one that is far from the worst rules out its neighbours. No window loses
 * more than `maxLostNs`.
 */
function findWorstWindow(lost: Counter, range: TimeRange, windowNs: number, maxLostNs = windowNs): WorstWindow {
  const { timeNs, value } = lost;
  const measureWindow = (startNs: number): number =>
    lost.interpolateAt(startNs + windowNs) - lost.interpolateAt(startNs);
  const [firstRow, lastRow] = [lost.findSample(range.fromNs), lost.findSample(range.toNs)];
  let { fromNs } = range;
  let worstNs = measureWindow(fromNs);
  for (const shiftNs of [windowNs, -windowNs]) {
    for (let row = firstRow + 1, other = firstRow; row <= lastRow && worstNs < maxLostNs; row++) {
      const edgeNs = timeNs[row] + shiftNs;
      if (edgeNs < range.fromNs || edgeNs > range.toNs) continue;
      other = seekBefore(lost, other, edgeNs);
      const slope = (value[other + 1] - value[other]) / (timeNs[other + 1] - timeNs[other]);
      const lostNs = Math.abs(value[other] + slope * (edgeNs - timeNs[other]) - value[row]);
      if (lostNs > worstNs) {
        worstNs = lostNs;
        fromNs = Math.min(edgeNs, timeNs[row]);
      }
      row = seekBefore(lost, row, timeNs[row] + worstNs - lostNs);
    }
  }
  if (measureWindow(range.toNs - windowNs) > worstNs) {
    fromNs = range.toNs - windowNs;
    worstNs = measureWindow(fromNs);
  }
  return { utilization: Math.max(0, 1 - worstNs / windowNs), range: { fromNs, toNs: fromNs + windowNs } };
}

/** More than the lengths that one curve has. */
const MAX_CACHED_WINDOWS = 64;

const findRecordingWorstWindow = memoizeCoroutine(
  MAX_CACHED_WINDOWS,
  function* (analysis: Analysis, windowNs: number): Coroutine<WorstWindow> {
    const lost = yield* integrateLostTime(analysis);
    yield;
    return findWorstWindow(lost, analysis.trace.range, windowNs);
  },
);

/** Minimum mutator utilization: the lowest mean over any window of this length. Undefined if none fits the range. */
export function* findMinimumUtilization(
  analysis: Analysis,
  range: TimeRange,
  windowNs: number,
): Coroutine<WorstWindow | undefined> {
  if (windowNs > getLengthNs(range)) return undefined;
  const overall = yield* findRecordingWorstWindow(analysis, windowNs);
  if (overall.range.fromNs >= range.fromNs && overall.range.toNs <= range.toNs) return overall;
  yield;
  return findWorstWindow(
    yield* integrateLostTime(analysis),
    range,
    windowNs,
    Math.floor((1 - overall.utilization) * windowNs),
  );
}
