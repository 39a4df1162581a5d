/** The editor's pages and tables, as plain text. */

import { groupSymptoms } from '../api/findings';
import type { Cell, Column, Finding, Page, Section, Statistic, TablePage, TableRef } from '../api/page';
import { escapeControlCharacters } from '../text/controlCharacters';
import { formatFrame } from '../text/frames';
import { formatCount, formatValue } from '../text/units';
import { getTerminalWidth, renderGrid } from './grid';

export type RowFetcher = (table: TableRef) => Promise<TablePage>;

const TEXT_WIDTH = 100;
const MAX_CURVE_ROWS = 20;
const BAR_WIDTH = 40;

export function wrapText(text: string, indent = '', firstIndent = indent): string[] {
  const lines: string[] = [];
  for (const word of escapeControlCharacters(text).split(' ')) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < Math.min(TEXT_WIDTH, (getTerminalWidth() ?? Infinity) - 2))
      lines[last] += ` ${word}`;
    else lines.push((last < 0 ? firstIndent : indent) + word);
  }
  return lines;
}

function formatCell({ value }: Cell, { unit, signed }: Column): string {
  const sign = signed && typeof value === 'number' && value > 0 ? '+' : '';
  return sign + formatValue(value, unit === 'bar' ? 'ns' : unit);
}

/** The line under a table that `--limit` has shortened. */
export function formatOmittedRows(rowCount: number): string[] {
  return rowCount > 0 ? [`… and ${formatCount(rowCount)} more (see --limit)`] : [];
}

export function renderTable({ columns, rows, rowCount }: TablePage): string[] {
  const titles = columns.map(({ title, unit }) => (unit === 'bar' ? 'Total' : title));
  const body = rows.map(({ cells, depth = 0 }) =>
    cells.map((cell, column) => '  '.repeat(column === 0 ? depth : 0) + formatCell(cell, columns[column])),
  );
  return [
    ...renderGrid([titles, ...body], (column) => columns[column].unit !== 'text'),
    ...formatOmittedRows(rowCount - rows.length),
  ];
}

export function renderStatistics(statistics: Statistic[]): string[] {
  return renderGrid(
    statistics.map(({ label, value, unit }) => [label, formatValue(value, unit)]),
    () => false,
  );
}

function renderFinding({ headline, detail, advice }: Finding, bullet: string): string[] {
  const indent = ' '.repeat(bullet.length);
  return [
    ...wrapText(headline, indent, bullet),
    ...(detail ? wrapText(detail, indent) : []),
    ...(advice ? wrapText(`Fix: ${advice}`, indent) : []),
  ];
}

/** A column for each series, and a row for each x value at which one has a point. */
function renderCurve({ series, xUnit, yUnit }: Section & { type: 'curve' }): string[] {
  const columns = series.map(({ points }) => new Map(points.map(({ x, y }) => [x, y])));
  const xValues = [...new Set(columns.flatMap((column) => [...column.keys()]))].sort((a, b) => a - b);
  const step = Math.ceil(xValues.length / MAX_CURVE_ROWS);
  const rows = xValues
    .filter((_, index) => index % step === 0)
    .map((x) => [formatValue(x, xUnit), ...columns.map((ys) => formatValue(ys.get(x) ?? null, yUnit))]);
  return rows.length > 0 ? renderGrid([['', ...series.map(({ label }) => label)], ...rows], () => true) : [];
}

/** Empty for what only makes sense on screen. */
export async function renderSection(section: Section, fetchRows: RowFetcher): Promise<string[]> {
  switch (section.type) {
    case 'note':
      return wrapText(section.text);
    case 'statistics':
      return renderStatistics(section.statistics);
    case 'verdict':
      return [...wrapText(section.headline), ...section.details.flatMap((sentence) => wrapText(sentence, '  ', '- '))];
    case 'findings':
      return groupSymptoms(section.findings).flatMap(({ finding, symptoms }, index) => [
        ...renderFinding(finding, `${index + 1}. `),
        ...symptoms.flatMap((symptom) => renderFinding(symptom, '   - ')),
      ]);
    case 'settings':
      return [section.text];
    case 'stack':
      return section.frames.map((frame) => escapeControlCharacters(formatFrame(frame)));
    case 'table': {
      const table = await fetchRows(section.table);
      return table.rowCount > 0 ? renderTable(table) : wrapText(section.empty);
    }
    case 'bars':
      return section.bars.flatMap(({ label, segments }) => {
        const largestFirst = segments.toSorted((a, b) => b.value - a.value);
        const texts = largestFirst.map((part) => `${part.label} ${formatValue(part.value, section.unit)}`);
        return wrapText(`${label}: ${texts.join(', ')}`, '  ', '');
      });
    case 'histogram': {
      const most = Math.max(1, ...section.bins.map(({ count }) => count));
      const rows = section.bins.map(({ from, count }) => [
        `≥ ${formatValue(from, section.unit)}`,
        formatCount(count),
        '█'.repeat(Math.ceil((count / most) * BAR_WIDTH)),
      ]);
      return [...renderStatistics(section.statistics ?? []), ...renderGrid(rows, (column) => column < 2)];
    }
    case 'curve':
      return renderCurve(section);
    case 'flame':
    case 'controls':
    case 'choice':
      return [];
  }
}

export function joinParagraphs(...blocks: string[][]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

export async function renderPage({ title, sections }: Page, fetchRows: RowFetcher): Promise<string> {
  const blocks = [[escapeControlCharacters(title)]];
  for (const section of sections) {
    const lines = await renderSection(section, fetchRows);
    blocks.push(
      section.title && lines.length > 0
        ? [escapeControlCharacters(section.title), ...lines.map((line) => `  ${line}`)]
        : lines,
    );
  }
  return joinParagraphs(...blocks);
}
