import { findFirstIndex } from '../../../model/search';
import { Table } from '../../../model/table';

/** The ids of all create events in a trace. A P takes 16 consecutive ids at a time, so a row is a run of them. */
export class CreatedGoroutines extends Table {
  private firstIds = new Float64Array(0);
  private lastIds = new Float64Array(0);
  private isSorted = false;

  add(id: number): void {
    if (this.count === 0 || id !== this.lastIds[this.count - 1] + 1) {
      const row = this.addRow();
      this.firstIds[row] = id;
    }
    this.lastIds[this.count - 1] = id;
  }

  /** Call it after the last `add`. Most traces never need it, so the columns are sorted on first use. */
  has(id: number): boolean {
    const { count, firstIds, lastIds } = this;
    if (!this.isSorted) for (const ids of [firstIds, lastIds]) ids.subarray(0, count).sort();
    this.isSorted = true;
    // More runs have begun than ended.
    return findFirstIndex(count, (row) => firstIds[row] > id) > findFirstIndex(count, (row) => lastIds[row] >= id);
  }
}
