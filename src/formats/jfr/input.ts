import { ParseError } from '../errors';
import { LIMITS } from '../limits';

export enum StringTag {
  /** 0 is null, which reads as empty too. */
  Empty = 1,
  Pooled,
  Utf8,
  Chars,
  Latin1,
}

/** Java's modified UTF-8 writes a character beyond 16 bits as two surrogates of three bytes each. */
const SURROGATE_PAIR = /(\xed[\xa0-\xaf][\x80-\xbf]\xed[\xb0-\xbf][\x80-\xbf])/;

function decodeModifiedUtf8(bytes: Buffer, from: number, to: number): string {
  const text = bytes.toString('utf8', from, to);
  if (!text.includes('\ufffd')) return text;
  const unit = (part: string, at: number): number =>
    0xd000 | ((part.charCodeAt(at + 1) & 0x3f) << 6) | (part.charCodeAt(at + 2) & 0x3f);
  return bytes
    .toString('latin1', from, to)
    .split(SURROGATE_PAIR)
    .map((part, index) =>
      index % 2 === 1 ? String.fromCharCode(unit(part, 0), unit(part, 3)) : Buffer.from(part, 'latin1').toString(),
    )
    .join('');
}

/**
 * Decodes the number at `pos` into `into[index]`, and returns where it ends. Storing it spares the caller a boxed
 * double. It is exact below 2^53, and an int of -1 arrives as 2^32 − 1: narrow it with `| 0`.
 */
export function decodeLong(bytes: Uint8Array, pos: number, into: Float64Array, index: number): number {
  let at = pos | 0;
  let byte = bytes[at++];
  let low = byte & 0x7f;
  for (let shift = 7; byte >= 0x80 && shift < 28; shift += 7) {
    byte = bytes[at++];
    low |= (byte & 0x7f) << shift;
  }
  if (byte < 0x80) {
    into[index] = low;
    return at;
  }
  let middle = 0;
  for (let shift = 0; byte >= 0x80 && shift < 28; shift += 7) {
    byte = bytes[at++];
    middle |= (byte & 0x7f) << shift;
  }
  // A ninth byte has 8 value bits, and holds the sign.
  const top = byte < 0x80 ? 0 : (bytes[at++] << 24) >> 24;
  into[index] = (top * 2 ** 28 + middle) * 2 ** 28 + low;
  return at;
}

export function findEndOfLong(bytes: Uint8Array, pos: number): number {
  let at = pos | 0;
  while (bytes[at++] >= 0x80 && at < pos + 9);
  return at;
}

/** Reads the values of one chunk. `bytes` goes on after `end`, so callers check `pos` once a record. */
export class Input {
  pos = 0;
  readonly view: DataView;
  private readonly decoded = new Float64Array(1);
  private readonly wideKeys = new Map<string, number>();

  constructor(
    readonly bytes: Buffer,
    readonly end: number,
    private readonly fileOffset: number,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  readLong(): number {
    const first = this.bytes[this.pos];
    if (first < 0x80) {
      this.pos++;
      return first;
    }
    const { decoded } = this;
    this.pos = decodeLong(this.bytes, this.pos, decoded, 0);
    return decoded[0] === (decoded[0] | 0) ? decoded[0] | 0 : decoded[0];
  }

  skipLong(): void {
    this.pos = findEndOfLong(this.bytes, this.pos);
  }

  /** A pool key. Those too large for a double get small negative numbers of their own. */
  readKey(): number {
    const start = this.pos;
    const key = this.readLong();
    return key >= 0 && key <= Number.MAX_SAFE_INTEGER ? key : this.internWideKey(start);
  }

  private internWideKey(start: number): number {
    const digits = this.bytes.toString('latin1', start, this.pos);
    if (!this.wideKeys.has(digits)) this.wideKeys.set(digits, -1 - this.wideKeys.size);
    return this.wideKeys.get(digits) as number;
  }

  /** How many items or bytes follow. Each takes at least a byte, so a false count is caught before it is used. */
  readCount(): number {
    const count = this.readLong();
    if (!(count >= 0 && count <= this.end - this.pos))
      throw this.createParseError(
        `expected a length within the remaining ${this.end - this.pos} bytes of the chunk, got ${count}`,
      );
    return count;
  }

  /** A string's text, after a tag other than `Pooled`. */
  readText(tag: StringTag): string {
    if (tag <= StringTag.Empty) return '';
    const length = this.readCount();
    if (length > LIMITS.stringBytes)
      throw this.createParseError(`expected a string length of at most ${LIMITS.stringBytes}, got ${length}`);
    if (tag === StringTag.Chars) return this.readChars(length);
    const from = this.pos;
    this.pos += length;
    if (tag === StringTag.Latin1) return this.bytes.toString('latin1', from, this.pos);
    if (tag !== StringTag.Utf8)
      throw this.createParseError(`expected a string encoding from 0 to ${StringTag.Latin1}, got ${tag}`);
    return decodeModifiedUtf8(this.bytes, from, this.pos);
  }

  private readChars(length: number): string {
    let text = '';
    for (let left = length; left > 0; left--) text += String.fromCharCode(this.readLong());
    return text;
  }

  skipString(): void {
    const tag = this.bytes[this.pos++];
    if (tag === StringTag.Pooled) this.readLong();
    if (tag <= StringTag.Pooled) return;
    const length = this.readCount();
    if (tag === StringTag.Chars) for (let left = length; left > 0; left--) this.readLong();
    else this.pos += length;
  }

  createParseError(message: string): ParseError {
    return new ParseError(message, this.fileOffset + Math.min(this.pos, this.end));
  }
}
