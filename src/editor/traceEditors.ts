import {
  type CustomDocument,
  type CustomReadonlyEditorProvider,
  commands,
  Disposable,
  EventEmitter,
  type Memento,
  TabInputCustom,
  Uri,
  type ViewColumn,
  type WebviewPanel,
  window,
} from 'vscode';
import type { OpenOptions } from '../api/info';
import { formatDuration } from '../text/units';
import { restoreComparison } from './baseline';
import { log, runWithErrorReporting } from './messages';
import { RecordedTests } from './recording/recordedTests';
import { type SessionHost, TraceSession } from './session';
import { getMemoryBudgetBytes } from './settings';
import { hasCustomEditorTab, TabState } from './tabState';
import { type SourceOpener, TraceEditor } from './traceEditor';
import { hasTraceName, isPlainText } from './traceFiles';
import { showPage } from './webviewPage';

/** The default for files with a trace's name. It reopens plain text in the text editor. */
const BY_NAME = 'gcLens.trace';
/** Available for every file. The user chose it explicitly, so it never falls back to the text editor. */
const BY_CHOICE = 'gcLens.anyFile';

/** The open trace tabs. The active one is the one that had the focus last, so it stays active beside its source. */
export class TraceEditors implements Disposable {
  private readonly changes = new EventEmitter<void>();
  /** Another trace is active, or the active one's state or selection changed. */
  readonly onDidChangeActive = this.changes.event;

  readonly recordedTests: RecordedTests;

  private editors: TraceEditor[] = [];
  private readonly registrations: Disposable;
  private readonly host: SessionHost;
  private readonly tabState: TabState;
  /** The trace that was active before the window reloaded, until VS Code restores its tab or another gets the focus. */
  private pendingActiveUri?: string;
  private isDisposed = false;

  constructor(
    private readonly extensionUri: Uri,
    workspaceState: Memento,
    private readonly openSource: SourceOpener,
  ) {
    this.recordedTests = new RecordedTests(workspaceState);
    this.tabState = new TabState(workspaceState);
    this.pendingActiveUri = this.tabState.getActiveUri();
    this.host = {
      engineScriptPath: Uri.joinPath(extensionUri, 'dist', 'engine.js').fsPath,
      memoryBudgetBytes: getMemoryBudgetBytes,
      logError: (error) => log.error(error),
    };
    this.registrations = Disposable.from(this.register(BY_NAME), this.register(BY_CHOICE), this.changes);
  }

  get active(): TraceEditor | undefined {
    return this.pendingActiveUri && hasCustomEditorTab(this.pendingActiveUri) ? undefined : this.editors[0];
  }

  /** The file of the focused trace tab, even if VS Code has yet to resolve its editor, or else of the active trace. */
  get activeUri(): Uri | undefined {
    const input = window.tabGroups.activeTabGroup.activeTab?.input;
    const isTraceTab = input instanceof TabInputCustom && [BY_NAME, BY_CHOICE].includes(input.viewType);
    return isTraceTab ? input.uri : this.active?.uri;
  }

  get all(): readonly TraceEditor[] {
    return this.editors;
  }

  find(uri: Uri): TraceEditor | undefined {
    return this.editors.find((editor) => editor.uri.toString() === uri.toString());
  }

  async open(uri: Uri, column?: ViewColumn): Promise<TraceEditor> {
    const existing = this.find(uri);
    if (existing) {
      existing.panel.reveal();
      return existing;
    }
    // Where both would do, take the one that a click in the explorer opens, or the file would get two tabs.
    const viewType = hasTraceName(uri) && !(await isPlainText(uri.fsPath)) ? BY_NAME : BY_CHOICE;
    await commands.executeCommand('vscode.openWith', uri, viewType, { viewColumn: column, preview: false });
    const opened = this.find(uri);
    if (!opened) throw new Error(`${uri.fsPath} could not be opened.`);
    return opened;
  }

  /** A trace without a tab. The caller disposes of it. */
  loadUnseen(uri: Uri, options: OpenOptions = {}): TraceSession {
    const session = new TraceSession(uri.fsPath, this.host);
    session.load(options);
    return session;
  }

  dispose(): void {
    this.isDisposed = true;
    this.registrations.dispose();
    for (const editor of this.editors) editor.session.dispose();
  }

  private register(viewType: string): Disposable {
    const provider: CustomReadonlyEditorProvider = {
      openCustomDocument: (uri): CustomDocument => {
        if (uri.scheme !== 'file')
          throw new Error('GC Lens reads files on disk. Save a copy of this one and open that.');
        return { uri, dispose: () => {} };
      },
      resolveCustomEditor: async ({ uri }, panel, cancellation): Promise<void> => {
        const isText = viewType === BY_NAME && (await isPlainText(uri.fsPath));
        if (cancellation.isCancellationRequested) return;
        if (isText) await reopenAsText(uri, panel);
        else this.add(uri, panel);
      },
    };
    // Hidden tabs keep their page, so that zoom and scroll positions are as they were left.
    return window.registerCustomEditorProvider(viewType, provider, {
      webviewOptions: { retainContextWhenHidden: true },
    });
  }

  private add(uri: Uri, panel: WebviewPanel): void {
    const startMs = performance.now();
    const session = this.loadUnseen(uri);
    const editor = new TraceEditor(
      uri,
      panel,
      session,
      this.openSource,
      () => this.recordedTests.find(uri.fsPath) !== undefined,
    );
    showPage(panel.webview, this.extensionUri);
    void session.waitUntilLoaded().then(({ phase }) => {
      log.info(`${uri.fsPath}: ${phase} after ${formatDuration((performance.now() - startMs) * 1e6)}`);
    });

    const getOtherEditors = (): TraceEditor[] => this.editors.filter((other) => other !== editor);
    const notifyIfActive = (): void => {
      if (this.active === editor) this.changes.fire();
    };
    session.onDidChangeState(notifyIfActive);
    session.onDidChangeSelection(notifyIfActive);
    const activate = (): void => {
      this.pendingActiveUri = undefined;
      this.setEditors([editor, ...getOtherEditors()]);
    };
    panel.onDidChangeViewState(() => {
      if (panel.active && this.active !== editor) activate();
    });
    panel.onDidDispose(() => {
      // At shutdown the tab stays open, for the next window.
      if (this.isDisposed) return;
      this.tabState.setBaseline(uri, undefined);
      this.setEditors(getOtherEditors());
    });
    this.persistComparison(editor);
    // VS Code restores visible tabs in any order, and without the focus.
    if (panel.active || uri.toString() === this.pendingActiveUri) activate();
    else this.setEditors([...getOtherEditors(), editor]);
  }

  private persistComparison({ uri, session }: TraceEditor): void {
    const baseline = this.tabState.getBaseline(uri);
    session.baseline = baseline;
    session.onDidChangeState(() => {
      if (session.state.phase === 'ready') this.tabState.setBaseline(uri, session.baseline);
    });
    if (!baseline) return;
    void runWithErrorReporting(() =>
      restoreComparison(session, baseline, (path, options) => this.loadUnseen(Uri.file(path), options)),
    );
  }

  private setEditors(editors: TraceEditor[]): void {
    this.editors = editors;
    if (this.active) this.tabState.setActiveUri(this.active.uri);
    this.changes.fire();
  }
}

export async function reopenAsText(uri: Uri, panel: WebviewPanel): Promise<void> {
  await commands.executeCommand('vscode.openWith', uri, 'default', panel.viewColumn);
  panel.dispose();
}
