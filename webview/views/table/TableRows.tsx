import type { JSX } from 'preact';
import type { Cell, Column, Row, Sort } from '../../../src/api/page';
import { explainTerm } from '../../../src/text/glossary';
import { Icon } from '../../components/controls';
import { Prose } from '../../components/Hover';
import { LinkTo } from '../../components/links';
import { followLink } from '../../state/navigation';
import { StackedBar } from '../sections/Bars';
import { formatCell, INDENT_PX, isNumeric, splitFrameText } from './cells';

/** Longer texts may be truncated, so they also show on hover. */
const MAX_UNCLIPPED_CH = 12;

interface HeadProps {
  columns: Column[];
  sort?: Sort;
  sortBy(column: Column): void;
}

export function TableHead({ columns, sort, sortBy }: HeadProps): JSX.Element {
  return (
    <div class="row head" role="row" aria-rowindex={1}>
      {columns.map((column) => {
        const order = sort?.column === column.id ? (sort.descending ? 'descending' : 'ascending') : undefined;
        return (
          <div key={column.id} role="columnheader" class={isNumeric(column) ? 'number' : ''} aria-sort={order}>
            <button
              type="button"
              tabIndex={-1}
              data-hint={column.hint ?? explainTerm(column.title)}
              onClick={() => sortBy(column)}
            >
              <span class="clipped">{column.title || <span class="visually-hidden">{column.id}</span>}</span>
              {order && <Icon name={order === 'descending' ? 'triangle-down' : 'triangle-up'} />}
            </button>
          </div>
        );
      })}
    </div>
  );
}

/** Where "function (file:line)" does not fit, the function name is truncated. */
function renderFrameCell(cell: Cell): JSX.Element | undefined {
  const [name, location] = splitFrameText(cell) ?? [];
  if (location === undefined) return undefined;
  return (
    <span class="frame-cell">
      <span class="clipped">{name}</span>
      <span class="clipped">{location}</span>
    </span>
  );
}

function CellContent({ cell, column }: { cell: Cell; column: Column }): JSX.Element {
  if (column.unit === 'bar') return <StackedBar segments={cell.segments ?? []} unit="ns" />;
  const text = formatCell(cell, column);
  const hint = !isNumeric(column) && text.length > MAX_UNCLIPPED_CH ? text : undefined;
  if (cell.link && text) {
    return (
      <LinkTo link={cell.link} hint={hint} skipped>
        {renderFrameCell(cell) ?? text}
      </LinkTo>
    );
  }
  return (
    <span data-hint={hint}>
      <Prose text={text} />
    </span>
  );
}

function getCellClass({ value, tone }: Cell, column: Column): string {
  const change = column.signed && typeof value === 'number' && value !== 0 ? (value > 0 ? 'worse' : 'better') : '';
  return `clipped ${isNumeric(column) ? 'number' : ''} ${tone ?? change} ${value === 0 || value === null ? 'muted' : ''}`;
}

interface RowProps {
  row: Row;
  index: number;
  columns: Column[];
  topPx: number;
  /** The focused column, if the focused cell is in this row. */
  cursor?: { column: number; elementId: string };
  moveCursor(column: number): void;
}

export function TableRow({ row, index, columns, topPx, cursor, moveCursor }: RowProps): JSX.Element {
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the grid has the focus, and takes the keys for its rows.
    <div
      class={`row ${row.link ? 'clickable' : ''}`}
      role="row"
      aria-rowindex={index + 2}
      aria-selected={cursor !== undefined}
      style={{ top: `${topPx}px` }}
      onClick={() => row.link && followLink(row.link)}
    >
      {row.cells.map((cell, column) => (
        <div
          key={columns[column].id}
          id={cursor?.column === column ? cursor.elementId : undefined}
          role="gridcell"
          class={getCellClass(cell, columns[column])}
          style={{
            '--heat': cell.heat,
            textIndent: column === 0 && row.depth ? `${row.depth * INDENT_PX}px` : undefined,
          }}
          onPointerDown={() => moveCursor(column)}
        >
          <CellContent cell={cell} column={columns[column]} />
        </div>
      ))}
    </div>
  );
}
