import type { TimeRange } from '../../api/selection';
import { Counter } from '../../model/counter';

enum Block {
  Bits = 7,
  Samples = 1 << Bits,
}

/** The peak of each block of a counter's samples, dated by the block's last sample. */
export class CounterPeakIndex {
  private readonly blocks = new Counter();

  constructor(private readonly counter: Counter) {}

  updateIndex(): void {
    const { timeNs, value, count } = this.counter;
    for (let end = (this.blocks.count + 1) * Block.Samples; end <= count; end += Block.Samples) {
      let peak = -Infinity;
      for (let row = end - Block.Samples; row < end; row++) if (value[row] > peak) peak = value[row];
      this.blocks.add(timeNs[end - 1], peak);
    }
  }

  /** The peak in each of the range's equal buckets; NaN before the first sample. */
  getPeaks({ fromNs, toNs }: TimeRange, buckets: number): Float32Array {
    const { counter, blocks } = this;
    const { timeNs, value, count } = counter;
    const { timeNs: blockEndsNs, value: blockPeaks, count: blockCount } = blocks;
    const peaks = new Float32Array(buckets);
    let row = counter.findSample(fromNs) + 1;
    for (let bucket = 0; bucket < buckets; bucket++) {
      const endNs = fromNs + ((toNs - fromNs) * (bucket + 1)) / buckets;
      let peak = row > 0 ? value[row - 1] : -Infinity;
      while (row < count && timeNs[row] < endNs) {
        const block = row >> Block.Bits;
        const isFullBlock = block << Block.Bits === row && block < blockCount && blockEndsNs[block] < endNs;
        peak = Math.max(peak, isFullBlock ? blockPeaks[block] : value[row]);
        row += isFullBlock ? Block.Samples : 1;
      }
      peaks[bucket] = peak === -Infinity ? Number.NaN : peak;
    }
    return peaks;
  }
}
