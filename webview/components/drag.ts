const CLICK_TOLERANCE_PX = 3;

interface DragHandlers {
  move(event: PointerEvent): void;
  drop?(): void;
  /** Called instead of `onEnd` if the pointer moved less than the click tolerance. */
  click?(): void;
}

/** Tracks the pointer from `pointerdown` to `pointerup`, also outside the element. */
export function trackDrag(start: PointerEvent, handlers: DragHandlers): void {
  if (start.button !== 0) return;
  const element = start.currentTarget as HTMLElement;
  const listening = new AbortController();
  let moved = false;
  const onMove = (event: PointerEvent): void => {
    moved ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > CLICK_TOLERANCE_PX;
    if (moved) handlers.move(event);
  };
  const onEnd = (): void => {
    listening.abort();
    if (moved) handlers.drop?.();
    else handlers.click?.();
  };
  element.setPointerCapture(start.pointerId);
  element.addEventListener('pointermove', onMove, listening);
  for (const type of ['pointerup', 'pointercancel']) element.addEventListener(type, onEnd, listening);
}
