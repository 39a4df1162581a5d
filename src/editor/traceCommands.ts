/** The commands that open a trace or act on an open one. */
import { Uri, window } from 'vscode';
import { isRotationSet } from '../api/rotatedFiles';
import { formatDuration } from '../text/units';
import { getFocusedLog } from './logLens';
import { parseTimeRange } from './timeRange';
import type { TraceEditor } from './traceEditor';
import type { TraceEditors } from './traceEditors';
import { findWorkspaceTraces, pickTrace } from './traceFiles';

/** In order of precedence: the given file, a log in focus, the active trace, the workspace's only one, a picked one. */
async function chooseTrace(editors: TraceEditors, given: Uri | undefined): Promise<Uri | undefined> {
  const known = given ?? (await getFocusedLog()) ?? editors.activeUri;
  if (known) return known;
  const files = await findWorkspaceTraces();
  return files.length === 1 ? files[0].uri : pickTrace(files, 'Choose a trace');
}

export async function openChosenTrace(editors: TraceEditors, given?: Uri): Promise<TraceEditor | undefined> {
  const uri = await chooseTrace(editors, given);
  return uri && editors.open(uri);
}

/** `selected` is the explorer's selection. A log's rotated files open as one. */
export async function openFile(editors: TraceEditors, given?: Uri, selected?: unknown): Promise<void> {
  const paths = Array.isArray(selected) ? selected.flatMap((uri) => (uri instanceof Uri ? uri.fsPath : [])) : [];
  if (given && isRotationSet(paths)) {
    const { session } = await editors.open(given);
    return session.load({ rotatedPaths: paths.filter((path) => path !== given.fsPath) });
  }
  const uri = given ?? (await getFocusedLog()) ?? (await pickTrace(await findWorkspaceTraces(), 'Open in GC Lens'));
  if (uri) await editors.open(uri);
}

export async function showGcProfile(editors: TraceEditors, given?: Uri): Promise<void> {
  (await openChosenTrace(editors, given))?.follow({ to: 'profile', kind: 'gc' });
}

/** Prompts before opening the file, since loading all of it may be slow. */
export async function openTimeRange(editors: TraceEditors, given?: Uri): Promise<void> {
  const uri = await chooseTrace(editors, given);
  if (!uri) return;
  const state = editors.find(uri)?.session.state;
  const durationNs = state?.phase === 'ready' ? state.info.durationNs : undefined;
  const parse = (text: string): ReturnType<typeof parseTimeRange> | undefined =>
    text.trim() === '' ? undefined : parseTimeRange(text, durationNs);
  const length = durationNs === undefined ? '' : ` (${formatDuration(durationNs)})`;
  const text = await window.showInputBox({
    title: 'Open time range',
    prompt: `Only this range is kept in memory. Leave it empty for the whole trace${length}.`,
    placeHolder: '1.5s-2s',
    // A trace's view takes the focus when it has loaded, which would close the input box during typing.
    ignoreFocusOut: true,
    validateInput: (input) => {
      const parsed = parse(input);
      return typeof parsed === 'string' ? parsed : undefined;
    },
  });
  if (text === undefined) return;
  const range = parse(text);
  if (typeof range === 'string') return;
  const { session } = await editors.open(uri);
  const { window: _replaced, ...otherOptions } = session.options;
  session.load(range ? { ...otherOptions, window: range } : otherOptions);
}
