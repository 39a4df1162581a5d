/** Traversal of a flame graph's columns. Nodes are in depth-first order; ROOT is the virtual root. */
import type { FlameGraph } from '../../../src/api/profile';

export const ROOT = -1;

export interface Extent {
  offset: number;
  value: number;
}

export function getExtent(flame: FlameGraph, node: number): Extent {
  return node === ROOT ? { offset: 0, value: flame.total } : { offset: flame.offset[node], value: flame.value[node] };
}

/** The root has row 0. */
export function getRow(flame: FlameGraph, node: number): number {
  return node === ROOT ? 0 : flame.depth[node] + 1;
}

export function findNodeAt(flame: FlameGraph, row: number, offset: number): number | undefined {
  if (row === 0) return ROOT;
  const node = flame.depth.findIndex(
    (depth, node) =>
      depth === row - 1 && offset >= flame.offset[node] && offset < flame.offset[node] + flame.value[node],
  );
  return node < 0 ? undefined : node;
}

export function getParent(flame: FlameGraph, node: number): number {
  return node === ROOT || flame.depth[node] === 0 ? ROOT : flame.depth.lastIndexOf(flame.depth[node] - 1, node);
}

/** Its widest child, or itself if it has none. */
export function getWidestChild(flame: FlameGraph, node: number): number {
  const depth = getRow(flame, node);
  let widest = node;
  for (let next = node + 1; flame.depth[next] >= depth; next++) {
    if (flame.depth[next] === depth && (widest === node || flame.value[next] > flame.value[widest])) widest = next;
  }
  return widest;
}

/** The next node in its row, or itself at the row's end. */
export function getNeighbor(flame: FlameGraph, node: number, direction: 1 | -1): number {
  if (node === ROOT) return node;
  for (let next = node + direction; next >= 0 && next < flame.depth.length; next += direction) {
    if (flame.depth[next] === flame.depth[node]) return next;
  }
  return node;
}

/** Which frames match a search, and the value under them. A match inside a match counts once. */
export function searchFlame(flame: FlameGraph, text: string): { matches: boolean[]; value: number } {
  const searchText = text.toLowerCase();
  const matches = flame.frames.map((frame) =>
    `${frame.function} ${frame.file}:${frame.line}`.toLowerCase().includes(searchText),
  );
  let value = 0;
  let matchedDepth = Number.POSITIVE_INFINITY;
  for (const [node, depth] of flame.depth.entries()) {
    if (depth > matchedDepth) continue;
    const isMatch = matches[flame.frame[node]];
    matchedDepth = isMatch ? depth : Number.POSITIVE_INFINITY;
    if (isMatch) value += flame.value[node];
  }
  return { matches, value };
}
