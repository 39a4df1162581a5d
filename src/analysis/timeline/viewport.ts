import { ColorCategory } from '../../api/colorCategory';
import type { LaneId } from '../../api/references';
import type { TimeRange } from '../../api/selection';
import type { ExactSpans, LaneData, OverviewData, SpanDensity, Viewport } from '../../api/timeline';
import { type Overview, OverviewSeries } from '../../model/overview';
import type { Analysis } from '../analysis';
import { SPAN_CATEGORIES } from '../colorCategories';
import { type Coroutine, interleaveCoroutines } from '../coroutine';
import { getLengthNs, sumBy } from '../time';
import { Density } from './density';
import { createLaneId } from './laneIds';
import { getLaneContent, type LaneContent } from './laneKinds';
import { findFirstAfter, findFirstFrom, type IntervalSeries, type MarkerSeries } from './series';

const MAX_BUCKETS = 2 ** 14;
/** With fewer buckets than this for each item, a lane is sent as a density. */
const BUCKETS_PER_ITEM = 2;
const LABELLED_BUCKETS = 8;
/** Past this many buckets in all lanes, summaries may blur over more than one bucket, to keep the view quick. */
const SHARP_BUCKETS = 2 ** 14;
const MAX_BLUR_BUCKETS = 4;

interface View {
  range: TimeRange;
  buckets: number;
  bucketNs: number;
  resolutionNs: number;
  /** A scratch buffer for one density, which each series uses in turn. */
  time: Float32Array;
}

interface Visible {
  series: IntervalSeries;
  from: number;
  to: number;
}

function createExactSpans(visible: Visible[], count: number, view: View): ExactSpans {
  const [startNs, endNs] = [new Float64Array(count), new Float64Array(count)];
  const [colorCategory, label] = [new Uint8Array(count), new Uint16Array(count)];
  const labels = new Map([['', 0]]);
  let row = 0;
  for (const { series, from, to } of visible) {
    for (let index = from; index < to; index++, row++) {
      startNs[row] = series.startNs(index);
      endNs[row] = series.endNs(index);
      colorCategory[row] = series.colorCategories[series.slot(index)];
      if (endNs[row] - startNs[row] < LABELLED_BUCKETS * view.bucketNs && colorCategory[row] !== ColorCategory.Phase)
        continue;
      const text = series.label(index);
      label[row] = labels.get(text) ?? labels.size;
      labels.set(text, label[row]);
    }
  }
  return { type: 'exact', startNs, endNs, colorCategory, label, labels: [...labels.keys()] };
}

/** Takes each bucket's fraction out of `remaining`, so that what lies over other items leaves them the rest. */
function allocateFractions(time: Float32Array, remaining: Uint8Array): Uint8Array | undefined {
  let fractions: Uint8Array | undefined;
  for (let bucket = 0; bucket < time.length; bucket++) {
    if (time[bucket] === 0) continue;
    const fraction = Math.min(remaining[bucket], (time[bucket] * 255 + 0.5) | 0);
    remaining[bucket] -= fraction;
    fractions ??= new Uint8Array(time.length);
    fractions[bucket] = fraction || 1;
  }
  return fractions;
}

function createSpanDensity(visible: Visible[], { range, buckets, resolutionNs, time }: View): SpanDensity {
  const layers: SpanDensity['layers'] = [];
  const remaining = new Uint8Array(buckets).fill(255);
  for (const { series, from, to } of visible.toReversed()) {
    time.fill(0, 0, series.colorCategories.length * buckets);
    series.mipmap.draw(new Density(range, buckets, series.colorCategories.length, time), from, to, resolutionNs);
    for (const [slot, colorCategory] of series.colorCategories.entries()) {
      const fraction = allocateFractions(time.subarray(slot * buckets, (slot + 1) * buckets), remaining);
      if (fraction) layers.push({ colorCategory, fraction });
    }
  }
  return { type: 'density', layers: layers.sort((a, b) => a.colorCategory - b.colorCategory) };
}

function drawSeries(seriesList: IntervalSeries[], view: View): ExactSpans | SpanDensity {
  const visible = seriesList.map((series) => {
    const from = series.findFirstOverlapping(view.range.fromNs);
    return { series, from, to: Math.max(from, findFirstAfter(series, view.range.toNs)) };
  });
  const count = sumBy(visible, ({ from, to }) => to - from);
  return count * BUCKETS_PER_ITEM <= view.buckets
    ? createExactSpans(visible, count, view)
    : createSpanDensity(visible, view);
}

/** Gallops from each marker to the first of a later bucket. */
function listMarkedBuckets(markers: MarkerSeries, { range, buckets, bucketNs }: View): Uint16Array {
  const marked: number[] = [];
  for (let index = findFirstFrom(markers, range.fromNs); index < markers.count; index++) {
    const bucket = Math.floor((markers.startNs(index) - range.fromNs) / bucketNs);
    if (bucket >= buckets) break;
    if (bucket !== marked.at(-1)) marked.push(bucket);
    const endNs = range.fromNs + (bucket + 1) * bucketNs;
    for (let step = 1, isGrowing = true; step > 0; step = isGrowing ? step * 2 : step >> 1) {
      if (index + step < markers.count && markers.startNs(index + step) < endNs) index += step;
      else isGrowing = false;
    }
  }
  return Uint16Array.from(marked);
}

function drawLane({ seriesList, markers, counter }: LaneContent, view: View, loaded: TimeRange): LaneData {
  const peaks = counter?.(view.range, view.buckets);
  const getBucket = (timeNs: number): number => Math.max(0, (timeNs - view.range.fromNs) / view.bucketNs);
  for (const { peak } of peaks?.series ?? []) {
    peak.fill(Number.NaN, 0, Math.floor(getBucket(loaded.fromNs))).fill(Number.NaN, Math.ceil(getBucket(loaded.toNs)));
  }
  return {
    body: peaks ?? (seriesList && drawSeries(seriesList, view)),
    markers: markers?.map((row) => ({ colorCategory: row.colorCategory, buckets: listMarkedBuckets(row, view) })),
  };
}

export function* buildViewport(
  analysis: Analysis,
  requestedRange: TimeRange,
  requestedBuckets: number,
  ids: LaneId[],
): Coroutine<Viewport> {
  const range =
    getLengthNs(requestedRange) > 0
      ? requestedRange
      : { fromNs: requestedRange.fromNs, toNs: requestedRange.fromNs + 1 };
  const buckets = Math.min(MAX_BUCKETS, Math.max(1, Math.round(requestedBuckets)));
  const bucketNs = getLengthNs(range) / buckets;
  const blur = Math.min(MAX_BLUR_BUCKETS, Math.max(1, (ids.length * buckets) / SHARP_BUCKETS));
  const view = {
    range,
    buckets,
    bucketNs,
    resolutionNs: blur * bucketNs,
    time: new Float32Array(buckets * SPAN_CATEGORIES.length),
  };
  const contents = yield* interleaveCoroutines(ids.map((id) => getLaneContent(analysis, id)));
  const lanes = contents.map((content) => drawLane(content, view, analysis.trace.range));
  const { seriesList = [] } = yield* getLaneContent(analysis, createLaneId('gc'));
  return { lanes, bands: drawSeries(seriesList, view) };
}

export function getOverviewData(
  overview: Overview,
  durationNs: number,
  requestedBins: number,
): Omit<OverviewData, 'isGrowing'> {
  const bins = Math.min(MAX_BUCKETS, Math.max(1, Math.round(requestedBins)));
  const range = { fromNs: 0, toNs: Math.max(1, durationNs) };
  const filled = Math.min(overview.series[0].length, Math.ceil(range.toNs / overview.binNs));
  const boundsNs = new Float64Array(2 * filled).map((_, at) => Math.min(range.toNs, ((at + 1) >> 1) * overview.binNs));
  const resampleSeries = (series: OverviewSeries): Float32Array => {
    const time = new Float32Array(bins);
    const density = new Density(range, bins, 1, time);
    const sums = { boundsNs, slotNs: new Float32Array(overview.series[series]) };
    for (let bin = 0; bin < filled; bin++) density.addSum(sums, bin);
    return time;
  };
  return {
    binNs: range.toNs / bins,
    busy: resampleSeries(OverviewSeries.Busy),
    collecting: resampleSeries(OverviewSeries.Collecting),
    stalled: resampleSeries(OverviewSeries.Stalled),
  };
}
