import { EMPTY_STACK, type StackId } from '../../model/stacks';
import { FLOAT_ZERO } from '../../model/table';
import type { Trace } from '../../model/trace';
import { ParseError } from '../errors';
import { LIMITS } from '../limits';
import type { ChunkCursor } from './chunkCursor';
import type { ChunkClock } from './clock';
import type { JavaThread } from './constants';
import { Slot } from './events';
import type { Layout } from './layout';

const NO_THREAD: JavaThread = { id: 0, isJava: false, name: '', isVirtual: false, isCarrier: false, isRecorder: false };

/** A few events end just before the first chunk begins. They are moved up to it, and keep their length. */
export function clampStartNs(startNs: number): number {
  return Math.max(0, startNs);
}

export function clampEndNs(startNs: number, durationNs: number): number {
  const endNs = startNs + durationNs;
  return endNs > 0 ? endNs : durationNs;
}

/** The event being handled: its position on the time axis, and what its keys refer to. */
export class CurrentEvent {
  startNs = FLOAT_ZERO;
  endNs = FLOAT_ZERO;
  /** The latest time seen so far. */
  latestNs = FLOAT_ZERO;
  /** The window, as it stood when the chunk began. */
  fromNs = FLOAT_ZERO;
  toNs = FLOAT_ZERO;
  private chunkOffset = 0;

  constructor(
    private readonly trace: Trace,
    private readonly cursor: ChunkCursor,
    readonly clock: ChunkClock,
  ) {}

  beginChunk(offset: number): void {
    this.chunkOffset = offset;
    this.fromNs = this.trace.window?.fromNs ?? 0;
    this.toNs = this.trace.window?.toNs ?? Number.POSITIVE_INFINITY;
  }

  readTimes({ values }: Layout): void {
    const startNs = this.clock.timeNs(values[Slot.Start]);
    this.startNs = clampStartNs(startNs);
    this.endNs = clampEndNs(startNs, this.clock.durationNs(values[Slot.Duration]));
    if (this.endNs > this.latestNs) this.extendTo(this.endNs);
  }

  extendTo(timeNs: number): void {
    if (timeNs > LIMITS.durationNs)
      throw this.createParseError(`expected a timestamp within 52 days of the start, got ${timeNs} ns`);
    this.latestNs = Math.max(this.latestNs, timeNs);
  }

  overlapsWindow(startNs: number, endNs: number): boolean {
    return endNs >= this.fromNs && startNs <= this.toNs;
  }

  get isInWindow(): boolean {
    return this.overlapsWindow(this.startNs, this.endNs);
  }

  getText(id: number): string {
    return this.trace.strings.getText(id | 0) ?? '';
  }

  getStack({ stackType, values }: Layout): StackId {
    return stackType ? this.cursor.getConstants().getStack(stackType, values[Slot.Stack]) : EMPTY_STACK;
  }

  getThread({ threadType, values }: Layout): JavaThread {
    return threadType ? this.cursor.getConstants().getThread(threadType, values[Slot.Thread]) : NO_THREAD;
  }

  createParseError(message: string): ParseError {
    return new ParseError(message, this.chunkOffset);
  }
}
