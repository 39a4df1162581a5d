import { createRequire } from 'node:module';
import { commands, Disposable, type ExtensionContext, languages, type Uri, window, workspace } from 'vscode';
import type { Link } from '../../api/link';
import { log } from '../../editor/messages';
import type { TraceSession } from '../../editor/session';
import { getSetting, onDidChangeSettings } from '../../editor/settings';
import type { TraceEditors } from '../../editor/traceEditors';
import { type DocumentCosts, FOLLOW_COMMAND } from '../hintProtocol';
import { getDocumentCosts } from './documentCosts';
import { registerEscapeDiagnostics } from './escapeDiagnostics';
import type { HintClient } from './languageClient';
import type { Sources } from './sources';

const FILE_PATTERN = '**/*.{go,java,kt}';
/** Dragging a range changes the selection many times a second. */
const DEBOUNCE_MS = 30;

/** Starts the language server once a source file is in view beside a trace, and keeps it up to date. */
export class Hints implements Disposable {
  private client?: Promise<HintClient>;
  private isHinting = false;
  private timer?: NodeJS.Timeout;
  private readonly listeners: Disposable;

  constructor(
    private readonly context: ExtensionContext,
    private readonly editors: TraceEditors,
    private readonly sources: Sources,
  ) {
    const update = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.update().catch((error) => log.error(error)), DEBOUNCE_MS);
    };
    this.listeners = Disposable.from(
      editors.onDidChangeActive(update),
      sources.onDidChange(update),
      workspace.onDidGrantWorkspaceTrust(update),
      registerEscapeDiagnostics(),
      onDidChangeSettings(['sourceHints'], update),
      window.onDidChangeVisibleTextEditors(() => this.client ?? update()),
      commands.registerCommand(FOLLOW_COMMAND, (link: Link) => editors.active?.follow(link)),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
    // The extension host may exit before the server responds.
    this.client?.then((client) => client.stop()).catch(() => {});
  }

  private getHintedSession(): TraceSession | undefined {
    const session = this.editors.active?.session;
    return getSetting('sourceHints') && session?.state.phase === 'ready' ? session : undefined;
  }

  private async update(): Promise<void> {
    const wasHinting = this.isHinting;
    this.isHinting = this.getHintedSession() !== undefined;
    // A trace that loads reports its progress often, and has no hints yet.
    if (!wasHinting && !this.isHinting) return;
    if (this.client) return (await this.client).refresh();
    const showsSource = window.visibleTextEditors.some(({ document }) =>
      languages.match({ pattern: FILE_PATTERN }, document),
    );
    if (!showsSource || !this.isHinting) return;
    const bundle: typeof import('./languageClient') = createRequire(__filename)('./hint-client.js');
    this.client = bundle.startHintClient({
      serverScriptPath: this.context.asAbsolutePath('dist/hint-server.js'),
      filePattern: FILE_PATTERN,
      log,
      getCosts: (uri) => this.getCosts(uri),
    });
    await this.client;
  }

  private async getCosts(uri: Uri): Promise<DocumentCosts | null> {
    const session = this.getHintedSession();
    if (!session) return null;
    return getDocumentCosts(this.sources, session, uri.fsPath, workspace.isTrusted).catch((error) => {
      // A trace that closes or reloads rejects its pending requests.
      if (this.getHintedSession() === session) log.error(error);
      return null;
    });
  }
}
