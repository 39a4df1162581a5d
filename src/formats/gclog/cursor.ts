export enum Char {
  Return = 13,
  Space = 32,
  Quote = 34,
  Percent = 37,
  LeftParenthesis = 40,
  RightParenthesis = 41,
  Plus = 43,
  Comma = 44,
  Minus = 45,
  Period = 46,
  Slash = 47,
  Zero = 48,
  Colon = 58,
  GreaterThan = 62,
  LeftBracket = 91,
  Backslash = 92,
  RightBracket = 93,
  LowerM = 109,
  LowerN = 110,
  LowerS = 115,
}

/** A longer number is corrupt: a nanosecond clock has this many digits. */
const MAX_DIGITS = 19;
const POWERS_OF_TEN = Float64Array.from({ length: MAX_DIGITS + 1 }, (_, exponent) => 10 ** exponent);
/** Zeros after the text, which match nothing, so that reads need no length check. */
const PADDING_BYTES = 512;

export function isDigit(code: number): boolean {
  return (code - Char.Zero) >>> 0 <= 9;
}

/** The first four characters of `text`, as one integer. */
export function packTag(text: string): number {
  return Buffer.from(text).readInt32LE();
}

/**
 * Parses numbers and literals in place: a regular expression's captures would cost several strings a line. It reads a
 * copy of the text with one byte for each character, which V8 indexes several times faster than a string.
 */
export class TextCursor {
  text = '';
  bytes = Buffer.alloc(PADDING_BYTES);
  view = new DataView(this.bytes.buffer);
  position = 0;

  setText(text: string): void {
    if (this.bytes.length < text.length + PADDING_BYTES) {
      this.bytes = Buffer.alloc(2 * text.length + PADDING_BYTES);
      this.view = new DataView(this.bytes.buffer);
    }
    this.bytes.write(text, 'latin1');
    this.bytes.fill(0, text.length, text.length + PADDING_BYTES);
    this.text = text;
    this.position = 0;
  }

  peek(offset = 0): number {
    return this.bytes[this.position + offset];
  }

  /** Advances past `literal` if it is next. */
  accept(literal: string): boolean {
    const { bytes, position } = this;
    const { length } = literal;
    for (let index = 0; index < length; index++)
      if (bytes[position + index] !== literal.charCodeAt(index)) return false;
    this.position = position + length;
    return true;
  }

  /** As `accept`, but small enough for V8 to inline. */
  acceptChar(code: Char): boolean {
    if (this.bytes[this.position] !== code) return false;
    this.position++;
    return true;
  }

  /** As `accept`, for two characters. */
  acceptPair(first: Char, second: Char): boolean {
    if (this.bytes[this.position] !== first || this.bytes[this.position + 1] !== second) return false;
    this.position += 2;
    return true;
  }

  /** The next four characters, as `packTag` gives them. */
  peekTag(): number {
    return this.view.getInt32(this.position, true);
  }

  skipSpaces(): void {
    while (this.bytes[this.position] === Char.Space) this.position++;
  }

  /** An unsigned decimal, with a period or a comma. NaN if there is none. */
  readNumber(): number {
    const { bytes, position: start } = this;
    let position = start;
    let value = 0;
    while (isDigit(bytes[position])) value = value * 10 + (bytes[position++] - Char.Zero);
    if (position === start) return Number.NaN;
    const integerEnd = position;
    if ((bytes[position] === Char.Period || bytes[position] === Char.Comma) && isDigit(bytes[position + 1])) {
      position++;
      while (isDigit(bytes[position])) value = value * 10 + (bytes[position++] - Char.Zero);
    }
    this.position = position;
    if (position - start > MAX_DIGITS) return Number.NaN;
    return position === integerEnd ? value : value / POWERS_OF_TEN[position - integerEnd - 1];
  }

  /** NaN unless `suffix` follows the number. */
  readNumberBefore(suffix: string): number {
    const value = this.readNumber();
    return this.accept(suffix) ? value : Number.NaN;
  }
}
