import type { StringId, StringTable } from '../../model/strings';
import type { Input } from './input';

const SLOT_BITS = 10;
/** A name may be in any of this many slots, since two phases that evicted each other would do so in every pause. */
const WAYS = 4;
const SLOT_WORDS = 16;
/** With its length before it, a name fills at most a slot. */
const MAX_BYTES = 4 * SLOT_WORDS - 1;

/** Each phase event has its name as an inline string. This finds the id of one seen before without making a string. */
export class InlineNames {
  private readonly nameWords = new Int32Array(SLOT_WORDS << SLOT_BITS);
  private readonly ids = new Int32Array(1 << SLOT_BITS);
  private readonly insertCounts = new Uint8Array(1 << SLOT_BITS);

  constructor(private readonly strings: StringTable) {}

  /** With the input at a string's tag, which is Utf8 or Chars. For ASCII, as names are, the two are the same bytes. */
  read(input: Input): StringId {
    const { view } = input;
    const pos = (input.pos + 1) | 0;
    const length = view.getUint8(pos);
    if (length < 3 || length > MAX_BYTES) return this.decode(input);
    // Words are compared from the length on. The last is aligned with the end, and may overlap the one before.
    const lastAt = (pos + length - 3) | 0;
    const last = view.getInt32(lastAt, true);
    const first = view.getInt32(pos, true);
    const hash = Math.imul(first ^ Math.imul(last, 31), 0x9e3779b1);
    const home = (hash >>> (32 - SLOT_BITS)) & -WAYS;
    const { nameWords } = this;
    for (let slot = home; slot < home + WAYS; slot++) {
      let word = slot * SLOT_WORDS;
      if (nameWords[word] !== last) continue;
      let differences = 0;
      for (let at = pos; at < lastAt; at += 4) differences |= nameWords[++word] ^ view.getInt32(at, true);
      if (differences !== 0) continue;
      input.pos = lastAt + 4;
      return this.ids[slot];
    }
    return this.cacheName(input, home, lastAt);
  }

  private cacheName(input: Input, home: number, lastAt: number): StringId {
    const { view } = input;
    const pos = input.pos + 1;
    const slot = home + (this.insertCounts[home]++ % WAYS);
    const id = this.decode(input);
    if (input.pos !== lastAt + 4) return id;
    this.ids[slot] = id;
    let word = slot * SLOT_WORDS;
    this.nameWords[word] = view.getInt32(lastAt, true);
    for (let at = pos; at < lastAt; at += 4) this.nameWords[++word] = view.getInt32(at, true);
    return this.ids[slot];
  }

  private decode(input: Input): StringId {
    return this.strings.intern(input.readText(input.bytes[input.pos++]).trim());
  }
}
