import type { CounterPeaks } from '../../src/api/timeline';
import { formatValue } from '../../src/text/units';
import { roundToDevicePixel, type Surface } from '../components/Canvas';
import { convertTimeToPx } from '../state/ranges';
import { countBuckets, type Grid, getBucketAt } from './grid';
import type { LaneArea } from './paintSpans';

/** A lower bound on the y scale, so that a count of one does not fill the lane. */
const MIN_SCALE = 4;

/** Adds to each series all those before it. */
function accumulateSeries(series: CounterPeaks['series']): CounterPeaks['series'] {
  let below: Float32Array | undefined;
  return series.map((entry) => {
    below = entry.peak.map((value, bucket) => value + (below?.[bucket] ?? 0));
    return { ...entry, peak: below };
  });
}

/**
 * Scaled to the highest value in view, which is written in its corner. Each area rises from zero, and the lower is in
 * front of the higher.
 */
export function paintCounter(surface: Surface, counter: CounterPeaks, grid: Grid, laneArea: LaneArea): void {
  const { unit } = counter;
  const series = counter.isStacked ? accumulateSeries(counter.series) : counter.series;
  const { context, theme, widthPx } = surface;
  const { view, topPx, heightPx } = laneArea;
  const first = Math.max(0, getBucketAt(grid, view.fromNs));
  const end = Math.min(countBuckets(grid), getBucketAt(grid, view.toNs) + 1);
  let highest = 0;
  for (const { peak } of series) {
    for (let bucket = first; bucket < end; bucket++) if (peak[bucket] > highest) highest = peak[bucket];
  }
  if (highest === 0) return;

  const getEdgePx = (bucket: number): number =>
    roundToDevicePixel(convertTimeToPx(grid.fromNs + bucket * grid.bucketNs, view, widthPx));
  const levels = series.map(({ peak }) =>
    peak.map((value) => Math.ceil((value / Math.max(highest, MIN_SCALE)) * heightPx)),
  );
  const fillArea = (leftPx: number, rightPx: number, lowPx: number, highPx: number): void => {
    if (highPx > lowPx) context.fillRect(leftPx, topPx + heightPx - highPx, rightPx - leftPx, highPx - lowPx);
  };
  /** The height of an area that is occluded by those in front of it. Of two equal ones, the earlier is in front. */
  const getOccludedPx = (index: number, bucket: number): number => {
    let coveredPx = 0;
    for (let other = 0; other < series.length; other++) {
      const otherPx = levels[other][bucket];
      const isInFront = other < index ? otherPx <= levels[index][bucket] : otherPx < levels[index][bucket];
      if (isInFront && series[other].style === 'area') coveredPx = Math.max(coveredPx, otherPx);
    }
    return coveredPx;
  };
  for (const [index, { colorCategory, style }] of series.entries()) {
    context.fillStyle = theme.colorCategories[colorCategory].css;
    const level = levels[index];
    const getBaselinePx = (bucket: number): number =>
      style === 'area' ? getOccludedPx(index, bucket) : level[bucket] - 1;
    for (let from = first, to = first + 1; from < end; from = to++) {
      const [leftPx, lowPx] = [getEdgePx(from), getBaselinePx(from)];
      while (to < end && level[to] === level[from] && getBaselinePx(to) === lowPx) to++;
      fillArea(leftPx, getEdgePx(to), lowPx, level[from]);
      if (style === 'line')
        fillArea(leftPx, leftPx + 1, Math.min(level[from - 1], level[from]), Math.max(level[from - 1], level[from]));
    }
  }

  const label = formatValue(highest, unit);
  context.fillStyle = theme.background.css;
  context.fillRect(0, topPx, context.measureText(label).width + 8, 13);
  context.fillStyle = theme.text.css;
  context.fillText(label, 4, topPx + 7);
}
