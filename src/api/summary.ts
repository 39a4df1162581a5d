/** The JSON of `gclens summary`. Its keys are public: see docs/cli.md. */

import type { FindingRecord } from './findings';
import type { Runtime } from './info';
import type { ProfileKind } from './profileKinds';
import type { TimeRange } from './selection';

/** The GC figures that every front end reports. Each is null if the file does not record it. */
export interface GcStatistics {
  cycles: number | null;
  /** The time during which a collection was under way. */
  activeNs: number | null;
  /** Null unless every collection is recorded. */
  activeFraction: number | null;
  pauses: number | null;
  pauseNs: number | null;
  p99PauseNs: number | null;
  maxPauseNs: number | null;
  cpuShare: number | null;
  /** The total of the GC blocking profile. */
  lostNs: number | null;
  allocatedBytes: number | null;
  /** The median heap size after a collection. */
  liveHeapBytes: number | null;
  peakHeapBytes: number | null;
}

/** Sums the events in the file. */
export interface ProfileTotal {
  /** If false, the file does not record such events, and the sums say nothing of the program. */
  isRecorded: boolean;
  count: number;
  ns?: number;
  bytes?: number;
  /** The time of waits that the trace does not see end. */
  unfinishedNs?: number;
}

export interface GoSummary {
  goroutines: number;
  runningNs: number;
  gcOverlapNs: number;
  assistWaits: number;
  assistWaitNs: number;
  assistWorkNs: number;
  assistRunnableNs: number;
  phaseWaitNs: number;
  cycleWaitNs: number;
  sweepNs: number;
  maxGCWaiting: number;
  tasks: number;
  /** Inferred from the stacks of net/http and gRPC servers. They are not among `tasks`. */
  requests: number;
  regions: number;
  logs: number;
  cpuSamples: number;
  /** Minimum mutator utilization by window length; null if the range is shorter than the window. */
  mmu: Record<string, number | null>;
}

export interface JvmSummary {
  /** Null for a log. */
  cpuSamples: number | null;
  allocationsRequiringGC: number | null;
  workers: number | null;
  parallelEfficiency?: number;
  parallelPhases: Record<string, { count: number; ns: number }>;
}

export const ART_COLLECTOR_KEYS = [
  'name',
  'iterations',
  'totalTimeNs',
  'freedBytes',
  'freedBytesPerSec',
  'freedBytesPerCpuSec',
  'tracingBytesPerSec',
  'tracingBytesPerCpuSec',
  'pauseNs',
  'meanPauseNs',
  'maxPauseNs',
] as const;
export const ART_DUMP_KEYS = [
  'pid',
  'name',
  'takenAt',
  'totalGcCount',
  'totalGcNs',
  'blockingGcCount',
  'blockingGcNs',
  'preOomeGcCount',
  'waitingForGcNs',
  'pausedNs',
  'allocatedBytes',
  'heapBytes',
  'heapTargetBytes',
  'maxHeapBytes',
  'freeUntilOomeBytes',
  'missingThreadCount',
] as const;
export const ART_PROCESS_KEYS = [
  'pid',
  'name',
  'source',
  'cycles',
  'collectionNs',
  'pauses',
  'pauseNs',
  'maxPauseNs',
  'waits',
  'waitNs',
  'heapSamples',
] as const;

/** Names and timestamps are strings, and the rest numbers. A figure that the file lacks is omitted. */
type ArtRecord<Keys extends readonly string[]> = {
  [Key in Keys[number]]?: Key extends 'name' | 'takenAt' | 'source' ? string : number;
};

export interface ArtDumpRecord extends ArtRecord<typeof ART_DUMP_KEYS> {
  threadsWaitingForGc: number | null;
  collectors: (ArtRecord<typeof ART_COLLECTOR_KEYS> & { onCpuShare?: number; phaseNs: Record<string, number> })[];
  counters: Record<string, number>;
  histograms: Record<string, number[]>;
  histogramRanges: Record<string, number[]>;
}

export interface ArtSummary {
  source: string;
  dumps: ArtDumpRecord[];
  threadsWaitingForGc: number | null;
  collectionNs?: number;
  waits?: number;
  waitNs?: number;
  heapSamples?: number;
  processes: ArtRecord<typeof ART_PROCESS_KEYS>[];
}

export interface Summary {
  runtime: Runtime;
  title: string;
  durationNs: number;
  range: TimeRange;
  problems: string[];
  parts: string[];
  gc: GcStatistics;
  /** Where `gc` covers several processes: the one that `profiles` and `findings` describe. */
  subject?: { title: string; gc: GcStatistics };
  profiles: Partial<Record<ProfileKind, ProfileTotal>>;
  findings: FindingRecord[];
  go?: GoSummary;
  jvm?: JvmSummary;
  art?: ArtSummary;
}
