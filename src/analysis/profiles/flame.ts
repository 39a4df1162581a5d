import type { ClassifiedFrame } from '../../api/frame';
import type { FlameGraph } from '../../api/profile';

/** Nodes below this fraction of the whole are left out, and more of them while there are too many to send. */
const MIN_FRACTION = 1 / 20_000;
const MAX_NODES = 10_000;

/** Stands in for a stack that the recording lacks. */
export const NO_STACK: ClassifiedFrame = { function: '(no stack)', file: '', line: 0, origin: 'runtime' };

export interface FlameNode {
  frame: ClassifiedFrame;
  /** The weight of the heaviest single stack, whose line stands for a whole function. */
  frameWeight: number;
  before: number;
  after: number;
  children?: Map<unknown, FlameNode>;
}

/** No node that is this wide or less would be sent. */
export function getMinVisibleWidth(widths: Float64Array, total: number): number {
  let thin = total * MIN_FRACTION;
  for (;;) {
    let wide = 0;
    for (let node = 0; node < widths.length; node++) if (widths[node] > thin) wide++;
    if (wide <= MAX_NODES) return thin;
    thin *= 2;
  }
}

/** A call tree that is built stack by stack. */
export class FlameBuilder {
  private readonly root: FlameNode = { frame: NO_STACK, frameWeight: 0, before: 0, after: 0 };

  /** Frames with one key share a node. */
  constructor(private readonly getKey: (frame: ClassifiedFrame) => unknown) {}

  add(leafFirst: ClassifiedFrame[], value: number, side: 'before' | 'after' = 'after'): void {
    const [before, after] = side === 'before' ? [value, 0] : [0, value];
    const frames = leafFirst.length > 0 ? leafFirst : [NO_STACK];
    let node = this.root;
    node[side] += value;
    for (let index = frames.length - 1; index >= 0; index--) {
      const frame = frames[index];
      node = node.children?.get(this.getKey(frame)) ?? this.addNode(frame, 0, node);
      node.before += before;
      node.after += after;
      if (value <= node.frameWeight) continue;
      node.frame = frame;
      node.frameWeight = value;
    }
  }

  /** For a tree that is already summed. Add a parent before its children, and leave it out for the root's. */
  addNode(frame: ClassifiedFrame, value: number, parent = this.root): FlameNode {
    const node = { frame, frameWeight: 0, before: 0, after: value };
    parent.children ??= new Map();
    parent.children.set(this.getKey(frame), node);
    return node;
  }

  build(isDifferential = false, total = getWidth(this.root)): FlameGraph {
    let layout = this.layoutNodes(total * MIN_FRACTION);
    for (let fraction = MIN_FRACTION * 2; layout.length > MAX_NODES; fraction *= 2)
      layout = this.layoutNodes(total * fraction);
    const frames = new Map<ClassifiedFrame, number>();
    for (const { node } of layout) if (!frames.has(node.frame)) frames.set(node.frame, frames.size);
    const createColumn = (read: (node: FlameNode) => number): Float64Array =>
      Float64Array.from(layout, ({ node }) => read(node));
    return {
      frames: [...frames.keys()],
      frame: Int32Array.from(layout, ({ node }) => frames.get(node.frame) ?? 0),
      depth: Uint16Array.from(layout, ({ depth }) => depth),
      offset: Float64Array.from(layout, ({ offset }) => offset),
      value: createColumn(getWidth),
      total,
      ...(isDifferential && { before: createColumn((node) => node.before), after: createColumn((node) => node.after) }),
    };
  }

  private layoutNodes(minWidth: number): { node: FlameNode; depth: number; offset: number }[] {
    const layout = [];
    const pending = [{ node: this.root, depth: -1, offset: 0 }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (next.depth >= 0) layout.push(next);
      const children = [...(next.node.children?.values() ?? [])].filter((child) => getWidth(child) > minWidth);
      let offset = children.reduce((end, child) => end + getWidth(child), next.offset);
      for (const node of children.sort((a, b) => getWidth(a) - getWidth(b))) {
        offset -= getWidth(node);
        pending.push({ node, depth: next.depth + 1, offset: Math.max(next.offset, offset) });
      }
    }
    return layout;
  }
}

function getWidth({ before, after }: FlameNode): number {
  return before + after;
}
