/** The numbers at the end of a line: " 15M->3M(256M) 6.840ms", " 26M(10%)->10M(4%) 0.010s", or either half. */
import { Char, isDigit, type TextCursor } from '../cursor';

/** By a unit's character code. 0 for any other character. */
const BYTES_PER_UNIT = new Float64Array(256);
for (const [exponent, code] of Buffer.from('BKMGT').entries()) BYTES_PER_UNIT[code] = 1024 ** exponent;

/** NaN unless a unit follows the number. */
export function readSize(cursor: TextCursor): number {
  const value = cursor.readNumber();
  const unitBytes = BYTES_PER_UNIT[cursor.peek()];
  if (unitBytes === 0) return Number.NaN;
  cursor.position++;
  return value * unitBytes;
}

/** NaN unless a unit of time is next. */
export function readNsPerUnit(cursor: TextCursor): number {
  if (cursor.acceptPair(Char.LowerM, Char.LowerS)) return 1e6;
  if (cursor.acceptChar(Char.LowerS)) return 1e9;
  return cursor.acceptPair(Char.LowerN, Char.LowerS) ? 1 : Number.NaN;
}

/** The end of the message that begins at `start`: the space before its figures, or the end of the line or JSON string. */
export function findMessageEnd(bytes: Uint8Array, start: number, lineEnd: number): number {
  for (let offset = start; offset < lineEnd; offset++) {
    const code = bytes[offset];
    if (code > Char.Quote && code !== Char.Backslash) continue;
    if (code === Char.Return || code === Char.Quote || code === Char.Backslash) return offset;
    if (code !== Char.Space || offset + 2 >= lineEnd || !isDigit(bytes[offset + 1])) continue;
    // Neither "Phase 1: Mark" nor "Concurrent Mark (1.2s, 1.3s)" ends here.
    if (bytes[offset + 2] !== Char.Colon && bytes[offset - 1] !== Char.Comma) return offset;
  }
  return lineEnd;
}

/** One instance is reused for every line. A figure that the line lacks is NaN. */
export class Figures {
  beforeBytes = Number.NaN;
  afterBytes = Number.NaN;
  committedBytes = Number.NaN;
  durationNs = Number.NaN;

  /** Parses from the end of the message. Returns false if figures begin there, but are incomplete. */
  parse(cursor: TextCursor): boolean {
    this.beforeBytes = this.afterBytes = this.committedBytes = this.durationNs = Number.NaN;
    if (!cursor.acceptChar(Char.Space)) return true;
    let value = cursor.readNumber();
    if (BYTES_PER_UNIT[cursor.peek()] > 0) {
      if (!this.parseSizes(cursor, value * BYTES_PER_UNIT[cursor.bytes[cursor.position++]])) return false;
      if (cursor.peek() !== Char.Space || !isDigit(cursor.peek(1))) return true;
      cursor.position++;
      value = cursor.readNumber();
    }
    this.durationNs = Math.round(value * readNsPerUnit(cursor));
    return !Number.isNaN(this.durationNs);
  }

  private parseSizes(cursor: TextCursor, beforeBytes: number): boolean {
    if (cursor.acceptChar(Char.LeftParenthesis)) cursor.readNumberBefore('%)');
    const afterBytes = cursor.acceptPair(Char.Minus, Char.GreaterThan) ? readSize(cursor) : Number.NaN;
    if (Number.isNaN(afterBytes) || !cursor.acceptChar(Char.LeftParenthesis)) return false;
    this.committedBytes = readSize(cursor);
    cursor.acceptChar(Char.Percent);
    if (!cursor.acceptChar(Char.RightParenthesis)) return false;
    this.beforeBytes = beforeBytes;
    this.afterBytes = afterBytes;
    return true;
  }
}
