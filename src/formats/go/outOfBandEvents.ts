import { createRowSequence, Table } from '../../model/table';

/** Events that carry their own time, such as CPU samples. Collected in file order, then taken in order of time. */
export class OutOfBandEvents extends Table {
  private ticks = new Float64Array(0);
  goroutineId = new Float64Array(0);
  argument = new Int32Array(0);
  kind = new Uint8Array(0);
  /** In an object, since a typed array field would be a column. */
  private order = { rows: new Int32Array(0) };
  private takenCount = 0;

  add(ticks: number, goroutineId: number, argument: number, kind = 0): void {
    const row = this.addRow();
    this.ticks[row] = ticks;
    this.goroutineId[row] = goroutineId;
    this.argument[row] = argument;
    this.kind[row] = kind;
  }

  rewind(): void {
    const rows = createRowSequence(this.count);
    this.order.rows = rows.sort((a, b) => this.ticks[a] - this.ticks[b]);
    this.takenCount = 0;
  }

  get nextTicks(): number {
    return this.takenCount < this.count ? this.ticks[this.order.rows[this.takenCount]] : Number.POSITIVE_INFINITY;
  }

  takeNextRow(): number {
    return this.order.rows[this.takenCount++];
  }
}
