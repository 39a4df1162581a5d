/** The overlay of the lanes: the range, the picked and hovered items, and arrows. It repaints without them. */

import type { LaneId } from '../../src/api/references';
import type { TimeRange } from '../../src/api/selection';
import type { Arrow, ItemDetails } from '../../src/api/timeline';
import { formatDuration } from '../../src/text/units';
import type { Surface } from '../components/Canvas';
import { clampValue, convertTimeToPx, getLengthNs } from '../state/ranges';
import { createAxis } from './axis';
import { AXIS_PX, type LaneGeometry } from './lanes';

const ARROW_HEAD_PX = 7;
/** Far enough outside the canvas not to be seen, and near enough to draw exactly. */
const OUTSIDE_PX = 4000;

export interface SelectionScene {
  view: TimeRange;
  lanes: LaneGeometry[];
  rowsTopPx: number;
  range?: TimeRange;
  picked?: ItemDetails;
  hovered?: ItemDetails;
}

function getXPx({ widthPx }: Surface, { view }: SelectionScene, timeNs: number): number {
  return Math.round(clampValue(convertTimeToPx(timeNs, view, widthPx), -OUTSIDE_PX, widthPx + OUTSIDE_PX));
}

/** The lanes with this id that are in view. A pinned lane can be there twice. */
function findVisibleLanes({ lanes, rowsTopPx }: SelectionScene, id: LaneId): LaneGeometry[] {
  return lanes.filter(
    ({ lane, row, topPx, heightPx }) => lane.id === id && (row < 0 || topPx + heightPx / 2 > rowsTopPx),
  );
}

function paintRange(surface: Surface, scene: SelectionScene, range: TimeRange): void {
  const { context, theme, widthPx, heightPx } = surface;
  const [leftPx, rightPx] = [range.fromNs, range.toNs].map((timeNs) =>
    clampValue(getXPx(surface, scene, timeNs), -1, widthPx),
  );
  if (rightPx < 0 || leftPx === widthPx) return;
  context.globalAlpha = 0.55;
  context.fillStyle = theme.background.css;
  context.fillRect(0, AXIS_PX, leftPx, heightPx);
  context.fillRect(rightPx, AXIS_PX, widthPx, heightPx);
  context.globalAlpha = 1;
  context.fillStyle = theme.focus.css;
  for (const xPx of [leftPx, rightPx]) context.fillRect(xPx, 0, 1, heightPx);
  context.fillRect(leftPx, AXIS_PX - 2, rightPx - leftPx, 2);

  const label = formatDuration(getLengthNs(range));
  const labelPx = context.measureText(label).width + 12;
  const labelLeftPx = clampValue((leftPx + rightPx - labelPx) / 2, 0, widthPx - labelPx);
  context.fillStyle = theme.background.css;

  for (const tick of createAxis(scene.view, widthPx).ticks) {
    const [tickLeftPx, tickPx] = [getXPx(surface, scene, tick.timeNs) + 3, context.measureText(tick.label).width + 2];
    const isUnderLabel = tickLeftPx < labelLeftPx + labelPx && tickLeftPx + tickPx > labelLeftPx;
    if (isUnderLabel) context.fillRect(tickLeftPx, 0, tickPx, AXIS_PX - 2);
  }
  context.fillStyle = theme.focus.css;
  context.fillRect(labelLeftPx, 2, labelPx, AXIS_PX - 2);
  context.fillStyle = theme.focus.textColor;
  context.fillText(label, labelLeftPx + 6, AXIS_PX / 2 + 1);
}

function paintOutline(surface: Surface, scene: SelectionScene, item: ItemDetails, linePx: number): void {
  const { context, theme } = surface;
  const leftPx = getXPx(surface, scene, item.range.fromNs);
  const itemPx = Math.max(2, getXPx(surface, scene, item.range.toNs) - leftPx);
  context.strokeStyle = theme.text.css;
  context.lineWidth = linePx;
  for (const { topPx, heightPx } of findVisibleLanes(scene, item.lane)) {
    context.strokeRect(leftPx - linePx / 2, topPx + 2 - linePx / 2, itemPx + linePx, heightPx - 3 + linePx);
  }
}

function paintArrow(surface: Surface, scene: SelectionScene, arrow: Arrow): void {
  const { context, theme } = surface;
  const [fromYPx, toYPx] = [arrow.from, arrow.to].map(({ lanes }) => {
    const placed = lanes.flatMap((id) => findVisibleLanes(scene, id)).at(0);
    return placed && placed.topPx + placed.heightPx / 2;
  });
  const shownYPx = fromYPx ?? toYPx;
  if (shownYPx === undefined) return;
  // An end whose lane is out of view is a dashed stub.
  const [tailYPx, headYPx] = [fromYPx ?? shownYPx - 26, toYPx ?? shownYPx + 26];
  const [tailXPx, headXPx] = [arrow.from, arrow.to].map(({ timeNs }) => getXPx(surface, scene, timeNs));
  const angle = Math.atan2(headYPx - tailYPx, headXPx - tailXPx);
  const shaft = new Path2D(`M${tailXPx} ${tailYPx}L${headXPx} ${headYPx}`);
  const ends = new Path2D();
  if (fromYPx !== undefined) ends.arc(tailXPx, tailYPx, 2, 0, 2 * Math.PI);
  ends.moveTo(headXPx, headYPx);
  for (const side of [-0.45, 0.45]) {
    ends.lineTo(headXPx - ARROW_HEAD_PX * Math.cos(angle + side), headYPx - ARROW_HEAD_PX * Math.sin(angle + side));
  }
  ends.closePath();
  for (const [color, linePx] of [[theme.background, 3.5] as const, [theme.text, 1.5] as const]) {
    context.strokeStyle = color.css;
    context.fillStyle = color.css;
    context.lineWidth = linePx;
    context.setLineDash(fromYPx === undefined || toYPx === undefined ? [3, 3] : []);
    context.stroke(shaft);
    context.setLineDash([]);
    context.stroke(ends);
    context.fill(ends);
  }
}

export function paintSelection(surface: Surface, scene: SelectionScene): void {
  const { range, picked, hovered } = scene;
  if (range) paintRange(surface, scene, range);
  if (hovered) paintOutline(surface, scene, hovered, 1);
  if (picked) paintOutline(surface, scene, picked, 2);
  for (const arrow of picked?.arrows ?? []) paintArrow(surface, scene, arrow);
}
