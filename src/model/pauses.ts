import { findFirstIndex } from './search';
import { EMPTY_STACK, type StackId } from './stacks';
import type { StringId, StringTable } from './strings';
import { NONE, Table } from './table';

/** A stop of the whole program. */
export interface Pause {
  startNs: number;
  /** AFTER_TRACE while unfinished. */
  endNs: number;
  name: string;
  /** Other stops are drawn and listed, but are no part of the GC's figures. */
  isGc: boolean;
  /** The `id` of its collection. */
  collectionId?: number;
  stack?: StackId;
}

/** In order of start. 29 bytes a row. */
export class PauseTable extends Table {
  startNs = new Float64Array(0);
  endNs = new Float64Array(0);
  name = new Int32Array(0);
  isGc = new Uint8Array(0);
  /** NONE if it has no collection. */
  collectionId = new Int32Array(0);
  stack = new Int32Array(0);

  constructor(private readonly strings: StringTable) {
    super();
  }

  /** `startNs` is not before that of the last row. */
  append(startNs: number, endNs: number, name: StringId, isGc: boolean, collectionId: number): number {
    const row = this.addRow();
    this.startNs[row] = startNs;
    this.endNs[row] = endNs;
    this.name[row] = name;
    this.isGc[row] = isGc ? 1 : 0;
    this.collectionId[row] = collectionId;
    return row;
  }

  /** Returns its row. The rows of any pauses that start later move up by one. */
  insert({ startNs, endNs, name, isGc, collectionId = NONE, stack = EMPTY_STACK }: Pause): number {
    const row = findFirstIndex(this.count, (other) => this.startNs[other] > startNs);
    const lastRow = this.append(startNs, endNs, this.strings.intern(name), isGc, collectionId);
    this.stack[lastRow] = stack;
    if (row < lastRow) this.moveLastRow(row);
    return row;
  }

  get(row: number): Pause {
    // The columns hold zeros past `count`, which a link into an earlier version of the file would show as a pause.
    if (row >= this.count) throw new RangeError(`Expected a pause row below ${this.count}, got ${row}.`);
    return {
      startNs: this.startNs[row],
      endNs: this.endNs[row],
      name: this.strings.getText(this.name[row]),
      isGc: this.isGc[row] === 1,
      collectionId: this.collectionId[row] === NONE ? undefined : this.collectionId[row],
      stack: this.stack[row],
    };
  }
}
