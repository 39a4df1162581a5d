import type { Cell, Column, Row, Sort } from '../../../src/api/page';
import { formatFileAndLine } from '../../../src/text/frames';
import { formatValue } from '../../../src/text/units';
import { removeImportPaths } from '../../components/frameNames';

export const INDENT_PX = 14;
/** A cell's padding, plus the gap between columns. */
const SPACING_PX = 18;
const SORT_ICON_PX = 10;
const MAX_TEXT_PX = 480;
/** Text is truncated to this before the table scrolls horizontally. The first column names the row, and keeps more. */
const MIN_TEXT_PX = 136;
const MIN_NAME_PX = 180;
const MIN_FRAME_PX = 240;

export function isNumeric({ unit }: Column): boolean {
  return unit !== 'text' && unit !== 'bar';
}

export function formatCell({ value, link }: Cell, { unit, signed }: Column): string {
  if (unit === 'bar') return '';
  const text = formatValue(value, unit);
  if (link?.to === 'source') return removeImportPaths(text);
  if (!signed || typeof value !== 'number' || !Number.isFinite(value) || value === 0) return text;
  return `${value > 0 ? '+' : '−'}${formatValue(Math.abs(value), unit)}`;
}

/** The two parts of a cell that reads "function (file:line)". */
export function splitFrameText({ value, link }: Cell): [name: string, location: string] | undefined {
  if (link?.to !== 'source') return undefined;
  const location = ` (${formatFileAndLine(link.frame)})`;
  return value === link.frame.function + location ? [removeImportPaths(link.frame.function), location] : undefined;
}

function isLocation({ value, link }: Cell): boolean {
  return link?.to === 'source' && value === formatFileAndLine(link.frame);
}

/** What each column needs. Never less than `knownPx`, so that widths are stable during a scroll. */
export function measureColumns(
  { columns, rows, sort }: { columns: Column[]; rows: Row[]; sort?: Sort },
  knownPx: number[],
  measurePx: (text: string, isTitle: boolean) => number,
): number[] {
  return columns.map((column, index) =>
    Math.max(
      knownPx[index] ?? 0,
      measurePx(column.title, true) + (sort?.column === column.id ? SORT_ICON_PX : 0),
      ...rows.map(
        ({ cells, depth = 0 }) =>
          measurePx(formatCell(cells[index], column), false) + (index === 0 ? depth * INDENT_PX : 0),
      ),
    ),
  );
}

/** As a CSS grid template. Numbers and locations keep their width; texts and bars share what is left. */
export function buildColumnTemplate(columns: Column[], rows: Row[], widthsPx: number[]): string {
  const tracks = columns.map((column, index) => {
    const neededPx = Math.ceil(widthsPx[index]) + SPACING_PX;
    if (column.unit === 'bar') return `minmax(${Math.max(neededPx, MIN_TEXT_PX)}px, ${MAX_TEXT_PX}px)`;
    if (isNumeric(column) || rows.some(({ cells }) => isLocation(cells[index]))) return `${neededPx}px`;
    const textPx = index === 0 ? MIN_NAME_PX : MIN_TEXT_PX;
    const minPx = Math.min(neededPx, rows.some(({ cells }) => splitFrameText(cells[index])) ? MIN_FRAME_PX : textPx);
    return `minmax(${minPx}px, ${Math.min(neededPx, MAX_TEXT_PX)}px)`;
  });
  return tracks.join(' ');
}
