/**
 * Infers GOGC and GOMEMLIMIT, which no recording states. Under GOGC, goal = marked + (marked + roots) * GOGC / 100, so
 * the goal follows the marked size. Under a limit it stays constant, but never falls below the marked size.
 */

import { mean, median, quantile } from 'simple-statistics';
import type { PacedCycle } from './cycles';
import { DEFAULT_GOGC, getHeapGoal, getLimitForGoal, MIN_HEAP_BYTES } from './pacer';

export interface InferredSettings {
  gogc: number | 'off' | null;
  memoryLimitBytes: number | null;
  /** The limit, and not GOGC, set the goal of most cycles. */
  isLimitBound: boolean;
  /** The marked size is so steady that a limit would give the same goals as `gogc`. */
  mayBeLimitBound: boolean;
  /** Scannable stacks and globals. */
  rootBytes: number;
  /** Medians over the cycles that allocation triggered. */
  markedBytes: number;
  goalBytes: number;
}

interface GoalSample {
  markedBytes: number;
  goalBytes: number;
  rootBytes: number;
}

const GOGC_CANDIDATES = [
  1, 2, 5, 10, 15, 20, 25, 30, 40, 50, 60, 70, 75, 80, 90, 100, 120, 125, 150, 175, 200, 250, 300, 400, 500, 600, 700,
  800, 1000, 1200, 1500, 1600, 2000, 3200, 5000, 10_000,
];
/** A cycle starts between 70% and 95% of the way from the marked size to the goal. */
const TYPICAL_TRIGGER_FRACTION = 0.8;
/** Stacks and globals rarely exceed this fraction of the marked size, plus the minimum heap. */
const MAX_TYPICAL_ROOT_FRACTION = 0.1;
/** Only the latest cycles are used: settings can change while a program runs. */
const MAX_SAMPLES = 200;

/** The mean of the lowest four fifths. */
function getTrimmedMean(errorsBytes: number[]): number {
  return mean(errorsBytes.toSorted((a, b) => a - b).slice(0, Math.ceil(0.8 * errorsBytes.length)));
}

/** The error of the goals that one limit predicts. Where the marked size passes it, the goal is that size. */
function getLimitErrorBytes(samples: GoalSample[]): number {
  const goals = samples.map(({ goalBytes }) => goalBytes);
  const getErrorBytes = (limitGoalBytes: number): number =>
    getTrimmedMean(
      samples.map(({ markedBytes, goalBytes }) => Math.abs(goalBytes - Math.max(markedBytes, limitGoalBytes))),
    );
  return Math.min(...quantile(goals, [0.1, 0.5]).map(getErrorBytes));
}

/** The roots that `gogc` implies, and the error of the goals that it then predicts. */
function fitGogc(samples: GoalSample[], gogc: number): { gogc: number; rootBytes: number; errorBytes: number } {
  const ratio = gogc / 100;
  const aboveMinimum = samples.filter(({ goalBytes }) => goalBytes > MIN_HEAP_BYTES * ratio * 1.001);
  const impliedRoots = aboveMinimum.map(
    ({ markedBytes, goalBytes }) => (goalBytes - markedBytes) / ratio - markedBytes,
  );
  const rootBytes = Math.max(0, impliedRoots.length > 0 ? median(impliedRoots) : 0);
  const errors = samples.map(({ markedBytes, goalBytes }) =>
    Math.abs(goalBytes - getHeapGoal(markedBytes, rootBytes, { gogc, memoryLimitBytes: null })),
  );
  return { gogc, rootBytes, errorBytes: getTrimmedMean(errors) };
}

/**
 * Where the marked size is steady, several values fit. The one that needs only ordinary roots wins, else the default.
 */
function chooseGogc(samples: GoalSample[], resolutionBytes: number): ReturnType<typeof fitGogc> {
  const fits = GOGC_CANDIDATES.map((gogc) => fitGogc(samples, gogc));
  const bestErrorBytes = Math.min(...fits.map(({ errorBytes }) => errorBytes));
  const goalBytes = median(samples.map((sample) => sample.goalBytes));
  const plausible = fits.filter(
    ({ errorBytes }) => errorBytes <= 1.5 * bestErrorBytes + resolutionBytes + goalBytes / 1000,
  );
  const maxRootBytes =
    median(samples.map(({ markedBytes, rootBytes }) => rootBytes + markedBytes * MAX_TYPICAL_ROOT_FRACTION)) +
    MIN_HEAP_BYTES / 2;
  const defaultFit = plausible.find(({ gogc }) => gogc === DEFAULT_GOGC);
  if (defaultFit && defaultFit.rootBytes <= maxRootBytes) return defaultFit;
  return (
    plausible.findLast(({ rootBytes }) => rootBytes <= maxRootBytes) ?? defaultFit ?? plausible[plausible.length - 1]
  );
}

/** Undefined without a cycle that follows a recorded one. */
export function inferSettings(cycles: PacedCycle[], resolutionBytes: number): InferredSettings | undefined {
  const known = cycles.filter(({ previousMarkedBytes }) => previousMarkedBytes !== undefined).slice(-MAX_SAMPLES);
  const withGoal = known.filter(({ collection }) => collection.heapGoalBytes);
  const triggered = known.filter(({ collection }) => collection.causeId === undefined);
  // With GOGC=off a trace has no goal, so it is estimated from the trigger.
  const isOff = withGoal.length === 0;
  const samples = (isOff ? triggered : withGoal).map(
    ({ previousMarkedBytes: markedBytes = 0, triggerBytes, collection }) => ({
      markedBytes,
      goalBytes:
        collection.heapGoalBytes || markedBytes + Math.max(0, triggerBytes - markedBytes) / TYPICAL_TRIGGER_FRACTION,
      rootBytes: collection.rootBytes ?? 0,
    }),
  );
  if (samples.length === 0) return undefined;
  const goals = samples.map(({ goalBytes }) => goalBytes);
  const [markedBytes, goalBytes] = [median(samples.map((sample) => sample.markedBytes)), median(goals)];
  const fit = chooseGogc(samples, resolutionBytes);
  const clampedCount = samples.filter(
    (sample) => sample.goalBytes - sample.markedBytes <= sample.markedBytes / 200 + resolutionBytes,
  ).length;
  const isClamped = clampedCount > samples.length / 2 && markedBytes > 8 * resolutionBytes;
  const limitErrorBytes = getLimitErrorBytes(samples);
  // A rounded marked size moves the predicted goal by this much.
  const roundingBytes = 0.4 * resolutionBytes * (1 + fit.gogc / 100) + goalBytes / 500;
  const isConstant = samples.length >= 4 && fit.errorBytes > 2 * limitErrorBytes + roundingBytes;
  if (isOff || isClamped || isConstant) {
    const memoryLimitBytes = getLimitForGoal(goalBytes);
    return {
      gogc: isOff ? 'off' : null,
      memoryLimitBytes,
      isLimitBound: true,
      mayBeLimitBound: true,
      rootBytes: samples[0].rootBytes,
      markedBytes,
      goalBytes,
    };
  }
  const isGoodFit = fit.errorBytes <= 0.05 * goalBytes + resolutionBytes;
  return {
    gogc: isGoodFit ? fit.gogc : null,
    memoryLimitBytes: null,
    isLimitBound: false,
    mayBeLimitBound: limitErrorBytes <= fit.errorBytes + roundingBytes,
    rootBytes: fit.rootBytes,
    markedBytes,
    goalBytes,
  };
}
