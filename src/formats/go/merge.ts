import { NO_PROC } from '../../model/spans';
import { FLOAT_ZERO, NONE } from '../../model/table';
import { ParseError } from '../errors';
import type { Source } from '../format';
import { LIMITS } from '../limits';
import { EventType } from './events';
import { IdSlots, SlotTable } from './idSlots';
import type { EventWriter } from './spans/eventWriter';
import { VarintReader } from './varints';

export interface Batch {
  offset: number;
  length: number;
  ticks: number;
}

/** The events of one thread, or in the old format of one P. `pos` is at the arguments of the next event. */
export abstract class BatchCursor extends VarintReader {
  batches: Batch[] = [];
  /** 0 once there are no more events. */
  type = 0;
  ticks = FLOAT_ZERO;
  /** The goroutine that is running here. */
  slot = NONE;
  proc = NO_PROC;
  private nextBatch = 0;

  constructor(
    private readonly source: Source,
    private readonly progress: { bytes: number },
  ) {
    super();
  }

  /** Moves to the next event, once the arguments of this one have been read. */
  abstract next(): void;

  start(batches: Batch[]): void {
    this.batches = batches;
    this.nextBatch = this.pos = this.end = 0;
    this.next();
  }

  protected loadBatch(): boolean {
    if (this.pos > this.end)
      throw this.createParseError(`expected the event to end within its batch, got ${this.pos - this.end} more bytes`);
    do {
      if (this.nextBatch === this.batches.length) {
        this.type = 0;
        return false;
      }
      const { offset, length, ticks } = this.batches[this.nextBatch++];
      this.load(this.source, offset, length);
      this.ticks = ticks;
      this.progress.bytes += length;
    } while (this.end === 0);
    return true;
  }
}

/** What ordering needs to know of each live goroutine. */
export class GoroutineOrderTable extends SlotTable {
  readonly slots = new IdSlots();
  id = new Float64Array(0);
  /** 0 in a free slot. */
  status = new Uint8Array(0);
  /** The sequence number of its last event that has one. */
  seq = new Int32Array(0);

  clear(): void {
    this.slots.clear();
    this.status.fill(0);
  }
}

/** No event can go next. `sinceNs` is when the first of them became due; what follows it is not to be trusted. */
export class OrderingDeadlockError extends ParseError {
  constructor(
    offset: number,
    readonly sinceNs: number,
  ) {
    super('events are missing: no pending event has the expected status and sequence number', offset);
  }
}

/**
 * Merges cursors into one consistent order. Clocks of different CPUs disagree, so time only proposes the next event:
 * if states and sequence numbers say that its preconditions do not hold, its cursor stalls and is retried after each
 * later event. Times are then raised as far as it takes never to go back.
 */
export abstract class EventMerger<S extends BatchCursor> {
  protected readonly slots: IdSlots;
  protected originTicks = FLOAT_ZERO;
  protected nsPerTick = FLOAT_ZERO;
  /** When the next out-of-band event is due. These, such as CPU samples, have a timestamp but belong to no cursor. */
  protected nextOutOfBandTicks = Number.POSITIVE_INFINITY;
  /** The most that a time was raised. */
  largestRepairNs = FLOAT_ZERO;
  /** Later events are taken to happen at this time. */
  protected capNs: number = LIMITS.durationNs;
  /** The latest time that was capped. */
  latestCappedNs = FLOAT_ZERO;
  /** A field, since V8 would allocate such a number to pass it as an argument. */
  private drainLimitTicks = FLOAT_ZERO;
  /** A binary heap, earliest first. */
  private readonly heap: S[] = [];
  private readonly stalled: S[] = [];

  /** `goroutines` must be empty. */
  constructor(
    protected readonly out: EventWriter,
    protected readonly goroutines = new GoroutineOrderTable(),
  ) {
    this.slots = goroutines.slots;
  }

  /** Emits the cursor's event and moves it on, or returns false, with nothing changed, if its preconditions do not hold. */
  protected abstract apply(cursor: S): boolean;
  protected abstract emitOutOfBandEvent(): void;

  protected addCursor(cursor: S): void {
    if (cursor.type === 0) return;
    const { heap } = this;
    let at = heap.length;
    for (; at > 0 && heap[(at - 1) >> 1].ticks > cursor.ticks; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = cursor;
  }

  /** Returns true when the cursors are exhausted, false when the block is full. */
  fillBlock(): boolean {
    const { heap, stalled, out } = this;
    this.slots.freeHeldSlots();
    while (!out.isFull) {
      if (stalled.length > 0 && this.retryStalled()) continue;
      if (heap.length === 0 && stalled.length > 0)
        throw new OrderingDeadlockError(stalled[0].offset, this.toNs(stalled[0].ticks));
      if (heap.length === 0 && this.nextOutOfBandTicks === Number.POSITIVE_INFINITY) return true;
      if (heap.length === 0 || this.nextOutOfBandTicks < heap[0].ticks) {
        this.advanceToOutOfBandEvent();
        continue;
      }
      const first = heap[0];
      this.updateDrainLimit();
      const applied = this.drainCursor(first);
      if (!applied) stalled.push(first);
      if (applied && first.type !== 0) {
        this.siftDown(first);
      } else {
        const last = heap.pop() as S;
        if (heap.length > 0) this.siftDown(last);
      }
    }
    return false;
  }

  protected toNs(ticks: number): number {
    return Math.floor((ticks - this.originTicks) * this.nsPerTick);
  }

  private advanceToOutOfBandEvent(): void {
    const timeNs = this.toNs(this.nextOutOfBandTicks);
    this.out.timeNs = Math.max(this.out.timeNs, timeNs > this.capNs ? this.clampTime(timeNs, 0) : timeNs);
    this.emitOutOfBandEvent();
  }

  private clampTime(timeNs: number, offset: number): number {
    if (timeNs > LIMITS.durationNs)
      throw new ParseError(`expected a timestamp within 52 days of the start, got ${timeNs} ns`, offset);
    this.latestCappedNs = Math.max(this.latestCappedNs, timeNs);
    return this.capNs;
  }

  /** A cursor may run until the next earliest is due, but a stalled one is retried after every event. */
  private updateDrainLimit(): void {
    const { heap } = this;
    let ticks = this.stalled.length > 0 ? Number.NEGATIVE_INFINITY : this.nextOutOfBandTicks;
    if (heap.length > 1 && heap[1].ticks < ticks) ticks = heap[1].ticks;
    this.drainLimitTicks = heap.length > 2 && heap[2].ticks < ticks ? heap[2].ticks : ticks;
  }

  /** Applies the cursor's next event, and those after it up to `drainLimitTicks`. Returns false if one has to wait. */
  private drainCursor(cursor: S): boolean {
    const { out, originTicks, nsPerTick, drainLimitTicks } = this;
    do {
      const { pos } = cursor;
      const beforeNs = out.timeNs;
      let timeNs = Math.floor((cursor.ticks - originTicks) * nsPerTick);
      if (timeNs > this.capNs) timeNs = this.clampTime(timeNs, cursor.offset);
      if (timeNs > beforeNs) out.timeNs = timeNs;
      if (!this.apply(cursor)) {
        cursor.pos = pos;
        out.timeNs = beforeNs;
        return false;
      }
      if (timeNs < beforeNs) this.largestRepairNs = Math.max(this.largestRepairNs, beforeNs - timeNs);
    } while (cursor.ticks <= drainLimitTicks && cursor.type !== 0 && !out.isFull);
    return true;
  }

  private retryStalled(): boolean {
    const { stalled } = this;
    this.updateDrainLimit();
    for (let at = 0; at < stalled.length; at++) {
      if (!this.drainCursor(stalled[at])) continue;
      this.addCursor(stalled.splice(at, 1)[0]);
      return true;
    }
    return false;
  }

  /** Puts the stream at the top of the heap and restores the heap order. */
  private siftDown(cursor: S): void {
    const { heap } = this;
    const { ticks } = cursor;
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      if (child + 1 < heap.length && heap[child + 1].ticks < heap[child].ticks) child++;
      if (heap[child].ticks >= ticks) break;
      heap[at] = heap[child];
      at = child;
    }
    if (heap[at] !== cursor) heap[at] = cursor;
  }

  /** Registers a goroutine, and writes its id for the event that introduces it. */
  protected registerGoroutine(id: number, status: number, seq: number): number {
    this.out.writeValue(id);
    return this.addGoroutine(id, status, seq);
  }

  protected addGoroutine(id: number, status: number, seq: number): number {
    const slot = this.slots.add(id);
    const { goroutines } = this;
    if (slot >= goroutines.count) goroutines.reserve(slot);
    goroutines.id[slot] = id;
    goroutines.status[slot] = status;
    goroutines.seq[slot] = seq;
    return slot;
  }

  protected destroyGoroutine(cursor: S, slot: number): void {
    if (slot === NONE) return;
    this.out.emit(EventType.Exit, NO_PROC, slot, 0, 0);
    this.slots.release(this.goroutines.id[slot], true);
    this.goroutines.status[slot] = 0;
    cursor.slot = NONE;
  }

  protected emitValue(eventType: EventType, proc: number, value: number): void {
    this.out.writeValue(value);
    this.out.emit(eventType, proc, NONE, 0, 0);
  }
}
