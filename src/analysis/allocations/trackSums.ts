import { NONE } from '../../model/table';
import type { TrackId } from '../../model/tracks';
import { type Coroutine, forEachRow } from '../coroutine';

/** Amounts at instants on tracks. Each track's are in order of time. */
export interface TrackEvents {
  count: number;
  timeNs: Float64Array;
  /** May be NONE. */
  track: Int32Array;
  value: ArrayLike<number>;
}

/** Prefix sums of events, sorted by track and then time. 16 bytes an event and 4 a track. */
export class TrackSums {
  private constructor(
    private readonly firstRows: Int32Array,
    private readonly timeNs: Float64Array,
    private readonly prefixSums: Float64Array,
  ) {}

  static *create({ count, timeNs, track, value }: TrackEvents, trackCount: number): Coroutine<TrackSums> {
    // A counting sort. Each track's entry starts as the first row of the track before, and ends as its own.
    const firstRows = new Int32Array(trackCount + 2);
    yield* forEachRow(count, (row) => {
      if (track[row] !== NONE) firstRows[track[row] + 2]++;
    });
    yield* forEachRow(trackCount, (index) => {
      firstRows[index + 2] += firstRows[index + 1];
    });
    const [sortedNs, prefixSums] = [new Float64Array(count), new Float64Array(count + 1)];
    yield* forEachRow(count, (row) => {
      if (track[row] === NONE) return;
      const target = firstRows[track[row] + 1]++;
      sortedNs[target] = timeNs[row];
      prefixSums[target + 1] = value[row];
    });
    yield* forEachRow(count, (row) => {
      prefixSums[row + 1] += prefixSums[row];
    });
    return new TrackSums(firstRows, sortedNs, prefixSums);
  }

  /** Of the track's events in [fromNs, toNs). */
  getSum(track: TrackId, fromNs = Number.NEGATIVE_INFINITY, toNs = Number.POSITIVE_INFINITY): number {
    if (track === NONE || toNs <= fromNs) return 0;
    return this.prefixSums[this.findRow(track, toNs)] - this.prefixSums[this.findRow(track, fromNs)];
  }

  /** Not `findFirstIndex`, whose closure would be allocated for each of millions of regions. */
  private findRow(track: TrackId, timeNs: number): number {
    let low = this.firstRows[track];
    for (let high = this.firstRows[track + 1]; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.timeNs[middle] < timeNs) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
