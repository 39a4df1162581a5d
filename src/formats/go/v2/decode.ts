import { NO_PROC } from '../../../model/spans';
import { NONE } from '../../../model/table';
import type { DecodeJob } from '../decodeJob';
import type { DecodeResult } from '../decodeResult';
import { EventType } from '../events';
import { HEADER_BYTES } from '../header';
import { GoroutineOrderTable } from '../merge';
import type { EventWriter } from '../spans/eventWriter';
import { Generation } from './generation';
import { readInitialState } from './initialState';
import { OrderingV2 } from './order';

/** So much of the next generation is scanned after each block, or its tables would delay the events all at once. */
const SCAN_AHEAD_BYTES = 2 ** 18;

/** Go 1.22 and later. A generation restates the status of every goroutine and P, so each is ordered by itself. */
export class DecoderV2 {
  private next: Generation;
  /** Shared by the generations only to reuse its memory. */
  private readonly goroutines = new GoroutineOrderTable();

  constructor(private readonly job: DecodeJob) {
    this.next = new Generation(job.source, job.header.version, job.offsets[0]);
  }

  /**
   * Call it for each `index` of the job's offsets in turn. Yields when a block is to be taken from `out`; keeps `result`
   * up to date in case it throws.
   */
  *decodeGeneration(index: number, out: EventWriter, result: DecodeResult): Generator<void, void, void> {
    const { source, header, offsets, originTicks } = this.job;
    const traceStart = header.offset + HEADER_BYTES;
    const generation = this.next;
    const isFirst = generation.start === traceStart;
    generation.scan();
    if (!generation.isComplete) {
      result.isTruncated = !generation.parseError || generation.end > generation.start || isFirst;
      if (generation.parseError) throw generation.parseError;
      return;
    }

    out.useSymbols(generation.symbols.pack());
    result.hasEvents = true;
    this.goroutines.clear();
    const order = new OrderingV2(source, out, this.goroutines, generation, originTicks, isFirst);
    if (isFirst) yield* this.emitInitialState(generation, order, out);
    this.next = new Generation(source, header.version, offsets[index + 1] ?? source.sizeBytes, generation);
    for (let isDone = false, blocks = 1; !isDone; blocks++) {
      isDone = order.fillBlock();
      result.offset = generation.start + order.progress.bytes;
      out.metadata.fraction = (result.offset - traceStart) / (source.sizeBytes - traceStart);
      yield;
      this.next.scan(blocks * SCAN_AHEAD_BYTES);
    }
    yield* order.emitFinalStates();
    result.offset = generation.end;
    result.latestCappedNs = order.latestCappedNs;
    if (generation.parseError) throw generation.parseError;
    result.isTruncated = !generation.isTerminated && generation.end < source.sizeBytes;
  }

  private *emitInitialState(generation: Generation, order: OrderingV2, out: EventWriter): Generator<void> {
    const { wallClock, firstTicks, ticksPerSecond } = generation;
    if (wallClock)
      out.metadata.wallClockStartMs = wallClock.ms - ((wallClock.ticks - firstTicks) * 1e3) / ticksPerSecond;
    const { goroutines, isCollecting } = readInitialState(this.job.source, generation);
    if (isCollecting) out.emit(EventType.GcBegin, NO_PROC, NONE, 1, 0);
    for (const goroutine of goroutines) {
      order.emitInitialStatus(goroutine);
      if (out.isFull) yield;
    }
  }
}
