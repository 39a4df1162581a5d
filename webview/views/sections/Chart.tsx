import type { ComponentChildren, JSX, RefObject } from 'preact';
import { useState } from 'preact/hooks';
import type { Link } from '../../../src/api/link';
import { notifyScreenReader } from '../../components/Hover';
import { runKey } from '../../components/keyboard';
import { followLink } from '../../state/navigation';
import { clampValue } from '../../state/ranges';

/** The plot's edges within the chart. The labels of the axes lie outside them. */
export const PLOT = { leftPx: 66, rightPx: 24, topPx: 22, bottomPx: 116 };
const HEIGHT_PX = 136;

export interface Tick {
  px: number;
  label: string;
}

/** A data point that the pointer and the arrow keys can focus. */
export interface Stop {
  xPx: number;
  yPx?: number;
  text: string;
  link?: Link;
}

interface Props {
  name: string;
  boxRef: RefObject<HTMLDivElement | null>;
  widthPx: number;
  xTicks: Tick[];
  yTicks: Tick[];
  stops: Stop[];
  children: ComponentChildren;
}

/** The axes, the tooltip of the focused data point, and the key bindings, for a histogram or a curve. */
export function Chart({ name, boxRef, widthPx, xTicks, yTicks, stops, children }: Props): JSX.Element {
  const [active, setActive] = useState(-1);
  const stop: Stop | undefined = stops[active];
  const focusNearestStop = ({ clientX, clientY, currentTarget }: MouseEvent): void => {
    const { left, top } = (currentTarget as HTMLElement).getBoundingClientRect();
    const distances = stops.map(({ xPx, yPx }) =>
      Math.hypot(clientX - left - xPx, yPx === undefined ? 0 : (clientY - top - yPx) / 4),
    );
    setActive(distances.indexOf(Math.min(...distances)));
  };
  const moveFocus = (by: number): void => {
    const next = clampValue(active + by, 0, stops.length - 1);
    setActive(next);
    notifyScreenReader(stops[next]?.text ?? '');
  };
  const open = (): void => stop?.link && followLink(stop.link);
  return (
    <div
      ref={boxRef}
      class={`chart ${stop?.link ? 'clickable' : ''}`}
      role="application"
      tabIndex={0}
      aria-label={`${name}. Left and Right read the chart, and Enter follows a link.`}
      onPointerMove={focusNearestStop}
      onPointerLeave={() => setActive(-1)}
      onClick={open}
      onKeyDown={(event) =>
        runKey(event, { ArrowLeft: () => moveFocus(-1), ArrowRight: () => moveFocus(1), Enter: open })
      }
    >
      <svg width={widthPx} height={HEIGHT_PX} aria-hidden="true">
        {yTicks.map(({ px, label }) => (
          <g key={px}>
            <line x1={PLOT.leftPx} x2={widthPx - PLOT.rightPx} y1={px} y2={px} />
            <text x={PLOT.leftPx - 6} y={px + 4} text-anchor="end">
              {label}
            </text>
          </g>
        ))}
        {xTicks.map(({ px, label }) => (
          <g key={px}>
            <line x1={px} x2={px} y1={PLOT.bottomPx} y2={PLOT.bottomPx + 4} />
            <text x={px} y={PLOT.bottomPx + 16} text-anchor="middle">
              {label}
            </text>
          </g>
        ))}
        {children}
        {stop && <line class="reading" x1={stop.xPx} x2={stop.xPx} y1={PLOT.topPx - 4} y2={PLOT.bottomPx} />}
        {stop?.yPx !== undefined && <circle class="reading" cx={stop.xPx} cy={stop.yPx} r={3.5} />}
        <text class="reading" x={PLOT.leftPx} y={12}>
          {stop?.text}
          {stop?.link && <tspan> · click to show</tspan>}
        </text>
      </svg>
    </div>
  );
}

/** Drops ticks whose labels would touch. */
export function removeOverlappingTicks(ticks: Tick[]): Tick[] {
  let freeFromPx = Number.NEGATIVE_INFINITY;
  return ticks.filter(({ px, label }) => {
    const halfPx = label.length * 3.2 + 6;
    if (px - halfPx < freeFromPx) return false;
    freeFromPx = px + halfPx;
    return true;
  });
}
