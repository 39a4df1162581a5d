/** Aligns tables for a terminal. */

import { escapeControlCharacters } from '../text/controlCharacters';
import { formatQuantity } from '../text/units';

const GAP = '  ';
/** A longer cell does not widen its column. */
const MAX_COLUMN_WIDTH = 60;

/** Undefined for a pipe or a file, where nothing is dropped, unless COLUMNS is set. */
export function getTerminalWidth(): number | undefined {
  return Number(process.env.COLUMNS) || (process.stdout.isTTY ? process.stdout.columns : undefined);
}

/** Keeps the end, which holds a frame's file and line. */
function truncateStart(text: string, width: number): string {
  return text.length > width ? `…${text.slice(text.length - width + 1)}` : text;
}

/** A column is right-aligned where `isNumeric` says so. On a terminal, the last columns are dropped until the rest fit. */
export function renderGrid(
  rows: string[][],
  isNumeric: (column: number) => boolean,
  maxWidth = getTerminalWidth(),
): string[] {
  const cells = rows.map((row) => row.map(escapeControlCharacters));
  const maxCellWidth = Math.min(MAX_COLUMN_WIDTH, Math.floor((maxWidth ?? Infinity) / 2));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, { length }] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, Math.min(length, maxCellWidth));
  }
  let usedWidth = -GAP.length;
  const fittingWidths = widths.filter((width) => {
    usedWidth += GAP.length + width;
    return usedWidth <= (maxWidth ?? Infinity);
  });
  const renderCell = (text: string, column: number): string => {
    const shown = maxWidth === undefined || column === widths.length - 1 ? text : truncateStart(text, widths[column]);
    return isNumeric(column) ? shown.padStart(widths[column]) : shown.padEnd(widths[column]);
  };
  const droppedCount = widths.length - fittingWidths.length;
  return [
    ...cells.map((row) => row.slice(0, fittingWidths.length).map(renderCell).join(GAP).trimEnd()),
    ...(droppedCount > 0
      ? [`… and ${formatQuantity(droppedCount, 'more column')} (widen the terminal, or pipe the output)`]
      : []),
  ];
}
