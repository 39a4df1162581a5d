/** The one table. The engine sorts, filters and pages it, and only the rows in view are in the document. */
import type { JSX } from 'preact';
import { useId, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Column, Sort, TableQuery, TableRef } from '../../../src/api/page';
import { formatQuantity } from '../../../src/text/units';
import { IconButton, Note, QueryStatus, TextBox } from '../../components/controls';
import { createRowKeyActions, runKey } from '../../components/keyboard';
import { clampTop, getRowsToFetch, getTopForRow, getVisibleRows } from '../../components/rowWindow';
import { Scrollbar, scrollByWheel } from '../../components/Scrollbar';
import { useSize } from '../../components/useSize';
import { sendUserRequest, useQuery } from '../../host/engine';
import { followLink } from '../../state/navigation';
import { clampValue } from '../../state/ranges';
import { selection } from '../../state/selection';
import { theme } from '../../state/theme';
import { usePersistedState } from '../../state/usePersistedState';
import { buildColumnTemplate, isNumeric, measureColumns } from './cells';
import { TableHead, TableRow } from './TableRows';

const ROW_PX = 22;
/** More rows than any screen shows: the style sheet then sets the height. */
const MAX_TALL_ROWS = 200;

const measureContext = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;

function measurePx(text: string, isTitle: boolean): number {
  measureContext.font = `${isTitle ? 600 : 400} 12px ${theme.peek().fontFamily}`;
  // In a table, every digit is as wide as a zero.
  return measureContext.measureText(text.replace(/\d/g, '0')).width;
}

interface TableState {
  sort?: Sort;
  filter: string;
  top: number;
  /** The focused cell. The row is -1 until the table first has the focus. */
  row: number;
  column: number;
}

interface Props {
  table: TableRef;
  name: string;
  empty: string;
  heading?: JSX.Element;
}

export function Table({ table, name, empty, heading }: Props): JSX.Element {
  const [state, update] = usePersistedState<TableState>(JSON.stringify(table), {
    filter: '',
    top: 0,
    row: -1,
    column: 0,
  });
  const [bodyRef, { heightPx }] = useSize();
  const cursorId = useId();
  const query: TableQuery = { table, sort: state.sort, filter: state.filter || undefined };
  const subject = { selection: selection.value, query };
  const fetched = useQuery('rows', { ...subject, ...getRowsToFetch(state.top, innerHeight / ROW_PX) });
  const answer = fetched.response.value;
  const { columns = [], rows = [], rowCount = 0, sort } = answer?.result ?? {};
  const getRowAt = (index: number): (typeof rows)[number] | undefined => rows[index - (answer?.params.offset ?? 0)];

  const unclamped = { top: state.top, fitting: Math.max(1, heightPx / ROW_PX), rowCount };
  const inView = { ...unclamped, top: clampTop(unclamped) };
  const scrolling = { rows: inView, scrollTo: (top: number): void => update({ top }) };
  useLayoutEffect(() => {
    if (answer && state.top >= Math.max(1, rowCount)) update({ top: 0 });
  });

  const widthsPx = useRef<number[]>([]);
  widthsPx.current = useMemo(() => measureColumns({ columns, rows, sort }, widthsPx.current, measurePx), [answer]);

  const sortBy = (column: Column | undefined): void => {
    if (!column || column.unsortable) return;
    const descending = sort?.column === column.id ? !sort.descending : isNumeric(column) && column.unit !== 'time';
    update({ sort: { column: column.id, descending }, top: 0, row: -1 });
  };
  const moveTo = (requestedRow: number, requestedColumn = state.column): void => {
    const row = clampValue(requestedRow, 0, rowCount - 1);
    update({ row, column: clampValue(requestedColumn, 0, columns.length - 1), top: getTopForRow(inView, row) });
    requestAnimationFrame(() =>
      document.getElementById(cursorId)?.scrollIntoView({ block: 'nearest', inline: 'nearest' }),
    );
  };
  const copy = (): void => void sendUserRequest('copyTable', subject);
  const onKeyDown = (event: KeyboardEvent): void => {
    const row = getRowAt(state.row);
    const link = row?.cells[state.column]?.link ?? row?.link ?? row?.cells.find((cell) => cell.link)?.link;
    runKey(event, {
      ...createRowKeyActions(state.row, inView.fitting, moveTo),
      ArrowLeft: () => moveTo(state.row, state.column - 1),
      ArrowRight: () => moveTo(state.row, state.column + 1),
      Enter: link && ((): void => followLink(link)),
      'Shift+Enter': () => row?.link && followLink(row.link),
      ' ': () => sortBy(columns[state.column]),
      'Ctrl+c': copy,
    });
  };

  const shown = getVisibleRows(inView).filter(getRowAt);
  const isEmpty = answer !== undefined && rowCount === 0;
  return (
    <div class="table">
      <QueryStatus query={fetched} />
      <div class="toolbar">
        {heading}
        {answer && !(isEmpty && !state.filter) && (
          <>
            <span class="muted count">{formatQuantity(rowCount, 'row')}</span>
            <TextBox
              label={`Filter ${name}`}
              placeholder="Filter"
              value={state.filter}
              onInput={(filter) => update({ filter, top: 0, row: -1 })}
            />
            <IconButton icon="copy" label="Copy the table" keys="Ctrl+C" onClick={copy} />
            <IconButton
              icon="save"
              label="Export as CSV…"
              onClick={() =>
                sendUserRequest('saveAs', { selection: subject.selection, subject: { format: 'csv', query } })
              }
            />
          </>
        )}
      </div>
      {isEmpty && (
        <Note>{state.filter ? `No row holds “${state.filter}”. Clear the filter to see them all.` : empty}</Note>
      )}
      <div class="table-frame" hidden={rowCount === 0} onWheel={(event) => scrollByWheel(event, ROW_PX, scrolling)}>
        <div
          class="grid"
          role="grid"
          tabIndex={0}
          aria-label={name}
          aria-rowcount={rowCount + 1}
          aria-activedescendant={shown.includes(state.row) ? cursorId : undefined}
          style={{ '--columns': buildColumnTemplate(columns, rows, widthsPx.current) }}
          onKeyDown={onKeyDown}
        >
          <TableHead columns={columns} sort={sort} sortBy={sortBy} />
          <div
            ref={bodyRef}
            class="body"
            role="rowgroup"
            style={{ height: `${Math.min(rowCount, MAX_TALL_ROWS) * ROW_PX}px` }}
          >
            {shown.map((index) => (
              <TableRow
                key={index}
                row={getRowAt(index) ?? { cells: [] }}
                index={index}
                columns={columns}
                topPx={Math.round((index - inView.top) * ROW_PX)}
                cursor={index === state.row ? { column: state.column, elementId: cursorId } : undefined}
                moveCursor={(column) => update({ row: index, column })}
              />
            ))}
          </div>
        </div>
        <Scrollbar {...scrolling} />
      </div>
    </div>
  );
}
