/** Tables as text for a spreadsheet: raw numbers, with the unit in the heading. */
import type { Column, TablePage } from '../../api/page';
import type { Value } from '../../api/quantity';

const UNIT_SUFFIXES: Partial<Record<Column['unit'], string>> = {
  ns: ' (ns)',
  time: ' (ns)',
  bar: ' (ns)',
  bytes: ' (bytes)',
  bytesPerSec: ' (bytes/s)',
  share: ' (0 to 1)',
};

function formatField(value: Value, separator: string): string {
  if (typeof value !== 'string') return value === null || !Number.isFinite(value) ? '' : String(value);
  // A spreadsheet runs text that starts so as a formula, even in quotes.
  const escaped = /^(\s*[=+\-@＝＋－＠]|[\t\r])/.test(value) ? `'${value}` : value;
  if (separator === '\t') return escaped.replace(/\p{Cc}/gu, ' ').replace(/^".*/, (text) => quoteField(text));
  return /[",;\p{Cc}]/u.test(escaped) ? quoteField(escaped) : escaped;
}

function quoteField(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

export function formatDelimited({ columns, rows }: TablePage, separator: ',' | '\t', withHeading: boolean): string {
  const lines: Value[][] = rows.map((row) => row.cells.map((cell) => cell.value));
  if (withHeading) lines.unshift(columns.map(({ title, unit }) => title + (UNIT_SUFFIXES[unit] ?? '')));
  return lines.map((line) => `${line.map((value) => formatField(value, separator)).join(separator)}\n`).join('');
}
