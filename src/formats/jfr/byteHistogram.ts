import type { Counter } from '../../model/counter';

const BUCKET_COUNT = 2 ** 16;
const INITIAL_BUCKET_NS = 1e6;

/**
 * Bytes by time, in a fixed number of buckets whose width doubles as the recording grows. Its memory is constant, so it
 * covers the whole recording even when only a window is loaded. Adding an interval is O(1), in any order.
 */
export class ByteHistogram {
  totalBytes = 0;
  private bucketNs = INITIAL_BUCKET_NS;
  private readonly bytes = new Float64Array(BUCKET_COUNT);
  /** A difference array: its prefix sums are bytes that `bytes` does not hold yet. */
  private readonly deltas = new Float64Array(BUCKET_COUNT);

  /** Spreads `bytes` evenly from `fromNs` to `toNs`, which must not be negative. */
  add(fromNs: number, toNs: number, bytes: number): void {
    if (!(bytes > 0)) return;
    this.totalBytes += bytes;
    while (toNs >= BUCKET_COUNT * this.bucketNs) this.doubleBucketWidth();
    const { bucketNs } = this;
    const first = Math.floor(fromNs / bucketNs);
    const last = Math.floor(toNs / bucketNs);
    if (first >= last) {
      this.bytes[last] += bytes;
      return;
    }
    const bytesPerNs = bytes / (toNs - fromNs);
    this.bytes[first] += bytesPerNs * ((first + 1) * bucketNs - fromNs);
    this.bytes[last] += bytesPerNs * (toNs - last * bucketNs);
    if (last === first + 1) return;
    this.deltas[first + 1] += bytesPerNs * bucketNs;
    this.deltas[last] -= bytesPerNs * bucketNs;
  }

  /** Writes the running total at the end of each bucket, from 0 at time 0 to `totalBytes` at `durationNs`. */
  writeCumulative(counter: Counter, durationNs: number): void {
    this.applyDeltas();
    counter.add(0, 0);
    let sum = 0;
    for (let bucket = 0; bucket < BUCKET_COUNT && (bucket + 1) * this.bucketNs < durationNs; bucket++) {
      sum = Math.min(this.totalBytes, sum + Math.max(0, this.bytes[bucket]));
      counter.add((bucket + 1) * this.bucketNs, Math.round(sum));
    }
    counter.add(durationNs, Math.round(this.totalBytes));
  }

  private applyDeltas(): void {
    for (let bucket = 0, sum = 0; bucket < BUCKET_COUNT; bucket++) {
      sum += this.deltas[bucket];
      this.bytes[bucket] += sum;
    }
    this.deltas.fill(0);
  }

  private doubleBucketWidth(): void {
    const { bytes } = this;
    this.applyDeltas();
    for (let bucket = 0; bucket < BUCKET_COUNT / 2; bucket++) bytes[bucket] = bytes[2 * bucket] + bytes[2 * bucket + 1];
    bytes.fill(0, BUCKET_COUNT / 2);
    this.bucketNs *= 2;
  }
}
