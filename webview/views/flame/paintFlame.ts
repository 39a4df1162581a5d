import type { FlameGraph } from '../../../src/api/profile';
import { paintLabel, type Surface } from '../../components/Canvas';
import { formatShortFunction } from '../../components/frameNames';
import type { Color, Theme } from '../../state/theme';
import { getExtent, getRow, ROOT } from './flameTree';

export const FLAME_ROW_PX = 18;
/** A change smaller than this fraction of a node's width is drawn as none. */
const MIN_CHANGE = 0.03;

export interface FlameScene {
  flame: FlameGraph;
  /** The node that fills the width. */
  zoom: number;
  topRow: number;
  cursor: number;
  hovered?: number;
  byLine: boolean;
  /** By frame, while there is a search. */
  matches?: boolean[];
}

/** A differential node is tinted by how much it grew or shrank. */
function getNodeColor({ flame, matches }: FlameScene, node: number, theme: Theme): { color: Color; strength: number } {
  if (node === ROOT) return { color: theme.runtime, strength: 1 };
  if (matches) return { color: matches[flame.frame[node]] ? theme.match : theme.runtime, strength: 1 };
  if (!flame.before || !flame.after) return { color: theme[flame.frames[flame.frame[node]].origin], strength: 1 };
  const change = (flame.after[node] - flame.before[node]) / flame.value[node];
  if (Math.abs(change) < MIN_CHANGE) return { color: theme.runtime, strength: 1 };
  return { color: change > 0 ? theme.worse : theme.better, strength: 0.2 + 0.8 * Math.abs(change) };
}

function getNodeLabel({ flame, byLine }: FlameScene, node: number): string {
  if (node === ROOT) return 'all';
  const frame = flame.frames[flame.frame[node]];
  return `${formatShortFunction(frame.function)}${byLine && frame.line > 0 ? `:${frame.line}` : ''}`;
}

export function paintFlame(surface: Surface, scene: FlameScene): void {
  const { context, theme, widthPx, heightPx } = surface;
  const { flame, zoom, topRow, cursor, hovered } = scene;
  const shown = getExtent(flame, zoom);
  for (let node = ROOT; node < flame.depth.length; node++) {
    const { offset, value } = getExtent(flame, node);
    const leftPx = Math.max(0, Math.round(((offset - shown.offset) / shown.value) * widthPx));
    const rightPx = Math.min(widthPx, Math.round(((offset + value - shown.offset) / shown.value) * widthPx));
    const topPx = Math.round((getRow(flame, node) - topRow) * FLAME_ROW_PX);
    if (rightPx <= leftPx || topPx < -FLAME_ROW_PX || topPx > heightPx) continue;

    const boxPx = Math.max(1, rightPx - leftPx - 1);
    const { color, strength } = getNodeColor(scene, node, theme);
    const opacity = getRow(flame, node) < getRow(flame, zoom) ? strength / 2 : strength;
    context.globalAlpha = opacity;
    context.fillStyle = color.css;
    context.fillRect(leftPx, topPx, boxPx, FLAME_ROW_PX - 1);
    context.globalAlpha = 1;
    context.fillStyle = opacity > 0.7 ? color.textColor : theme.text.css;
    paintLabel(surface, getNodeLabel(scene, node), leftPx, boxPx, topPx + FLAME_ROW_PX / 2);
    if (node === hovered || (node === cursor && node !== ROOT)) {
      context.strokeStyle = theme.text.css;
      context.strokeRect(leftPx + 0.5, topPx + 0.5, boxPx - 1, FLAME_ROW_PX - 2);
    }
  }
}
