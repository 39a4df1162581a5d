import type { ColorCategory } from '../../api/colorCategory';
import { Table } from '../../model/table';
import { type Density, RUN, RUN_GUARD, RUN_ITEMS, type Sums } from './density';

export interface MipmapSource {
  readonly count: number;
  readonly colorCategories: readonly ColorCategory[];
  /** Copies items [from, to) to the front of `RUN`. */
  read(from: number, to: number): void;
}

enum Tree {
  LeafBits = 5,
  LeafItems = 1 << LeafBits,
  FanBits = 2,
  Fan = 1 << FanBits,
}

class Values<Column extends Float32Array | Float64Array> extends Table {
  constructor(readonly values: Column) {
    super();
  }

  /** New values are zero. */
  growTo(count: number): Column {
    while (count > this.capacity) this.grow();
    this.count = count;
    return this.values;
  }
}

/** The nodes of one height. 16 bytes a node, and 4 for each color category. */
class Nodes implements Sums {
  count = 0;
  private readonly bounds = new Values(new Float64Array(0));
  private readonly times = new Values(new Float32Array(0));
  boundsNs = this.bounds.values;
  slotNs = this.times.values;

  constructor(private readonly slots: number) {}

  addLeaves(leaves: number): void {
    const { startNs, endNs, slot } = RUN;
    const first = this.extend(leaves);
    const { boundsNs, slotNs, slots } = this;
    for (let leaf = 0; leaf < leaves; leaf++) {
      const base = (first + leaf) * slots;
      const from = leaf * Tree.LeafItems;
      let maxEndNs = endNs[from];
      for (let item = from, to = from + Tree.LeafItems; item < to; item++) {
        slotNs[base + slot[item]] += endNs[item] - startNs[item];
        if (endNs[item] > maxEndNs) maxEndNs = endNs[item];
      }
      boundsNs[2 * (first + leaf)] = startNs[from];
      boundsNs[2 * (first + leaf) + 1] = maxEndNs;
    }
  }

  addParents(children: Nodes): void {
    const first = this.extend((children.count >> Tree.FanBits) - this.count);
    const { boundsNs, slotNs, slots, count } = this;
    for (let node = first; node < count; node++) {
      boundsNs[2 * node] = children.boundsNs[2 * Tree.Fan * node];
      for (let child = Tree.Fan * node; child < Tree.Fan * (node + 1); child++) {
        boundsNs[2 * node + 1] = Math.max(boundsNs[2 * node + 1], children.boundsNs[2 * child + 1]);
        for (let slot = 0; slot < slots; slot++) slotNs[node * slots + slot] += children.slotNs[child * slots + slot];
      }
    }
  }

  /** Returns the first new node. */
  private extend(nodes: number): number {
    this.count += nodes;
    this.boundsNs = this.bounds.growTo(2 * this.count);
    this.slotNs = this.times.growTo(this.slots * this.count);
    return this.count - nodes;
  }
}

/**
 * A tree of time by color category over a series, with 32 items in a leaf and 4 children in a node. Drawing takes the largest
 * nodes that are too narrow to see into, so it costs by the pixel, and many short stalls still show in proportion.
 */
export class IntervalMipmap {
  private readonly levels: Nodes[];

  constructor(private readonly series: MipmapSource) {
    this.levels = [new Nodes(series.colorCategories.length)];
  }

  /** Sums up to `maxLeaves` more leaves, and says if that was all. Leaves the last item, which may still be open. */
  updateIndex(maxLeaves = Infinity): boolean {
    const { series, levels } = this;
    const [leaves] = levels;
    const possible = (series.count - 1) >> Tree.LeafBits;
    const end = Math.min(possible, leaves.count + maxLeaves) | 0;
    while (leaves.count < end) {
      const added = Math.min(end - leaves.count, RUN_ITEMS >> Tree.LeafBits);
      RUN_GUARD.acquire();
      try {
        series.read(leaves.count << Tree.LeafBits, (leaves.count + added) << Tree.LeafBits);
        leaves.addLeaves(added);
      } finally {
        RUN_GUARD.release();
      }
    }
    for (let level = 1; levels[level - 1].count >= Tree.Fan; level++) {
      levels[level] ??= new Nodes(series.colorCategories.length);
      levels[level].addParents(levels[level - 1]);
    }
    return end === possible;
  }

  /** Draws items [from, to). A node no wider than `resolutionNs` is spread evenly over its width. */
  draw(density: Density, from: number, to: number, resolutionNs: number): void {
    const { levels } = this;
    let undrawn = from;
    for (
      let leaf = (from + Tree.LeafItems - 1) >> Tree.LeafBits;
      leaf << Tree.LeafBits < to && leaf < levels[0].count;
    ) {
      const aligned = leaf === 0 ? 31 : 31 - Math.clz32(leaf & -leaf);
      let level = Math.min(levels.length - 1, (aligned / Tree.FanBits) | 0);
      for (; level >= 0; level--) {
        const { boundsNs, count } = levels[level];
        const node = leaf >> (level * Tree.FanBits);
        if (node < count && boundsNs[2 * node + 1] - boundsNs[2 * node] <= resolutionNs) break;
      }
      if (level < 0) {
        leaf++;
        continue;
      }
      this.drawItems(density, undrawn, leaf << Tree.LeafBits);
      density.addSum(levels[level], leaf >> (level * Tree.FanBits));
      leaf += 1 << (level * Tree.FanBits);
      undrawn = leaf << Tree.LeafBits;
    }
    this.drawItems(density, undrawn, to);
  }

  private drawItems(density: Density, from: number, to: number): void {
    for (let first = from; first < to; first += RUN_ITEMS) {
      const count = Math.min(RUN_ITEMS, to - first);
      RUN_GUARD.acquire();
      try {
        this.series.read(first, first + count);
        density.addItems(count);
      } finally {
        RUN_GUARD.release();
      }
    }
  }
}
