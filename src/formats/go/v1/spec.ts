/** Event types of Go 1.7 to 1.21. They fill the low six bits of an event's first byte. */
export enum WireEventType {
  Batch = 1,
  Frequency,
  Stack,
  Gomaxprocs,
  ProcStart,
  ProcStop,
  GcStart,
  GcDone,
  StwStart,
  StwDone,
  SweepStart,
  SweepDone,
  GoCreate,
  GoStart,
  GoEnd,
  GoStop,
  GoSched,
  GoPreempt,
  GoSleep,
  GoBlock,
  GoUnblock,
  GoBlockSend,
  GoBlockRecv,
  GoBlockSelect,
  GoBlockSync,
  GoBlockCond,
  GoBlockNet,
  GoSysCall,
  GoSysExit,
  GoSysBlock,
  GoWaiting,
  GoInSyscall,
  HeapAlloc,
  HeapGoal,
  TimerGoroutine,
  FutileWakeup,
  String,
  GoStartLocal,
  GoUnblockLocal,
  GoSysExitLocal,
  GoStartLabel,
  GoBlockGc,
  AssistStart,
  AssistDone,
  TaskCreate,
  TaskEnd,
  Region,
  Log,
  CpuSample,
}

export const TYPE_MASK = 0x3f;

/** The high two bits count the numbers after the first. This count means that a length in bytes comes first instead. */
export const HAS_LENGTH = 3;

/** Whether an event belongs to a P's stream. The others are tables and samples, which the scan collects. */
export const IS_SCHEDULED = new Uint8Array(TYPE_MASK + 1).fill(1, WireEventType.Gomaxprocs, WireEventType.CpuSample);
IS_SCHEDULED[WireEventType.TimerGoroutine] = IS_SCHEDULED[WireEventType.String] = 0;

export enum OutOfBandEventType {
  Sample,
  /** A system call's exit is written when the goroutine next runs, with the real time as an argument. */
  SyscallExit,
}
