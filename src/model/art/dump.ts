// A figure that the file lacks is omitted, never 0.

/** One collector's figures since its process began, as a dump prints them. */
export interface ArtCollector {
  /** Such as "young concurrent copying". */
  name: string;
  iterations: number;
  totalTimeNs?: number;
  freedBytes?: number;
  freedBytesPerSec?: number;
  freedBytesPerCpuSec?: number;
  tracingBytesPerSec?: number;
  tracingBytesPerCpuSec?: number;
  pauseNs?: number;
  meanPauseNs?: number;
  maxPauseNs?: number;
  /** Each phase's own time, without the phases inside it. */
  phaseNs: Map<string, number>;
}

export interface ArtTotals {
  totalGcCount?: number;
  totalGcNs?: number;
  blockingGcCount?: number;
  blockingGcNs?: number;
  preOomeGcCount?: number;
  /** Summed over threads. */
  waitingForGcNs?: number;
  pausedNs?: number;
  allocatedBytes?: number;
  heapBytes?: number;
  heapTargetBytes?: number;
  maxHeapBytes?: number;
  freeUntilOomeBytes?: number;
}

/** Buckets of equal width, but for the last, which is open. */
export interface ArtHistogram {
  min: number;
  max: number;
  counts: number[];
}

/** One process at one moment: a SIGQUIT or ANR dump, or a metrics report alone. */
export interface ArtDump extends ArtTotals {
  pid?: number;
  name?: string;
  /** As printed, to the second. */
  takenAt?: string;
  /** False if only its threads are there. */
  hasGcData: boolean;
  hasThreads: boolean;
  collectors: ArtCollector[];
  counters: Map<string, number>;
  histograms: Map<string, ArtHistogram>;
  /** How many threads are in the state WaitingForGcToComplete. */
  threadsWaitingForGc: number;
  /** How many threads the heading of its thread list declares beyond those that follow. */
  missingThreadCount?: number;
}
