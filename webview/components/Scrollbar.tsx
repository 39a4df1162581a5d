import type { JSX } from 'preact';
import { trackDrag } from './drag';
import { clampTop, type RowWindow } from './rowWindow';
import { useSize } from './useSize';

const MIN_THUMB_PX = 24;
/** Wheel events closer together than this are one gesture. */
const GESTURE_GAP_MS = 350;

let pageScrolledAtMs = 0;

interface Props {
  rows: RowWindow;
  scrollTo(top: number): void;
}

/** Mouse only: the scrolled rows have their own key bindings. */
export function Scrollbar({ rows, scrollTo }: Props): JSX.Element {
  const [ref, { heightPx }] = useSize();
  const hiddenRows = rows.rowCount - rows.fitting;
  const thumbPx = Math.max(MIN_THUMB_PX, (heightPx * rows.fitting) / rows.rowCount);
  const rowsPerPx = hiddenRows / Math.max(1, heightPx - thumbPx);
  const startDrag = (start: PointerEvent): void => {
    start.stopPropagation();
    const from = start.target === ref.current ? (start.offsetY - thumbPx / 2) * rowsPerPx : rows.top;
    const move = ({ clientY }: PointerEvent): void =>
      scrollTo(clampTop({ ...rows, top: from + (clientY - start.clientY) * rowsPerPx }));
    move(start);
    trackDrag(start, { move });
  };
  return (
    <div ref={ref} class="scrollbar" aria-hidden="true" onPointerDown={startDrag}>
      {hiddenRows > 0.05 && <div class="thumb" style={{ top: `${rows.top / rowsPerPx}px`, height: `${thumbPx}px` }} />}
    </div>
  );
}

/**
 * Converts wheel deltas to rows, unless the page around them should scroll: to bring them into view, past their end, or
 * because the gesture began on the page and is only passing over them.
 */
export function scrollByWheel(event: WheelEvent, rowPx: number, { rows, scrollTo }: Props): void {
  const element = event.currentTarget as HTMLElement;
  const [box, page] = [element, element.closest('.scroller') ?? element].map((each) => each.getBoundingClientRect());
  const isClipped = event.deltaY > 0 ? box.bottom > page.bottom + 1 : box.top < page.top - 1;
  const top = clampTop({ ...rows, top: rows.top + event.deltaY / rowPx });
  if (
    isClipped ||
    event.timeStamp - pageScrolledAtMs < GESTURE_GAP_MS ||
    top === rows.top ||
    event.shiftKey ||
    Math.abs(event.deltaX) > Math.abs(event.deltaY)
  )
    return;
  event.preventDefault();
  scrollTo(top);
}

export function recordPageScroll({ timeStamp }: Event): void {
  pageScrolledAtMs = timeStamp;
}
