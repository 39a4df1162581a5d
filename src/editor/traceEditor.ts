import { isDeepStrictEqual } from 'node:util';
import { commands, type Disposable, type Uri, type WebviewPanel } from 'vscode';
import type { CancellationToken } from 'vscode-jsonrpc';
import type { Frame } from '../api/frame';
import type { Link } from '../api/link';
import type { EditorRequests, Handlers } from '../api/protocol';
import type { EngineQueries } from '../api/requests';
import { copyTable, saveExport } from './exports';
import { watchChanges } from './fileWatcher';
import { runWithErrorReporting } from './messages';
import type { TraceSession } from './session';
import { acceptWebviewConnections, type ViewConnection } from './webviewConnection';

export type SourceOpener = (editor: TraceEditor, frame: Frame) => Promise<void>;

/** The allowlist of engine requests for the webview. The others take file paths. */
const QUERIES: Record<keyof EngineQueries, true> = {
  overview: true,
  lanes: true,
  locateLane: true,
  resolveReferences: true,
  viewport: true,
  itemAt: true,
  item: true,
  adjacentItem: true,
  search: true,
  profile: true,
  page: true,
  rows: true,
};

/** Dialogs can stay open for long, so the response does not wait for `action`. */
function runDetached(action: () => unknown): null {
  void runWithErrorReporting(action);
  return null;
}

/** One tab: connects its webview to its session. */
export class TraceEditor {
  private view?: ViewConnection;
  private pendingLink?: Link;
  private isDeleted = false;

  constructor(
    readonly uri: Uri,
    readonly panel: WebviewPanel,
    readonly session: TraceSession,
    private readonly openSource: SourceOpener,
    private readonly canRerun: () => boolean,
  ) {
    const disposables: Disposable[] = [
      acceptWebviewConnections(panel.webview, (view) => {
        this.view = undefined;
        view.onRequests(this.createQueryHandlers());
        view.onRequests(this.createEditorHandlers(view));
      }),
      session.onDidChangeState(() => this.updateView()),
      watchChanges(session.path, (change) => {
        this.isDeleted = change === 'deleted';
        // A deleted file stays open. The time window and recording index of a rewritten one no longer apply.
        if (this.isDeleted) this.updateView();
        else session.load({});
      }),
      session,
    ];
    panel.onDidDispose(() => {
      this.view = undefined;
      for (const disposable of disposables) disposable.dispose();
    });
  }

  /** Brings the tab forward and, once the trace is ready, shows the link's target. */
  follow(link: Link): void {
    this.panel.reveal();
    this.pendingLink = link;
    this.sendPendingLink();
  }

  private updateView(): void {
    const { state, options, loadCount, fingerprint } = this.session;
    const { isDeleted } = this;
    void this.view?.sendNotification('loadState', { state, options, load: loadCount, fingerprint, isDeleted });
    this.sendPendingLink();
  }

  private sendPendingLink(): void {
    if (!this.view || !this.pendingLink || this.session.state.phase !== 'ready') return;
    void this.view.sendNotification('follow', this.pendingLink);
    this.pendingLink = undefined;
  }

  private createQueryHandlers(): Handlers<EngineQueries> {
    const createForwarder = (method: keyof EngineQueries) => (params: never, cancellation: CancellationToken) =>
      this.session.engine.sendRequest(method, params, cancellation);
    const methods = Object.keys(QUERIES) as (keyof EngineQueries)[];
    return Object.fromEntries(
      methods.map((method) => [method, createForwarder(method)]),
    ) as unknown as Handlers<EngineQueries>;
  }

  private createEditorHandlers(view: ViewConnection): Handlers<EditorRequests> {
    const { session } = this;
    return {
      attach: ({ options }) => {
        if (options && !isDeepStrictEqual(options, session.options)) session.load(options);
        // Notifications follow the response, which the view needs first.
        setImmediate(() => {
          this.view = view;
          this.updateView();
        });
        return {
          fileName: session.fileName,
          state: session.state,
          options: session.options,
          canRerun: this.canRerun(),
        };
      },
      reopen: ({ options }) => runDetached(() => session.load(options)),
      cancelLoad: () => runDetached(() => session.cancel()),
      selectionChanged: ({ selection }) => runDetached(() => session.select(selection)),
      openSource: ({ frame }) => runDetached(() => this.openSource(this, frame)),
      saveAs: ({ selection, subject }) => runDetached(() => saveExport(session, selection, subject)),
      copyTable: ({ selection, query }) => runDetached(() => copyTable(session, selection, query)),
      rerunWithSettings: (settings) =>
        runDetached(() => commands.executeCommand('gcLens.rerunWithSettings', this.uri, settings)),
      runCommand: ({ command }) => runDetached(() => commands.executeCommand(`gcLens.${command}`, this.uri)),
    };
  }
}
