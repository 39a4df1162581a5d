import { resolve } from 'node:path';
import type { CancellationToken } from 'vscode-jsonrpc/node';
import type { ComparisonSnapshot } from '../api/comparison';
import type { LoadState, OpenOptions, TraceInfo } from '../api/info';
import { openComparison } from '../client/comparison';
import { type EngineThread, startEngine } from '../client/engineThread';
import type { EngineClient } from '../engine/client';
import { ToolError } from './errors';
import { readFileVersion } from './fileVersion';

const IDLE_TIMEOUT_MS = 10 * 60_000;

export interface Recording extends EngineClient {
  info: TraceInfo;
}

interface Comparison {
  /** Its baseline is set. */
  recording: Recording;
  /** The warnings of every file, each with its path. */
  problems: string[];
}

interface CachedSnapshot {
  snapshot: ComparisonSnapshot;
  info: TraceInfo;
}

/** Valid during one tool call. Opening a recording invalidates the previous one. */
export interface RecordingAccess {
  openRecording(path: string, options: OpenOptions): Promise<Recording>;
  openComparison(beforePath: string, afterPath: string, options: OpenOptions): Promise<Comparison>;
}

function requireReadyInfo(path: string, state: LoadState, { window, part = 0 }: OpenOptions): TraceInfo {
  if (state.phase === 'rejected') {
    const { message, redactedMessage = message, entries } = state.rejection;
    throw new ToolError(
      'rejected',
      `${path}: ${redactedMessage}${entries ? ` entry takes: ${entries.join(', ')}` : ''}`,
    );
  }
  if (state.phase !== 'ready')
    throw new ToolError('failed', `${path}: ${state.phase === 'failed' ? state.message : 'The load was cancelled.'}`);
  const { overBudget, overHeapLimit, range, durationNs, recordingTitles } = state.info;
  if (overBudget) {
    throw new ToolError(
      'over-budget',
      `${path}: only ${range.fromNs} to ${range.toNs} ns of its ${durationNs} ns fit ${overHeapLimit ? 'the limit on collections' : 'the memory budget'}. Pass fromNs and toNs to read a shorter range.`,
    );
  }
  if (window && window.fromNs > 0 && window.fromNs >= durationNs)
    throw new ToolError('invalid-params', `${path}: expected fromNs below ${durationNs}, got ${window.fromNs}.`);
  const partCount = Math.max(1, recordingTitles.length);
  if (part >= partCount)
    throw new ToolError('invalid-params', `${path}: expected a part of at most ${partCount}, got ${part + 1}.`);
  return state.info;
}

function listProblems({ warnings, recordingTitles, part, hasRecordingChoiceWarning }: TraceInfo): string[] {
  if (recordingTitles.length <= 1 || hasRecordingChoiceWarning) return warnings;
  return [
    ...warnings,
    `This is part ${part + 1} of ${recordingTitles.length}. Choose another with the parameter part.`,
  ];
}

function createCacheKey(absolutePath: string, options: OpenOptions): string {
  return JSON.stringify([absolutePath, options, readFileVersion(absolutePath, options.companions)]);
}

/**
 * Holds the most recent recording, so the memory budget of one load bounds the server. Its engine is a worker thread:
 * ending that frees the memory at once, where a collection might never come in an idle process.
 */
export class RecordingCache {
  private current?: { key: string; thread: EngineThread; info: TraceInfo };
  /** Of the most recent comparison, by cache key. */
  private snapshots = new Map<string, CachedSnapshot>();
  private queue: Promise<unknown> = Promise.resolve();
  private idleTimer?: NodeJS.Timeout;

  constructor(
    private readonly engineScriptPath: string,
    private readonly memoryBudgetBytes: number | undefined,
  ) {}

  /** Runs `call` after all earlier ones, so that none evicts a recording that another is querying. */
  runExclusive<T>(token: CancellationToken, call: (access: RecordingAccess) => Promise<T>): Promise<T> {
    const result = this.queue.then(() => {
      clearTimeout(this.idleTimer);
      if (token.isCancellationRequested) throw new ToolError('failed', 'The call was cancelled.');
      return call({
        openRecording: (path, options) => this.openRecording(resolve(path), options, token),
        openComparison: (before, after, options) =>
          this.openComparison(resolve(before), resolve(after), options, token),
      });
    });
    const startIdleTimer = (): void => {
      this.idleTimer = setTimeout(() => {
        this.snapshots.clear();
        void this.evictRecording();
      }, IDLE_TIMEOUT_MS).unref();
    };
    this.queue = result.then(startIdleTimer, startIdleTimer);
    return result;
  }

  private async evictRecording(): Promise<void> {
    const thread = this.current?.thread;
    this.current = undefined;
    await thread?.stop();
  }

  /** `path` is absolute, so it is never `-`, which the engine reads as standard input. */
  private async openRecording(path: string, options: OpenOptions, token: CancellationToken): Promise<Recording> {
    const key = createCacheKey(path, options);
    if (this.current?.key !== key) {
      await this.evictRecording();
      this.current = { key, ...(await this.loadRecording(path, options, token)) };
    }
    const { thread, info } = this.current;
    return { info, sendRequest: (method, params) => thread.peer.sendRequest(method, params, token) };
  }

  private async loadRecording(
    path: string,
    options: OpenOptions,
    token: CancellationToken,
  ): Promise<{ thread: EngineThread; info: TraceInfo }> {
    let crash: Error | undefined;
    const thread = startEngine(this.engineScriptPath, (cause) => {
      crash = cause;
      if (this.current?.thread === thread) this.current = undefined;
    });
    try {
      const params = { path, options: { ...options, memoryBudgetBytes: this.memoryBudgetBytes } };
      return { thread, info: requireReadyInfo(path, await thread.peer.sendRequest('open', params, token), options) };
    } catch (error) {
      await thread.stop();
      throw crash ?? error;
    }
  }

  private async openComparison(
    beforePath: string,
    afterPath: string,
    options: OpenOptions,
    token: CancellationToken,
  ): Promise<Comparison> {
    const previousSnapshots = this.snapshots;
    this.snapshots = new Map();
    const infoByPath = new Map<string, TraceInfo>();
    const openRecording = async (path: string): Promise<Recording> => {
      const recording = await this.openRecording(path, options, token);
      infoByPath.set(path, recording.info);
      return recording;
    };
    const readSnapshot = async (name: string): Promise<ComparisonSnapshot> => {
      const key = createCacheKey(name, options);
      let cached = previousSnapshots.get(key);
      if (!cached) {
        const { info, sendRequest } = await openRecording(name);
        cached = { info, snapshot: await sendRequest('snapshot', { name }) };
      }
      this.snapshots.set(key, cached);
      infoByPath.set(name, cached.info);
      return cached.snapshot;
    };
    const recording = await openComparison(beforePath, afterPath, {
      entry: options.entry,
      openRecording,
      readSnapshot,
    });
    const problems = [...infoByPath].flatMap(([path, info]) => listProblems(info).map((text) => `${path}: ${text}`));
    return { recording, problems };
  }
}
