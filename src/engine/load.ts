/** Reads a recording and its companions into an analysis, in time slices. */
import type { Analysis } from '../analysis/analysis';
import { getTraceInfo } from '../analysis/info';
import type { LoadState, OpenOptions } from '../api/info';
import type { Cancellation } from '../api/protocol';
import { InvalidInputError } from '../formats/errors';
import { openTrace } from '../formats/open';
import { findCompanions, readBenchmarkResults } from './companions';
import { applyProfileCompanions } from './heapProfiles';
import { Cancelled, TIME_SLICE_MS, yieldToEventLoop } from './timeSlices';

const REPORT_MS = 150;

interface LoadJob {
  path: string;
  options: OpenOptions;
  cancellation: Cancellation;
  /** Receives the progress, but not the final state. */
  report(state: LoadState): void;
}

async function readIntoAnalysis(
  analysis: Analysis,
  { path, options, cancellation, report }: LoadJob,
): Promise<LoadState> {
  const found = findCompanions(path);
  // A base that lies beside the recording belongs to the profile that lies there.
  if (options.companions?.heapProfile !== undefined) delete found.heapBaseProfile;
  analysis.companions = { ...found, ...options.companions };
  let sliceEndMs = 0;
  let reportMs = 0;
  await openTrace(path, analysis.trace, options, async (fraction) => {
    analysis.updateIndex();
    if (options.indexesTimeline) for (const { mipmap } of analysis.procSeries) mipmap.updateIndex();
    const nowMs = performance.now();
    if (nowMs < sliceEndMs) return;
    if (nowMs >= reportMs) {
      const { fromNs, toNs } = analysis.trace.range;
      report({ phase: 'loading', fraction, info: toNs > fromNs ? getTraceInfo(analysis) : undefined });
      reportMs = nowMs + REPORT_MS;
    }
    await yieldToEventLoop();
    if (cancellation.isCancellationRequested) throw new Cancelled();
    sliceEndMs = performance.now() + TIME_SLICE_MS;
  });
  await applyProfileCompanions(analysis.trace, analysis.companions, options.requireProfiles ?? false, yieldToEventLoop);
  analysis.benchmarkResults = await readBenchmarkResults(analysis.companions.benchmarkOutput, analysis.trace.warnings);
  analysis.finish();
  return { phase: 'ready', info: getTraceInfo(analysis) };
}

function toLoadState(error: unknown): LoadState {
  if (error instanceof Cancelled) return { phase: 'cancelled' };
  if (error instanceof InvalidInputError)
    return { phase: 'rejected', rejection: { message: error.message, ...error.details } };
  return { phase: 'failed', message: error instanceof Error ? error.message : String(error) };
}

export function loadAnalysis(analysis: Analysis, job: LoadJob): Promise<LoadState> {
  return readIntoAnalysis(analysis, job).catch(toLoadState);
}
