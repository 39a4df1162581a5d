import type { TextCursor } from './cursor';

const WORD_BYTES = 8;

/**
 * Text that is expected again, for comparing eight characters at a time. A word is a double, since V8 has no faster
 * 64-bit type. Under eight characters, or with a word that reads as NaN, it matches nothing.
 */
export class PackedText {
  length = 0;
  /** The last word is aligned with the end of the text. */
  private readonly words: Float64Array;

  constructor(maxLength: number) {
    this.words = new Float64Array(Math.ceil(maxLength / WORD_BYTES));
  }

  capture({ view }: TextCursor, start: number, length: number): void {
    this.length = length;
    for (let offset = 0; length >= WORD_BYTES && offset < length; offset += WORD_BYTES)
      this.words[offset >> 3] = view.getFloat64(start + Math.min(offset, length - WORD_BYTES), true);
  }

  isAt({ view }: TextCursor, start: number): boolean {
    const { words, length } = this;
    if (length < WORD_BYTES) return false;
    const last = (length - 1) >> 3;
    for (let index = 0; index < last; index++)
      if (view.getFloat64(start + WORD_BYTES * index, true) !== words[index]) return false;
    return view.getFloat64(start + length - WORD_BYTES, true) === words[last];
  }
}
