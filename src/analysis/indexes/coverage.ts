import { findFirstIndex } from '../../model/search';
import type { Trace } from '../../model/trace';
import { memoizeByOwner } from '../coroutine';
import type { TimeColumns } from '../time';
import { getCollectionColumns } from './collectionColumns';

/** The union of some intervals, which measures how much of any other interval it covers. */
export class Coverage {
  private readonly startsNs: Float64Array;
  private readonly endsNs: Float64Array;
  /** Covered time up to each interval's end. */
  private readonly sumsNs: Float64Array;
  /** Queries mostly come in order of time, so the last result's interval is tried first. */
  private recent = 0;

  /** `intervals` are in order of start. They are clipped to [0, limitNs]. With `mask`, only its rows count. */
  constructor(intervals: TimeColumns, limitNs: number, mask?: Uint8Array) {
    const { count } = intervals;
    const [startsNs, endsNs, sumsNs] = Array.from({ length: 3 }, () => new Float64Array(count + 2));
    startsNs[0] = endsNs[0] = -Infinity;
    let last = 0;
    for (let row = 0; row < count; row++) {
      const startNs = Math.max(intervals.startNs[row], endsNs[last], 0);
      const endNs = Math.min(intervals.endNs[row], limitNs);
      if (endNs <= startNs || mask?.[row] === 0) continue;
      startsNs[++last] = startNs;
      endsNs[last] = endNs;
      sumsNs[last] = sumsNs[last - 1] + endNs - startNs;
    }
    startsNs[last + 1] = Infinity;
    this.startsNs = startsNs;
    this.endsNs = endsNs.subarray(0, last + 1);
    this.sumsNs = sumsNs;
  }

  getCoveredNs(fromNs: number, toNs: number): number {
    return toNs > fromNs ? -this.getPrefixNs(fromNs) + this.getPrefixNs(toNs) : 0;
  }

  /** `getCoveredNs` for each pair of `boundsNs`. Most lie wholly in the same interval or gap as the one before. */
  measure(boundsNs: Float64Array, coveredNs: Float64Array): void {
    let [lowNs, middleNs, highNs] = [Infinity, Infinity, Infinity];
    for (let at = 0; at < coveredNs.length; at++) {
      const fromNs = boundsNs[2 * at];
      const toNs = boundsNs[2 * at + 1];
      if (fromNs >= middleNs && toNs <= highNs) {
        coveredNs[at] = 0;
      } else if (fromNs >= lowNs && toNs <= middleNs && toNs >= fromNs) {
        coveredNs[at] = toNs - fromNs;
      } else {
        coveredNs[at] = this.getCoveredNs(fromNs, toNs);
        lowNs = this.startsNs[this.recent];
        middleNs = this.endsNs[this.recent];
        highNs = this.startsNs[this.recent + 1];
      }
    }
  }

  private getPrefixNs(timeNs: number): number {
    if (timeNs < this.startsNs[this.recent] || timeNs >= this.startsNs[this.recent + 1]) this.seek(timeNs);
    return this.sumsNs[this.recent] - Math.max(0, this.endsNs[this.recent] - timeNs);
  }

  private seek(timeNs: number): void {
    this.recent = findFirstIndex(this.endsNs.length, (index) => this.startsNs[index] > timeNs) - 1;
  }
}

export const getCycleCoverage = memoizeByOwner(
  (trace: Trace) => new Coverage(getCollectionColumns(trace), trace.durationNs),
);

export const getGcPauseCoverage = memoizeByOwner(
  ({ pauses, durationNs }: Trace) => new Coverage(pauses, durationNs, pauses.isGc),
);
