import { Table } from '../../model/table';

/** Keeps the `limit` rows with the highest keys out of any number, in memory for twice that many. */
export class TopK extends Table {
  row = new Int32Array(0);
  key = new Float64Array(0);
  /** How many were added. */
  inputCount = 0;
  /** No key up to this can be among the highest any more. */
  minKey = -Infinity;

  constructor(private readonly limit: number) {
    super();
  }

  add(row: number, key: number): void {
    this.inputCount++;
    if (key > this.minKey) this.insert(row, key);
  }

  private insert(row: number, key: number): void {
    const at = this.addRow();
    this.row[at] = row;
    this.key[at] = key;
    if (this.count >= 2 * this.limit) this.trim();
  }

  /** Drops all but `limit` rows. Those left stay in the order added. */
  trim(): this {
    if (this.count <= this.limit) return this;
    const highest = this.key.slice(0, this.count).sort().subarray(-this.limit);
    this.minKey = highest[0];
    let ties = highest.lastIndexOf(this.minKey) + 1;
    let kept = 0;
    for (let at = 0; at < this.count; at++) {
      if (this.key[at] < this.minKey || (this.key[at] === this.minKey && ties-- <= 0)) continue;
      this.row[kept] = this.row[at];
      this.key[kept++] = this.key[at];
    }
    this.count = kept;
    return this;
  }
}
