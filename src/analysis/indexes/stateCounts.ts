import type { TimeRange } from '../../api/selection';
import { RowList } from '../../model/table';
import type { Trace } from '../../model/trace';
import { isOnCpu, TrackState } from '../../model/trackState';
import { AttributeLookup } from './attributeLookup';

/** How many tracks are in such a state at once. */
export enum CountedState {
  Running,
  Runnable,
  GcWaiting,
  Syscall,
}

enum Size {
  Levels = 4,
  BlockSpans = 256,
  /** So few spans cannot move a level out of its byte. */
  PackedSpans = 64,
}

const BYTE_MIDDLES = 0x80808080 | 0;

function getCountedState(trackState: TrackState): CountedState | undefined {
  if (isOnCpu(trackState)) return CountedState.Running;
  if (trackState === TrackState.Runnable) return CountedState.Runnable;
  if (trackState === TrackState.GcWait) return CountedState.GcWaiting;
  return trackState === TrackState.Syscall ? CountedState.Syscall : undefined;
}

/** For each track state, a 1 in the byte of its level. */
const PACKED_STEPS = Int32Array.from({ length: 16 }, (_, trackState: TrackState) => {
  const level = getCountedState(trackState);
  return level === undefined ? 0 : 1 << (8 * level);
});

/** A running sum over all spans, with each block's peaks and closing levels. 1/8 byte a span. */
export class StateCountIndex {
  private readonly closing = new RowList();
  private readonly blockPeaks = new RowList();
  private readonly deltaLookup: AttributeLookup;
  private readonly level = new Int32Array(Size.Levels);
  private readonly peak = new Int32Array(Size.Levels);
  private recent?: { key: string; getPeaks: Float32Array[] };

  constructor(private readonly trace: Trace) {
    const { spanAttributes } = trace;
    this.deltaLookup = new AttributeLookup(
      spanAttributes,
      (attributesId) => PACKED_STEPS[spanAttributes.trackState[attributesId]],
    );
  }

  private get blocks(): number {
    return this.closing.count / Size.Levels;
  }

  updateIndex(): void {
    const { level, peak, trace } = this;
    this.openBlock(this.blocks);
    for (
      let first = this.blocks * Size.BlockSpans;
      first + Size.BlockSpans <= trace.spans.count;
      first += Size.BlockSpans
    ) {
      this.advanceSpans(first, first + Size.BlockSpans);
      for (let series = 0; series < Size.Levels; series++) {
        this.closing.add(level[series]);
        this.blockPeaks.add(peak[series]);
        peak[series] = level[series];
      }
    }
  }

  /** For each `CountedState`, its peak in each of the range's equal buckets. */
  getPeaks({ fromNs, toNs }: TimeRange, buckets: number): Float32Array[] {
    const { spans } = this.trace;
    const { level, peak } = this;
    const peaks = Array.from({ length: Size.Levels }, () => new Float32Array(buckets));
    let span = spans.findFirstFrom(Math.floor(fromNs) + 1);
    const firstBlock = Math.min(Math.floor(span / Size.BlockSpans), this.blocks);
    this.openBlock(firstBlock);
    this.advanceSpans(firstBlock * Size.BlockSpans, span);
    for (let bucket = 0; bucket < buckets; bucket++) {
      const end = Math.max(span, spans.findFirstFrom(fromNs + ((toNs - fromNs) * (bucket + 1)) / buckets));
      for (let series = 0; series < Size.Levels; series++) peak[series] = level[series];
      this.advanceBlocks(span, end);
      for (let series = 0; series < Size.Levels; series++) peaks[series][bucket] = peak[series];
      span = end;
    }
    return peaks;
  }

  private openBlock(block: number): void {
    for (let series = 0; series < Size.Levels; series++) {
      this.peak[series] = this.level[series] = block > 0 ? this.closing.rows[(block - 1) * Size.Levels + series] : 0;
    }
  }

  /** Moves `level` and `peak` over these spans, by whole blocks where it can. */
  private advanceBlocks(from: number, to: number): void {
    const { level, peak } = this;
    const firstBlock = Math.ceil(from / Size.BlockSpans);
    const endBlock = Math.min(Math.floor(to / Size.BlockSpans), this.blocks);
    if (firstBlock >= endBlock) {
      this.advanceSpans(from, to);
      return;
    }
    this.advanceSpans(from, firstBlock * Size.BlockSpans);
    const blockPeaks = this.blockPeaks.rows;
    for (let series = 0; series < Size.Levels; series++) {
      let highest = peak[series];
      for (let block = firstBlock; block < endBlock; block++) {
        highest = Math.max(highest, blockPeaks[block * Size.Levels + series]);
      }
      peak[series] = highest;
      level[series] = this.closing.rows[(endBlock - 1) * Size.Levels + series];
    }
    this.advanceSpans(endBlock * Size.BlockSpans, to);
  }

  /**
   * Follows all four levels in one word, a byte each, counted from 0x80. `change` is how far each has moved, and
   * `headroom` how far it is below its peak: a byte of it that would drop under 0x80 has set a new peak, and is reset.
   */
  private advanceSpans(from: number, to: number): void {
    const { attributesId, procAndPrevious } = this.trace.spans;
    const { level, peak } = this;
    const entering = this.deltaLookup.values;
    const leaving = PACKED_STEPS;
    const middles = BYTE_MIDDLES | 0;
    for (let span = from | 0; span < to;) {
      let change = middles;
      let headroom = middles;
      for (const end = Math.min(to, span + Size.PackedSpans) | 0; span < end; span++) {
        const step = (entering[attributesId[span]] - leaving[procAndPrevious[span] & 0xf]) | 0;
        change = (change + step) | 0;
        headroom = (headroom - step) | 0;
        headroom = (headroom + ((~headroom & middles) >>> 7)) | 0;
      }
      for (let series = 0; series < Size.Levels; series++) {
        level[series] += ((change >> (8 * series)) & 0xff) - 0x80;
        peak[series] = Math.max(peak[series], level[series] + ((headroom >> (8 * series)) & 0x7f));
      }
    }
  }

  /** Two lanes of one view share the work. */
  getCachedPeaks(range: TimeRange, buckets: number): Float32Array[] {
    const key = [range.fromNs, range.toNs, buckets, this.trace.spans.count].join();
    if (this.recent?.key !== key) this.recent = { key, getPeaks: this.getPeaks(range, buckets) };
    return this.recent.getPeaks.map((peaks) => peaks.slice());
  }

  getPeak(level: CountedState, range: TimeRange): number {
    return this.getPeaks(range, 1)[level][0];
  }
}
