import type { Sort, TablePage, TableQuery, TableRef } from '../../api/page';
import type { Selection } from '../../api/selection';
import type { Analysis } from '../analysis';
import { type Coroutine, forEachChunk, forEachRow, memoizeCoroutine } from '../coroutine';
import { selectRows } from '../indexes/grouping';
import { IncrementalSort } from '../indexes/incrementalSort';
import { findView } from '../registry';
import type { TableModel } from './table';

const ROWS_PER_CHUNK = 128;

/** What a table's rows depend on. */
interface TableKey {
  selection: Selection;
  table: TableRef;
  comparisons: number;
}

const getTableModel = memoizeCoroutine(
  6,
  (analysis: Analysis, { selection, table }: TableKey): Coroutine<TableModel> => {
    return findView(analysis.trace, 'tables', table.name)(analysis, selection, table.args ?? {});
  },
);

const filterTable = memoizeCoroutine(
  2,
  function* (analysis: Analysis, key: TableKey, text: string): Coroutine<Int32Array> {
    const model = yield* getTableModel(analysis, key);
    return yield* selectRows(model.count, yield* model.filter(text));
  },
);

// Enough for the tables of one page. An order of millions of rows takes tens of megabytes.
const sortTable = memoizeCoroutine(
  3,
  function* (analysis: Analysis, key: TableKey, sort: Sort, text: string): Coroutine<IncrementalSort> {
    const model = yield* getTableModel(analysis, key);
    const kept = text ? yield* filterTable(analysis, key, text) : undefined;
    const rows = new Int32Array(kept?.length ?? model.count);
    const sortKey = yield* model.sortKey(sort.column);
    const keys = typeof sortKey === 'function' ? new Float64Array(rows.length) : sortKey.subarray(0, rows.length);
    yield* forEachChunk(rows.length, (from, to) => {
      listRows(rows, kept, from, to);
      // `kept` ascends, so an array of keys can be compacted in place.
      if (typeof sortKey === 'function') for (let index = from; index < to; index++) keys[index] = sortKey(rows[index]);
      else if (kept) for (let index = from; index < to; index++) keys[index] = sortKey[kept[index]];
      applyDirection(keys, sort.descending ? -1 : 1, from, to);
    });
    return new IncrementalSort(keys, rows);
  },
);

function listRows(rows: Int32Array, kept: Int32Array | undefined, from: number, to: number): void {
  if (kept) rows.set(kept.subarray(from, to), from);
  else for (let index = from; index < to; index++) rows[index] = index;
}

/** Missing values go last either way. */
function applyDirection(keys: Float64Array, sign: number, from: number, to: number): void {
  for (let index = from; index < to; index++) keys[index] = Number.isNaN(keys[index]) ? Infinity : sign * keys[index];
}

export function* getTablePage(
  analysis: Analysis,
  selection: Selection,
  query: TableQuery,
  offset: number,
  limit: number,
): Coroutine<TablePage> {
  const key = { selection, table: query.table, comparisons: analysis.comparisons };
  const model = yield* getTableModel(analysis, key);
  const isSortable = model.columns.some(({ id, unsortable }) => id === query.sort?.column && !unsortable);
  const sort = isSortable ? query.sort : model.sort;
  const text = query.filter?.trim().toLowerCase() ?? '';
  const kept = text ? yield* filterTable(analysis, key, text) : undefined;
  const page: TablePage = { columns: model.columns, sort, rowCount: kept?.length ?? model.count, rows: [] };
  const end = Math.min(offset + limit, page.rowCount);
  const indexes = sort
    ? yield* (yield* sortTable(analysis, key, sort, text)).slice(offset, end)
    : kept?.subarray(offset, end);
  yield* forEachRow(
    end - offset,
    (row) => page.rows.push(model.row(indexes ? indexes[row] : offset + row)),
    ROWS_PER_CHUNK,
  );
  return page;
}
