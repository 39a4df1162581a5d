/**
 * Both wire formats decode to one normalized event stream: in a consistent order, with times in nanoseconds that
 * never go back, and goroutines as slots. One state machine turns events into spans.
 */

/**
 * Beside each event are its arguments `a` and `b`, then the wider values that it takes from the value stream.
 * The order matters: events up to SweepEnd concern a goroutine's state, and those from Exit on do something else, or more.
 */
export enum EventType {
  Start,
  /** a: the GC worker's label */
  Label,
  /** a: reason, b: stack */
  Preempt,
  /** a: reason, b: stack */
  Block,
  /** The P is the waker's, if a goroutine did it. a: 1 if it was the timer goroutine, b: waker's stack */
  Unblock,
  /** b: stack */
  SyscallBegin,
  SyscallEnd,
  /** The system call returned after losing its P. */
  SyscallEndBlocked,
  /** b: stack */
  AssistBegin,
  AssistEnd,
  /** b: stack */
  SweepBegin,
  Exit,
  /** Existed at time 0. a: `GoStatus`, b: stack; id */
  InitialStatus,
  /** Existed as a later generation began. Arguments as for InitialStatus. */
  InheritedStatus,
  /** As InheritedStatus, for the goroutine that was running on a thread. The value is the thread's id. */
  InheritedFromThread,
  /** a: start stack, b: creator's stack; id */
  Create,
  /** As Create, for a coroutine. */
  CreateBlocked,
  /** A C thread calls into Go. id */
  CreateInSyscall,
  /** swept bytes, reclaimed bytes */
  SweepEnd,
  /** b: a stack whose root is the goroutine's start function */
  Name,
  /** a: 1 if it began before the trace, b: stack */
  GcBegin,
  GcEnd,
  /** a: kind, b: stack */
  StwBegin,
  StwEnd,
  /** The slot is of the goroutine that allocated. bytes */
  Heap,
  /** bytes */
  HeapGoal,
  /** GOMAXPROCS */
  Procs,
  /** The P, or without one the next event, is now on this thread. thread id */
  Thread,
  /** a: name, b: stack; id, parent's id */
  TaskBegin,
  /** id */
  TaskEnd,
  /** a: name, b: stack; task id */
  RegionBegin,
  /** a: name, b: stack; task id */
  RegionEnd,
  /** a: category, b: stack; task id, where the message ends in the block's text */
  Log,
  /** b: stack */
  Sample,
  /** Still exists as the generation ends. a: its attributes, b: the stack of its assist */
  FinalState,
  /** The goroutine is running on a thread as the generation ends. thread id */
  FinalThread,
}

/** The low bits are the wire format's goroutine status. */
export enum GoStatus {
  Runnable = 1,
  Running = 2,
  Syscall = 3,
  Waiting = 4,
  StatusMask = 7,
  Assisting = 8,
  Sweeping = 16,
}
