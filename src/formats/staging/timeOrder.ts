/**
 * Sorts intervals by start, the longer of two that start together first. A recursive bucket sort: each level partitions
 * the time that its rows span, until a bucket is small enough for insertion sort.
 */
import { createRowSequence } from '../../model/table';

interface IntervalColumns {
  startNs: Float64Array;
  endNs: Float64Array;
  /** Read only if `ownerCount` is over 1. */
  owner: Int32Array;
}

const MIN_PARTITION_ROWS = 48;
const ROWS_PER_BUCKET = 8;

/** With more than one owner, the order holds within each owner, and only approximately between them. */
export function sortByStart(intervals: IntervalColumns, count: number, ownerCount: number): Int32Array {
  if (isSorted(intervals, count)) return createRowSequence(count);
  const sorter = new BucketSorter(intervals, count);
  sorter.sort(0, count, ownerCount);
  return sorter.rows;
}

function isSorted({ startNs, endNs }: IntervalColumns, count: number): boolean {
  for (let row = 1; row < count; row++) {
    if (startNs[row - 1] > startNs[row] || (startNs[row - 1] === startNs[row] && endNs[row - 1] < endNs[row]))
      return false;
  }
  return true;
}

class BucketSorter {
  readonly rows: Int32Array;
  private readonly scratchRows: Int32Array;
  private readonly bucketIndexes: Int32Array;
  /** The lowest and highest start of the rows being partitioned. */
  private readonly bounds = new Float64Array(2);

  constructor(
    private readonly intervals: IntervalColumns,
    count: number,
  ) {
    this.rows = createRowSequence(count);
    this.scratchRows = new Int32Array(count);
    this.bucketIndexes = new Int32Array(count);
  }

  sort(from: number, to: number, ownerCount: number): void {
    const { intervals, rows } = this;
    if (to - from < MIN_PARTITION_ROWS) {
      sortByInsertion(intervals, rows, from, to);
      return;
    }
    const ends = this.partitionIntoBuckets(from, to, ownerCount);
    if (ends) {
      for (let bucket = 0, start = from; bucket < ends.length - 1; start = ends[bucket++]) {
        if (ends[bucket] - start > 1) this.sort(start, ends[bucket], 1);
      }
    } else {
      rows.subarray(from, to).sort((a, b) => intervals.endNs[b] - intervals.endNs[a] || a - b);
    }
  }

  /**
   * Returns the end index of each bucket, or undefined if all rows start together. Each pass is a function of its own:
   * V8 compiles a long first loop as it runs, and would discard that code at the next loop, on every call.
   */
  private partitionIntoBuckets(from: number, to: number, ownerCount: number): Int32Array | undefined {
    const count = to - from;
    this.findBounds(from, to);
    if (this.bounds[0] === this.bounds[1]) return undefined;
    const timeBucketCount = Math.ceil(count / ROWS_PER_BUCKET / ownerCount) + 2;
    const ends = new Int32Array(timeBucketCount * ownerCount + 1);
    ends[0] = from;
    this.scratchRows.set(this.rows.subarray(from, to));
    this.assignBuckets(count, timeBucketCount, ownerCount);
    countByBucket(this.bucketIndexes, count, ends);
    computePrefixSums(ends);
    this.scatterRows(count, ends);
    return ends;
  }

  private findBounds(from: number, to: number): void {
    const { bounds, rows } = this;
    const { startNs } = this.intervals;
    bounds[0] = bounds[1] = startNs[rows[from]];
    for (let index = from; index < to; index++) {
      const start = startNs[rows[index]];
      if (start < bounds[0]) bounds[0] = start;
      if (start > bounds[1]) bounds[1] = start;
    }
  }

  private assignBuckets(count: number, timeBucketCount: number, ownerCount: number): void {
    const { scratchRows, bucketIndexes, bounds } = this;
    const { startNs, owner } = this.intervals;
    const low = bounds[0];
    const scale = (timeBucketCount - 1) / (bounds[1] - low);
    const ownerMask = ownerCount > 1 ? -1 : 0;
    for (let index = 0; index < count; index++) {
      const row = scratchRows[index];
      bucketIndexes[index] = Math.imul((startNs[row] - low) * scale, ownerCount) + (owner[row] & ownerMask);
    }
  }

  private scatterRows(count: number, ends: Int32Array): void {
    const { rows, scratchRows, bucketIndexes } = this;
    for (let index = 0; index < count; index++) rows[ends[bucketIndexes[index]]++] = scratchRows[index];
  }
}

function sortByInsertion({ startNs, endNs }: IntervalColumns, rows: Int32Array, from: number, to: number): void {
  for (let next = from + 1; next < to; next++) {
    const row = rows[next];
    const start = startNs[row];
    let index = next;
    for (; index > from; index--) {
      const previous = rows[index - 1];
      if (startNs[previous] < start || (startNs[previous] === start && endNs[previous] >= endNs[row])) break;
      rows[index] = previous;
    }
    rows[index] = row;
  }
}

function countByBucket(buckets: Int32Array, count: number, ends: Int32Array): void {
  for (let index = 0; index < count; index++) ends[buckets[index] + 1]++;
}

function computePrefixSums(ends: Int32Array): void {
  for (let bucket = 1; bucket < ends.length; bucket++) ends[bucket] += ends[bucket - 1];
}
