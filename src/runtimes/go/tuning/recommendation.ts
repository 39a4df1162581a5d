import type { Analysis } from '../../../analysis/analysis';
import type { Coroutine } from '../../../analysis/coroutine';
import { sumBy } from '../../../analysis/time';
import { RequestError } from '../../../api/errors';
import type { Selection } from '../../../api/selection';
import type { GcSettings, Prediction, TuningObstacle, TuningOptions, TuningReport } from '../../../api/tuning';
import { formatBytes, formatCount, formatPercent, formatQuantity, MIB } from '../../../text/units';
import type { Workload } from './model';
import { getWorkload, predictOutcome } from './model';
import { DEFAULT_GOGC, formatSettings } from './pacer';
export const GOGC_STEPS = [25, 50, 100, 150, 200, 300, 400, 600, 800, 1600, 3200];
/** The rest is for memory that the runtime does not manage. */
const LIMIT_FRACTION_OF_AVAILABLE = 0.9;
/** Without a stated size, the process is assumed to have this many times its recorded peak, and this much at least. */
const ASSUMED_PEAK_FACTOR = 4;
const MIN_ASSUMED_BYTES = 128 * MIB;
/** More memory is not worth it once the collector is this cheap. */
const TARGET_COST_FRACTION = 0.02;
/** A setting has to save this fraction of the cycles to count as a help. */
const MIN_SAVED_FRACTION = 0.2;
const MIN_INFERRED_CYCLES = 4;

function findObstacle({ recorded, segments, costFraction }: Workload, best: Prediction): TuningObstacle | null {
  // A collector that is cheap with the recorded memory may not be with what is available.
  if (costFraction * Math.max(1, best.cycles / recorded.cycles) <= TARGET_COST_FRACTION) return 'already-cheap';
  if (best.cycles <= (1 - MIN_SAVED_FRACTION) * recorded.cycles) return null;
  return sumBy(segments, ({ forcedCycles }) => forcedCycles) >= recorded.cycles / 2
    ? 'explicit-gc'
    : 'insufficient-memory';
}

function getAssumedMemoryBytes({ recorded }: Workload): number {
  return 2 ** Math.round(Math.log2(Math.max(MIN_ASSUMED_BYTES, ASSUMED_PEAK_FACTOR * recorded.peakHeapBytes)));
}

/** The settings with the fewest collections within `limitBytes`. Without GOMEMLIMIT, GOGC alone has to keep to it. */
function findLargestSettings(workload: Workload, currentGogc: number, limitBytes: number): GcSettings {
  if (!workload.ignoresMemoryLimit) return { gogc: 'off', memoryLimitBytes: limitBytes };
  // A longer run reaches the goal, even if the recorded allocation does not.
  const steady = { ...workload, startHeapBytes: Number.POSITIVE_INFINITY };
  const fitsLimit = (gogc: number): boolean =>
    predictOutcome(steady, { gogc, memoryLimitBytes: null }).peakHeapBytes.high <= limitBytes;
  return { gogc: Math.max(currentGogc, ...GOGC_STEPS.filter(fitsLimit)), memoryLimitBytes: null };
}

/** With GOGC=off, the recorded limit is what paces the collector. */
function getUnchangedSettings({ recorded }: Workload, limitBytes: number | null): GcSettings {
  const isPacedByLimit = recorded.gogc === 'off' && recorded.memoryLimitBytes !== null && limitBytes !== null;
  return {
    gogc: recorded.gogc ?? DEFAULT_GOGC,
    memoryLimitBytes: isPacedByLimit
      ? Math.min(limitBytes, Math.ceil((recorded.memoryLimitBytes ?? 0) / MIB) * MIB)
      : limitBytes,
  };
}

/**
 * The lowest GOGC that makes the collector cheap, or that uses up the memory. The limit bounds any error of the model.
 */
export function buildTuningReport(workload: Workload, options: TuningOptions = {}): TuningReport {
  const { recorded, costFraction } = workload;
  const availableMemoryBytes = options.availableMemoryBytes ?? getAssumedMemoryBytes(workload);
  const limitBytes = Math.max(1, Math.floor((availableMemoryBytes * LIMIT_FRACTION_OF_AVAILABLE) / MIB)) * MIB;
  const currentGogc = typeof recorded.gogc === 'number' ? recorded.gogc : DEFAULT_GOGC;
  const largest = findLargestSettings(workload, currentGogc, limitBytes);
  const { memoryLimitBytes } = largest;
  const best = predictOutcome(workload, largest);
  const obstacle = findObstacle(workload, best);
  const isEnough = (gogc: number): boolean => {
    const { cycles } = predictOutcome(workload, { gogc, memoryLimitBytes });
    return cycles <= 1.1 * best.cycles || (costFraction * cycles) / recorded.cycles <= TARGET_COST_FRACTION;
  };
  const candidates = [currentGogc, ...GOGC_STEPS.filter((step) => step > currentGogc)];
  const recommended: GcSettings = obstacle
    ? getUnchangedSettings(workload, memoryLimitBytes)
    : { gogc: candidates.find(isEnough) ?? largest.gogc, memoryLimitBytes };
  const isRequested = options.gogc !== undefined || options.memoryLimitBytes !== undefined;
  const settings = isRequested
    ? { gogc: options.gogc ?? recorded.gogc ?? DEFAULT_GOGC, memoryLimitBytes: options.memoryLimitBytes ?? null }
    : recommended;
  return {
    recorded,
    settings,
    predicted: predictOutcome(workload, settings),
    recommended,
    obstacle,
    availableMemoryBytes,
  };
}

export function* predictTuning(
  analysis: Analysis,
  selection: Selection,
  options: TuningOptions,
): Coroutine<TuningReport> {
  const workload = yield* getWorkload(analysis, analysis.getRange(selection));
  if (!workload) throw new RequestError('not-recorded', NO_CYCLES_MESSAGE);
  return buildTuningReport(workload, options);
}

export const NO_CYCLES_MESSAGE =
  'No collection begins and ends in this time, so the live heap is unknown. Select or record a longer time.';

export function formatPeakRange({ peakHeapBytes: { low, high } }: Prediction): string {
  return `${formatBytes(low)} to ${formatBytes(high)}`;
}

export function formatCycleChange({ cycles }: Prediction, recordedCount: number): string {
  return `${cycles > 0 ? `about ${formatQuantity(cycles, 'collection')}` : 'no collection'} in place of ${formatCount(recordedCount)}`;
}

/** What the report's settings would change, as a phrase. */
export function describePrediction({ recorded, predicted }: TuningReport): string {
  return `${formatCycleChange(predicted, recorded.cycles)}, with a peak heap of ${formatPeakRange(predicted)}`;
}

function listCaveats({ recorded, recommended }: TuningReport): string[] {
  const fitsNoSetting =
    recorded.gogc === null && recorded.memoryLimitBytes === null && recorded.cycles >= MIN_INFERRED_CYCLES;
  return [
    recommended.memoryLimitBytes === null && ' Go 1.18 and earlier ignore GOMEMLIMIT.',
    fitsNoSetting && ' The heap goals fit no single GOGC, so the program may set its own, which overrides this one.',
  ].filter((caveat) => caveat !== false);
}

/** What the recommendation would change, as a sentence. */
export function describeRecommendation(report: TuningReport): string {
  const { recorded, recommended, obstacle, availableMemoryBytes } = report;
  const memory = formatBytes(availableMemoryBytes);
  switch (obstacle) {
    case 'already-cheap':
      return `No setting is needed: the collector costs under ${formatPercent(TARGET_COST_FRACTION)} in CPU and pauses.`;
    case 'explicit-gc':
      return 'No setting will help: most of these collections were requested, and run whatever GOGC is.';
    case 'insufficient-memory':
      return `No setting will help within ${memory}: the heap already peaks at ${formatBytes(recorded.peakHeapBytes)}. Allocate less, keep less, or add memory.`;
    default:
      return `If the process can have ${memory}, run with ${formatSettings(recommended)}: ${describePrediction(report)}.${listCaveats(report).join('')}`;
  }
}
