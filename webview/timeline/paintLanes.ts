import { ColorCategory } from '../../src/api/colorCategory';
import type { TimeRange } from '../../src/api/selection';
import type { Surface } from '../components/Canvas';
import { convertTimeToPx } from '../state/ranges';
import { createAxis } from './axis';
import { AXIS_PX, type LaneGeometry } from './lanes';
import { paintCounter } from './paintCounter';
import { type LaneArea, paintBands, paintDensity, paintExact } from './paintSpans';
import type { Tile, Tiles } from './tiles';

/** The benchmark listens for measures of this name. */
const FRAME_MEASURE = 'gc-lens:frame';

export interface LaneScene {
  view: TimeRange;
  lanes: LaneGeometry[];
  rowsTopPx: number;
  tiles: Tiles;
}

function paintAxis({ context, theme, widthPx, heightPx }: Surface, view: TimeRange): void {
  for (const { timeNs, label } of createAxis(view, widthPx).ticks) {
    const xPx = Math.round(convertTimeToPx(timeNs, view, widthPx));
    context.fillStyle = theme.rule.css;
    context.fillRect(xPx, 4, 1, heightPx);
    context.fillStyle = theme.muted.css;
    if (xPx + 4 + context.measureText(label).width < widthPx) context.fillText(label, xPx + 4, AXIS_PX / 2 + 1);
  }
}

/** Over spans, logs align to the top of the lane and samples to its bottom. Without spans, markers are taller. */
function paintMarkers(
  { context, theme, widthPx }: Surface,
  { body, markers = [], grid }: Tile,
  series: LaneArea,
): void {
  const tallPx = body ? 5 : series.heightPx - 6;
  for (const { colorCategory, buckets } of markers) {
    const edgePx = colorCategory === ColorCategory.Log ? -1 : series.heightPx + 1 - tallPx;
    const topPx = series.topPx + (body ? edgePx : 3);
    context.fillStyle = theme.colorCategories[colorCategory].css;
    let paintedToPx = Number.NEGATIVE_INFINITY;
    for (const bucket of buckets) {
      const xPx = Math.round(convertTimeToPx(grid.fromNs + (bucket + 0.5) * grid.bucketNs, series.view, widthPx));
      if (xPx < paintedToPx || xPx < 0 || xPx > widthPx) continue;
      context.fillRect(xPx - 1, topPx, 2, tallPx);
      paintedToPx = xPx + 1;
    }
  }
}

function paintLane(surface: Surface, { lane, topPx, heightPx }: LaneGeometry, { view, tiles }: LaneScene): void {
  const tile = tiles.lanes.get(lane.id);
  if (!tile) return;
  const series = { view, topPx: topPx + 2, heightPx: heightPx - 3 };
  if (tile.body?.type === 'exact') paintExact(surface, tile.body, series);
  if (tile.body?.type === 'density') paintDensity(surface, tile.body, tile.grid, series);
  if (tile.body?.type === 'counter') paintCounter(surface, tile.body, tile.grid, series);
  paintMarkers(surface, tile, series);
}

export function paintLanes(surface: Surface, scene: LaneScene): void {
  const start = performance.now();
  const { context, theme, widthPx, heightPx } = surface;
  const { view, lanes, rowsTopPx, tiles } = scene;
  paintAxis(surface, view);
  if (tiles.bands?.body && tiles.bands.body.type !== 'counter') {
    paintBands(surface, tiles.bands.body, tiles.bands.grid, { view, topPx: AXIS_PX, heightPx: heightPx - AXIS_PX });
  }
  for (const placed of lanes.filter(({ row }) => row < 0)) paintLane(surface, placed, scene);
  context.fillStyle = theme.rule.css;
  for (const yPx of [AXIS_PX - 1, rowsTopPx]) context.fillRect(0, yPx, widthPx, 1);
  context.beginPath();
  context.rect(0, rowsTopPx + 1, widthPx, heightPx);
  context.clip();
  for (const placed of lanes.filter(({ row }) => row >= 0)) paintLane(surface, placed, scene);
  performance.measure(FRAME_MEASURE, { start });
  performance.clearMeasures(FRAME_MEASURE);
}
