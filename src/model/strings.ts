import { Table } from './table';

export type StringId = number;
export const EMPTY_STRING: StringId = 0;

const CACHE_SLOTS = 2 ** 14;
const MAX_CACHED_LENGTH = 512;

/** FNV-1a over UTF-16 code units. */
function hashText(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash ^ (hash >>> 15);
}

/** 12 bytes a row. */
class StringEntries extends Table {
  /** Each text begins where the one before it ends. */
  endOffset = new Float64Array(0);
  hash = new Int32Array(0);

  add(endOffset: number, hash: number): StringId {
    const id = this.addRow();
    this.endOffset[id] = endOffset;
    this.hash[id] = hash;
    return id;
  }
}

/**
 * Interned names: functions, files, wait reasons, region types. A program may give every task its own name, so they are
 * stored as UTF-8, outside the JavaScript heap, behind a bounded cache of decoded strings.
 */
export class StringTable {
  private readonly pool = new TextPool();
  private readonly entries = new StringEntries();
  /** Open addressing, at most half full. Each slot is an id plus one; 0 marks a free slot. */
  private slots = new Int32Array(64);
  /** Direct-mapped by id. Every slot starts out as the empty string's. */
  private readonly cachedIds = new Int32Array(CACHE_SLOTS);
  private readonly cachedTexts = new Array<string>(CACHE_SLOTS).fill('');

  constructor() {
    this.intern('');
  }

  get count(): number {
    return this.entries.count;
  }

  get memoryBytes(): number {
    return this.pool.memoryBytes + this.entries.memoryBytes + this.slots.byteLength;
  }

  intern(text: string): StringId {
    const known = this.find(text);
    if (known !== undefined) return known;
    this.pool.addText(text);
    const id = this.entries.add(this.pool.count, hashText(text.toWellFormed()));
    if (this.count * 2 <= this.slots.length) {
      this.insert(id);
    } else {
      this.slots = new Int32Array(this.slots.length * 2);
      for (let other = 0; other < this.count; other++) this.insert(other);
    }
    return id;
  }

  private insert(id: StringId): void {
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = this.entries.hash[id] & mask;
    while (slots[slot] !== 0) slot = (slot + 1) & mask;
    slots[slot] = id + 1;
  }

  find(text: string): StringId | undefined {
    const { slots } = this;
    // UTF-8 stores a lone surrogate as U+FFFD.
    const storedText = text.toWellFormed();
    const hash = hashText(storedText);
    const mask = slots.length - 1;
    for (let slot = hash & mask; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const id = slots[slot] - 1;
      if (this.entries.hash[id] === hash && this.getText(id) === storedText) return id;
    }
    return undefined;
  }

  getText(id: StringId): string {
    const slot = id & (CACHE_SLOTS - 1);
    if (this.cachedIds[slot] === id) return this.cachedTexts[slot];
    const { endOffset } = this.entries;
    const text = id > 0 ? this.pool.getBytes().toString('utf8', endOffset[id - 1], endOffset[id]) : '';
    if (text.length <= MAX_CACHED_LENGTH) {
      this.cachedIds[slot] = id;
      this.cachedTexts[slot] = text;
    }
    return text;
  }
}

/** Texts that rarely repeat, such as log messages, end to end as UTF-8. The caller stores its offsets. */
export class TextPool extends Table {
  private bytes = new Uint8Array(0);
  protected override readonly inputBytesPerRow = 1;

  add(source: Uint8Array, from: number, to: number): void {
    while (this.count + to - from > this.capacity) this.grow();
    for (let at = from; at < to; at++) this.bytes[this.count++] = source[at];
  }

  addText(text: string): void {
    const byteCount = Buffer.byteLength(text);
    while (this.count + byteCount > this.capacity) this.grow();
    this.count += Buffer.from(this.bytes.buffer, this.count, byteCount).write(text);
  }

  /** Everything added so far, without copying. */
  getBytes(): Buffer {
    return Buffer.from(this.bytes.buffer, 0, this.count);
  }
}
