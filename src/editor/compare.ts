import { basename } from 'node:path';
import { ProgressLocation, Uri, window, workspace } from 'vscode';
import { type LoadedBaseline, readBaseline, type SessionLoader, waitUntilReady } from './baseline';
import { escapeLinks } from './messages';
import type { TraceSession } from './session';
import { openChosenTrace } from './traceCommands';
import type { TraceEditor } from './traceEditor';
import type { TraceEditors } from './traceEditors';
import { findWorkspaceTraces, pickTrace } from './traceFiles';

/** An open trace counts as it is shown, with its time range and part. Any other is loaded, then disposed of. */
function readWithProgress(editors: TraceEditors, after: TraceSession, uri: Uri): Thenable<LoadedBaseline | undefined> {
  const title = escapeLinks(`Reading ${basename(uri.fsPath)}`);
  return window.withProgress({ location: ProgressLocation.Notification, title, cancellable: true }, (_, token) => {
    const load: SessionLoader = (path, options) => {
      const session = editors.loadUnseen(Uri.file(path), options);
      token.onCancellationRequested(() => session.cancel());
      return session;
    };
    const shown = editors.find(uri)?.session;
    if (shown?.state.phase === 'ready') return readBaseline(after, shown, load);
    const before = load(uri.fsPath, {});
    return readBaseline(after, before, load).finally(() => before.dispose());
  });
}

export async function compareWith(editors: TraceEditors, after: TraceEditor, beforeUri: Uri): Promise<void> {
  if (!(await waitUntilReady(after.session))) return;
  const loaded = await readWithProgress(editors, after.session, beforeUri);
  if (!loaded) return;
  await after.session.compareWith(loaded.snapshots, loaded.baseline);
  after.follow({ to: 'page', page: { name: 'compare' } });
}

export async function compareTraces(editors: TraceEditors, given?: Uri): Promise<void> {
  const after = await openChosenTrace(editors, given);
  if (!after) return;
  const open = editors.all.map(({ uri }) => ({ uri, label: workspace.asRelativePath(uri), description: 'open' }));
  const closed = (await findWorkspaceTraces()).filter(({ uri }) => !editors.find(uri));
  const others = [...open.filter(({ uri }) => uri !== after.uri), ...closed];
  const before = await pickTrace(others, `Compare ${after.session.fileName} with an earlier trace`);
  if (before) await compareWith(editors, after, before);
}
