import { basename } from 'node:path';
import { isatty } from 'node:tty';
import type { LoadState, TraceInfo } from '../api/info';
import type { TablePage, TableRef } from '../api/page';
import type { PageRef } from '../api/references';
import type { Selection } from '../api/selection';
import { STANDARD_STREAM } from '../api/standardStream';
import type { EngineClient } from '../engine/client';
import { createEngineClient } from '../engine/client';
import { formatDuration } from '../text/units';
import { renderPage } from './render';
import { CliError, ExitStatus, printWarning, showProgress } from './terminal';

/** The options that every command has. */
export interface CommonOptions {
  from?: number;
  to?: number;
  /** From 1. */
  part?: number;
  entry?: string;
  rotatedPaths?: string[];
  memory?: number;
  heap?: string;
  heapBase?: string;
  json?: boolean;
  limit: number;
}

function requireReadyInfo(path: string, state: LoadState, { from = 0, entry }: CommonOptions): TraceInfo {
  if (state.phase === 'rejected') {
    const { message, entries } = state.rejection;
    const choice = entries ? ` --entry takes: ${entries.join(', ')}` : '';
    const unknown = entries && entry !== undefined ? `It has no recording named "${entry}". ` : '';
    throw new CliError(`${path}: ${unknown}${message}${choice}`, ExitStatus.Rejected, state.rejection);
  }
  if (state.phase !== 'ready') {
    throw new CliError(`${path}: ${state.phase === 'failed' ? state.message : 'cancelled'}`, ExitStatus.Rejected);
  }
  const { overBudget, overHeapLimit, range, durationNs } = state.info;
  if (overBudget) {
    const fitted = `only ${formatDuration(range.toNs - range.fromNs)} of its ${formatDuration(durationNs)} fit`;
    throw new CliError(
      overHeapLimit
        ? `${path}: ${fitted} the JavaScript heap, since it has too many collections and pauses. Read a part with --from and --to.`
        : `${path}: ${fitted} the memory budget. Read a part with --from and --to, or allow more with --memory.`,
      ExitStatus.Rejected,
    );
  }
  if (from > 0 && from >= durationNs) {
    throw new CliError(`${path}: --from is past its end, at ${formatDuration(durationNs)}.`, ExitStatus.UsageError);
  }
  return state.info;
}

let isStdinConsumed = false;

function claimStdin(): void {
  if (isatty(0))
    throw new CliError('- reads standard input, which is a terminal. Pipe a recording into it.', ExitStatus.UsageError);
  if (isStdinConsumed) throw new CliError('Only one file can be - (standard input).', ExitStatus.UsageError);
  isStdinConsumed = true;
}

/** One open file, on the engine that the editor uses. */
export class Session {
  /** Output for people leaves out the tracer's own goroutines, as the editor does. */
  readonly selection: Selection;

  private constructor(
    readonly sendRequest: EngineClient['sendRequest'],
    readonly info: TraceInfo,
    private readonly options: CommonOptions,
  ) {
    this.selection = { hideTracer: !options.json };
  }

  static async open(path: string, options: CommonOptions): Promise<Session> {
    const { from, to, part, entry, memory, heap, heapBase } = options;
    if (to !== undefined && to <= (from ?? 0))
      throw new CliError('--to must be later than --from.', ExitStatus.UsageError);
    if (path === STANDARD_STREAM) claimStdin();
    const window =
      from === undefined && to === undefined ? undefined : { fromNs: from ?? 0, toNs: to ?? Number.MAX_SAFE_INTEGER };
    const companions = {
      ...(heap !== undefined && { heapProfile: heap }),
      ...(heapBase !== undefined && { heapBaseProfile: heapBase }),
    };
    const { sendRequest } = createEngineClient((state) =>
      showProgress(basename(path), state.phase === 'loading' ? state.fraction : undefined),
    );
    const state = await sendRequest('open', {
      path,
      options: {
        window,
        entry,
        part: part && part - 1,
        rotatedPaths: options.rotatedPaths,
        memoryBudgetBytes: memory,
        companions,
        requireProfiles: Object.keys(companions).length > 0,
      },
    });
    const info = requireReadyInfo(path, state, options);
    const parts = Math.max(1, info.recordingTitles.length);
    if (part !== undefined && part > parts)
      throw new CliError(`${path}: --part must be at most ${parts}.`, ExitStatus.UsageError);
    for (const warning of info.warnings) printWarning(`${path}: ${warning}`);
    if (parts > 1 && part === undefined && !info.hasRecordingChoiceWarning) {
      printWarning(`${path}: this is part ${info.part + 1} of ${parts}. Choose another with --part:`);
      for (const [index, title] of info.recordingTitles.slice(0, options.limit).entries())
        printWarning(`  ${index + 1}  ${title}`);
    }
    return new Session(sendRequest, info, options);
  }

  /** Requests consecutive batches until one is empty, so that millions of records are never in memory at once. */
  async *streamBatches<Item>(
    fetchBatch: (paging: { offset: number; limit: number }) => Promise<Item[]>,
    limit: number,
  ): AsyncGenerator<Item[]> {
    for (let offset = 0; ; offset += limit) {
      const batch = await fetchBatch({ offset, limit });
      if (batch.length === 0) return;
      yield batch;
    }
  }

  getRows(table: TableRef): Promise<TablePage> {
    return this.sendRequest('rows', {
      selection: this.selection,
      query: { table },
      offset: 0,
      limit: this.options.limit,
    });
  }

  async renderPage(page: PageRef): Promise<string> {
    return renderPage(await this.sendRequest('page', { selection: this.selection, page }), (table) =>
      this.getRows(table),
    );
  }
}
