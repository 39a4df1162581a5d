import { NONE, Table } from '../../model/table';

/** A larger table is fuller, as a cache miss costs more than a longer probe. */
const CACHED_BUCKETS = 2 ** 14;

/**
 * Gives each live id a small number, and reuses it once the id is released, so that state for millions of short
 * goroutines fits in a few cache lines. Open addressing; deletion shifts entries back rather than leaving tombstones.
 */
export class IdSlots {
  /** One more than the highest slot ever given. */
  private size = 0;
  private liveCount = 0;
  /** Pairs of an id and its slot, side by side in the processor's cache. */
  private entries = new Float64Array(2 * 256).fill(NONE);
  private mask = 255;
  private shift = 24;
  private readonly free: number[] = [];
  private readonly held: number[] = [];

  get memoryBytes(): number {
    return this.entries.byteLength;
  }

  /** Four consecutive ids share a cache line, since the runtime hands them out in runs. */
  private getHomeBucket(id: number): number {
    return ((Math.imul(id >>> 2, 0x9e3779b1) >>> this.shift) & ~3) | (id & 3);
  }

  private findBucket(id: number): number {
    const { entries } = this;
    let bucket = this.getHomeBucket(id);
    while (entries[2 * bucket] !== id && entries[2 * bucket + 1] !== NONE) bucket = (bucket + 1) & this.mask;
    return bucket;
  }

  find(id: number): number {
    return this.entries[2 * this.findBucket(id) + 1] | 0;
  }

  private setEntry(bucket: number, id: number, slot: number): void {
    this.entries[2 * bucket] = id;
    this.entries[2 * bucket + 1] = slot;
  }

  /** The id must not be live. */
  add(id: number): number {
    const slot = this.free.pop() ?? this.size++;
    if (++this.liveCount * (this.mask < CACHED_BUCKETS ? 4 : 2) > this.mask) this.rehash();
    this.setEntry(this.findBucket(id), id, slot);
    return slot;
  }

  /** Releases every id, and keeps the memory. */
  clear(): void {
    this.entries.fill(NONE);
    this.size = this.liveCount = this.free.length = this.held.length = 0;
  }

  /** Frees the slots that `release` has held. */
  freeHeldSlots(): void {
    for (const slot of this.held) this.free.push(slot);
    this.held.length = 0;
  }

  /** The id must be live. With `holdsSlot`, its slot is not given again before `freeHeldSlots`. */
  release(id: number, holdsSlot = false): void {
    const { entries, mask } = this;
    let hole = this.findBucket(id);
    this.liveCount--;
    (holdsSlot ? this.held : this.free).push(entries[2 * hole + 1] | 0);
    for (let bucket = (hole + 1) & mask; entries[2 * bucket + 1] !== NONE; bucket = (bucket + 1) & mask) {
      if (((bucket - this.getHomeBucket(entries[2 * bucket])) & mask) < ((bucket - hole) & mask)) continue;
      this.setEntry(hole, entries[2 * bucket], entries[2 * bucket + 1]);
      hole = bucket;
    }
    this.setEntry(hole, NONE, NONE);
  }

  private rehash(): void {
    const old = this.entries;
    this.entries = new Float64Array(old.length * 2).fill(NONE);
    this.mask = 2 * this.mask + 1;
    this.shift--;
    for (let bucket = 0; bucket < old.length; bucket += 2) {
      if (old[bucket + 1] !== NONE) this.setEntry(this.findBucket(old[bucket]), old[bucket], old[bucket + 1]);
    }
  }
}

/** Columns indexed by slot. */
export abstract class SlotTable extends Table {
  reserve(slot: number): void {
    while (slot >= this.count) this.addRow();
  }
}
