/** What the findings of dumps, logs and system traces share. */
import type { Finding } from '../../api/page';
import { formatDuration } from '../../text/units';

/** One frame at 60 Hz. */
export const FRAME_NS = 16e6;

export const FULL_HEAP_ADVICE =
  "Take a heap dump in Android Studio's profiler, and look for a leak or a cache without a bound.";
export const EXPLICIT_GC_ADVICE = 'Drop any calls of System.gc() and Runtime.gc().';
export const BURST_ADVICE =
  'Spread out bursts of large allocations: a thread blocks when it allocates faster than the collector frees.';

export function createLongPauseFinding(longestNs: number, totalNs: number, evidence: Finding['evidence']): Finding {
  const headline = `A GC pause halted the whole process for ${formatDuration(longestNs)}, longer than a frame.`;
  const detail = `All pauses together took ${formatDuration(totalNs)}.`;
  const advice =
    "ART's pauses are short unless a thread is slow to stop, as when the device is short of CPU or memory.";
  return { id: 'long-pause', role: 'symptom', severity: 'medium', headline, detail, advice, lostNs: totalNs, evidence };
}

export const ALLOCATION_ADVICE =
  'Allocate less, above all on the main thread, and release large objects such as bitmaps sooner.';
