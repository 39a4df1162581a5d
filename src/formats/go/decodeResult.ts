import { formatBytes, formatCount, formatDuration, formatPercent } from '../../text/units';

/** How the decoding of a generation or a trace ended. Plain data, since it may cross threads. */
export interface DecodeResult {
  /** Whether any events were decoded. */
  hasEvents: boolean;
  /** Where the bytes that were used end. */
  offset: number;
  /** The trace stops before its tables do. */
  isTruncated: boolean;
  /** All events are present, but the stack table that follows them is not complete. */
  isStackTableTruncated?: boolean;
  parseError?: { message: string; offset: number };
  /** Events after this time were emitted while a thread's events were missing. */
  trustedUntilNs?: number;
  /** The latest event that was moved back to where the next generation begins. */
  latestCappedNs?: number;
  warnings: string[];
}

const TRUNCATION_CAUSES =
  'Either the program exited before it called trace.Stop, or the download or copy is incomplete.';

/** What the user is told about a trace that spans bytes `start` to `end`; nothing if it is complete. */
export function formatTruncationWarning(
  result: DecodeResult,
  start: number,
  end: number,
  keptNs: number,
): string | undefined {
  const { parseError, hasEvents, isTruncated, offset } = result;
  const lostPercent = formatPercent((end - offset) / (end - start));
  if (parseError && parseError.offset < end) {
    const fault = `The trace is corrupt at byte ${formatCount(parseError.offset)}: ${parseError.message}.`;
    const kept = `The first ${formatDuration(keptNs)} are shown; about ${lostPercent} of the file is lost.`;
    return `${fault} ${hasEvents ? kept : 'No data before that offset is complete. Copy it again as binary, or record it again.'}`;
  }
  if (!isTruncated) return undefined;
  if (!hasEvents) {
    return `This Go trace is truncated before its stacks and names were written, so nothing in it can be shown. ${TRUNCATION_CAUSES} Call trace.Stop before the program exits: os.Exit and log.Fatal skip deferred calls.`;
  }
  const lost = `the last ${formatBytes(end - offset)} (${lostPercent} of the file)`;
  return `The trace is truncated. The first ${formatDuration(keptNs)} are complete; ${lost} lack their stacks and other threads' events, and are omitted. ${TRUNCATION_CAUSES}`;
}
