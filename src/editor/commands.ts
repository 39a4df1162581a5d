import { commands, Disposable, type ExtensionContext, Uri } from 'vscode';
import type { GcSettings } from '../api/tuning';
import { compareTraces } from './compare';
import { attachHeapProfile, subtractBaseProfile } from './heapProfile';
import { log, runWithErrorReporting } from './messages';
import { analyzePastedText, removeOldPastedLogs } from './pastedText';
import { Recordings } from './recording/recordings';
import { ServerRecorder } from './recording/serverRecorder';
import { TestRecorder } from './recording/testRecorder';
import { compareSample, openSample } from './sample';
import { getSetting, updateSetting } from './settings';
import { openFile, openTimeRange, showGcProfile } from './traceCommands';
import { reopenAsText, type TraceEditors } from './traceEditors';

/** Menus and lenses pass a file first. The palette passes nothing, and a key binding may pass anything. */
export function registerCommand(name: string, run: (file: Uri | undefined, detail: unknown) => unknown): Disposable {
  return commands.registerCommand(`gcLens.${name}`, (file: unknown, detail: unknown) =>
    runWithErrorReporting(() => run(file instanceof Uri ? file : undefined, detail)),
  );
}

/** Keeps the context keys of package.json's `when` clauses up to date. */
function publishContext(editors: TraceEditors): Disposable {
  const published = new Map<string, boolean>();
  const publish = (key: string, value: boolean): void => {
    if (published.get(key) !== value) void commands.executeCommand('setContext', `gcLens.${key}`, value);
    published.set(key, value);
  };
  return editors.onDidChangeActive(() => {
    publish('hasTrace', editors.active !== undefined);
    publish('isComparing', editors.active?.session.isComparing ?? false);
  });
}

export function registerCommands(context: ExtensionContext, editors: TraceEditors): Disposable {
  const recordings = new Recordings(editors, context.workspaceState);
  const testRecorder = new TestRecorder(context, recordings);
  const serverRecorder = new ServerRecorder(recordings);
  void runWithErrorReporting(() => testRecorder.resume());
  void runWithErrorReporting(() => serverRecorder.resume());
  void runWithErrorReporting(() => removeOldPastedLogs(context));
  const findEditor = (file?: Uri): TraceEditors['active'] => (file ? editors.find(file) : editors.active);
  return Disposable.from(
    publishContext(editors),
    testRecorder,
    registerCommand('open', (file, selected) => openFile(editors, file, selected)),
    registerCommand('analyzeText', () => analyzePastedText(editors, context)),
    registerCommand('showGcProfile', (file) => showGcProfile(editors, file)),
    registerCommand('openTimeRange', (file) => openTimeRange(editors, file)),
    registerCommand('attachHeapProfile', (file) => attachHeapProfile(editors, file)),
    registerCommand('subtractBaseProfile', (file) => subtractBaseProfile(editors, file)),
    registerCommand('openSample', () => openSample(editors, context)),
    registerCommand('compareSample', () => compareSample(editors, context)),
    registerCommand('openAsText', (file) => {
      const editor = findEditor(file);
      return editor && reopenAsText(editor.uri, editor.panel);
    }),
    registerCommand('compare', (file) => compareTraces(editors, file)),
    registerCommand('stopComparing', (file) => findEditor(file)?.session.compareWith(null)),
    registerCommand('recordServer', () => serverRecorder.promptAndRecord()),
    registerCommand('recordTest', (file, name) => file && testRecorder.recordTest(file, String(name))),
    registerCommand(
      'rerunWithSettings',
      (file, settings) => file && testRecorder.rerunWithSettings(file, settings as GcSettings),
    ),
    registerCommand('toggleHints', () => updateSetting('sourceHints', !getSetting('sourceHints'))),
    registerCommand('showLog', () => log.show()),
  );
}
