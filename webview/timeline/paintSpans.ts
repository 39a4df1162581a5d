import { ColorCategory } from '../../src/api/colorCategory';
import type { TimeRange } from '../../src/api/selection';
import type { ExactSpans, LaneData, SpanDensity } from '../../src/api/timeline';

import { paintLabel, roundToDevicePixel, type Surface } from '../components/Canvas';
import { formatShortFunction } from '../components/frameNames';
import { convertTimeToPx, getLengthNs } from '../state/ranges';
import type { Color, Theme } from '../state/theme';
import { layoutDensity } from './density';
import type { Grid } from './grid';
import { ROW_PX } from './lanes';

const SPAN_PX = ROW_PX - 3;

/** Spans at least this wide are separated from the next by a gap. */
const MIN_SEPARATED_PX = 5;

/** A lane's area on the canvas, and its time range. */
export interface LaneArea {
  view: TimeRange;
  topPx: number;
  heightPx: number;
}

const drawOrders = new WeakMap<ExactSpans, Uint32Array>();

/** Groups spans by color, the GC's last so that they win a shared pixel. A span still follows those it lies over. */
function getDrawOrder(spans: ExactSpans): Uint32Array {
  const known = drawOrders.get(spans);
  if (known) return known;
  const { startNs, endNs, colorCategory } = spans;
  let overlaps = false;
  for (let span = 1; span < colorCategory.length; span++) overlaps ||= startNs[span] < endNs[span - 1];
  const order = Uint32Array.from(colorCategory.keys());
  if (!overlaps) order.sort((one, other) => colorCategory[other] - colorCategory[one] || one - other);
  drawOrders.set(spans, order);
  return order;
}

function getSpanColor(spans: ExactSpans, span: number, theme: Theme): Color {
  if (spans.colorCategory[span] !== ColorCategory.Phase) return theme.colorCategories[spans.colorCategory[span]];
  const name = spans.labels[spans.label[span]] ?? '';
  let hash = 0;
  for (let index = 0; index < name.length; index++) hash = (hash * 3 + name.charCodeAt(index)) % 65521;
  return theme.phases[hash % theme.phases.length];
}

/** How long the span shows before a later one that is wide enough to hide its label, as a young cycle does an old one's. */
function getUncoveredNs({ startNs, endNs }: ExactSpans, span: number, view: TimeRange, pxPerNs: number): number {
  const fromNs = Math.max(startNs[span], view.fromNs);
  for (let later = span + 1; startNs[later] >= startNs[span] && startNs[later] < endNs[span]; later++) {
    if ((endNs[later] - Math.max(startNs[later], fromNs)) * pxPerNs >= MIN_SEPARATED_PX) return startNs[later] - fromNs;
  }
  return Number.POSITIVE_INFINITY;
}

export function paintExact(surface: Surface, spans: ExactSpans, { view, topPx, heightPx }: LaneArea): void {
  const { context, theme, widthPx } = surface;
  const pxPerNs = widthPx / getLengthNs(view);
  let current: Color | undefined;
  let paintedToPx = 0;
  for (const span of getDrawOrder(spans)) {
    if (spans.endNs[span] < view.fromNs || spans.startNs[span] > view.toNs) continue;
    const leftPx = Math.max(0, roundToDevicePixel((spans.startNs[span] - view.fromNs) * pxPerNs));
    const rightPx = Math.max(
      leftPx + 1,
      Math.min(widthPx + 1, roundToDevicePixel((spans.endNs[span] - view.fromNs) * pxPerNs)),
    );
    const color = getSpanColor(spans, span, theme);
    if (color === current && rightPx === paintedToPx) continue;
    if (color !== current) context.fillStyle = color.css;
    current = color;
    paintedToPx = rightPx;
    const spanPx = rightPx - leftPx;
    context.fillRect(leftPx, topPx, spanPx < MIN_SEPARATED_PX ? spanPx : spanPx - 1, heightPx);
    const label = spanPx > heightPx && spans.labels[spans.label[span]];
    if (!label) continue;
    context.fillStyle = color.textColor;
    const text = spans.colorCategory[span] === ColorCategory.Running ? formatShortFunction(label) : label;
    paintLabel(
      surface,
      text,
      leftPx,
      Math.min(spanPx, getUncoveredNs(spans, span, view, pxPerNs) * pxPerNs),
      topPx + heightPx / 2 + 0.5,
    );
    current = undefined;
  }
}

const bitmaps = new WeakMap<SpanDensity, { theme: Theme; bitmap: ImageBitmap }>();

/** A lane's buckets are rendered to a bitmap once. Each frame only scales it. */
function getCachedBitmap(
  density: SpanDensity,
  theme: Theme,
  renderPixels: typeof renderLanePixels,
): ImageBitmap | undefined {
  const known = bitmaps.get(density);
  if (known?.theme === theme) return known.bitmap;
  const buckets = density.layers[0]?.fraction.length;
  if (!buckets) return undefined;
  const image = new ImageData(new Uint8ClampedArray(renderPixels(density, theme).buffer), buckets);
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  const bitmap = canvas.transferToImageBitmap();
  bitmaps.set(density, { theme, bitmap });
  return bitmap;
}

function renderLanePixels(density: SpanDensity, theme: Theme): Uint32Array<ArrayBuffer> {
  return layoutDensity(
    density,
    SPAN_PX,
    theme.colorCategories.map(({ pixel }) => pixel),
  );
}

function interval({ context, widthPx }: Surface, bitmap: ImageBitmap | undefined, grid: Grid, series: LaneArea): void {
  const [leftPx, rightPx] = [grid.fromNs, grid.toNs].map((timeNs) => convertTimeToPx(timeNs, series.view, widthPx));
  if (bitmap) context.drawImage(bitmap, leftPx, series.topPx, rightPx - leftPx, series.heightPx);
}

export function paintDensity(surface: Surface, density: SpanDensity, grid: Grid, series: LaneArea): void {
  interval(surface, getCachedBitmap(density, surface.theme, renderLanePixels), grid, series);
}

/** Precomputes the lane's bitmap or draw order, so that its first frame does not have to. */
export function prepareToPaint({ body }: LaneData, theme: Theme): void {
  if (body?.type === 'exact') getDrawOrder(body);
  if (body?.type === 'density') getCachedBitmap(body, theme, renderLanePixels);
}

function getBandOpacity(colorCategory: ColorCategory): number {
  return colorCategory === ColorCategory.GcCycle ? 0.11 : 0.2;
}

/** One row of pixels, each in the bucket's strongest shade. */
function renderBandPixels({ layers }: SpanDensity, theme: Theme): Uint32Array<ArrayBuffer> {
  return Uint32Array.from(layers[0].fraction, (_, bucket) => {
    let strongest = 0;
    for (const { colorCategory, fraction } of layers) {
      const alpha = Math.ceil(fraction[bucket] * getBandOpacity(colorCategory));
      if (alpha > strongest >>> 24) strongest = (alpha << 24) | (theme.colorCategories[colorCategory].pixel & 0xffffff);
    }
    return strongest;
  });
}

/** Shades collections and pauses behind every lane. */
export function paintBands(surface: Surface, bands: ExactSpans | SpanDensity, grid: Grid, series: LaneArea): void {
  const { context, theme, widthPx } = surface;
  if (bands.type === 'density') {
    interval(surface, getCachedBitmap(bands, theme, renderBandPixels), grid, series);
    return;
  }
  for (const [span, colorCategory] of bands.colorCategory.entries()) {
    const leftPx = Math.max(0, convertTimeToPx(bands.startNs[span], series.view, widthPx));
    const rightPx = Math.min(widthPx, convertTimeToPx(bands.endNs[span], series.view, widthPx));
    if (rightPx < leftPx) continue;
    context.globalAlpha = getBandOpacity(colorCategory);
    context.fillStyle = theme.colorCategories[colorCategory].css;
    context.fillRect(leftPx, series.topPx, Math.max(0.5, rightPx - leftPx), series.heightPx);
  }
  context.globalAlpha = 1;
}
