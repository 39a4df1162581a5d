import { FLOAT_ZERO } from '../../../model/table';
import { BatchCursor } from '../merge';
import { ARGUMENT_COUNTS, type WireEventType } from './spec';

/** For `Thread.skipUntil`. */
export function createTypeMask(types: WireEventType[]): Uint8Array {
  const mask = new Uint8Array(256);
  for (const type of types) mask[type] = 1;
  return mask;
}

/** An OS thread, an "M". */
export class Thread extends BatchCursor {
  id = FLOAT_ZERO;
  hasAdoptedGoroutine = false;

  next(): void {
    if (this.pos >= this.end && !this.loadBatch()) return;
    this.type = this.bytes[this.pos++];
    this.ticks += this.readUint();
    if (this.type === 0) this.skipArguments();
  }

  /** Moves on to the first event, from this one, whose type is marked. `ticks` is not updated. */
  skipUntil(typeMask: Uint8Array): void {
    while (this.type !== 0 && typeMask[this.type] === 0) {
      this.skipArguments();
      this.pos = skipEvents(this.bytes, this.pos, this.end, typeMask);
      this.next();
    }
  }

  skipArguments(): void {
    const count = ARGUMENT_COUNTS[this.type];
    if (count < 0) throw this.createParseError(`unknown event type ${this.type}`);
    this.skip(count);
  }
}

function skipEvents(bytes: Uint8Array, from: number, end: number, typeMask: Uint8Array): number {
  let pos = from;
  while (pos < end && typeMask[bytes[pos]] === 0 && ARGUMENT_COUNTS[bytes[pos]] >= 0) {
    for (let left = ARGUMENT_COUNTS[bytes[pos++]] + 1; left > 0; pos++) left -= (bytes[pos] >> 7) ^ 1;
  }
  return pos;
}
