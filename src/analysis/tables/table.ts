import type { Link } from '../../api/link';
import type { Cell, Column, Row, Sort } from '../../api/page';
import type { Value } from '../../api/quantity';
import type { ViewArgs } from '../../api/references';
import { type Coroutine, forEachRow, wrapResult } from '../coroutine';
import type { ViewBuilder } from '../page';

const ITEMS_PER_CHUNK = 4096;

/** Rows known by number, so that only those on screen become objects. */
export interface TableModel {
  columns: Column[];
  /** Left out, rows are in their own order. */
  sort?: Sort;
  count: number;
  row(index: number): Row;
  /** Each row's rank in a column's ascending order. NaN is a missing value. An array is the caller's to change. */
  sortKey(column: string): Coroutine<Float64Array | ((index: number) => number)>;
  /** `text` is in lower case. */
  filter(text: string): Coroutine<(index: number) => boolean>;
}

export type TableBuilder<Args = ViewArgs> = ViewBuilder<Args, TableModel>;

/** A column, and how to read it from an item. */
export interface Field<Item> extends Column {
  read(item: Item): Cell | Value | undefined;
  /** The cell's link. Unlike one that `read` returns, it is built only for the rows on screen. */
  createLink?(item: Item): Link;
}

interface RowOptions<Item> {
  /** The column to start sorted by, descending. */
  defaultSortColumn?: string;
  link?(item: Item): Link | undefined;
  depth?(item: Item): number;
}

export function defineField<Item>(
  id: string,
  title: string,
  unit: Column['unit'],
  read: Field<Item>['read'],
  more?: Partial<Omit<Field<Item>, 'read'>>,
): Field<Item> {
  return { id, title, unit, read, ...more };
}

function readCell<Item>({ read, createLink }: Field<Item>, item: Item): Cell {
  const content = read(item) ?? null;
  if (content !== null && typeof content === 'object') return content;
  return createLink ? { value: content, link: createLink(item) } : { value: content };
}

function readValue<Item>({ read }: Field<Item>, item: Item): Value {
  const content = read(item) ?? null;
  return content !== null && typeof content === 'object' ? content.value : content;
}

/** Each text's rank in alphabetical order. */
export function rankTexts(texts: Iterable<string>): Map<string, number> {
  const { compare } = new Intl.Collator('en', { numeric: true });
  return new Map([...new Set(texts)].sort(compare).map((text, rank) => [text, rank]));
}

/** A table that builds an item only when a row is requested, and sorts and filters in its own, quicker way. */
export function createLazyTable<Item>(
  count: number,
  itemAt: (index: number) => Item,
  fields: Field<Item>[],
  { defaultSortColumn, link, depth, sortKey, filter }: RowOptions<Item> & Pick<TableModel, 'sortKey' | 'filter'>,
): TableModel {
  return {
    columns: fields.map(({ read: _read, createLink: _createLink, ...column }) => column),
    sort:
      fields.some(({ id }) => id === defaultSortColumn) && defaultSortColumn
        ? { column: defaultSortColumn, descending: true }
        : undefined,
    count,
    row(index) {
      const item = itemAt(index);
      return { cells: fields.map((column) => readCell(column, item)), link: link?.(item), depth: depth?.(item) };
    },
    sortKey,
    filter,
  };
}

/** An array, or a list that builds each item when it is read. */
export type ItemList<Item> = Pick<Item[], 'length' | 'at'>;

export function listItems<Item>(items: ItemList<Item>): Item[] {
  return Array.from({ length: items.length }, (_, index) => items.at(index) as Item);
}

/** Builds each item once. */
function listEmptyFields<Item>(items: ItemList<Item>, fields: Field<Item>[]): Field<Item>[] {
  const emptyFields = [...fields];
  for (let index = 0; index < items.length && emptyFields.length > 0; index++) {
    const item = items.at(index) as Item;
    for (let field = emptyFields.length - 1; field >= 0; field--)
      if (readValue(emptyFields[field], item) !== null) emptyFields.splice(field, 1);
  }
  return emptyFields;
}

/** A table that sorts and filters by reading its cells. A column that no item has a value for is left out. */
export function createListTable<Item>(
  items: ItemList<Item>,
  allFields: Field<Item>[],
  options: RowOptions<Item> = {},
): TableModel {
  const getItem = (index: number): Item => items.at(index) as Item;
  const emptyFields = listEmptyFields(items, allFields);
  const fields = items.length > 0 ? allFields.filter((field) => !emptyFields.includes(field)) : allFields;
  const textFields = fields.filter(({ unit }) => unit === 'text' || unit === 'id');
  return createLazyTable(items.length, getItem, fields, {
    ...options,
    *sortKey(id) {
      const [column] = fields.filter((candidate) => candidate.id === id);
      if (column.unit !== 'text') return (index) => Number(readValue(column, getItem(index)) ?? Number.NaN);
      const values: Value[] = [];
      yield* forEachRow(items.length, (index) => values.push(readValue(column, getItem(index))), ITEMS_PER_CHUNK);
      const ranks = rankTexts(values.filter((value) => typeof value === 'string'));
      return (index) => {
        const value = values[index];
        return (typeof value === 'string' ? ranks.get(value) : value) ?? Number.NaN;
      };
    },
    filter: (text) =>
      wrapResult((index) =>
        textFields.some((column) => `${readValue(column, getItem(index)) ?? ''}`.toLowerCase().includes(text)),
      ),
  });
}
