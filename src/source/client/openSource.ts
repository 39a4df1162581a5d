import { basename, posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commands, Range, type TextDocument, type TextEditor, Uri, ViewColumn, window, workspace } from 'vscode';
import type { Frame } from '../../api/frame';
import { showInformation, showWarning } from '../../editor/messages';
import type { TraceSession } from '../../editor/session';
import type { TraceEditor } from '../../editor/traceEditor';
import { Declarations } from '../declarations';
import { mapLines } from '../lineMap';
import { hasSourceName, type Lookup } from '../lookup/files';
import { readToolchainVersion } from '../lookup/goDirectories';
import { normalizePath } from '../lookup/paths';
import type { Sources } from './sources';

const LOCATE = 'Locate file…';
/** After a prompt, VS Code gives the focus back to the trace's view, late enough to take it from a file opened at once. */
const REFOCUS_MS = 200;

async function locate(frame: Frame): Promise<string | undefined> {
  const title = `Locate ${posix.basename(normalizePath(frame.file))}`;
  const [uri] = (await window.showOpenDialog({ title, defaultUri: workspace.workspaceFolders?.[0]?.uri })) ?? [];
  if (uri && !hasSourceName(uri.fsPath)) throw new Error(`${basename(uri.fsPath)} is not a source file.`);
  return uri?.fsPath;
}

async function promptForFile(frame: Frame, { candidates, searched }: Lookup): Promise<string | undefined> {
  if (candidates.length === 0) {
    const choice = await showWarning(
      `Could not find ${frame.file}. Looked in ${searched.join('; ')}.`,
      LOCATE,
      'Edit mappings',
    );
    if (choice === 'Edit mappings')
      await commands.executeCommand('workbench.action.openSettings', 'gcLens.sourceMappings');
    return choice === LOCATE ? locate(frame) : undefined;
  }
  const items = candidates.toSorted().map((path) => ({ label: workspace.asRelativePath(path), path }));
  const picked = await window.showQuickPick([...items, { label: LOCATE, path: undefined }], {
    title: `Which file is ${frame.file}?`,
    placeHolder: 'GC Lens remembers your choice for this workspace',
    ignoreFocusOut: true,
  });
  return picked && (picked.path ?? locate(frame));
}

async function resolveFile(sources: Sources, session: TraceSession, frame: Frame): Promise<string | undefined> {
  const known = await sources.find(session, frame);
  if (known.path) return known.path;
  // The file may have been created since the last search, with a checkout or a download of modules.
  sources.reset();
  const lookup = await sources.find(session, frame);
  if (lookup.path) return lookup.path;
  const chosen = await promptForFile(frame, lookup);
  if (chosen) await Promise.all([sources.addLearnedMappings(frame, chosen), sleep(REFOCUS_MS)]);
  return chosen;
}

/** The group that shows source already, if there is one, so that clicks do not add a group each. */
function findSourceColumn(editor: TraceEditor): ViewColumn {
  const others = window.visibleTextEditors.map(({ viewColumn }) => viewColumn);
  return others.find((column) => column !== undefined && column !== editor.panel.viewColumn) ?? ViewColumn.Beside;
}

function show(document: TextDocument, line: number, viewColumn: ViewColumn): Thenable<TextEditor> {
  const shown = document.lineAt(Math.min(Math.max(line, 1), document.lineCount) - 1);
  const start = shown.range.start.with({ character: shown.firstNonWhitespaceCharacterIndex });
  return window.showTextDocument(document, { viewColumn, selection: new Range(start, start) });
}

export async function openSource(sources: Sources, editor: TraceEditor, frame: Frame): Promise<void> {
  if (!hasSourceName(frame.file)) {
    void showInformation(`${frame.function} has no source file${frame.file ? `: the trace names ${frame.file}` : ''}.`);
    return;
  }
  // Read first: a panel that is disposed meanwhile has no column.
  const column = findSourceColumn(editor);
  const path = await resolveFile(sources, editor.session, frame);
  if (!path) return;
  const document = await workspace.openTextDocument(Uri.file(path));
  const recordedText = await sources.getRecordedText(editor.session, path);
  if (recordedText === undefined) {
    await show(document, frame.line, column);
    return;
  }

  await sources.persistRecordedText(editor.session, path);
  const declarations = new Declarations(recordedText);
  const currentLine = mapLines(recordedText, document.getText());
  const declaredLine = declarations.findSpans(frame)?.[0]?.first;
  const line = frame.line || declaredLine || 1;
  const shown = await show(document, currentLine(line) ?? line, column);
  if (frame.line === 0 || (declarations.canContainFrame(frame) && currentLine(line))) return;

  const installedVersion = await readToolchainVersion(path);
  const choice = await showWarning(
    installedVersion
      ? `Line ${frame.line} of ${basename(path)} is not in ${frame.function}. This is the standard library of ${installedVersion}, and the program was built with another version.`
      : `Line ${frame.line} of ${basename(path)} no longer seems to be in ${frame.function}. The file may have changed since the recording.`,
    ...(declaredLine ? ['Go to function'] : []),
  );
  if (choice && declaredLine)
    await show(document, currentLine(declaredLine) ?? declaredLine, shown.viewColumn ?? column);
}
