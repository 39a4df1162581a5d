import { env, ProgressLocation, Uri, window } from 'vscode';
import type { TableQuery } from '../api/page';
import type { ExportSubject } from '../api/requests';
import type { Selection } from '../api/selection';
import { formatQuantity } from '../text/units';
import { showInformation } from './messages';
import type { TraceSession } from './session';

const MAX_COPIED_ROWS = 10_000;

const FILE_TYPES: Record<ExportSubject['format'], { label: string; extension: string }> = {
  pprof: { label: 'pprof profile', extension: 'pprof' },
  folded: { label: 'Folded stacks', extension: 'folded' },
  csv: { label: 'CSV', extension: 'csv' },
};

export async function saveExport(session: TraceSession, selection: Selection, subject: ExportSubject): Promise<void> {
  const { label, extension } = FILE_TYPES[subject.format];
  const topic = subject.format === 'csv' ? subject.query.table.name : subject.kind;
  const target = await window.showSaveDialog({
    title: `Export ${label}`,
    defaultUri: Uri.file(`${session.path.replace(/\.\w+$/, '')}-${topic.replace(/\W/g, '-')}.${extension}`),
    filters: { [label]: [extension] },
  });
  if (!target) return;
  if (target.scheme !== 'file') throw new Error('Choose a directory on the machine that holds the trace.');
  await window.withProgress({ location: ProgressLocation.Window, title: `Exporting ${label}` }, () =>
    session.engine.sendRequest('exportFile', { selection, subject, path: target.fsPath }),
  );
  void showInformation(`Saved ${target.fsPath}`);
}

export async function copyTable(session: TraceSession, selection: Selection, query: TableQuery): Promise<void> {
  const { text, rows } = await session.engine.sendRequest('tableText', { selection, query, maxRows: MAX_COPIED_ROWS });
  await env.clipboard.writeText(text);
  if (rows < MAX_COPIED_ROWS) window.setStatusBarMessage(`Copied ${formatQuantity(rows, 'row')}`, 4000);
  else
    void showInformation(
      `Copied the first ${formatQuantity(MAX_COPIED_ROWS, 'row')}. Export the table as CSV to get them all.`,
    );
}
