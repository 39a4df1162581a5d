const WIDTH = 5;

/** Numbers distinct 4-tuples of 32-bit integers from 0 up, without allocating. Open addressing, at most half full. */
export class TupleIndex {
  count = 0;
  /** Each slot is the tuple, then its number plus one; 0 marks a free slot. */
  private slots = new Int32Array(64 * WIDTH);
  private mask = 63;

  get memoryBytes(): number {
    return this.slots.byteLength;
  }

  /** A tuple that is new gets the number `count` had before the call. */
  intern(a: number, b: number, c: number, d: number): number {
    const at = this.find(a, b, c, d);
    const known = this.slots[at + 4];
    return known === 0 ? this.insert(at, a, b, c, d) : known - 1;
  }

  private find(a: number, b: number, c: number, d: number): number {
    const { slots, mask } = this;
    const hash =
      Math.imul(a, 0x9e3779b1) ^ Math.imul(b, 0x85ebca6b) ^ Math.imul(c, 0xc2b2ae35) ^ Math.imul(d, 0x27d4eb2f);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const at = slot * WIDTH;
      if (slots[at + 4] === 0) return at;
      if (slots[at] === a && slots[at + 1] === b && slots[at + 2] === c && slots[at + 3] === d) return at;
    }
  }

  private insert(at: number, a: number, b: number, c: number, d: number): number {
    const { slots } = this;
    slots[at] = a;
    slots[at + 1] = b;
    slots[at + 2] = c;
    slots[at + 3] = d;
    slots[at + 4] = ++this.count;
    if (this.count * 2 > this.mask) this.rehash();
    return this.count - 1;
  }

  private rehash(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    this.mask = this.mask * 2 + 1;
    for (let from = 0; from < old.length; from += WIDTH) {
      if (old[from + 4] === 0) continue;
      const to = this.find(old[from], old[from + 1], old[from + 2], old[from + 3]);
      for (let field = 0; field < WIDTH; field++) this.slots[to + field] = old[from + field];
    }
  }
}
