import { BatchCursor } from '../merge';
import { subtractUint64, type Uint64Parts } from '../varints';
import { HAS_LENGTH, IS_SCHEDULED, TYPE_MASK, WireEventType } from './spec';

const TWO_TO_THE_64: Uint64Parts = { high: 2 ** 36, low: 0 };
const MAX_ARGUMENTS = 5;

/** The events of one P. Their arguments are decoded ahead, as their number varies by version and is in the event. */
export class ProcCursor extends BatchCursor {
  /** After the time. Those that the event lacks are stale: see `argumentCount`. */
  readonly args = new Float64Array(MAX_ARGUMENTS);
  argumentCount = 0;
  /** Where a log's message starts in `bytes`. It ends at `pos`. */
  messageOffset = 0;

  next(): void {
    do {
      if (this.pos >= this.end && !this.loadBatch()) return;
      const first = this.bytes[this.pos++];
      this.type = first & TYPE_MASK;
      if (this.type === WireEventType.String) this.skipString();
      else this.readArguments(first >> 6);
    } while (IS_SCHEDULED[this.type] === 0);
  }

  private skipString(): void {
    this.skip(1);
    const length = this.readUint();
    this.pos += length;
  }

  private readArguments(count: number): void {
    const { args } = this;
    const length = count === HAS_LENGTH ? this.readUint() : 0;
    const start = this.pos;
    const delta = this.readUint();
    if (IS_SCHEDULED[this.type] === 1) this.ticks += delta < 2 ** 63 ? delta : this.readNegativeDelta(start);
    if (count === HAS_LENGTH) {
      let index = 0;
      for (; this.pos < start + length && index < MAX_ARGUMENTS; index++) args[index] = this.readUint();
      this.argumentCount = index;
      this.pos = start + length;
    } else {
      for (let index = 0; index < count; index++) args[index] = this.readUint();
      this.argumentCount = count;
    }
    if (this.type !== WireEventType.Log) return;
    const messageBytes = this.readUint();
    this.messageOffset = this.pos;
    this.pos += messageBytes;
  }

  /** When a P moves to a CPU whose clock is behind, the unsigned difference wraps round. */
  private readNegativeDelta(start: number): number {
    this.pos = start;
    return subtractUint64(this.readUint64({ high: 0, low: 0 }), TWO_TO_THE_64);
  }
}
