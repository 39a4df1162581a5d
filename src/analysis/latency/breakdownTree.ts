import { findFirstIndex } from '../../model/search';
import type { SpanId } from '../../model/spans';
import type { Trace } from '../../model/trace';
import type { TrackId } from '../../model/tracks';
import type { TrackIndex } from '../indexes/trackIndex';
import { Breakdown, type TrackInterval } from './breakdown';

const CHECKPOINTS_PER_LEAF = 2;
/** With fewer leaves, walking an interval is as quick as building its nodes. */
const MIN_LEAF_COUNT = 4;

/**
 * A segment tree of direct breakdowns over each track's checkpoints, built on demand. The n tasks that one goroutine
 * began may all overlap, so walking each one's spans for its row of a table would be quadratic.
 */
export class BreakdownTree {
  private readonly nodesByTrack = new Map<TrackId, Map<number, Breakdown>>();

  constructor(
    private readonly trace: Trace,
    private readonly index: TrackIndex,
  ) {}

  /** As `breakdown.add(interval)`, for a breakdown that does not follow wakers. */
  addInterval(breakdown: Breakdown, interval: TrackInterval): void {
    const { track, fromNs, toNs } = interval;
    const leafCount = Math.ceil((this.index.checkpoints.get(track)?.length ?? 0) / CHECKPOINTS_PER_LEAF);
    const firstLeaf = findFirstIndex(leafCount, (leaf) => this.getLeafStartNs(track, leaf) >= fromNs);
    const endLeaf = findFirstIndex(leafCount, (leaf) => this.getLeafStartNs(track, leaf) > toNs) - 1;
    if (endLeaf - firstLeaf < MIN_LEAF_COUNT) {
      breakdown.add(interval);
      return;
    }
    breakdown.add({ track, fromNs, toNs: this.getLeafStartNs(track, firstLeaf) });
    breakdown.add({ track, fromNs: this.getLeafStartNs(track, endLeaf), toNs });
    for (let leaf = firstLeaf, width = 1; leaf < endLeaf; leaf += width) {
      for (width = 1; leaf % (2 * width) === 0 && leaf + 2 * width <= endLeaf;) width *= 2;
      breakdown.addResolved(this.getNode(track, leaf, width));
    }
  }

  private getLeafStartNs(track: TrackId, leaf: number): number {
    return this.trace.spans.startNs((this.index.checkpoints.get(track) as SpanId[])[leaf * CHECKPOINTS_PER_LEAF]);
  }

  /** `width` is a power of two that divides `firstLeaf`. */
  private getNode(track: TrackId, firstLeaf: number, width: number): Breakdown {
    const nodes = this.nodesByTrack.get(track) ?? new Map<number, Breakdown>();
    this.nodesByTrack.set(track, nodes);
    const key = 2 * firstLeaf + width;
    const known = nodes.get(key);
    if (known) return known;
    const node = new Breakdown(this.trace, this.index, false);
    if (width === 1) {
      node.add({
        track,
        fromNs: this.getLeafStartNs(track, firstLeaf),
        toNs: this.getLeafStartNs(track, firstLeaf + 1),
      });
    } else {
      for (const leaf of [firstLeaf, firstLeaf + width / 2]) node.addResolved(this.getNode(track, leaf, width / 2));
    }
    nodes.set(key, node.resolveSync());
    return node;
  }
}
