import { EMPTY_STACK, type StackId } from './stacks';
import { EMPTY_STRING, type StringId } from './strings';
import { Table } from './table';
import { GcCost, TrackState } from './trackState';
import { TupleIndex } from './tupleIndex';

export type AttributesId = number;
export const ABSENT_ATTRIBUTES: AttributesId = 0;

/** All ones for ABSENT_ATTRIBUTES and 0 for any other, in place of a branch that the processor could not predict. */
export function getAbsentMask(attributesId: AttributesId): number {
  return (attributesId - 1) >> 31;
}

/**
 * All that a span says besides who and when: what was done, why, and where in the code. Millions of spans share a
 * few thousand rows, so a profile is a sum by row. 19 bytes a row.
 */
export class SpanAttributeTable extends Table {
  trackState = new Uint8Array(0);
  gcCost = new Uint8Array(0);
  /** Why it waits, or how it became runnable. For waits this is the category in profiles. */
  reason = new Int32Array(0);
  /** Where it waits. A runnable span keeps the stack of the wait before it. Empty while running. */
  stack = new Int32Array(0);
  /** Where the GC profile attributes the span, if it has a `gcCost`. */
  gcStack = new Int32Array(0);
  /** Where the waker or creator was, for a runnable span. */
  wakerStack = new Int32Array(0);
  /** 1 for a wait of the recorder's own thread, where its stack does not show that. */
  isRecorder = new Uint8Array(0);
  private readonly index = new TupleIndex();

  constructor() {
    super();
    this.intern(TrackState.NotExist, GcCost.None, EMPTY_STRING, EMPTY_STACK, EMPTY_STACK, EMPTY_STACK);
  }

  override get memoryBytes(): number {
    return super.memoryBytes + this.index.memoryBytes;
  }

  intern(
    trackState: TrackState,
    gcCost: GcCost,
    reason: StringId,
    stack: StackId,
    gcStack: StackId,
    wakerStack: StackId,
    isRecorder = false,
  ): AttributesId {
    const attributesId = this.index.intern(
      (reason << 7) | (gcCost << 4) | trackState,
      stack,
      gcStack,
      isRecorder ? ~wakerStack : wakerStack,
    );
    if (attributesId === this.count) {
      this.addRow();
      this.trackState[attributesId] = trackState;
      this.gcCost[attributesId] = gcCost;
      this.reason[attributesId] = reason;
      this.stack[attributesId] = stack;
      this.gcStack[attributesId] = gcStack;
      this.wakerStack[attributesId] = wakerStack;
      this.isRecorder[attributesId] = Number(isRecorder);
    }
    return attributesId;
  }
}
