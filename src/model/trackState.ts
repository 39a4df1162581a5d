/** What a goroutine or thread is doing. Fits in four bits. */
export enum TrackState {
  /** Not there: it ended, left the time window, or its runtime records only its waits. Never counted or drawn. */
  NotExist,
  Running,
  MarkDedicated,
  MarkFractional,
  MarkIdle,
  Runnable,
  Syscall,
  /** Locks, channels, monitors and parks. In the `block` profile. */
  Sync,
  /** Parked until the collector lets it allocate. In the `block` profile, and counted as "waiting on GC". */
  GcWait,
  Network,
  Sleep,
  /** Any other reason, or one that the trace does not give. */
  Blocked,
}

export function isOnCpu(trackState: TrackState): boolean {
  return trackState >= TrackState.Running && trackState <= TrackState.MarkIdle;
}

export function isBlocked(trackState: TrackState): boolean {
  return trackState >= TrackState.Sync;
}

/** How the collector took a span's time from the program, if it did. See docs/figures.md. */
export enum GcCost {
  None,
  AssistWait,
  AssistWork,
  AssistRunnable,
  PhaseWait,
  CycleWait,
  Sweep,
  /** Any wait for the collector outside Go. The span's `reason` names the category, as in "allocation stall". */
  Stall,
}

/** The reasons of runnable spans. Other reasons are the runtime's own words for a preemption. */
export const WakeReason = {
  created: 'created',
  /** By another goroutine. */
  woken: 'woken',
  timer: 'timer',
  poller: 'network poller',
  syscall: 'system call returned',
  /** By the scheduler, with no goroutine running. */
  runtime: 'woken by the runtime',
} as const;
