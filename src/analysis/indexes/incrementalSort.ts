import type { Coroutine } from '../coroutine';

const SORTED_DIRECTLY = 16;
const ROWS_PER_CHUNK = 2 ** 18;

/**
 * A quicksort that goes only as far as requested, and keeps what it has done: any page or percentile of millions of
 * rows costs about two passes at first, and less each time. Ties go by row. 13 bytes a row.
 */
export class IncrementalSort {
  /** 1 where a rank has its final row. */
  private readonly isFinal: Uint8Array;
  private seed = 1;

  /** Sorts both arrays in place, by ascending key. No key may be NaN. */
  constructor(
    readonly keys: Float64Array,
    readonly rows: Int32Array,
  ) {
    this.isFinal = new Uint8Array(rows.length);
  }

  get count(): number {
    return this.rows.length;
  }

  /** The rows of these ranks. */
  *slice(from: number, to: number): Coroutine<Int32Array> {
    const { isFinal } = this;
    let moved = 0;
    for (let rank = from; rank < Math.min(to, this.count);) {
      if (isFinal[rank]) {
        rank++;
        continue;
      }
      const next = isFinal.indexOf(1, rank);
      const [left, right] = [isFinal.lastIndexOf(1, rank) + 1, next < 0 ? this.count : next];
      if (right - left <= SORTED_DIRECTLY) this.insertionSort(left, right);
      else this.partition(left, right, rank);
      moved += right - left;
      if (moved > ROWS_PER_CHUNK) {
        moved = 0;
        yield;
      }
    }
    return this.rows.subarray(from, to);
  }

  /** The nearest rank for a fraction from 0 to 1. */
  getRank(fraction: number): number {
    return Math.max(0, Math.ceil(fraction * this.count - 1e-9) - 1);
  }

  *getPercentile(fraction: number): Coroutine<number | null> {
    const rank = this.getRank(fraction);
    yield* this.slice(rank, rank + 1);
    return this.keys[rank] ?? null;
  }

  private isBefore(a: number, b: number): boolean {
    return this.keys[a] < this.keys[b] || (this.keys[a] === this.keys[b] && this.rows[a] < this.rows[b]);
  }

  private swap(a: number, b: number): void {
    const { keys, rows } = this;
    const key = keys[a];
    const row = rows[a];
    keys[a] = keys[b];
    rows[a] = rows[b];
    keys[b] = key;
    rows[b] = row;
  }

  private insertionSort(left: number, right: number): void {
    for (let next = left + 1; next < right; next++) {
      for (let at = next; at > left && this.isBefore(at, at - 1); at--) this.swap(at, at - 1);
    }
    this.isFinal.fill(1, left, right);
  }

  /** From a sample, picks a row that lies a little to the middle of the requested rank, so that most rows fall away. */
  private choosePivot(left: number, right: number, rank: number): number {
    const size = right - left;
    const sample = Array.from({ length: size > 4096 ? 63 : 1 }, () => {
      this.seed = (this.seed * 48271) % 0x7fffffff;
      return left + (this.seed % size);
    }).sort((a, b) => (this.isBefore(a, b) ? -1 : 1));
    const fraction = (rank - left) / size;
    return sample[Math.floor((fraction + (fraction < 0.5 ? 0.08 : -0.08)) * sample.length)];
  }

  private partition(left: number, right: number, rank: number): void {
    this.swap(left, this.choosePivot(left, right, rank));
    const pivotIndex = this.splitByFirst(left, right);
    this.swap(left, pivotIndex);
    this.isFinal[pivotIndex] = 1;
  }

  /** Returns where the first row belongs. Code after this loop would make V8 drop what it compiled while it ran. */
  private splitByFirst(left: number, right: number): number {
    const { keys, rows } = this;
    const key = keys[left];
    const row = rows[left];
    let low = left + 1;
    let high = right - 1;
    for (;;) {
      while (low <= high && (keys[low] < key || (keys[low] === key && rows[low] < row))) low++;
      while (low <= high && (keys[high] > key || (keys[high] === key && rows[high] > row))) high--;
      if (low >= high) return high;
      this.swap(low++, high--);
    }
  }
}
