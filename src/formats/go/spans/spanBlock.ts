/**
 * What a decoder hands to the stitcher: spans, and the few events that mean more than a change of state. Ids are local
 * to the generation, and goroutines are the decoder's slots, which are not reused within a block.
 */
import { ScratchGuard } from '../../../model/scratchGuard';
import type { SpanAttributeTable } from '../../../model/spanAttributes';
import type { DecodeResult } from '../decodeResult';
import type { SymbolData } from '../symbolData';

export enum Capacity {
  /** Of spans, and of events. No more than `MAX_STAGED_SPANS`. */
  Rows = 1 << 14,
  /** One wire event adds fewer than this many. */
  SpareRows = 16,
  /** The longest message that a batch can hold. */
  MessageBytes = 1 << 16,
  TextBytes = 4 * MessageBytes,
}

export enum SpanWord {
  Slot,
  /** A row of the generation's attributes, or `DEFERRED_ATTRIBUTES`. */
  Attributes,
  /** The result of `StateMachine.packChange`, and the P from `Change.ProcShift` up. */
  Change,
  Count,
}

export enum EventWord {
  /** The P above the type's 8 bits. */
  Type,
  Slot,
  A,
  B,
  /** How many of the block's spans precede it. */
  SpanCount,
  Count,
}

/** The fields of a row of `SpanBlockHeader.newAttributes`. */
export enum AttributeWord {
  TrackState,
  GcCost,
  Reason,
  Stack,
  GcStack,
  WakerStack,
  Count,
}

/** The span depends on the state that its goroutine inherited. Its event is kept, for the stitcher to apply. */
export const DEFERRED_ATTRIBUTES = -1;
/** Marks that event, above its type and P. */
export const DEFERRED_EVENT = 1 << 20;

export interface SpanBlock {
  readonly spanTimeNs: Float64Array;
  readonly eventTimeNs: Float64Array;
  /** The events' wider arguments, in order. */
  readonly values: Float64Array;
  readonly spanWords: Int32Array;
  readonly eventWords: Int32Array;
  readonly text: Uint8Array;
}

export interface BlockMetadata {
  fraction: number;
  /** On the first block of a generation: what its ids refer to, and when it begins. */
  symbols?: SymbolData;
  startNs?: number;
  wallClockStartMs?: number;
  /** On the last block of a generation. */
  result?: DecodeResult;
}

export interface SpanBlockHeader extends BlockMetadata {
  spanCount: number;
  eventCount: number;
  valueCount: number;
  textBytes: number;
  slotCount: number;
  /** The decoder's clock, which may be past the last span and event. */
  endNs: number;
  /** The rows of the generation's attributes that no earlier block had. */
  newAttributes: Int32Array;
}

const WORDS_OFFSET = 32 * Capacity.Rows;
const TEXT_OFFSET = WORDS_OFFSET + 4 * (SpanWord.Count + EventWord.Count) * Capacity.Rows;
export const BLOCK_BYTES = TEXT_OFFSET + Capacity.TextBytes;

/** Views `buffer` as consecutive blocks. */
export function createBlocks(buffer: ArrayBufferLike): SpanBlock[] {
  const { Rows } = Capacity;
  return Array.from({ length: buffer.byteLength / BLOCK_BYTES }, (_, index) => {
    const at = index * BLOCK_BYTES;
    return {
      spanTimeNs: new Float64Array(buffer, at, Rows),
      eventTimeNs: new Float64Array(buffer, at + 8 * Rows, Rows),
      values: new Float64Array(buffer, at + 16 * Rows, 2 * Rows),
      spanWords: new Int32Array(buffer, at + WORDS_OFFSET, SpanWord.Count * Rows),
      eventWords: new Int32Array(buffer, at + WORDS_OFFSET + 4 * SpanWord.Count * Rows, EventWord.Count * Rows),
      text: new Uint8Array(buffer, at + TEXT_OFFSET, Capacity.TextBytes),
    };
  });
}

/** The block that this thread is decoding. Hold `DECODER_GUARD` from filling it to copying it. */
export const DECODED_BLOCK = createBlocks(new ArrayBuffer(BLOCK_BYTES))[0];
export const DECODER_GUARD = new ScratchGuard('DECODED_BLOCK and the transition CACHE');

export function copyBlock(from: SpanBlock, to: SpanBlock, header: SpanBlockHeader): void {
  to.spanTimeNs.set(from.spanTimeNs.subarray(0, header.spanCount));
  to.spanWords.set(from.spanWords.subarray(0, header.spanCount * SpanWord.Count));
  to.eventTimeNs.set(from.eventTimeNs.subarray(0, header.eventCount));
  to.eventWords.set(from.eventWords.subarray(0, header.eventCount * EventWord.Count));
  to.values.set(from.values.subarray(0, header.valueCount));
  to.text.set(from.text.subarray(0, header.textBytes));
}

export function packAttributes(attributes: SpanAttributeTable, fromRow: number): Int32Array {
  const { trackState, gcCost, reason, stack, gcStack, wakerStack, count } = attributes;
  const packed = new Int32Array((count - fromRow) * AttributeWord.Count);
  for (let row = fromRow, at = 0; row < count; row++, at += AttributeWord.Count) {
    packed[at + AttributeWord.TrackState] = trackState[row];
    packed[at + AttributeWord.GcCost] = gcCost[row];
    packed[at + AttributeWord.Reason] = reason[row];
    packed[at + AttributeWord.Stack] = stack[row];
    packed[at + AttributeWord.GcStack] = gcStack[row];
    packed[at + AttributeWord.WakerStack] = wakerStack[row];
  }
  return packed;
}
