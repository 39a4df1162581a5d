/**
 * The runtime writes the heap's size on the allocating goroutine's own thread, each time it takes a span or allocates a
 * large object. So each rise above the highest size of this GC cycle is that goroutine's allocation.
 *
 * A P adds to the shared counter first and reads the clock later, so two Ps' events can be in the other order than
 * their values. The late event then splits the rise that holds its value:
 *
 *   100 ─▶ 116 (goroutine A) ─▶ 108 (goroutine B)      B allocated 100 to 108, and A 108 to 116.
 */
import type { HeapAllocationTable } from '../../../model/heapAllocations';
import { NONE } from '../../../model/table';
import type { TrackId } from '../../../model/tracks';
import { type Clock, Phase } from './clock';

/** An event that is later than this many rises counts for nothing, and the rise that holds it stays whole. */
const RECENT_RISES = 256;

export class AllocationAttributor {
  /** NaN until the first sample. */
  private highWaterBytes = Number.NaN;
  /** A ring of the latest rises: the heap sizes that each spans, and its row, or NONE outside the window. */
  private readonly fromBytes = new Float64Array(RECENT_RISES);
  private readonly toBytes = new Float64Array(RECENT_RISES);
  private readonly rows = new Int32Array(RECENT_RISES);
  private riseCount = 0;

  constructor(
    private readonly table: HeapAllocationTable,
    private readonly clock: Clock,
  ) {}

  /** Call it for each heap sample, so that the table stays aligned with `Trace.heapBytes`. */
  addSample(track: TrackId, heapBytes: number, isWorldStopped: boolean): void {
    let fromBytes = heapBytes;
    if (heapBytes > this.highWaterBytes) fromBytes = this.highWaterBytes;
    // A flush of the span caches, as by ReadMemStats, returns slots that were counted already. Refills take them again.
    else if (isWorldStopped) this.riseCount = 0;
    else fromBytes = this.splitRise(heapBytes);
    if (!(heapBytes <= this.highWaterBytes)) this.highWaterBytes = heapBytes;

    const row = this.clock.phase === Phase.Inside ? this.table.add(track, heapBytes - fromBytes) : NONE;
    if (fromBytes === heapBytes) return;
    const index = this.riseCount++ % RECENT_RISES;
    this.fromBytes[index] = fromBytes;
    this.toBytes[index] = heapBytes;
    this.rows[index] = row;
  }

  /** Removes the part up to `heapBytes` from the rise that holds it, and returns where that part begins. */
  private splitRise(heapBytes: number): number {
    for (let rise = this.riseCount - 1; rise >= Math.max(0, this.riseCount - RECENT_RISES); rise--) {
      const index = rise % RECENT_RISES;
      const fromBytes = this.fromBytes[index];
      if (heapBytes <= fromBytes || heapBytes >= this.toBytes[index]) continue;
      this.fromBytes[index] = heapBytes;
      if (this.rows[index] !== NONE) this.table.bytes[this.rows[index]] -= heapBytes - fromBytes;
      return fromBytes;
    }
    return heapBytes;
  }

  /** Mark termination has reset the heap's size to `markedBytes`. */
  beginCycle(markedBytes: number): void {
    this.highWaterBytes = markedBytes;
    this.riseCount = 0;
  }
}
