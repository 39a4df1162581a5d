/** Separates a change from run-to-run variation. docs/compare.md has the rules and the measurements behind them. */

import { max, median, min } from 'simple-statistics';
import type { Assessment, Metric, MetricChange, Side } from '../../api/comparison';
import { MAX_UNUSED_BYTES_PER_CYCLE } from '../../model/heapAllocations';
import { SIGNIFICANCE_LEVEL } from '../../text/comparison';
import { MIB } from '../../text/units';
import { sumBy } from '../time';
import { computeMedianInterval, computePValue } from './rankStatistics';

/** With fewer collections than this on both sides, a metric that depends on them is mostly chance. */
export const MIN_COLLECTIONS = 10;

/** A cost per allocated byte that changes by this ratio is not of the same program under the same load. */
const MIN_THROUGHPUT_COST_RATIO = 3;

interface NoiseModel {
  /** The ratio of the two sides below which a change is noise, whatever the number of runs. */
  minRatio: number;
  /** The ratio that a change must exceed if there are too few runs for a rank test. */
  singleRunRatio: number;
  /** Replaces `singleRunRatio` for a total per second, which also varies with the work that happened to arrive. */
  perSecondRatio?: number;
  /** Replaces `singleRunRatio` if `hasCorroboration`. */
  corroboratedRatio?: number;
  /** The absolute difference below which a change is noise: of a whole run's total, and of any other value. */
  floor: { total: number; value: number };
  dependsOnCollections?: boolean;
  dependsOnLoad?: boolean;
  /** Machine load alone can change it by any ratio, so where allocation is recorded it must be corroborated. */
  needsCorroboration?: boolean;
  isHeapSize?: boolean;
}

const TIME = { minRatio: 1.1, singleRunRatio: 6, corroboratedRatio: 2, dependsOnLoad: true, needsCorroboration: true };
const HEAP = {
  minRatio: 1.1,
  singleRunRatio: 2,
  corroboratedRatio: 1.25,
  floor: { total: 0, value: 4 * MIB },
  dependsOnLoad: true,
  isHeapSize: true,
};

const MODELS = {
  allocation: { minRatio: 1.01, singleRunRatio: 1.05, perSecondRatio: 1.3, floor: { total: MIB / 4, value: 1 } },
  objects: { minRatio: 1.01, singleRunRatio: 1.05, floor: { total: 0, value: 0 } },
  // Each side's count can be off by one.
  collections: {
    minRatio: 1.05,
    singleRunRatio: 1.5,
    perSecondRatio: 2,
    corroboratedRatio: 1.1,
    floor: { total: 2, value: 2 },
    dependsOnCollections: true,
  },
  heap: HEAP,
  // One cycle whose marking is descheduled sets the peak.
  peakHeap: { ...HEAP, singleRunRatio: 4 },
  gcTime: { ...TIME, floor: { total: 10e6, value: 50e3 }, dependsOnCollections: true },
  latency: { ...TIME, floor: { total: 0, value: 1e3 } },
  operationTime: { ...TIME, minRatio: 1.02, floor: { total: 0, value: 0.5 }, needsCorroboration: false },
  rate: { ...TIME, floor: { total: 0, value: 0 } },
} satisfies Record<string, NoiseModel>;

const MODELS_BY_ID: Record<string, NoiseModel> = {
  allocation: MODELS.allocation,
  'op-bytes': MODELS.allocation,
  'op-objects': MODELS.objects,
  'op-time': MODELS.operationTime,
  'peak-heap': MODELS.peakHeap,
  p50: MODELS.latency,
  p99: MODELS.latency,
};

const MODELS_BY_UNIT: Partial<Record<Metric['unit'], NoiseModel>> = {
  count: MODELS.collections,
  bytes: MODELS.heap,
  ns: MODELS.gcTime,
  bytesPerSec: MODELS.rate,
  ratio: MODELS.rate,
};

function getNoiseModel({ id, unit }: Pick<Metric, 'id' | 'unit'>): NoiseModel | undefined {
  return MODELS_BY_ID[id] ?? MODELS_BY_UNIT[unit];
}

export function dependsOnLoad(metric: Pick<Metric, 'id' | 'unit'>): boolean {
  return getNoiseModel(metric)?.dependsOnLoad ?? false;
}

/** One metric in every run of both sides. */
export interface MetricSeries extends Omit<Metric, 'value'> {
  /** Totals are already divided by their run's work. */
  values: Record<Side, number[]>;
  recordedValues: Record<Side, number[]>;
  /** The least work of any run, which turns the floor of a total into the unit of `values`. */
  minWork: number;
  isPerSecond: boolean;
}

interface NoiseContext {
  /** The larger of the two sides' median collection counts. Undefined if they are not recorded. */
  collectionCount?: number;
  allocation?: Assessment;
  /** See `listThroughputIds`. If the collections moved against the allocation, `allocation` is their direction. */
  throughputIds?: string[];
  collections?: Assessment;
  /** The part of a change in allocation that the change in collections can account for. */
  unusedBytes?: number;
  /** The live heap after, divided by the live heap before. */
  liveHeapRatio?: number;
}

export function getRelativeChange(before: number | null, after: number | null): number | null {
  if (before === null || after === null) return null;
  if (before === 0) return after === 0 ? 0 : null;
  return after / before - 1;
}

function getOpposite(direction: 'better' | 'worse'): Assessment {
  return direction === 'worse' ? 'better' : 'worse';
}

/** Whether a clear change of allocation or of the collection count predicts a change in `direction`. */
function hasCorroboration(
  model: NoiseModel,
  direction: 'better' | 'worse',
  { allocation, collections }: NoiseContext,
): boolean {
  if (!model.isHeapSize) return allocation === direction || collections === direction;
  // Fewer collections for the same allocation take a larger heap.
  return collections === getOpposite(direction) && allocation !== collections;
}

/**
 * The ratio of collection counts that machine load can account for. Slow marking keeps more new objects as live, which
 * raises the next heap goal: the count falls as the live heap rises.
 */
function getLoadFactor(isIncrease: boolean, { liveHeapRatio = 1 }: NoiseContext): number {
  return Math.min(Math.max(isIncrease ? 1 / liveHeapRatio : liveHeapRatio, 1), HEAP.singleRunRatio);
}

function assessSeries(series: MetricSeries, pValue: number | null, context: NoiseContext): Assessment {
  const { values, isTotal, minWork, higherIsBetter = false } = series;
  const model = getNoiseModel(series);
  if (!model || values.before.length === 0 || values.after.length === 0) return 'not-assessed';
  const isIncrease = median(values.after) > median(values.before);
  const [lower, higher] = isIncrease ? [values.before, values.after] : [values.after, values.before];
  const direction = isIncrease === higherIsBetter ? 'better' : 'worse';
  const exceedsRatio = (ratio: number): boolean => median(higher) > median(lower) * ratio;
  const unusedBytes = model === MODELS.allocation ? (context.unusedBytes ?? 0) : 0;
  const floor = isTotal ? model.floor.total / minWork + unusedBytes : model.floor.value;
  const isMaterial = median(higher) - median(lower) > floor && exceedsRatio(model.minRatio);

  const isCorroborated = hasCorroboration(model, direction, context);
  const uncorroboratedRatio = (series.isPerSecond && model.perSecondRatio) || model.singleRunRatio;
  const loadFactor = model === MODELS.collections ? getLoadFactor(isIncrease, context) : 1;
  const ratio = (isCorroborated && model.corroboratedRatio) || uncorroboratedRatio * loadFactor;
  // A rank test would detect a difference in load between the sides. The count has varied less than its factor squared.
  const isSignificant =
    pValue === null
      ? min(higher) > max(lower) && exceedsRatio(ratio)
      : pValue < SIGNIFICANCE_LEVEL && exceedsRatio(isCorroborated ? 1 : loadFactor ** 2);
  if (isMaterial && isSignificant) {
    const hasAllocation = (context.allocation ?? 'not-assessed') !== 'not-assessed';
    return pValue === null && model.needsCorroboration && hasAllocation && !isCorroborated ? 'too-few-runs' : direction;
  }
  const { collectionCount = Number.POSITIVE_INFINITY } = context;
  // A log omits fast collections, so their count cannot explain away waits that it does record, or a doubling.
  const isLargeTimeChange =
    isMaterial && model.dependsOnLoad && (collectionCount === 0 || exceedsRatio(TIME.corroboratedRatio));
  if (model.dependsOnCollections && collectionCount < MIN_COLLECTIONS && !isLargeTimeChange)
    return 'too-few-collections';
  return isMaterial && pValue === null ? 'too-few-runs' : 'within-noise';
}

function assessMetric(series: MetricSeries, context: NoiseContext): MetricChange {
  const { id, subject, label, unit, higherIsBetter, values } = series;
  const [before, after] = [values.before, values.after].map((side) => (side.length > 0 ? median(side) : null));
  const pValue = computePValue(values.before, values.after);
  return {
    id,
    subject,
    label,
    unit,
    higherIsBetter,
    before,
    after,
    change: getRelativeChange(before, after),
    assessment: context.throughputIds?.includes(id) ? 'throughput' : assessSeries(series, pValue, context),
    runs: { before: values.before.length, after: values.after.length },
    intervals: { before: computeMedianInterval(values.before), after: computeMedianInterval(values.after) },
    pValue,
  };
}

function getDifference(series: MetricSeries | undefined): number {
  const { before = [], after = [] } = series?.values ?? {};
  return before.length > 0 && after.length > 0 ? median(after) - median(before) : 0;
}

/** The after side's sum of these metrics, divided by the before side's. Undefined if no metric is on both. */
function getRatio(related: MetricSeries[], ids: string[]): number | undefined {
  const recorded = related.filter(
    ({ id, values }) => ids.includes(id) && values.before.length * values.after.length > 0,
  );
  const [before, after] = (['before', 'after'] as const).map((side) =>
    sumBy(recorded, ({ values }) => median(values[side])),
  );
  return before > 0 ? after / before : undefined;
}

/**
 * Under equal load, the collector's cost follows the allocation. Where it does not, the load was not equal: a program
 * that is never idle allocates as fast as the collector lets it run. Returns the metrics that only show that speed.
 */
function listThroughputIds(related: MetricSeries[]): string[] {
  const ratios = [['allocation'], ['cycles'], ['pause-time', 'gc-time', 'gc-cpu-time']].map(
    (ids) => getRatio(related, ids) ?? Number.NaN,
  );
  // Oriented so that the allocation rose.
  const [bytes, cycles, cost] = ratios[0] > 1 ? ratios : ratios.map((ratio) => 1 / ratio);
  if (cycles < 1 && cost < 1) return ['allocation'];
  return cost < 1 && bytes / cost >= MIN_THROUGHPUT_COST_RATIO ? ['allocation', 'cycles'] : [];
}

/** `related` are the metrics of one subject. Undefined if they do not count collections. */
function createContext(related: MetricSeries[]): NoiseContext | undefined {
  const [bytes, cycles, live] = ['allocation', 'cycles', 'live-heap'].map((id) =>
    related.find((series) => series.id === id),
  );
  if (!cycles) return undefined;
  const collectionCount = max(
    Object.values(cycles.recordedValues).map((counts) => (counts.length > 0 ? median(counts) : 0)),
  );
  const unusedBytes = MAX_UNUSED_BYTES_PER_CYCLE * Math.max(0, Math.sign(getDifference(bytes)) * getDifference(cycles));
  const measured = bytes && assessMetric(bytes, { unusedBytes }).assessment;
  const isChanged = measured === 'better' || measured === 'worse';
  const throughputIds = isChanged && cycles.isPerSecond ? listThroughputIds(related) : [];
  const isReversed = isChanged && throughputIds.length > 0;
  const allocation = throughputIds.includes('cycles') ? 'throughput' : isReversed ? getOpposite(measured) : measured;
  const [liveBefore, liveAfter] = [live?.values.before, live?.values.after].map((sizes) =>
    sizes?.length ? median(sizes) : 0,
  );
  const context = {
    collectionCount,
    allocation,
    unusedBytes,
    throughputIds,
    liveHeapRatio: liveBefore && liveAfter ? liveAfter / liveBefore : 1,
  };
  return { ...context, collections: assessMetric(cycles, context).assessment };
}

export function assessMetrics(allSeries: MetricSeries[]): MetricChange[] {
  const groups = [...Map.groupBy(allSeries, ({ subject }) => subject)];
  const contexts = new Map(groups.map(([subject, related]) => [subject, createContext(related)]));
  return allSeries.map((series) => assessMetric(series, contexts.get(series.subject) ?? contexts.get(undefined) ?? {}));
}

/** `threshold` is a fraction. Any rise from 0 exceeds it. */
export function exceedsThreshold({ before, after, higherIsBetter }: MetricChange, threshold: number): boolean {
  if (before === null || after === null) return false;
  return higherIsBetter ? after < before * (1 - threshold) : after > before * (1 + threshold);
}

/**
 * Whether the metric fails a gate. A load-dependent metric is hardly ever significant in a single run, so there
 * `threshold` stands for the noise that the user expects.
 */
export function isRegression(metric: MetricChange, threshold: number): boolean {
  const { assessment } = metric;
  const isTrusted = assessment === 'not-assessed' || (assessment === 'too-few-runs' && dependsOnLoad(metric));
  return exceedsThreshold(metric, threshold) && (assessment === 'worse' || isTrusted);
}
