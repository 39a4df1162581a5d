/** Which lanes are on screen, and where. Heights are from the top of the axis. */
import { batch, computed, signal } from '@preact/signals';
import type { LaneId } from '../../src/api/references';
import type { Lane } from '../../src/api/timeline';
import { clampTop, getRowsToFetch, getTopForRow, getVisibleRows, type RowWindow } from '../components/rowWindow';
import type { Size } from '../components/useSize';
import { createReactiveQuery, sendUserRequest } from '../host/engine';
import { clampValue } from '../state/ranges';
import { hideTracer } from '../state/selection';
import { info, isReady } from '../state/session';
import { layout, topRow, updateLanes } from '../state/view';

export const AXIS_PX = 20;
export const ROW_PX = 20;
const COUNTER_PX = 40;
/** Counters shrink to one row's height to leave this many rows under them. */
const MIN_ROWS = 5;

export interface LaneGeometry {
  lane: Lane;
  /** Counts from the first row that scrolls, so fixed lanes are negative. */
  row: number;
  topPx: number;
  heightPx: number;
}

export const tracksSize = signal<Size>({ widthPx: 0, heightPx: 0 });
/** The row that keys act on, and that a link has led to. Initially no row. */
export const cursorRow = signal(Number.NEGATIVE_INFINITY);

export const laneQuery = createReactiveQuery('lanes', () =>
  info.value?.hasTimeline
    ? { layout: layout.value, ...getRowsToFetch(topRow.value, tracksSize.value.heightPx / ROW_PX) }
    : undefined,
);

export const fixedLanes = computed((): LaneGeometry[] => {
  const fixed = laneQuery.response.value?.result.fixed ?? [];
  const counters = fixed.filter(({ kind }) => kind === 'counter').length;
  const roomPx = tracksSize.value.heightPx - AXIS_PX - (fixed.length - counters + MIN_ROWS) * ROW_PX;
  const counterPx = clampValue(Math.floor(roomPx / Math.max(1, counters)), ROW_PX, COUNTER_PX);
  let bottomPx = AXIS_PX;
  return fixed.map((lane, index) => {
    const heightPx = lane.kind === 'counter' ? counterPx : ROW_PX;
    bottomPx += heightPx;
    return { lane, row: index - fixed.length, topPx: bottomPx - heightPx, heightPx };
  });
});

export const rowsTopPx = computed(() => fixedLanes.value.reduce((sum, { heightPx }) => sum + heightPx, AXIS_PX));

export const rowWindow = computed((): RowWindow => {
  const rows = {
    top: topRow.value,
    fitting: Math.max(1, (tracksSize.value.heightPx - rowsTopPx.value) / ROW_PX),
    rowCount: laneQuery.response.value?.result.rowCount ?? 0,
  };
  return { ...rows, top: clampTop(rows) };
});

export function getLaneInRow(row: number): Lane | undefined {
  const answer = laneQuery.response.value;
  return row < 0 ? answer?.result.fixed.at(row) : answer?.result.rows[row - answer.params.offset];
}

export const scrollingLanes = computed((): LaneGeometry[] =>
  getVisibleRows(rowWindow.value).flatMap((row) => {
    const lane = getLaneInRow(row);
    const topPx = rowsTopPx.value + Math.round((row - rowWindow.value.top) * ROW_PX);
    return lane ? [{ lane, row, topPx, heightPx: ROW_PX }] : [];
  }),
);

export const laneGeometries = computed(() => [...fixedLanes.value, ...scrollingLanes.value]);

export function findLaneAt(yPx: number): LaneGeometry | undefined {
  return laneGeometries.value.find(({ topPx, heightPx }) => yPx >= Math.max(topPx, AXIS_PX) && yPx < topPx + heightPx);
}

export function scrollRowsTo(top: number): void {
  topRow.value = clampTop({ ...rowWindow.value, top });
}

// Collapsing a heading can leave the scroll position past the last row. Rows that have yet to
// load do not count as removed.
laneQuery.response.subscribe((answer) => {
  if (answer && isReady.peek() && !laneQuery.pending.peek()) scrollRowsTo(topRow.value);
});

export function moveCursorTo(row: number): void {
  cursorRow.value = clampValue(row, -fixedLanes.value.length, rowWindow.value.rowCount - 1);
  if (cursorRow.value >= 0) scrollRowsTo(getTopForRow(rowWindow.value, cursorRow.value));
}

/** Scrolls to a lane, expanding its heading or exempting it from the filter if necessary. */
export async function revealLane(id: LaneId): Promise<void> {
  const placed = laneGeometries.value.find(({ lane }) => lane.id === id);
  if (placed) return moveCursorTo(placed.row);
  const found = await sendUserRequest('locateLane', { layout: layout.value, lane: id });
  if (!found) return;
  batch(() => {
    updateLanes(found.layout);
    hideTracer.value = found.layout.hideTracer;
    cursorRow.value = found.row;
    topRow.value = Math.max(0, found.row - Math.floor(rowWindow.value.fitting / 3));
  });
}
