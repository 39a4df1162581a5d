/** W, A, S and D move the view smoothly for as long as they are held. */
import { getLengthNs, getMiddleNs, intersectRanges, moveRange, zoomRange } from '../state/ranges';
import { pickedDetails } from '../state/selection';
import { setView, view } from '../state/view';
import { pointerNs } from './pointer';

/** A tap moves as far as a hold of this length. */
const TAP_MS = 130;
const DOUBLING_MS = 170;
const VIEW_WIDTH_MS = 800;

/** Zooms at the pointer, else at the picked item if it is in view, else at the middle. */
export function zoomBy(factor: number): void {
  const picked = pickedDetails.value && intersectRanges(pickedDetails.value.range, view.value);
  setView(zoomRange(view.value, factor, pointerNs.value ?? getMiddleNs(picked ?? view.value)));
}

function panBy(widths: number): void {
  setView(moveRange(view.value, widths * getLengthNs(view.value)));
}

/** By `KeyboardEvent.code`, so that the keys are adjacent on any keyboard layout. */
const MOVES: Record<string, ((elapsedMs: number) => void) | undefined> = {
  KeyW: (ms) => zoomBy(2 ** (-ms / DOUBLING_MS)),
  KeyS: (ms) => zoomBy(2 ** (ms / DOUBLING_MS)),
  KeyA: (ms) => panBy(-ms / VIEW_WIDTH_MS),
  KeyD: (ms) => panBy(ms / VIEW_WIDTH_MS),
};

const held = new Map<string, object>();

export function startMotion({ code, ctrlKey, metaKey, altKey }: KeyboardEvent): void {
  const move = MOVES[code];
  if (!move || ctrlKey || metaKey || altKey || held.has(code)) return;
  const press = {};
  held.set(code, press);
  const startMs = performance.now();
  let movedMs = 0;
  const step = (): void => {
    const isHeld = held.get(code) === press;
    const dueMs = Math.min(performance.now() - startMs, isHeld ? Number.POSITIVE_INFINITY : Math.max(TAP_MS, movedMs));
    move(dueMs - movedMs);
    movedMs = dueMs;
    if (isHeld || movedMs < TAP_MS) requestAnimationFrame(step);
  };
  requestAnimationFrame(step);
}

/** With no code, stops them all. */
export function stopMotion(code?: string): void {
  if (code) held.delete(code);
  else held.clear();
}
