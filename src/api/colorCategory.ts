/** What a color means, the same in every view. The GC's come first, and stack lowest. */
export enum ColorCategory {
  /** Also an allocation stall, and "waiting on GC". */
  AssistWait,
  AssistWork,
  AssistRunnable,
  PhaseWait,
  CycleWait,
  Sweep,
  GcPause,
  GcWorker,
  GcIdleWorker,
  GcCycle,
  /** Waiting for a goroutine that the GC held up. */
  IndirectGc,
  Running,
  Runnable,
  Syscall,
  Sync,
  Network,
  Sleep,
  Blocked,
  OtherPause,
  Region,
  /** A GC phase. Its shade follows its name. */
  Phase,
  Heap,
  HeapLimit,
  Log,
  Sample,
  /** The groups that allocate most, and the rest. */
  Group1,
  Group2,
  Group3,
  Group4,
  OtherGroups,
}
