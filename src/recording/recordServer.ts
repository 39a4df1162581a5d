/** Records a running Go program through net/http/pprof: an execution trace between two heap profiles. */
import { parseDuration } from '../text/units';
import type { Destination } from './destination';
import { downloadFile } from './pprofServer';
import { RecordingError, type RecordingResult } from './result';

const GO_TRACE_SIGNATURE = /^go 1\.\d+ trace\0/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the magic number of gzip
const GZIP_SIGNATURE = /^\x1f\x8b/;
const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_SECONDS = 3600;

export interface ServerOptions {
  /** From `parseTraceAddress`. */
  url: URL;
  seconds: number;
  /** How long the server may send nothing, beyond `seconds`: before Go 1.22, an idle program sends only at the end. */
  timeoutMs?: number;
  /** Whether a truncated trace has any complete part. Injected, since decoding must not block the extension host. */
  canOpenTrace(path: string): Promise<boolean>;
  signal: AbortSignal;
  onBytes?(totalBytes: number): void;
}

/** Parses `5`, `5s` or `1m`. Undefined unless it is between a millisecond and an hour. */
export function parseRecordingSeconds(text: string): number | undefined {
  const seconds = Number(text) || (parseDuration(text) ?? 0) / 1e9;
  return seconds >= 0.001 && seconds <= MAX_SECONDS ? seconds : undefined;
}

/** Returns false if the server has no heap profile, which is optional. */
async function downloadHeapProfile(options: ServerOptions, path: string): Promise<boolean> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options;
  const url = new URL(options.url);
  url.pathname = url.pathname.replace(/trace$/, 'heap');
  url.searchParams.delete('seconds');
  // Without a collection first, the profile can be two cycles old.
  url.searchParams.set('gc', '1');
  try {
    return (await downloadFile(url, path, { signature: GZIP_SIGNATURE, timeoutMs, signal })) === 'complete';
  } catch (error) {
    if (signal.aborted || !(error instanceof RecordingError)) throw error;
    return false;
  }
}

/** Keeps the staged trace of an interrupted recording if any of it is readable. `cause` is a sentence. */
export async function commitTruncatedTrace(
  destination: Destination,
  cause: string,
  canOpenTrace: ServerOptions['canOpenTrace'],
): Promise<RecordingResult> {
  if (!(await canOpenTrace(destination.getStagedPath('trace'))))
    throw new RecordingError(
      'server-failed',
      `${cause} No readable part of the trace had arrived, so nothing was saved.`,
    );
  await discardHeapProfiles(destination);
  const warnings = [`${cause} The trace holds only the part that had arrived.`];
  return { path: destination.path, tracePaths: await destination.commit(), isComplete: false, warnings };
}

/** One profile alone counts all allocation since the program started, so both are kept or neither. */
async function discardHeapProfiles(destination: Destination, runIndex = 0): Promise<void> {
  await destination.discardStaged('heapBaseProfile', runIndex);
  await destination.discardStaged('heapProfile', runIndex);
}

async function recordRuns(options: ServerOptions, destination: Destination): Promise<RecordingResult> {
  const { seconds, timeoutMs = DEFAULT_TIMEOUT_MS, signal, onBytes } = options;
  const url = new URL(options.url);
  url.searchParams.set('seconds', String(seconds));
  const downloadOptions = { signature: GO_TRACE_SIGNATURE, timeoutMs: seconds * 1000 + timeoutMs, signal, onBytes };
  const warnings = new Set<string>();
  let runIndex = 0;
  try {
    for (; runIndex < destination.runCount; runIndex++) {
      const hasBase = await downloadHeapProfile(options, destination.getStagedPath('heapBaseProfile', runIndex));
      const status = await downloadFile(url, destination.getStagedPath('trace', runIndex), downloadOptions);
      if (status !== 'complete') {
        const cause =
          status === 'timeout' ? `${url.host} stopped sending data.` : `The connection to ${url.host} broke.`;
        if (runIndex === 0) return await commitTruncatedTrace(destination, cause, options.canOpenTrace);
        throw new RecordingError('server-failed', cause);
      }
      if (hasBase && (await downloadHeapProfile(options, destination.getStagedPath('heapProfile', runIndex)))) continue;
      await discardHeapProfiles(destination, runIndex);
      warnings.add(`${url.host} sent no heap profile, so allocation cannot be attributed to lines.`);
    }
  } catch (error) {
    const isRecoverable = signal.aborted || error instanceof RecordingError;
    if (!isRecoverable) throw error;
    const failure = signal.aborted
      ? new RecordingError('cancelled', `The recording of ${url.host} was cancelled.`)
      : (error as RecordingError);
    if (runIndex === 0) throw failure;
    warnings.add(`${failure.message} Only the runs before run ${runIndex + 1} of ${destination.runCount} are kept.`);
  }
  const tracePaths = await destination.commit(runIndex);
  return { path: destination.path, tracePaths, isComplete: true, warnings: [...warnings] };
}

/** Records `destination.runCount` consecutive traces, and releases `destination`. */
export function recordServer(options: ServerOptions, destination: Destination): Promise<RecordingResult> {
  return recordRuns(options, destination).finally(() => destination.release());
}
