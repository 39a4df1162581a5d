import type { StackId } from './stacks';
import type { StringId } from './strings';
import { type IdColumn, MAX_NARROW_ID, Table } from './table';

/** The `startNs` of an interval that began before the recording. */
export const BEFORE_TRACE = Number.NEGATIVE_INFINITY;
/** The `endNs` of an interval that the recording does not see end. */
export const AFTER_TRACE = Number.POSITIVE_INFINITY;

export const INTERVAL_ROW_BYTES = 29;

/**
 * Named intervals that nest: regions, tasks and GC phases.
 * Rows are in order of start, but for those that began BEFORE_TRACE, which are added when their end is seen.
 * A time window keeps the true ends of the intervals that reach into it.
 */
export class IntervalTable extends Table {
  startNs = new Float64Array(0);
  endNs = new Float64Array(0);
  name: IdColumn = new Uint16Array(0);
  stack: IdColumn = new Uint16Array(0);
  /** `Trace` says what `owner` and `parent` refer to in each table. Either may be NONE. */
  owner = new Int32Array(0);
  parent = new Int32Array(0);
  /** Nesting level within the owner, from 0. */
  depth = new Uint8Array(0);
  /** Less than a region's two events, so that a trace of little else never has to copy its columns. */
  protected override readonly inputBytesPerRow = 8;

  /** Adds rows of zeros for the caller to fill, with names below `nameCount`. Returns the first. */
  addBlank(rows: number, nameCount: number): number {
    while (this.count + rows > this.capacity) this.grow();
    if (nameCount > MAX_NARROW_ID) this.name = this.widenColumn(this.name, Uint32Array);
    this.count += rows;
    return this.count - rows;
  }

  add(startNs: number, name: StringId, stack: StackId, owner: number, parent: number, depth: number): number {
    if (this.count === this.capacity) this.grow();
    const row = this.count++;
    if (name > MAX_NARROW_ID) this.name = this.widenColumn(this.name, Uint32Array);
    if (stack > MAX_NARROW_ID) this.stack = this.widenColumn(this.stack, Uint32Array);
    this.startNs[row] = startNs;
    this.endNs[row] = AFTER_TRACE;
    this.name[row] = name;
    this.stack[row] = stack;
    this.owner[row] = owner;
    this.parent[row] = parent;
    this.depth[row] = Math.min(depth, 0xfe);
    return row;
  }
}
