import { getRotationBase, isRotationSet } from '../../api/rotatedFiles';
import type { Summary } from '../../api/summary';
import { escapeControlCharacters } from '../../text/controlCharacters';
import { formatTime, formatValue } from '../../text/units';
import { renderGrid } from '../grid';
import { joinParagraphs, renderSection } from '../render';
import { type CommonOptions, Session } from '../session';
import { CliError, formatJson, printChunks, printWarning } from '../terminal';

function requestSummary(session: Session): Promise<Summary> {
  return session.sendRequest('summary', { selection: session.selection });
}

async function printSummary(path: string, session: Session, options: CommonOptions): Promise<void> {
  if (options.json) return printChunks([formatJson(await requestSummary(session))]);
  const { headline, range, durationNs } = session.info;
  const isWindow = range.fromNs > 0 || range.toNs < durationNs;
  const heading = [escapeControlCharacters(`${path}: ${headline.join(' · ')}`)];
  if (isWindow) heading.push(`From ${formatTime(range.fromNs)} to ${formatTime(range.toNs)}`);
  const { sections } = await session.sendRequest('page', { selection: session.selection, page: { name: 'summary' } });
  const overview = await Promise.all(
    sections.map((section) => renderSection(section, (table) => session.getRows(table))),
  );
  const findings = session.info.isProfileOnly ? [] : ['\n', await session.renderPage({ name: 'findings' })];
  await printChunks([joinParagraphs(heading, ...overview), ...findings]);
}

function renderSummaryTable(summaries: (Summary & { file: string })[]): string {
  const titles = ['File', 'Length', 'GCs', 'GC CPU', 'Lost to GC', 'Paused', 'Longest pause', 'First finding'];
  const rows = summaries.map(({ file, range, subject, findings, gc: fileGc }) => {
    // The finding is of one process, so the rest of the row must be too.
    const gc = subject?.gc ?? fileGc;
    return [
      subject ? `${file}: ${subject.title}` : file,
      formatValue(range.toNs - range.fromNs || null, 'ns'),
      formatValue(gc.cycles, 'count'),
      formatValue(gc.cpuShare, 'share'),
      formatValue(gc.lostNs, 'ns'),
      formatValue(gc.pauseNs, 'ns'),
      formatValue(gc.maxPauseNs, 'ns'),
      findings[0]?.headline ?? '',
    ];
  });
  return joinParagraphs(renderGrid([titles, ...rows], (column) => column > 0 && column < titles.length - 1));
}

/** Undefined unless `paths` are the rotated files of one GC log. */
async function openRotatedLog([path, ...rotatedPaths]: string[], options: CommonOptions): Promise<Session | undefined> {
  if (!isRotationSet([path, ...rotatedPaths])) return undefined;
  try {
    return await Session.open(path, { ...options, rotatedPaths });
  } catch (error) {
    if (error instanceof CliError && error.rejection?.isUnrelatedFiles) return undefined;
    throw error;
  }
}

/** With several files, one that is rejected does not keep the others from their rows. */
export async function runSummary(paths: string[], options: CommonOptions): Promise<void> {
  if (paths.length === 1) return printSummary(paths[0], await Session.open(paths[0], options), options);
  const rotatedLog = await openRotatedLog(paths, options);
  if (rotatedLog) return printSummary(`${getRotationBase(paths[0])}*`, rotatedLog, options);
  const summaries: (Summary & { file: string })[] = [];
  for (const file of paths) {
    try {
      summaries.push({ file, ...(await requestSummary(await Session.open(file, options))) });
    } catch (error) {
      if (!(error instanceof CliError)) throw error;
      printWarning(error.message);
      process.exitCode = error.status;
    }
  }
  await printChunks([options.json ? formatJson(summaries) : renderSummaryTable(summaries)]);
}
