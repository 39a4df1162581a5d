import { findFirstIndex } from './search';
import { Table } from './table';

/** A value that holds until its next sample, in order of time. 16 bytes a row. */
export class Counter extends Table {
  timeNs = new Float64Array(0);
  value = new Float64Array(0);

  add(timeNs: number, value: number): void {
    if (this.count === this.capacity) this.grow();
    this.timeNs[this.count] = timeNs;
    this.value[this.count++] = value;
  }

  /** The last sample at or before `timeNs`, or NONE. */
  findSample(timeNs: number): number {
    return findFirstIndex(this.count, (row) => this.timeNs[row] > timeNs) - 1;
  }

  /** For a running total: linear between the samples around `timeNs`, and constant outside them. Needs a sample. */
  interpolateAt(timeNs: number): number {
    const row = this.findSample(timeNs);
    if (row < 0 || row === this.count - 1) return this.value[Math.max(0, row)];
    const fraction = (timeNs - this.timeNs[row]) / (this.timeNs[row + 1] - this.timeNs[row]);
    return this.value[row] + fraction * (this.value[row + 1] - this.value[row]);
  }
}
