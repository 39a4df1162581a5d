/** Whether a heap profile describes the recording that it is attached to. */

import type { PprofTrace } from '../formats/pprof/combine';
import { MAX_UNUSED_BYTES_PER_CYCLE } from '../model/heapAllocations';
import { NONE } from '../model/table';
import type { Trace } from '../model/trace';
import { formatBytes, formatDuration } from '../text/units';

/** At Go's default of one sample in 512 KiB, a profile cannot miss this many bytes by chance. */
const MIN_SAMPLED_BYTES = 16 * 2 ** 20;
/** Sampling and span rounding stay well within this factor. */
const MAX_BYTES_RATIO = 1.5;
/** Up to Go 1.22 a profile keeps the innermost 32 frames, less the allocator's own. */
const MIN_TRUNCATED_DEPTH = 28;
/** A start function that the compiler generated. No stack shows it. */
const WRAPPER = /·dwrap·|\.gowrap\d+$/;

function getFilesByFunction({ frames }: Trace): Map<string, string> {
  const described = Array.from({ length: frames.count }, (_, frame) => frames.describe(frame));
  return new Map(described.map((frame) => [frame.function, frame.file]));
}

function sumBytesByGroup({ heapAllocations, tracks, strings }: Trace): Map<string, number> {
  const totals = new Float64Array(strings.count);
  const { count, track, bytes } = heapAllocations;
  for (let row = 0; row < count; row++) if (track[row] !== NONE) totals[tracks.name[track[row]]] += bytes[row];
  return new Map(
    totals
      .entries()
      .filter(([, total]) => total > 0)
      .map(([name, total]) => [strings.getText(name), total]),
  );
}

/** Whether most bytes are at stacks that may be truncated, and so may not show their goroutine's start function. */
function lacksRootFrames({ pprof, stacks }: PprofTrace): boolean {
  let balanceBytes = 0;
  for (const [stack, { value }] of pprof.profiles.get('alloc')?.totalsByStack ?? [])
    balanceBytes += stacks.listFrames(stack).length >= MIN_TRUNCATED_DEPTH ? value : -value;
  return balanceBytes > 0;
}

/** The evidence that `profile` is of another program than `recording`, if there is any. */
export function findProgramMismatch(recording: Trace, profile: PprofTrace): string | undefined {
  const [recordedFiles, profiledFiles] = [getFilesByFunction(recording), getFilesByFunction(profile)];
  const [recordedMain, profiledMain] = [recordedFiles.get('main.main'), profiledFiles.get('main.main')];
  if (recordedMain && profiledMain && recordedMain !== profiledMain)
    return `its main.main is in ${profiledMain}, and the trace's in ${recordedMain}`;
  if (lacksRootFrames(profile)) return undefined;
  const groups = [...sumBytesByGroup(recording)]
    .filter(([name]) => name && !WRAPPER.test(name))
    .sort(([, a], [, b]) => b - a);
  const [missingBytes, foundBytes] = [false, true].map((isFound) =>
    groups.reduce((total, [name, bytes]) => total + (profiledFiles.has(name) === isFound ? bytes : 0), 0),
  );
  if (missingBytes < Math.max(MIN_SAMPLED_BYTES, 9 * foundBytes)) return undefined;
  return `it has no sample of ${groups[0][0]}, which allocated ${formatBytes(groups[0][1])} in the trace`;
}

/** How the time of `profile` differs from that of `recording`, if it does. */
export function findCoverageMismatch(recording: Trace, { pprof }: PprofTrace): string | undefined {
  const { wallClockStartMs: startMs, durationNs, window } = recording;
  if (startMs !== undefined) {
    const halfwayMs = startMs + durationNs / 2e6;
    if (pprof.endMs !== undefined && pprof.endMs < halfwayMs)
      return `it was taken ${formatDuration((startMs - pprof.endMs) * 1e6 + durationNs)} before the trace ended`;
    if (pprof.startMs !== undefined && pprof.startMs > halfwayMs)
      return `it begins ${formatDuration((pprof.startMs - startMs) * 1e6)} after the trace began`;
  }
  if (window) return undefined;
  const recordedBytes = sumBytesByGroup(recording)
    .values()
    .reduce((total, bytes) => total + bytes, 0);
  const totals = pprof.profiles.get('alloc')?.totalsByStack.values().toArray() ?? [];
  const profiledBytes = totals.reduce((total, { value }) => total + value, 0);
  const usedBytes = Math.max(
    Math.min(recordedBytes, profiledBytes),
    recordedBytes - recording.collections.length * MAX_UNUSED_BYTES_PER_CYCLE,
  );
  const [smaller, larger] = [Math.min(usedBytes, profiledBytes), Math.max(usedBytes, profiledBytes)];
  if (larger < MIN_SAMPLED_BYTES || larger <= smaller * MAX_BYTES_RATIO) return undefined;
  const cause = pprof.isDifference ? '' : ', since without a base it counts from the start of the process';
  return `it holds ${formatBytes(profiledBytes)} of allocations and the trace ${formatBytes(recordedBytes)}${profiledBytes > recordedBytes ? cause : ''}`;
}
