import type { CauseId } from '../model/collections';

const CAUSE_PATTERNS: [RegExp, CauseId][] = [
  [/^System\.gc\(\)/, 'explicit'],
  [/^(Heap (Inspection|Dump)|Diagnostic Command|JvmtiEnv|WhiteBox)/, 'tool'],
  [/Humongous/, 'humongous'],
  [/^Metadata GC Clear Soft References/, 'metaspace-limit'],
  [/^Metadata GC/, 'metaspace'],
  [/^GCLocker/, 'gc-locker'],
  [/Periodic|^(Timer|Proactive)$/, 'periodic'],
];

/** `cause` is as HotSpot prints it, in a log or in Flight Recorder. */
export function classifyHotspotCause(cause: string): CauseId | undefined {
  return CAUSE_PATTERNS.find(([pattern]) => pattern.test(cause))?.[1];
}
