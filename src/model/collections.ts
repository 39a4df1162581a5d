import type { StackId } from './stacks';

// Collections are objects, not columns: there are thousands of times fewer of them than spans, and most of
// their figures are optional. A figure that the file lacks is left out, never 0. A GC log's have getters in place
// of fields (formats/gclog/views.ts), so do not spread or clone one.

export type CauseId = 'explicit' | 'tool' | 'humongous' | 'metaspace' | 'metaspace-limit' | 'gc-locker' | 'periodic';

/** One run of the collector. In Go, from GC begin to GC end. */
export interface Collection {
  /** The runtime's own number for it. */
  id: number;
  startNs: number;
  /** AFTER_TRACE while unfinished. */
  endNs: number;
  /** Such as "G1 young (mixed)". Go has one kind and leaves it out. */
  kind?: string;
  /** Such as "allocation", "forced" or "G1 Humongous Allocation". */
  cause?: string;
  /** Left out for ordinary allocation. */
  causeId?: CauseId;
  /** It collected the whole heap in one pause. */
  isFull?: boolean;
  /** It collected the young generation alone, so old garbage is still in `heapAfterBytes`. */
  isYoung?: boolean;
  /** The recorder forced it, to inspect the heap. The program would not have had it otherwise. */
  isRecorderInduced?: boolean;
  /** Where the program started it. */
  triggerStack?: StackId;
  /** The size of the allocation that did. */
  triggerBytes?: number;
  heapBeforeBytes?: number;
  heapAfterBytes?: number;
  heapGoalBytes?: number;
  /** Go: the heap at mark termination, which is the cycle's peak. `heapAfterBytes` is the marked size. */
  heapAtMarkEndBytes?: number;
  /** Go: scannable stacks plus globals, which count toward the heap goal. */
  rootBytes?: number;
  /** Go: the CPU time of marking, where the file has totals instead of spans. */
  markCpuNs?: { assistNs: number; backgroundNs: number; idleNs: number };
  /** G1: before the collection. */
  humongousRegionCount?: number;
  /** By the program's own goroutines, between this cycle's end and the next one's start. */
  sweptBytes?: number;
  reclaimedBytes?: number;
  /** Pauses whose lengths the file gives, but not their times, so that they are not in `Trace.pauses`. */
  untimedPauses?: { count?: number; totalNs: number; maxNs: number };
  freedBytes?: number;
  /** The timestamp of its line in a log, as printed. */
  loggedAt?: string;
  /** Whose it is, where several processes are shown together. */
  process?: string;
  copiedBytes?: number;
  /** Some live objects could not be copied or promoted, for lack of free space. */
  evacuationFailed?: boolean;
  /** The CPU time of its pauses, and the wall time over which that was measured. */
  cpuNs?: number;
  cpuWallNs?: number;
}
