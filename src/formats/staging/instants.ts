/** For formats whose events are unordered: they are staged, then added to the model in order of time. */
import type { StackId } from '../../model/stacks';
import type { StringId } from '../../model/strings';
import { Table } from '../../model/table';
import { sortByStart } from './timeOrder';

/** Measurements at an instant. 20 bytes a row. */
export class StagedInstants extends Table {
  timeNs = new Float64Array(0);
  /** The thread or track that the value belongs to. */
  owner = new Int32Array(0);
  value = new Float64Array(0);

  add(timeNs: number, owner: number, value: number): number {
    const row = this.addRow();
    this.timeNs[row] = timeNs;
    this.owner[row] = owner;
    this.value[row] = value;
    return row;
  }

  /** Empties the table and returns its rows in a stable order of time. They are valid until the next `add`. */
  drain(): Int32Array {
    const { count, timeNs, owner } = this;
    this.count = 0;
    return sortByStart({ startNs: timeNs, endNs: timeNs, owner }, count, 1);
  }
}

/** Rows for a `MarkerTable`. 32 bytes a row. */
export class StagedSamples extends StagedInstants {
  track = new Int32Array(0);
  stack = new Int32Array(0);
  name = new Int32Array(0);

  addSample(timeNs: number, owner: number, value: number, track: number, stack: StackId, name: StringId): void {
    const row = this.add(timeNs, owner, value);
    this.track[row] = track;
    this.stack[row] = stack;
    this.name[row] = name;
  }
}
