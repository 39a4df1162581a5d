import { NO_PROC } from '../../../model/spans';
import { ParseError } from '../../errors';
import type { Source } from '../../format';
import { GoStatus } from '../events';
import type { Generation } from './generation';
import { ProcStatus, WireEventType } from './spec';
import { createTypeMask, Thread } from './thread';

const STATUS_EVENT_MASK = createTypeMask([
  WireEventType.GoStatus,
  WireEventType.GoStatusStack,
  WireEventType.ProcStatus,
  WireEventType.GoCreateSyscall,
  WireEventType.AssistActive,
  WireEventType.GcActive,
  WireEventType.SweepActive,
]);

export interface InitialGoroutine {
  id: number;
  state: GoStatus;
  stack: number;
  proc: number;
  threadId: number;
}

export interface InitialState {
  /** In order of id. */
  goroutines: InitialGoroutine[];
  isCollecting: boolean;
}

/**
 * The state of the program at time 0. A status is written when its goroutine is first touched, or as the generation
 * ends, but has held since it began. Reading them ahead lets every span be added in order of time.
 */
export function readInitialState(source: Source, generation: Generation): InitialState {
  const goroutines = new Map<number, InitialGoroutine>();
  const assisting: number[] = [];
  let isCollecting = false;
  const thread = new Thread(source, { bytes: 0 });

  function readThread(): void {
    let proc = NO_PROC;
    let isSweeping = false;
    const callbackGoroutines = new Set<number>();
    let running: InitialGoroutine | undefined;
    for (thread.skipUntil(STATUS_EVENT_MASK); thread.type !== 0; thread.next(), thread.skipUntil(STATUS_EVENT_MASK)) {
      const { type } = thread;
      if (type === WireEventType.GoStatus || type === WireEventType.GoStatusStack) {
        const id = thread.readUint();
        const threadId = thread.readUint();
        const state = thread.readUint() & GoStatus.StatusMask;
        const goroutine = {
          id,
          state,
          stack: type === WireEventType.GoStatus ? 0 : thread.readUint(),
          proc: NO_PROC,
          threadId,
        };
        if (!goroutines.has(id) && !callbackGoroutines.has(id)) goroutines.set(id, goroutine);
        if (state === GoStatus.Running) running ??= goroutine;
      } else if (type === WireEventType.ProcStatus) {
        const id = thread.readUint();
        if (thread.readUint() === ProcStatus.Running && proc === NO_PROC) proc = Math.min(id, NO_PROC);
      } else if (type === WireEventType.GoCreateSyscall) {
        callbackGoroutines.add(thread.readUint());
      } else if (type === WireEventType.AssistActive) {
        assisting.push(thread.readUint());
      } else {
        if (type === WireEventType.GcActive) isCollecting = true;
        if (type === WireEventType.SweepActive) isSweeping = true;
        thread.skipArguments();
      }
    }
    if (!running) return;
    running.proc = proc;
    running.threadId = thread.id;
    if (isSweeping) running.state |= GoStatus.Sweeping;
  }

  for (const [id, batches] of generation.batchesByThread) {
    try {
      thread.id = id;
      thread.start(batches);
      readThread();
    } catch (error) {
      // The merge meets the same parse error at its proper time, and reports it.
      if (!(error instanceof ParseError)) throw error;
    }
  }
  for (const id of assisting) {
    const goroutine = goroutines.get(id);
    if (goroutine) goroutine.state |= GoStatus.Assisting;
  }
  return { goroutines: [...goroutines.values()].sort((a, b) => a.id - b.id), isCollecting };
}
