import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Theme, theme } from '../state/theme';
import type { Size } from './useSize';

/** Coordinates are CSS pixels, whatever the screen's density. */
export interface Surface extends Size {
  context: CanvasRenderingContext2D;
  theme: Theme;
}

interface Props {
  size: Size;
  paint(surface: Surface): void;
}

function paintCanvas(canvas: HTMLCanvasElement | null, { size, paint }: Props, currentTheme: Theme): void {
  const context = canvas?.getContext('2d');
  if (!canvas || !context || size.widthPx === 0 || size.heightPx === 0) return;
  const [width, height] = [size.widthPx, size.heightPx].map((px) => Math.round(px * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `11px ${currentTheme.fontFamily}`;
  context.textBaseline = 'middle';
  context.imageSmoothingEnabled = false;
  paint({ context, theme: currentTheme, ...size });
}

/** Fills its parent and repaints on each render. Pointer and key events are coalesced to one per frame. */
export function Canvas(props: Props): JSX.Element {
  const ref = useRef<HTMLCanvasElement>(null);
  const currentTheme = theme.value;
  useLayoutEffect(() => paintCanvas(ref.current, props, currentTheme));
  return <canvas ref={ref} class="fill" />;
}

/** Rounds to a device pixel. At 125% or 150% scaling, unaligned adjacent boxes show a seam. */
export function roundToDevicePixel(px: number): number {
  return Math.round(px * devicePixelRatio) / devicePixelRatio;
}

const LABEL_PADDING_PX = 4;
const MIN_LABEL_PX = 28;

/** Draws `text`, truncated to fit the box. `middlePx` is the y coordinate of the text's center. */
export function paintLabel(
  { context }: Surface,
  text: string,
  leftPx: number,
  widthPx: number,
  middlePx: number,
): void {
  if (widthPx < MIN_LABEL_PX) return;
  const availablePx = widthPx - 2 * LABEL_PADDING_PX;
  const neededPx = context.measureText(text).width;
  const kept = Math.floor((text.length * (availablePx - 8)) / neededPx);
  if (neededPx > availablePx && kept < 3) return;
  context.fillText(
    neededPx > availablePx ? `${text.slice(0, kept)}…` : text,
    leftPx + LABEL_PADDING_PX,
    middlePx,
    availablePx,
  );
}
