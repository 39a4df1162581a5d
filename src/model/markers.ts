import type { StackId } from './stacks';
import { type StringId, TextPool } from './strings';
import { Table } from './table';
import type { TrackId } from './tracks';

/** Things that happen at an instant on a track (or on NONE), in order of time. 28 bytes a row. */
export class MarkerTable extends Table {
  timeNs = new Float64Array(0);
  track = new Int32Array(0);
  stack = new Int32Array(0);
  name = new Int32Array(0);
  /** `Trace` says what this is in each table. */
  value = new Float64Array(0);

  add(timeNs: number, track: TrackId, stack: StackId, name: StringId, value: number): number {
    const row = this.addRow();
    this.timeNs[row] = timeNs;
    this.track[row] = track;
    this.stack[row] = stack;
    this.name[row] = name;
    this.value[row] = value;
    return row;
  }
}

/** Markers with a message. Add the message to `messages`, then the marker with `addLog`. 36 bytes a row, and the text. */
export class LogTable extends MarkerTable {
  /** Each message begins where the one before it ends. */
  messageEnd = new Float64Array(0);
  readonly messages = new TextPool();

  override get memoryBytes(): number {
    return super.memoryBytes + this.messages.memoryBytes;
  }

  addLog(timeNs: number, track: TrackId, stack: StackId, category: StringId, task: number): void {
    const row = this.add(timeNs, track, stack, category, task);
    this.messageEnd[row] = this.messages.count;
  }

  getMessage(row: number): string {
    return this.messages.getBytes().toString('utf8', row === 0 ? 0 : this.messageEnd[row - 1], this.messageEnd[row]);
  }
}
