import { ParseError } from '../errors';
import type { Source } from '../format';
import { readInto } from '../source';

/** Zeros after the data end any number, so one check of `pos` for each event replaces one for each byte. */
const PADDING = 64;
const LOW_RANGE = 2 ** 28;

/** A 64-bit number that a double might round, as `high * 2^28 + low`. */
export interface Uint64Parts {
  high: number;
  low: number;
}

/** A record continues past the end of the loaded bytes. At the end of the file, this means truncation. */
export class UnexpectedEndError extends ParseError {}

/** Reads base-128 numbers from a byte range of the file. */
export class VarintReader {
  bytes = new Uint8Array(PADDING);
  pos = 0;
  end = 0;
  /** Of `bytes[0]`. */
  fileOffset = 0;

  load(source: Source, fileOffset: number, length: number): void {
    if (this.bytes.length < length + PADDING) this.bytes = new Uint8Array(length + PADDING);
    this.end = readInto(source, fileOffset, this.bytes.subarray(0, length));
    this.bytes.fill(0, this.end, this.end + PADDING);
    this.fileOffset = fileOffset;
    this.pos = 0;
  }

  get offset(): number {
    return this.fileOffset + this.pos;
  }

  /** Exact below 2^53. */
  readUint(): number {
    const { bytes } = this;
    let { pos } = this;
    let byte = bytes[pos++];
    let value = byte & 0x7f;
    for (let shift = 7; byte >= 0x80; shift += 7) {
      if (shift === 28) return this.readUintTail(pos, value);
      byte = bytes[pos++];
      value |= (byte & 0x7f) << shift;
    }
    this.pos = pos;
    return value;
  }

  /** A stack's or string's id, a reason or a sequence number: one that `readUint` would give, narrowed to 32 bits. */
  readInt32(): number {
    const { bytes } = this;
    let { pos } = this;
    let byte = bytes[pos++];
    let value = byte & 0x7f;
    for (let shift = 7; byte >= 0x80; shift += 7) {
      byte = bytes[pos++];
      value |= (byte & 0x7f) << shift;
    }
    this.pos = pos;
    return value;
  }

  private readUintTail(pos: number, low: number): number {
    this.pos = pos;
    return low + this.readGroups(6) * LOW_RANGE;
  }

  private readGroups(maxGroups: number): number {
    let value = 0;
    for (let count = 0, scale = 1; count < maxGroups; count++, scale *= 128) {
      const byte = this.bytes[this.pos++];
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw this.createParseError('expected a varint of at most 10 bytes, got a longer one');
  }

  readUint64(into: Uint64Parts): Uint64Parts {
    into.high = into.low = 0;
    for (let shift = 0; shift < 28; shift += 7) {
      const byte = this.bytes[this.pos++];
      into.low |= (byte & 0x7f) << shift;
      if (byte < 0x80) return into;
    }
    into.high = this.readGroups(6);
    return into;
  }

  skip(count: number): void {
    const { bytes } = this;
    let { pos } = this;
    for (let left = count; left > 0; pos++) left -= (bytes[pos] >> 7) ^ 1;
    this.pos = pos;
  }

  /** Throws unless the loaded bytes extend to `endPos`, where the `recordName` ends. */
  requireBytes(endPos: number, recordName: string): void {
    if (endPos <= this.end) return;
    throw new UnexpectedEndError(`truncated ${recordName}: expected ${endPos - this.end} more bytes`, this.offset);
  }

  createParseError(message: string): ParseError {
    return new ParseError(message, this.offset);
  }
}

export function subtractUint64(a: Uint64Parts, b: Uint64Parts): number {
  return (a.high - b.high) * LOW_RANGE + (a.low - b.low);
}
