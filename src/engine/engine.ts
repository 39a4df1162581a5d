import { isDeepStrictEqual } from 'node:util';
import type { Analysis } from '../analysis/analysis';
import type { Coroutine } from '../analysis/coroutine';
import { createAnalysis } from '../analysis/plugin';
import { getOverviewData } from '../analysis/timeline/viewport';
import { RequestError } from '../api/errors';
import type { LoadState, OpenOptions } from '../api/info';
import type { Cancellation } from '../api/protocol';
import type { TimeRange } from '../api/selection';
import type { OverviewData } from '../api/timeline';
import { getBudgetBytes } from '../formats/budget';
import { copySpanAttributes } from '../model/copyAttributes';
import { Trace } from '../model/trace';
import { RUNTIME_PLUGINS } from '../runtimes';
import { loadAnalysis } from './load';
import { Cancelled, TIME_SLICE_MS, yieldToEventLoop } from './timeSlices';

export const NEVER_CANCELLED: Cancellation = { isCancellationRequested: false };

function createEmptyAnalysis(): Analysis {
  return createAnalysis(new Trace(), RUNTIME_PLUGINS);
}

/** A second load must cover the same times as the first, whose figures the caller has seen. */
function requireExtent(state: LoadState, range: TimeRange, durationNs: number): void {
  if (state.phase === 'ready' && isDeepStrictEqual(state.info.range, range) && state.info.durationNs === durationNs)
    return;
  const cause =
    state.phase === 'ready' && state.info.overBudget
      ? 'those do not fit the memory budget'
      : 'the file has changed, is gone, or is corrupt there';
  throw new RequestError('not-recorded', `This needs the parts of the file outside the time range, but ${cause}.`);
}

/** Owns one recording, its companions and a baseline to compare with. Queries run in time slices. */
export class Engine {
  analysis = createEmptyAnalysis();
  path = '';
  private options: OpenOptions = {};
  private loaded = Promise.withResolvers<LoadState>();
  private completion?: Promise<void>;
  /** While a partial trace is being completed: the trace that reads the whole file. */
  private wholeFileTrace?: Trace;
  private hasCompletionEnded = false;

  constructor(private readonly report: (state: LoadState) => void) {}

  /** Call it once. */
  open(path: string, options: OpenOptions, cancellation = NEVER_CANCELLED): Promise<LoadState> {
    this.path = path;
    this.options = options;
    return this.loadInForeground(options, cancellation);
  }

  /** Runs the query once the trace is ready. */
  async query<T>(coroutine: (analysis: Analysis) => Coroutine<T>, cancellation = NEVER_CANCELLED): Promise<T> {
    if ((await this.loaded.promise).phase !== 'ready') throw new Error('The trace is not open.');
    return this.queryNow(coroutine, cancellation);
  }

  /** Runs the query on what has been read so far. */
  async queryNow<T>(query: (analysis: Analysis) => Coroutine<T>, cancellation: Cancellation): Promise<T> {
    const coroutine = query(this.analysis);
    for (;;) {
      if (cancellation.isCancellationRequested) throw new Cancelled();
      const sliceEndMs = performance.now() + TIME_SLICE_MS;
      do {
        const step = coroutine.next();
        if (step.done) return step.value;
      } while (performance.now() < sliceEndMs);
      await yieldToEventLoop();
    }
  }

  /** For a partial trace, the first call starts to read the rest of the file. */
  getOverview(bins: number): OverviewData {
    const { trace, complete } = this.analysis;
    // A failure is reported to the queries that need the rest.
    if (trace.isPartial && complete) this.waitForWholeFile().catch(() => {});
    const { overview } = trace.isPartial ? (this.wholeFileTrace ?? new Trace()) : trace;
    return {
      ...getOverviewData(overview, trace.durationNs, bins),
      isGrowing: trace.isPartial && !this.hasCompletionEnded,
    };
  }

  /** Resolves once the load has ended, and the trace is not partial. */
  async waitForWholeFile(): Promise<void> {
    await this.loaded.promise;
    if (!this.analysis.trace.isPartial || !this.analysis.complete) return;
    this.completion ??= this.completePartialTrace().finally(() => {
      this.wholeFileTrace = undefined;
      this.hasCompletionEnded = true;
    });
    await this.completion;
  }

  /** Spans, their attributes and tracks have the same rows in both loads, so the view keeps its state. */
  private async completePartialTrace(): Promise<void> {
    const { hasDeclaredIntervals, memoryBytes, range, durationNs, overBudget } = this.analysis.trace;
    const options = { ...this.options, window: range, readsWholeFile: true };
    if (!hasDeclaredIntervals) {
      // Most programs declare none, and then lack only the overview, for which an empty window is enough.
      const scan = createEmptyAnalysis();
      const window = { fromNs: 0, toNs: 0 };
      requireExtent(
        await this.loadInBackground(scan, { ...options, window, requireProfiles: false }),
        window,
        durationNs,
      );
      if (!scan.trace.hasDeclaredIntervals) {
        Object.assign(this.analysis.trace, { overview: scan.trace.overview, isPartial: false });
        return;
      }
    }
    const whole = createEmptyAnalysis();
    copySpanAttributes(this.analysis.trace, whole.trace);
    whole.trace.overBudget = overBudget;
    if (2 * memoryBytes <= getBudgetBytes(options)) {
      const state = await this.loadInBackground(whole, options);
      requireExtent(state, range, durationNs);
      this.analysis = whole;
      this.report(state);
    } else {
      this.analysis = whole;
      this.loaded = Promise.withResolvers();
      requireExtent(await this.loadInForeground(options, NEVER_CANCELLED), range, durationNs);
    }
  }

  private async loadInForeground(options: OpenOptions, cancellation: Cancellation): Promise<LoadState> {
    const state = await loadAnalysis(this.analysis, { path: this.path, options, cancellation, report: this.report });
    this.loaded.resolve(state);
    this.report(state);
    return state;
  }

  private loadInBackground(analysis: Analysis, options: OpenOptions): Promise<LoadState> {
    this.wholeFileTrace = analysis.trace;
    return loadAnalysis(analysis, { path: this.path, options, cancellation: NEVER_CANCELLED, report: () => {} });
  }
}
