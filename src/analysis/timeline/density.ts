import type { TimeRange } from '../../api/selection';
import { ScratchGuard } from '../../model/scratchGuard';

export const RUN_ITEMS = 1024;

/** Consecutive items of a series, copied out so that loops over them make no calls. */
export const RUN = {
  startNs: new Float64Array(RUN_ITEMS),
  endNs: new Float64Array(RUN_ITEMS),
  slot: new Uint8Array(RUN_ITEMS),
};

/** Covers `RUN`, and the span ids that a series reads to fill it. */
export const RUN_GUARD = new ScratchGuard('RUN');

/** Intervals of a series, each with its time in every slot. */
export interface Sums {
  /** A start and an end for each. */
  boundsNs: Float64Array;
  slotNs: Float32Array;
}

/** Time by slot in each bucket of a view, measured in buckets. */
export class Density {
  private readonly fromNs: number;
  private readonly bucketsPerNs: number;

  /** `time` is zeroed, and holds all buckets of each slot in turn. */
  constructor(
    range: TimeRange,
    private readonly buckets: number,
    private readonly slots: number,
    private readonly time: Float32Array,
  ) {
    this.fromNs = range.fromNs;
    this.bucketsPerNs = buckets / (range.toNs - range.fromNs);
  }

  /** Adds the first items of `RUN`. */
  addItems(count: number): void {
    const { startNs, endNs, slot } = RUN;
    const { time, buckets, fromNs, bucketsPerNs } = this;
    for (let item = 0; item < count; item++) {
      let left = (startNs[item] - fromNs) * bucketsPerNs;
      let right = (endNs[item] - fromNs) * bucketsPerNs;
      if (left < 0) left = 0;
      if (right > buckets) right = buckets;
      if (right <= left) continue;
      const base = slot[item] * buckets;
      let bucket = left | 0;
      for (; bucket + 1 < right; left = ++bucket) time[base + bucket] += bucket + 1 - left;
      time[base + bucket] += right - left;
    }
  }

  /** Spreads one of the sums evenly over its width. */
  addSum({ boundsNs, slotNs }: Sums, row: number): void {
    const { time, buckets, slots, fromNs, bucketsPerNs } = this;
    const widthNs = boundsNs[2 * row + 1] - boundsNs[2 * row];
    let left = Math.max(0, (boundsNs[2 * row] - fromNs) * bucketsPerNs);
    const right = Math.min(buckets, (boundsNs[2 * row + 1] - fromNs) * bucketsPerNs);
    for (let bucket = left | 0; left < right; left = ++bucket) {
      const weight = (Math.min(right, bucket + 1) - left) / widthNs;
      for (let slot = 0; slot < slots; slot++) time[slot * buckets + bucket] += weight * slotNs[row * slots + slot];
    }
  }
}
