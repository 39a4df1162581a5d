/**
 * Tables are parallel typed columns that grow at the end.
 *
 * Small columns double by copying. Large ones reserve address space in proportion to the file and grow in place, so
 * that a column is one flat array at any size and is rarely copied. Lists of chunks were rejected: every query would
 * pay for them.
 * Growth replaces the column objects, so do not hold one across an `add`, or across an `await` while a trace loads.
 */

/** The row that a reference holds when it points at nothing. */
export const NONE = -1;

/** Starts a hot field that will outgrow 31 bits as a double, so that V8 need not recompile its users when it does. */
export const FLOAT_ZERO = -0;

/** Holds interned ids in 2 bytes a row until one needs 4. */
export type IdColumn = Uint16Array | Uint32Array;

type Column = Uint8Array | Uint16Array | Uint32Array | Int32Array | Float32Array | Float64Array;
interface ColumnType<C extends Column> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): C;
}

const FIRST_CAPACITY = 64;
const ROWS_COPIED = 2 ** 13;
const MAX_RESERVED_BYTES = 2 ** 32;
/** A column that outgrows its reservation moves to one with capacity for at least this many times its rows. */
const MIN_RESERVE_FACTOR = 8;

let reservationBasisBytes = 0;

/** Sets the size of the input from which this thread's tables estimate their final row count. 0 outside a load. */
export function setReservationBasis(inputBytes: number): void {
  reservationBasisBytes = inputBytes;
}

export const MAX_NARROW_ID = 0xffff;

function resizeColumn<C extends Column>(
  column: Column,
  Type: ColumnType<C>,
  rows: number,
  inputBytesPerRow: number,
): C {
  const bytes = rows * Type.BYTES_PER_ELEMENT;
  const old = column.buffer;
  if (old instanceof SharedArrayBuffer && column.constructor === Type && bytes <= old.maxByteLength) {
    old.grow(bytes);
    return new Type(old, 0, rows);
  }
  const reservedRows = Math.max(rows * MIN_RESERVE_FACTOR, Math.ceil(reservationBasisBytes / inputBytesPerRow));
  const maxByteLength = Math.max(bytes, Math.min(reservedRows * Type.BYTES_PER_ELEMENT, MAX_RESERVED_BYTES));
  const buffer = rows <= ROWS_COPIED ? new ArrayBuffer(bytes) : new SharedArrayBuffer(bytes, { maxByteLength });
  const copy = new Type(buffer, 0, rows);
  copy.set(column);
  return copy;
}

/** Every typed-array field of a subclass is a column. Declare them empty. */
export abstract class Table {
  count = 0;
  protected capacity = 0;
  /** A large column reserves address space for one row for every this many bytes of input. */
  protected readonly inputBytesPerRow: number = 32;
  private columnNames?: string[];

  get memoryBytes(): number {
    if (this.count === 0) return 0;
    return this.listColumns().reduce((bytes, [, column]) => bytes + column.BYTES_PER_ELEMENT * this.count, 0);
  }

  protected addRow(): number {
    if (this.count === this.capacity) this.grow();
    return this.count++;
  }

  protected grow(): void {
    const step = this.capacity <= ROWS_COPIED ? this.capacity : this.capacity >> 2;
    this.capacity = Math.max(FIRST_CAPACITY, this.capacity + step);
    for (const [name, column] of this.listColumns()) {
      Reflect.set(
        this,
        name,
        resizeColumn(column, column.constructor as ColumnType<Column>, this.capacity, this.inputBytesPerRow),
      );
    }
  }

  protected moveLastRow(targetRow: number): void {
    for (const [, column] of this.listColumns()) {
      const value = column[this.count - 1];
      column.copyWithin(targetRow + 1, targetRow, this.count - 1);
      column[targetRow] = value;
    }
  }

  protected widenColumn<C extends Column>(column: Column, Type: ColumnType<C>): C {
    return column.constructor === Type
      ? (column as C)
      : resizeColumn(column.subarray(0, this.count), Type, this.capacity, this.inputBytesPerRow);
  }

  private listColumns(): [string, Column][] {
    this.columnNames ??= Object.keys(this).filter((name) => ArrayBuffer.isView(Reflect.get(this, name)));
    return this.columnNames.map((name) => [name, Reflect.get(this, name) as Column]);
  }
}

/** A growing list of rows of another table. 4 bytes a row. */
export class RowList extends Table {
  rows = new Int32Array(0);

  add(row: number): void {
    if (this.count === this.capacity) this.grow();
    this.rows[this.count++] = row;
  }
}

export function createRowSequence(count: number): Int32Array<ArrayBuffer> {
  const rows = new Int32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}
