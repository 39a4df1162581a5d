import type { JSX } from 'preact';
import { trackDrag } from '../components/drag';
import { runKey } from '../components/keyboard';
import { panelFraction } from '../state/panel';
import { clampValue } from '../state/ranges';

const KEY_STEP = 0.05;

function resize(fraction: number): void {
  panelFraction.value = clampValue(fraction, 0.05, 0.85);
}

function startDrag(start: PointerEvent): void {
  const { bottom, height } = (
    (start.currentTarget as HTMLElement).parentElement as HTMLElement
  ).getBoundingClientRect();
  trackDrag(start, { move: ({ clientY }) => resize((bottom - clientY) / height) });
}

export function Splitter(): JSX.Element {
  const fraction = panelFraction.value;
  return (
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label="Height of the panel"
      aria-orientation="horizontal"
      aria-valuenow={Math.round(fraction * 100)}
      onPointerDown={startDrag}
      onKeyDown={(event) =>
        runKey(event, { ArrowUp: () => resize(fraction + KEY_STEP), ArrowDown: () => resize(fraction - KEY_STEP) })
      }
    />
  );
}
