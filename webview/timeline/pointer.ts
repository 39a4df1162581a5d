/** What the mouse and the trackpad do on the lanes. */
import { computed, signal } from '@preact/signals';
import type { LaneId } from '../../src/api/references';
import type { TimeRange } from '../../src/api/selection';
import { trackDrag } from '../components/drag';
import type { Point } from '../components/Hover';
import { createReactiveQuery, sendUserRequest } from '../host/engine';
import { pushHistory } from '../state/history';
import { selectItem, selectRange } from '../state/navigation';
import {
  clampValue,
  convertPxToTime,
  convertTimeToPx,
  createRange,
  getLengthNs,
  moveRange,
  zoomRange,
} from '../state/ranges';
import { pickedItem, selectedRange } from '../state/selection';
import { setView, view } from '../state/view';
import { cursorRow, findLaneAt, ROW_PX, rowWindow, scrollRowsTo, tracksSize } from './lanes';

const HIT_TOLERANCE_PX = 4;
/** A pinch comes as many small wheel events with Ctrl, and a mouse's notch as one large one. */
const MAX_ZOOM_DELTA = 30;

/** Where the pointer is over the lanes, while no button is down. */
export const pointer = signal<Point & { xPx: number; yPx: number }>();
/** The range while it is being dragged. The views update only when the drag ends. */
export const draftRange = signal<TimeRange>();

function getTimeAt(xPx: number): number {
  const { widthPx } = tracksSize.value;
  return convertPxToTime(clampValue(xPx, 0, widthPx), view.value, widthPx);
}

function getNsPerPx(): number {
  return getLengthNs(view.value) / tracksSize.value.widthPx;
}

export const pointerNs = computed(() => pointer.value && getTimeAt(pointer.value.xPx));
export const pointedLane = computed(() => pointer.value && findLaneAt(pointer.value.yPx)?.lane);

function createHitTestParams(lane: LaneId, timeNs: number): { lane: LaneId; timeNs: number; toleranceNs: number } {
  return { lane, timeNs, toleranceNs: HIT_TOLERANCE_PX * getNsPerPx() };
}

const hoverQuery = createReactiveQuery('itemAt', () => {
  const lane = pointedLane.value;
  return lane && lane.kind !== 'counter' ? createHitTestParams(lane.id, pointerNs.value ?? 0) : undefined;
});

export const hoveredItem = computed(() => {
  const answer = hoverQuery.response.value;
  return (answer?.params.lane === pointedLane.value?.id && answer?.result) || undefined;
});

/** If an edge of the selected range is within the hit tolerance, returns the opposite edge. */
export function findOppositeEdge(xPx: number): number | undefined {
  const range = selectedRange.value;
  const isNear = (timeNs: number): boolean =>
    Math.abs(convertTimeToPx(timeNs, view.value, tracksSize.value.widthPx) - xPx) <= HIT_TOLERANCE_PX;
  if (range && isNear(range.toNs)) return range.fromNs;
  return range && isNear(range.fromNs) ? range.toNs : undefined;
}

async function selectItemAt(xPx: number, yPx: number): Promise<void> {
  const placed = findLaneAt(yPx);
  if (!placed) return;
  cursorRow.value = placed.row;
  const found = await sendUserRequest('itemAt', createHitTestParams(placed.lane.id, getTimeAt(xPx)));
  pushHistory(() => {
    if (found) selectItem(found);
    else pickedItem.value = undefined;
  });
}

export function onPointerMove({ buttons, clientX, clientY, offsetX, offsetY }: PointerEvent): void {
  pointer.value = buttons === 0 ? { clientX, clientY, xPx: offsetX, yPx: offsetY } : undefined;
}

export function onPointerDown(start: PointerEvent): void {
  const { offsetX, offsetY, clientX, clientY } = start;
  const [startView, startTop] = [view.value, rowWindow.value.top];
  const anchorNs = findOppositeEdge(offsetX) ?? getTimeAt(offsetX);
  const pan = (event: PointerEvent): void => {
    setView(moveRange(startView, (clientX - event.clientX) * getNsPerPx()));
    scrollRowsTo(startTop + (clientY - event.clientY) / ROW_PX);
  };
  const interval = (event: PointerEvent): void => {
    draftRange.value = createRange(anchorNs, getTimeAt(offsetX + event.clientX - clientX));
  };
  trackDrag(start, {
    move: start.shiftKey ? pan : interval,
    drop: () => {
      if (draftRange.value) selectRange(getLengthNs(draftRange.value) > 0 ? draftRange.value : undefined);
      draftRange.value = undefined;
    },
    click: () => void selectItemAt(offsetX, offsetY),
  });
}

export function onWheel(event: WheelEvent): void {
  event.preventDefault();
  const { deltaX, deltaY } = event;
  if (event.ctrlKey || event.metaKey) {
    const factor = Math.exp(clampValue(deltaY, -MAX_ZOOM_DELTA, MAX_ZOOM_DELTA) / 80);
    setView(zoomRange(view.value, factor, pointerNs.value ?? view.value.fromNs));
  } else if (event.shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
    setView(moveRange(view.value, (deltaX || deltaY) * getNsPerPx()));
  } else {
    scrollRowsTo(rowWindow.value.top + deltaY / ROW_PX);
  }
}
