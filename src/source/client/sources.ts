import { dirname, resolve } from 'node:path';
import { Disposable, EventEmitter, type Memento, workspace } from 'vscode';
import type { Frame } from '../../api/frame';
import { log } from '../../editor/messages';
import type { TraceSession } from '../../editor/session';
import { getSetting, onDidChangeSettings } from '../../editor/settings';
import { type GoDirectories, type Lookup, readText } from '../lookup/files';
import { SourceFinder } from '../lookup/finder';
import { readGoDirectories } from '../lookup/goDirectories';
import { inferMappings, type Mapping } from '../lookup/mappings';
import { getPathKey } from '../lookup/paths';
import type { SnapshotStore } from './snapshots';

const LEARNED_KEY = 'learnedSourceMappings';
const MAX_LEARNED = 200;
const MAX_FOUND_FILES = 5000;

function listWorkspaceDirectories(): string[] {
  return (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => uri.fsPath);
}

async function findFiles(glob: string): Promise<string[]> {
  // An explicit exclusion replaces the user's, which often hides vendor directories and generated code.
  const uris = await workspace.findFiles(glob, '**/{node_modules,.git,bazel-*}/**', MAX_FOUND_FILES);
  return uris.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => fsPath);
}

function getConfiguredMappings(): Mapping[] {
  return Object.entries(getSetting('sourceMappings')).map(([from, to]) => ({
    from,
    to: resolve(listWorkspaceDirectories()[0] ?? '', String(to).replace(/^\$\{workspaceFolder\}/, '.')),
  }));
}

/** Per load of a trace, so that a new recording starts afresh. */
class PerLoadCache<Value> {
  private entries = new WeakMap<TraceSession, { loadCount: number; value: Value }>();

  constructor(private readonly create: (session: TraceSession) => Value) {}

  getOrCreate(session: TraceSession): Value {
    const known = this.entries.get(session);
    if (known?.loadCount === session.loadCount) return known.value;
    const value = this.create(session);
    this.entries.set(session, { loadCount: session.loadCount, value });
    return value;
  }

  clear(): void {
    this.entries = new WeakMap();
  }
}

/** Resolves frames to this workspace's files, for both links and hints. */
export class Sources implements Disposable {
  private readonly changes = new EventEmitter<void>();
  /** A frame may now resolve to another file. */
  readonly onDidChange = this.changes.event;

  private readonly finders = new PerLoadCache((session) => this.createFinder(session));
  private readonly recordedTexts = new PerLoadCache(() => new Map<string, Promise<string | undefined>>());
  private readonly persistedPaths = new PerLoadCache(() => new Set<string>());
  private goDirectories?: Promise<GoDirectories>;
  private readonly listeners = Disposable.from(
    this.changes,
    onDidChangeSettings(['sourceMappings', 'goPath'], () => this.reset()),
    workspace.onDidChangeWorkspaceFolders(() => this.reset()),
    workspace.onDidGrantWorkspaceTrust(() => this.reset()),
  );

  constructor(
    private readonly workspaceState: Memento,
    private readonly snapshots: SnapshotStore,
  ) {}

  find(session: TraceSession, frame: Frame): Promise<Lookup> {
    return this.finders.getOrCreate(session).find(frame);
  }

  /** The file as it was on disk when this trace was first matched to it. Later edits are measured against that. */
  getRecordedText(session: TraceSession, path: string): Promise<string | undefined> {
    const texts = this.recordedTexts.getOrCreate(session);
    const text = texts.get(getPathKey(path)) ?? this.readRecordedText(session, path);
    texts.set(getPathKey(path), text);
    return text;
  }

  /** Keeps the recorded text of `path` for later loads. Call it once a frame of the trace has resolved to `path`. */
  async persistRecordedText(session: TraceSession, path: string): Promise<void> {
    const { path: tracePath, fingerprint } = session;
    const persistedPaths = this.persistedPaths.getOrCreate(session);
    if (!fingerprint || persistedPaths.has(getPathKey(path))) return;
    persistedPaths.add(getPathKey(path));
    const text = await this.getRecordedText(session, path);
    if (text === undefined) return;
    await this.snapshots.write({ path: tracePath, fingerprint }, path, text).catch((error) => log.error(error));
  }

  async addLearnedMappings(frame: Frame, path: string): Promise<void> {
    await this.workspaceState.update(
      LEARNED_KEY,
      [...inferMappings(frame.file, path), ...this.getLearnedMappings()].slice(0, MAX_LEARNED),
    );
    this.reset();
  }

  /** Also deletes the recorded texts of `sessions`, so that they are matched to the files as they are now. */
  async clearLearnedMappings(sessions: TraceSession[]): Promise<void> {
    for (const { fingerprint } of sessions) if (fingerprint) await this.snapshots.delete(fingerprint);
    this.recordedTexts.clear();
    this.persistedPaths.clear();
    await this.workspaceState.update(LEARNED_KEY, undefined);
    this.reset();
  }

  /** Invalidates all cached lookups. */
  reset(): void {
    this.finders.clear();
    this.goDirectories = undefined;
    this.changes.fire();
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async readRecordedText(session: TraceSession, path: string): Promise<string | undefined> {
    const { path: tracePath, fingerprint } = session;
    const persistedPaths = this.persistedPaths.getOrCreate(session);
    const snapshot = fingerprint ? await this.snapshots.read({ path: tracePath, fingerprint }, path) : undefined;
    if (snapshot !== undefined) persistedPaths.add(getPathKey(path));
    return snapshot ?? readText(path);
  }

  private getLearnedMappings(): Mapping[] {
    return this.workspaceState.get(LEARNED_KEY, []);
  }

  private createFinder(session: TraceSession): SourceFinder {
    const goDirectories = (): Promise<GoDirectories> => {
      this.goDirectories ??= readGoDirectories(getSetting('goPath'));
      return this.goDirectories;
    };
    const lookupContext = {
      directories: listWorkspaceDirectories(),
      traceDirectory: dirname(session.path),
      findFiles,
      goDirectories,
    };
    return new SourceFinder(lookupContext, { configured: getConfiguredMappings(), learned: this.getLearnedMappings() });
  }
}
