import { basename } from 'node:path';
import { Emitter } from 'vscode-jsonrpc/node';
import type { ComparisonBaseline } from '../api/comparison';
import type { LoadState, OpenOptions, TraceInfo } from '../api/info';
import type { Selection } from '../api/selection';
import { type EngineConnection, type EngineThread, startEngine } from '../client/engineThread';
import { readFingerprint } from './fingerprint';

export interface SessionHost {
  engineScriptPath: string;
  /** `undefined` leaves it to the engine. */
  memoryBudgetBytes(): number | undefined;
  logError(error: Error): void;
}

/** How to read the earlier trace of a comparison again. */
export interface Baseline {
  path: string;
  options: OpenOptions;
  fingerprint?: string;
}

const DEFAULT_SELECTION: Selection = { hideTracer: true };

function formatFailure(cause: NodeJS.ErrnoException): string {
  return cause.code === 'ERR_WORKER_OUT_OF_MEMORY'
    ? 'The trace reader ran out of memory. Lower the setting gcLens.memoryBudgetMiB, or open a time range.'
    : `The trace reader stopped unexpectedly. ${cause.message.split('\n')[0]}`;
}

/** One file and the engine thread that holds it. Each load gets a new thread, so nothing of the last one is left. */
export class TraceSession {
  readonly fileName: string;
  state: LoadState = { phase: 'loading', fraction: 0 };
  options: OpenOptions = {};
  selection = DEFAULT_SELECTION;
  loadCount = 0;
  /** Of the content that was loaded, from when the load has ended. */
  fingerprint?: string;
  baseline?: Baseline;

  private readonly stateChanges = new Emitter<void>();
  private readonly selectionChanges = new Emitter<void>();
  readonly onDidChangeState = this.stateChanges.event;
  readonly onDidChangeSelection = this.selectionChanges.event;

  private thread?: EngineThread;
  private comparedWith: ComparisonBaseline | null = null;

  constructor(
    readonly path: string,
    private readonly host: SessionHost,
  ) {
    this.fileName = basename(path);
  }

  get engine(): EngineConnection {
    if (!this.thread) throw new Error(`${this.fileName} is not loaded.`);
    return this.thread.peer;
  }

  get info(): TraceInfo | undefined {
    return 'info' in this.state ? this.state.info : undefined;
  }

  get isComparing(): boolean {
    return this.comparedWith !== null;
  }

  load(options: OpenOptions): void {
    this.thread?.stop();
    const fail = (cause: Error): void => {
      if (this.thread !== thread) return;
      this.host.logError(cause);
      this.end({ phase: 'failed', message: formatFailure(cause) });
    };
    const thread = startEngine(this.host.engineScriptPath, fail);
    this.thread = thread;
    this.options = options;
    this.selection = DEFAULT_SELECTION;
    this.loadCount++;
    this.fingerprint = undefined;
    this.setState({ phase: 'loading', fraction: 0 });
    this.read(thread).catch(fail);
  }

  cancel(): void {
    if (this.state.phase === 'loading') this.end({ phase: 'cancelled' });
  }

  /** The state in which the load ends. */
  waitUntilLoaded(): Promise<LoadState> {
    if (this.state.phase !== 'loading') return Promise.resolve(this.state);
    return new Promise((resolve) => {
      const listener = this.onDidChangeState(() => {
        if (this.state.phase === 'loading') return;
        listener.dispose();
        resolve(this.state);
      });
    });
  }

  select(selection: Selection): void {
    this.selection = selection;
    this.selectionChanges.fire();
  }

  /** The comparison outlasts later loads, and applies to one that is in progress. `null` ends it. */
  async compareWith(snapshots: ComparisonBaseline | null, baseline?: Baseline): Promise<void> {
    const previous = { comparedWith: this.comparedWith, baseline: this.baseline };
    this.comparedWith = snapshots;
    this.baseline = baseline;
    const { thread } = this;
    if (!thread || this.state.phase !== 'ready') return;
    try {
      const state = await thread.peer.sendRequest('compareWith', { baseline: snapshots });
      if (this.thread === thread) this.setState(state);
    } catch (error) {
      if (this.thread !== thread) return;
      // The engine has rejected the new baseline, and keeps its previous one.
      this.comparedWith = previous.comparedWith;
      this.baseline = previous.baseline;
      throw error;
    }
  }

  dispose(): void {
    this.end({ phase: 'cancelled' });
    this.stateChanges.dispose();
    this.selectionChanges.dispose();
  }

  private async read(thread: EngineThread): Promise<void> {
    let isOpen = false;
    // The engine reports again once it has read what a time window skipped.
    thread.peer.onNotification('loadState', (state) => {
      if (this.thread === thread && (isOpen || state.phase === 'loading')) this.setState(state);
    });
    const options = { ...this.options, indexesTimeline: true, memoryBudgetBytes: this.host.memoryBudgetBytes() };
    const fingerprint = await readFingerprint(this.path);
    if (this.thread !== thread) return;
    let state = await thread.peer.sendRequest('open', { path: this.path, options });
    if (state.phase === 'ready' && this.comparedWith && this.comparedWith.before[0].runtime !== state.info.runtime) {
      this.comparedWith = null;
      this.baseline = undefined;
    }
    if (state.phase === 'ready' && this.comparedWith) {
      state = await thread.peer.sendRequest('compareWith', { baseline: this.comparedWith });
    }
    if (this.thread !== thread) return;
    this.fingerprint = fingerprint;
    isOpen = true;
    if (state.phase === 'ready') this.setState(state);
    else this.end(state);
  }

  private end(state: LoadState): void {
    this.thread?.stop();
    this.thread = undefined;
    this.setState(state);
  }

  private setState(state: LoadState): void {
    this.state = state;
    this.stateChanges.fire();
  }
}
