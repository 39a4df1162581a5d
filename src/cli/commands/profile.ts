import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { ProfileKind } from '../../api/profileKinds';
import { PROFILE_KINDS } from '../../api/profileKinds';
import { STANDARD_STREAM } from '../../api/standardStream';
import { resolveProfileKind } from '../../client/profileKind';
import { isSameFile } from '../../engine/sameFile';
import { formatFrame } from '../../text/frames';
import { formatCount, formatPercent, formatValue } from '../../text/units';
import { renderGrid } from '../grid';
import { formatOmittedRows, joinParagraphs, renderTable, wrapText } from '../render';
import { type CommonOptions, Session } from '../session';
import type { Chunks } from '../terminal';
import { CliError, ExitStatus, printChunks, printWarning, streamJsonArray } from '../terminal';

interface ProfileOptions extends CommonOptions {
  kind: ProfileKind;
  category?: string;
  lines?: boolean;
  sampleIndex?: string;
  base?: string;
  format?: 'pprof' | 'folded';
  output?: string;
}

const RECORDS_PER_BATCH = 256;

async function renderProfile(session: Session, { kind, category, lines, limit }: ProfileOptions): Promise<string> {
  const query = {
    kind,
    granularity: lines ? 'line' : 'function',
    ...(category !== undefined && { category }),
  } as const;
  const { unit, total, isRecorded, count, categories, ownLines, note } = await session.sendRequest('profile', {
    selection: session.selection,
    query,
  });
  const renderTotals = (title: string, rows: [string, number, number][]): string[] => {
    const whole = total || 1;
    const body = rows
      .slice(0, limit)
      .map(([name, value, events]) => [
        name,
        formatValue(value, unit),
        formatPercent(value / whole),
        formatCount(events),
      ]);
    if (rows.length === 0) return [];
    return [
      ...renderGrid([[title, 'Total', 'Share', 'Count'], ...body], (column) => column > 0),
      ...formatOmittedRows(rows.length - limit),
    ];
  };
  const visibleCategories = categories.filter(({ name }) => name === (category ?? name));
  return joinParagraphs(
    [
      `${PROFILE_KINDS[kind].title} profile: ${formatValue(isRecorded ? total : null, unit)}`,
      ...(note ? wrapText(note) : []),
    ],
    renderTotals(
      'Category',
      visibleCategories.map((entry) => [entry.name, entry.value, entry.count]),
    ),
    renderTotals(
      'Heaviest lines',
      ownLines.map((entry) => [formatFrame(entry.frame), entry.value, entry.count]),
    ),
    count > 0 ? renderTable(await session.getRows({ name: 'profile', args: query })) : [],
  );
}

async function createChunks(session: Session, options: ProfileOptions): Promise<Chunks> {
  const { kind, category, format } = options;
  if (!format && !options.json) return [await renderProfile(session, options)];
  const { selection } = session;
  if (format) return [await session.sendRequest('exportProfile', { selection, subject: { format, kind, category } })];
  return streamJsonArray(
    session.streamBatches(
      (paging) => session.sendRequest('profileRecords', { selection, kind, category, ...paging }),
      RECORDS_PER_BATCH,
    ),
  );
}

export async function runProfile(path: string, options: Partial<ProfileOptions> & CommonOptions): Promise<void> {
  const { category, format } = options;
  const output = options.output === STANDARD_STREAM ? undefined : options.output;
  const createUsageError = (message: string): CliError => new CliError(message, ExitStatus.UsageError);
  if (output !== undefined && isSameFile(output, path))
    throw createUsageError(`${output} is the trace itself. Choose another name.`);
  if (format === 'pprof' && output === undefined && process.stdout.isTTY)
    throw createUsageError('A pprof file is binary. Name one with -o.');
  const session = await Session.open(path, { heapBase: options.base, ...options });
  const { sampleTypes } = session.info;
  const sampleType = sampleTypes.find(({ name }) => name === options.sampleIndex);
  if (options.sampleIndex !== undefined && !sampleType) {
    const names = sampleTypes.map(({ name }) => name).join(', ') || 'none, as it is no pprof profile';
    throw createUsageError(`${path} has no sample type "${options.sampleIndex}". It has: ${names}.`);
  }
  const kind = resolveProfileKind(session.info, options.kind ?? sampleType?.kind);
  const isText = !format && !options.json;
  const { names, note } = await session.sendRequest('profileCategories', {
    selection: session.selection,
    kind,
    category,
  });
  if (category !== undefined && !names.includes(category)) {
    printWarning(`nothing is in the category "${category}". This profile has: ${names.join(', ') || 'none'}.`);
    // The text would say that the whole profile is empty.
    if (isText) return;
  }
  if (note && !isText) printWarning(note);
  const chunks = await createChunks(session, { ...options, kind });
  await (output === undefined ? printChunks(chunks) : pipeline(chunks, createWriteStream(output)));
}
