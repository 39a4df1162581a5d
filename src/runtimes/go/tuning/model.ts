/**
 * Replays the recorded allocation under other settings. The marked size is the reachable heap plus what is allocated
 * while marking. That floating part grows with the headroom, up to 30% of it: the pacer starts no cycle earlier, and
 * holds the program back with assists. docs/tuning.md gives the measured error.
 */

import { median } from 'simple-statistics';
import type { Analysis } from '../../../analysis/analysis';
import type { Coroutine } from '../../../analysis/coroutine';
import { memoizeByOwner, memoizeCoroutine } from '../../../analysis/coroutine';
import { getPeakHeapBytes } from '../../../analysis/gc/statistics';
import { getAllocatedBytes, getCapacityNs, getGcTotals, sumTimeWhere } from '../../../analysis/gc/totals';
import { divideOrZero, getLengthNs, sumBy } from '../../../analysis/time';
import type { TimeRange } from '../../../api/selection';
import type { GcSettings, Prediction, TuningReport } from '../../../api/tuning';
import { TrackState } from '../../../model/trackState';
import { MIB } from '../../../text/units';
import type { PacedCycle } from './cycles';
import { listPacedCycles } from './cycles';
import type { InferredSettings } from './inference';
import { inferSettings } from './inference';
import { getHeapGoal } from './pacer';

/** Consecutive cycles, and what was allocated up to the end of the last. */
interface Segment {
  allocatedBytes: number;
  /** As each cycle's goal was set, which was by the cycle before it. */
  reachableBytes: number;
  /** These run whatever the settings. */
  forcedCycles: number;
}

export interface Workload {
  segments: Segment[];
  inferred: InferredSettings | undefined;
  recorded: TuningReport['recorded'];
  /**
   * The recorded cost: pauses as a fraction of the time, plus GC CPU as a fraction of the CPU that the program can
   * use.
   */
  costFraction: number;
  /** By workers of every kind and by assists. */
  markNsPerCycle: number;
  startHeapBytes: number;
  /** Medians over the recorded cycles. */
  floatingBytes: number;
  headroomBytes: number;
  /** What the program would allocate during a mark phase that only the background workers run. */
  unassistedFloatingBytes: number;
  /** How far the recorded heap passed its goal: 1 for not at all. */
  overshootRatio: number;
  ignoresMemoryLimit: boolean;
}

const MAX_SEGMENTS = 400;
const MAX_FLOATING_FRACTION = 0.3;
/** With more headroom the program assists less, so it allocates more per mark phase, though less than in proportion. */
const FLOATING_GROWTH_EXPONENT = 1 / 3;
const BACKGROUND_CPU_FRACTION = 0.25;
/** Assists aim at the goal, and let the heap pass it by this factor at most. */
const HARD_GOAL_RATIO = 1.1;
/** Even with no headroom, a cycle takes time, in which the program allocates. */
const MIN_CYCLE_BYTES = MIB;

function buildSegments(cycles: PacedCycle[], totalBytes: number): Segment[] {
  const cyclesPerSegment = Math.ceil(cycles.length / MAX_SEGMENTS);
  const segments: Segment[] = [];
  const getReachableBytes = ({ markedBytes, floatingBytes }: PacedCycle): number => markedBytes - floatingBytes;
  const pacingCycles = cycles.map((cycle, index) =>
    cycle.previousMarkedBytes === undefined ? cycle : (cycles[index - 1] ?? cycle),
  );
  for (let first = 0; first < cycles.length; first += cyclesPerSegment) {
    const group = cycles.slice(first, first + cyclesPerSegment);
    segments.push({
      allocatedBytes: sumBy(group, (cycle) =>
        Math.max(0, cycle.peakBytes - (cycle.previousMarkedBytes ?? cycle.markedBytes)),
      ),
      reachableBytes: sumBy(pacingCycles.slice(first, first + cyclesPerSegment), getReachableBytes) / group.length,
      forcedCycles: group.filter(({ collection }) => collection.causeId !== undefined).length,
    });
  }
  const remainingBytes = totalBytes - sumBy(segments, ({ allocatedBytes }) => allocatedBytes);
  return [
    ...segments,
    {
      allocatedBytes: Math.max(0, remainingBytes),
      reachableBytes: getReachableBytes(cycles[cycles.length - 1]),
      forcedCycles: 0,
    },
  ];
}

/** Undefined without a complete cycle in `range`, since the live heap is then unknown. */
export const getWorkload = memoizeCoroutine(2, function* (analysis: Analysis, range: TimeRange): Coroutine<
  Workload | undefined
> {
  const { trace } = analysis;
  const cycles = listPacedCycles(analysis, range);
  if (cycles.length === 0) return undefined;
  const { collections, activeNs, cpuShare, pauses } = yield* getGcTotals(analysis, range);
  const inferred = inferSettings(cycles, trace.heapResolutionBytes);
  const segments = buildSegments(cycles, getAllocatedBytes(trace, range) ?? 0);
  const capacityNs = getCapacityNs(trace, range);
  const gcCpuNs = cpuShare === undefined ? null : Math.round(cpuShare * capacityNs);
  const runningNs = yield* sumTimeWhere(
    analysis,
    { range },
    (id) => trace.spanAttributes.trackState[id] === TrackState.Running,
  );
  // Ps that stay idle would make any collector look cheap.
  const usableNs = trace.hasAllTrackStates
    ? Math.min(capacityNs, Math.max(2 * getLengthNs(range), runningNs + (gcCpuNs ?? 0)))
    : capacityNs;
  const idleMarkNs =
    (yield* sumTimeWhere(analysis, { range }, (id) => trace.spanAttributes.trackState[id] === TrackState.MarkIdle)) +
    sumBy(cycles, ({ collection }) => collection.markCpuNs?.idleNs ?? 0);
  const outsideBytes =
    sumBy(segments, ({ allocatedBytes }) => allocatedBytes) - sumBy(cycles, ({ floatingBytes }) => floatingBytes);
  const bytesPerNs = divideOrZero(outsideBytes, getLengthNs(range) - activeNs);
  const backgroundProcs = divideOrZero(capacityNs, getLengthNs(range)) * BACKGROUND_CPU_FRACTION;
  const markNsPerCycle = ((gcCpuNs ?? 0) + idleMarkNs) / cycles.length;
  const unassistedMarkNs = divideOrZero(markNsPerCycle, backgroundProcs);
  const paced = cycles.filter(({ collection }) => collection.causeId === undefined);
  const typical = paced.length > 0 ? paced : cycles;
  const cyclePeakBytes = cycles.reduce((bytes, { peakBytes }) => Math.max(bytes, peakBytes), 0);
  const maxGoalBytes = cycles.reduce((bytes, { collection }) => Math.max(bytes, collection.heapGoalBytes ?? 0), 0);
  return {
    segments,
    inferred,
    recorded: {
      gogc: inferred?.gogc ?? null,
      memoryLimitBytes: inferred?.memoryLimitBytes ?? null,
      cycles: collections.length,
      gcCpuNs,
      peakHeapBytes: Math.round(getPeakHeapBytes(trace, range) ?? cyclePeakBytes),
    },
    costFraction: divideOrZero(gcCpuNs ?? 0, usableNs) + divideOrZero(pauses.totalNs, getLengthNs(range)),
    markNsPerCycle,
    startHeapBytes: cycles[0].previousMarkedBytes ?? cycles[0].triggerBytes,
    floatingBytes: median(typical.map(({ floatingBytes }) => floatingBytes)),
    headroomBytes: Math.max(
      MIN_CYCLE_BYTES,
      median(typical.map((cycle) => cycle.peakBytes - (cycle.previousMarkedBytes ?? cycle.markedBytes))),
    ),
    unassistedFloatingBytes: bytesPerNs * unassistedMarkNs * (1 - BACKGROUND_CPU_FRACTION),
    overshootRatio: Math.min(HARD_GOAL_RATIO, Math.max(1, divideOrZero(cyclePeakBytes, maxGoalBytes))),
    ignoresMemoryLimit: trace.ignoresMemoryLimit,
  };
});

/** The marked size and the goal depend on each other, so this iterates to their steady state. */
function findSteadyState(
  workload: Workload,
  reachableBytes: number,
  settings: GcSettings,
  getFloatingBytes: (headroomBytes: number) => number,
): { markedBytes: number; goalBytes: number } {
  const rootBytes = workload.inferred?.rootBytes ?? 0;
  let markedBytes = reachableBytes;
  for (let iteration = 0; iteration < 16; iteration++) {
    const headroomBytes = getHeapGoal(markedBytes, rootBytes, settings) - markedBytes;
    if (headroomBytes === Infinity) break;
    markedBytes = reachableBytes + Math.min(MAX_FLOATING_FRACTION * headroomBytes, getFloatingBytes(headroomBytes));
  }
  const minCycleBytes = Math.min(workload.headroomBytes, Math.max(MIN_CYCLE_BYTES, workload.floatingBytes / 8));
  return {
    markedBytes,
    goalBytes: Math.max(getHeapGoal(markedBytes, rootBytes, settings), markedBytes + minCycleBytes),
  };
}

const getPredictionCache = memoizeByOwner((_workload: Workload) => new Map<string, Prediction>());

/** The findings, the recommendation, the chart and the table all ask for the same few settings. */
export function predictOutcome(workload: Workload, settings: GcSettings): Prediction {
  const cache = getPredictionCache(workload);
  const key = `${settings.gogc} ${settings.memoryLimitBytes}`;
  const prediction = cache.get(key) ?? replayWorkload(workload, settings);
  cache.set(key, prediction);
  return prediction;
}

function replayWorkload(workload: Workload, settings: GcSettings): Prediction {
  const { segments, recorded, floatingBytes, unassistedFloatingBytes, overshootRatio } = workload;
  const getUsualFloatingBytes = (headroomBytes: number): number =>
    floatingBytes * Math.max(1, headroomBytes / workload.headroomBytes) ** FLOATING_GROWTH_EXPONENT;
  const getHighFloatingBytes = (headroomBytes: number): number =>
    Math.max(getUsualFloatingBytes(headroomBytes), unassistedFloatingBytes);
  let [cycles, pacedCycles, low, high] = [0, 0, 0, 0];
  // The most that the heap can hold: it grows only by what is allocated, and only up to its goal.
  let [usualBytes, worstBytes] = [workload.startHeapBytes, workload.startHeapBytes];
  for (const { allocatedBytes, reachableBytes, forcedCycles } of segments) {
    const usual = findSteadyState(workload, reachableBytes, settings, getUsualFloatingBytes);
    const worst = findSteadyState(workload, reachableBytes, settings, getHighFloatingBytes);
    pacedCycles += allocatedBytes / (usual.goalBytes - usual.markedBytes);
    usualBytes = Math.min(usualBytes + allocatedBytes, usual.goalBytes);
    worstBytes = Math.min(worstBytes + allocatedBytes, worst.goalBytes * overshootRatio);
    low = Math.max(low, usualBytes);
    high = Math.max(high, worstBytes * HARD_GOAL_RATIO);
    if (forcedCycles === 0) continue;
    cycles += Math.max(forcedCycles, Math.floor(pacedCycles) + 1);
    [pacedCycles, usualBytes, worstBytes] = [0, reachableBytes, reachableBytes];
  }
  cycles += Math.round(pacedCycles);
  return {
    cycles,
    gcCpuNs: recorded.gcCpuNs === null ? null : Math.round((recorded.gcCpuNs * cycles) / recorded.cycles),
    peakHeapBytes: { low: Math.round(low), high: Math.round(high) },
  };
}
