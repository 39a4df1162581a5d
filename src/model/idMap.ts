import { NONE } from './table';

/** How far below the first id, or above the ids so far, an id is still stored densely. */
const DENSE_MARGIN = 8;

/** Rows by ids that are mostly consecutive, such as collection ids. For 100,000s, a `Map` is several times slower. */
export class IdMap {
  size = 0;
  /** Each row plus one, from `baseId` on. 0 marks an absent id. */
  private denseRows = new Int32Array(0);
  private baseId = 0;
  private sparseRows?: Map<number, number>;

  /** NONE if `id` is absent. */
  get(id: number): number {
    const index = id - this.baseId;
    const row = index >= 0 && index < this.denseRows.length ? this.denseRows[index] - 1 : NONE;
    return row === NONE && this.sparseRows ? (this.sparseRows.get(id) ?? NONE) : row;
  }

  *listIds(): Generator<number> {
    for (let index = 0; index < this.denseRows.length; index++)
      if (this.denseRows[index] > 0) yield this.baseId + index;
    for (const id of this.sparseRows?.keys() ?? []) if (!this.denseRows[id - this.baseId]) yield id;
  }

  set(id: number, row: number): void {
    if (this.size === 0) this.baseId = id - DENSE_MARGIN;
    if (this.get(id) === NONE) this.size++;
    const index = id - this.baseId;
    if (index < 0 || index >= 2 * (this.size + DENSE_MARGIN)) {
      this.sparseRows ??= new Map();
      this.sparseRows.set(id, row);
      return;
    }
    if (index >= this.denseRows.length) {
      const rows = new Int32Array(2 * index + 1);
      rows.set(this.denseRows);
      this.denseRows = rows;
    }
    this.denseRows[index] = row + 1;
  }
}
