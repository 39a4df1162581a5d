/** Event types of the format that Go has written since 1.22. */
export enum WireEventType {
  Batch = 1,
  Stacks,
  Stack,
  Strings,
  String,
  CpuSamples,
  CpuSample,
  Frequency,
  ProcsChange,
  ProcStart,
  ProcStop,
  ProcSteal,
  ProcStatus,
  GoCreate,
  GoCreateSyscall,
  GoStart,
  GoDestroy,
  GoDestroySyscall,
  GoStop,
  GoBlock,
  GoUnblock,
  GoSyscallBegin,
  GoSyscallEnd,
  GoSyscallEndBlocked,
  GoStatus,
  StwBegin,
  StwEnd,
  GcActive,
  GcBegin,
  GcEnd,
  SweepActive,
  SweepBegin,
  SweepEnd,
  AssistActive,
  AssistBegin,
  AssistEnd,
  HeapAlloc,
  HeapGoal,
  GoLabel,
  TaskBegin,
  TaskEnd,
  RegionBegin,
  RegionEnd,
  Log,
  GoSwitch,
  GoSwitchDestroy,
  GoCreateBlocked,
  GoStatusStack,
  ExperimentalBatch,
  Sync,
  ClockSnapshot,
  EndOfGeneration,
}

export enum ProcStatus {
  Unknown,
  Running,
  Idle,
  Syscall,
  /** In a system call, on a thread that is not known. */
  Abandoned,
}

export const MAX_BATCH_BYTES = 2 ** 16;
export const FIRST_FORMAT_WITH_STATUS_STACKS = 23;
export const FIRST_FORMAT_WITH_END_MARK = 26;

/** Thread ids from here up are 2^64 − 1, "no thread", as a double. */
export const NO_THREAD = 2 ** 63;

const TYPES_BY_ARGUMENT_COUNT = [
  [
    WireEventType.ProcStop,
    WireEventType.GoDestroy,
    WireEventType.GoDestroySyscall,
    WireEventType.GoSyscallEnd,
    WireEventType.GoSyscallEndBlocked,
    WireEventType.StwEnd,
    WireEventType.AssistEnd,
  ],
  [
    WireEventType.GoCreateSyscall,
    WireEventType.GcActive,
    WireEventType.GcEnd,
    WireEventType.SweepActive,
    WireEventType.SweepBegin,
    WireEventType.AssistActive,
    WireEventType.AssistBegin,
  ].concat([WireEventType.HeapAlloc, WireEventType.HeapGoal, WireEventType.GoLabel]),
  [
    WireEventType.ProcsChange,
    WireEventType.ProcStart,
    WireEventType.ProcStatus,
    WireEventType.GoStart,
    WireEventType.GoStop,
    WireEventType.GoBlock,
    WireEventType.GoSyscallBegin,
  ].concat([
    WireEventType.StwBegin,
    WireEventType.GcBegin,
    WireEventType.SweepEnd,
    WireEventType.TaskEnd,
    WireEventType.GoSwitch,
    WireEventType.GoSwitchDestroy,
  ]),
  [
    WireEventType.ProcSteal,
    WireEventType.GoCreate,
    WireEventType.GoUnblock,
    WireEventType.GoStatus,
    WireEventType.RegionBegin,
    WireEventType.RegionEnd,
    WireEventType.GoCreateBlocked,
  ],
  [WireEventType.TaskBegin, WireEventType.Log, WireEventType.GoStatusStack],
];

/** The spans, objects and stacks of `GODEBUG=traceallocfree=1`: each exists, is allocated, is freed. */
const FIRST_ALLOC_FREE_EVENT = 128;
const ALLOC_FREE_ARGUMENT_COUNTS = [3, 3, 1, 2, 2, 1, 2, 2, 1];

/** For each type of timed event, how many arguments follow its time; -1 for any other byte. */
export const ARGUMENT_COUNTS = new Int8Array(256).fill(-1);
for (const [count, types] of TYPES_BY_ARGUMENT_COUNT.entries()) for (const type of types) ARGUMENT_COUNTS[type] = count;
ARGUMENT_COUNTS.set(ALLOC_FREE_ARGUMENT_COUNTS, FIRST_ALLOC_FREE_EVENT);
