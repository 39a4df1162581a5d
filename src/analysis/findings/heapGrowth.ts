/** Tells a live heap that keeps rising from one that warms up, fluctuates or is collected in a sawtooth. */

import { linearRegression, medianAbsoluteDeviation, sampleCorrelation } from 'simple-statistics';
import type { CurvePoint } from '../../api/page';
import type { TimeRange } from '../../api/selection';
import { formatBytes, formatValue, MIB } from '../../text/units';
import { memoizeByOwner } from '../coroutine';
import { type CollectionColumns, getCollectionColumns } from '../indexes/collectionColumns';
import { getLengthNs, overlapsRange } from '../time';
import { assessImpact, isPaced } from './impact';
import type { Diagnosis, RuleContext } from './rule';
import { createCollectionLink, getHighestSeverity } from './rule';

export interface HeapGrowth {
  firstBytes: number;
  lastBytes: number;
  /** Over the second half. */
  bytesPerSec: number;
  /** The lowest size after a collection in each part of the range. */
  points: CurvePoint[];
}

const BIN_COUNT = 12;
const MIN_POINTS = 5;
const MAX_STARTUP_POINTS = 2;
const MIN_GROWTH_BYTES = 4 * MIB;
const MIN_GROWTH_FRACTION = 0.2;
/** A rise that slows to less than this fraction of its mean rate is levelling off. */
const MIN_FINAL_RATE_FRACTION = 0.4;
/** A heap that fluctuates around one size can end on a rise, but falls about as far. */
const MIN_RISE_PER_FALL = 4;
/** With fewer points, the end of a warm-up may lie among the last three. */
const MIN_LONG_SERIES_POINTS = 8;
const MIN_TREND_CORRELATION = 0.9;
const FINAL_TREND_POINTS = 4;

type GrowthContext = Pick<RuleContext, 'trace' | 'range'>;
type RunMinima = { range: TimeRange; points: CurvePoint[] };
type GrowthDetector = (points: CurvePoint[], range: TimeRange) => HeapGrowth | undefined;

export function isNotableRise(firstBytes: number, lastBytes: number): boolean {
  return lastBytes - firstBytes >= Math.max(MIN_GROWTH_BYTES, MIN_GROWTH_FRACTION * firstBytes);
}

/** The minimum of a bin drops the garbage that only some collections free. */
function listBinMinima({ count, startNs, endNs, heapAfterBytes }: CollectionColumns, range: TimeRange): CurvePoint[] {
  const bins = new Array<CurvePoint | undefined>(BIN_COUNT);
  for (let row = 0; row < count; row++) {
    if (endNs[row] > range.toNs || !overlapsRange(startNs[row], endNs[row], range)) continue;
    const bin = Math.min(BIN_COUNT - 1, Math.floor(((endNs[row] - range.fromNs) / getLengthNs(range)) * BIN_COUNT));
    if (heapAfterBytes[row] < (bins[bin]?.y ?? Infinity)) bins[bin] = { x: endNs[row], y: heapAfterBytes[row] };
  }
  return bins.filter((point) => point !== undefined);
}

function fitLine(points: CurvePoint[]): { slope: number; noiseBytes: number } {
  const { m: slope, b: intercept } = linearRegression(points.map(({ x, y }) => [x, y]));
  return { slope, noiseBytes: medianAbsoluteDeviation(points.map(({ x, y }) => y - slope * x - intercept)) };
}

function getLargestFallBytes(points: CurvePoint[]): number {
  return Math.max(...points.map(({ y }, index) => y - Math.min(...points.slice(index).map((later) => later.y))));
}

function detectRegularRise(points: CurvePoint[], range: TimeRange): HeapGrowth | undefined {
  if (points.length < MIN_POINTS) return undefined;
  const [first, last] = [points[0], points[points.length - 1]];
  const growthBytes = last.y - first.y;
  if (!isNotableRise(first.y, last.y) || growthBytes < MIN_RISE_PER_FALL * getLargestFallBytes(points))
    return undefined;
  // Collections become rarer as the heap grows, so the last may lie one of their intervals before the end.
  const lastIntervalNs = last.x - points[points.length - 2].x;
  if (range.toNs - last.x > Math.max(getLengthNs(range) / 4, 2 * lastIntervalNs)) return undefined;
  const secondHalf = points.slice(Math.floor((points.length - 1) / 2));
  const { slope, noiseBytes } = fitLine(secondHalf);
  const minSlope = (MIN_FINAL_RATE_FRACTION * growthBytes) / (last.x - first.x);
  const riseCount = secondHalf.filter(({ y }, index) => index > 0 && y > secondHalf[index - 1].y).length;
  const isSteadyRise =
    riseCount >= 0.75 * (secondHalf.length - 1) && slope * (last.x - secondHalf[0].x) > 6 * noiseBytes;
  if (!isSteadyRise || slope < minSlope || fitLine(points.slice(-3)).slope < minSlope) return undefined;
  return { firstBytes: first.y, lastBytes: last.y, bytesPerSec: slope * 1e9, points };
}

/** In a short series, the last two points must keep the rate as well. */
function detectSteadyRise(points: CurvePoint[], range: TimeRange): HeapGrowth | undefined {
  const growth = detectRegularRise(points, range);
  if (!growth || points.length >= MIN_LONG_SERIES_POINTS) return growth;
  return fitLine(points.slice(-2)).slope >= MIN_FINAL_RATE_FRACTION * fitLine(points).slope ? growth : undefined;
}

/** A rise whose points are too few for `detectSteadyRise`, or scatter too much, as under a concurrent collector. */
export function detectNoisyRise(points: CurvePoint[], range: TimeRange): HeapGrowth | undefined {
  if (points.length < MIN_POINTS) return undefined;
  const [firstBytes, lastBytes] = [points[0].y, points[points.length - 1].y];
  const { slope } = fitLine(points);
  const isRising =
    isNotableRise(firstBytes, lastBytes) &&
    sampleCorrelation(
      points.map(({ x }) => x),
      points.map(({ y }) => y),
    ) >= MIN_TREND_CORRELATION &&
    fitLine(points.slice(-FINAL_TREND_POINTS)).slope >= MIN_FINAL_RATE_FRACTION * slope;
  return isRising ? { firstBytes, lastBytes, bytesPerSec: slope * 1e9, points } : detectRegularRise(points, range);
}

/** What a program loads as it starts would make any later rise look like levelling off, so that part may be left out. */
function detectInRun({ points, range }: RunMinima, detectRise: GrowthDetector): HeapGrowth | undefined {
  for (let skippedCount = 0; skippedCount <= MAX_STARTUP_POINTS; skippedCount++) {
    const growth = detectRise(points.slice(skippedCount), range);
    if (growth) return growth;
  }
  return undefined;
}

/** A log may hold several runs of the process. A leak often ends one, so the longest counts as well as the last. */
const listRunMinima = memoizeByOwner(({ trace, range }: GrowthContext): RunMinima[] => {
  const startsNs = [range.fromNs, ...trace.processStartsNs.filter((ns) => ns > range.fromNs && ns < range.toNs)];
  const runs = startsNs.map((fromNs, index) => ({ fromNs, toNs: startsNs[index + 1] ?? range.toNs }));
  const longest = runs.reduce((a, b) => (getLengthNs(b) > getLengthNs(a) ? b : a));
  return Array.from(new Set([longest, runs[runs.length - 1]]), (run) => ({
    range: run,
    points: listBinMinima(getCollectionColumns(trace), run),
  }));
});

export function detectHeapGrowth(
  context: GrowthContext,
  detectRise: GrowthDetector = detectSteadyRise,
): HeapGrowth | undefined {
  return listRunMinima(context)
    .map((run) => detectInRun(run, detectRise))
    .find(Boolean);
}

export function createLiveHeapChart(points: CurvePoint[]): Diagnosis['chart'] {
  return { xUnit: 'time', yUnit: 'bytes', series: [{ label: 'live heap', points }] };
}

/** A runtime adds the advice, and any code that it can name. */
export function createHeapGrowthFinding(
  context: RuleContext,
  { firstBytes, lastBytes, bytesPerSec, points }: HeapGrowth,
): Diagnosis {
  const impact = assessImpact(context, isPaced);
  return {
    id: 'heap-growth',
    role: 'cause',
    severity: getHighestSeverity('medium', impact.severity),
    headline: `The live heap keeps growing, by ${formatValue(bytesPerSec, 'bytesPerSec')} at the end of the recording.`,
    detail: `After a collection it went from ${formatBytes(firstBytes)} to ${formatBytes(lastBytes)}, and did not level off. At that rate it gains ${formatBytes(bytesPerSec * 3600)} an hour.`,
    lostNs: impact.lostNs,
    chart: createLiveHeapChart(points),
    evidence: createCollectionLink(
      context.trace,
      context.trace.collections.findLast(({ heapAfterBytes }) => heapAfterBytes === lastBytes),
    ),
    blamesGc: impact.severity !== 'info',
    topic: 'a growing heap',
  };
}
