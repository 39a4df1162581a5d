/**
 * A log has 100,000s of collections, so each is a view of its row. A plain object boxes every double, which takes five
 * times the memory and most of the time after parsing.
 */
import type { LogCollectionTable } from './tables';

export class CollectionView<Columns extends LogCollectionTable> {
  // Declared only: V8 runs field initializers as a separate call for each object.
  declare protected readonly table: Columns;
  declare protected readonly row: number;

  constructor(table: Columns, row: number) {
    this.table = table;
    this.row = row;
  }

  get id(): number {
    return this.table.id[this.row];
  }

  get startNs(): number {
    return this.table.startNs[this.row];
  }

  get endNs(): number {
    return this.table.endNs[this.row];
  }
}
