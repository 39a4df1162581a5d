import { dirname } from 'node:path';
import { Uri, window } from 'vscode';
import type { Companions } from '../api/info';
import { openChosenTrace } from './traceCommands';
import type { TraceEditor } from './traceEditor';
import type { TraceEditors } from './traceEditors';

async function pickProfile({ session }: TraceEditor, title: string): Promise<string | undefined> {
  const [uri] = (await window.showOpenDialog({ title, defaultUri: Uri.file(dirname(session.path)) })) ?? [];
  return uri?.fsPath;
}

/** A trace then shows the lines that the profile gives. */
function reloadWithCompanions(editor: TraceEditor, companions: Companions): void {
  const { session } = editor;
  const isProfileOnly = session.info?.isProfileOnly;
  session.load({ ...session.options, companions });
  if (!isProfileOnly) editor.follow({ to: 'page', page: { name: 'allocations', args: { by: 'line' } } });
}

/** Reloads a trace with a heap profile. A base that was chosen for an earlier profile is dropped. */
export async function attachHeapProfile(editors: TraceEditors, given?: Uri): Promise<void> {
  const editor = await openChosenTrace(editors, given);
  const heapProfile = editor && (await pickProfile(editor, 'Attach heap profile'));
  if (!editor || !heapProfile) return;
  const { heapBaseProfile: _dropped, ...otherCompanions } = editor.session.options.companions ?? {};
  reloadWithCompanions(editor, { ...otherCompanions, heapProfile });
}

/** Reloads a pprof file, or a trace with a heap profile, with an earlier profile subtracted. */
export async function subtractBaseProfile(editors: TraceEditors, given?: Uri): Promise<void> {
  const editor = await openChosenTrace(editors, given);
  if (!editor) return;
  const { session } = editor;
  await session.waitUntilLoaded();
  if (!session.info?.sampleTypes.length)
    throw new Error(`${session.fileName} has no profile to subtract from. Attach a heap profile first.`);
  const heapBaseProfile = await pickProfile(editor, 'Subtract base profile');
  if (heapBaseProfile) reloadWithCompanions(editor, { ...session.options.companions, heapBaseProfile });
}
