import { NO_PROC } from '../../../model/spans';
import { NONE } from '../../../model/table';
import type { ParseError } from '../../errors';
import type { Source } from '../../format';
import { LIMITS } from '../../limits';
import { EventType, GoStatus } from '../events';
import { EventMerger, type GoroutineOrderTable } from '../merge';
import type { EventWriter } from '../spans/eventWriter';
import { getBuiltinStringId } from '../symbolData';
import type { Generation } from './generation';
import type { InitialGoroutine } from './initialState';
import { Procs } from './procs';
import { NO_THREAD, ProcStatus, WireEventType } from './spec';
import { Thread } from './thread';

const COROUTINE = getBuiltinStringId('coroutine');

/** Decides when each event of one generation may happen, and says what it means. */
export class OrderingV2 extends EventMerger<Thread> {
  readonly progress = { bytes: 0 };
  private readonly procs = new Procs();
  private readonly threads = new Map<number, Thread>();
  private gcSeq = NONE;
  private adoptedCount = 0;

  /**
   * A generation's last statuses, and the event of a thread that the OS had descheduled, are written after the next has
   * begun, by up to hundreds of milliseconds. Left at those times, they would compress all that happened meanwhile into
   * one instant. So they are moved back to when the next generation's events begin.
   */
  constructor(
    private readonly source: Source,
    out: EventWriter,
    goroutines: GoroutineOrderTable,
    private readonly generation: Generation,
    originTicks: number,
    private readonly isFirstGeneration: boolean,
  ) {
    super(out, goroutines);
    this.originTicks = originTicks;
    this.nsPerTick = 1e9 / generation.ticksPerSecond;
    const nextTicks = generation.findNextGenerationTicks();
    this.capNs = Math.min(LIMITS.durationNs, nextTicks > generation.firstTicks ? this.toNs(nextTicks) : Infinity);
    const startTicks = generation.batchesByThread.size > 0 ? generation.firstEventTicks : generation.firstTicks;
    out.timeNs = out.metadata.startNs = isFirstGeneration ? 0 : Math.min(this.capNs, this.toNs(startTicks));
    generation.samples.rewind();
    this.nextOutOfBandTicks = generation.samples.nextTicks;
    for (const [id, batches] of generation.batchesByThread) {
      const thread = this.getThread(id);
      thread.start(batches);
      this.addCursor(thread);
    }
  }

  emitInitialStatus({ id, state, stack, proc, threadId }: InitialGoroutine): void {
    const status = state & GoStatus.StatusMask;
    if (status === GoStatus.Running || status === GoStatus.Syscall) this.emitThread(proc, threadId);
    this.out.emitFirst(EventType.InitialStatus, proc, this.registerGoroutine(id, status, 0), state, stack);
  }

  /** Yields when the block is full. */
  *emitFinalStates(): Generator<void> {
    const { goroutines, out } = this;
    for (let slot = 0; slot < goroutines.count; slot++) {
      if (goroutines.status[slot] !== 0 && goroutines.id[slot] >= 0) out.emitFinalState(slot);
      if (out.isFull) yield;
    }
    for (const { id, slot } of this.threads.values()) {
      if (slot === NONE || goroutines.status[slot] !== GoStatus.Running) continue;
      out.writeValue(id);
      out.emit(EventType.FinalThread, NO_PROC, slot, 0, 0);
      if (out.isFull) yield;
    }
  }

  private getThread(id: number): Thread {
    let thread = this.threads.get(id);
    if (!thread) {
      thread = new Thread(this.source, this.progress);
      thread.id = id;
      this.threads.set(id, thread);
    }
    return thread;
  }

  protected emitOutOfBandEvent(): void {
    const { samples } = this.generation;
    const row = samples.takeNextRow();
    this.out.emit(EventType.Sample, NO_PROC, this.slots.find(samples.goroutineId[row]), 0, samples.argument[row]);
    this.nextOutOfBandTicks = samples.nextTicks;
  }

  /** The commonest events, kept apart from the rest so that the compiler inlines what they call. */
  protected apply(thread: Thread): boolean {
    const { out } = this;
    switch (thread.type) {
      case WireEventType.GoStart: {
        const slot = this.tryAdvanceGoroutine(thread, GoStatus.Runnable, GoStatus.Running);
        if (slot === NONE) return false;
        if (thread.slot !== NONE)
          throw thread.createParseError(
            `expected no running goroutine on thread ${thread.id}, got goroutine ${this.goroutines.id[thread.slot]}`,
          );
        thread.slot = slot;
        out.emit(EventType.Start, thread.proc, slot, 0, 0);
        break;
      }
      case WireEventType.GoUnblock: {
        const slot = this.tryAdvanceGoroutine(thread, GoStatus.Waiting, GoStatus.Runnable);
        if (slot === NONE) return false;
        out.emit(EventType.Unblock, this.getActiveProc(thread), slot, 0, thread.readInt32());
        break;
      }
      case WireEventType.GoBlock:
        out.emit(
          EventType.Block,
          NO_PROC,
          this.changeStatus(thread, GoStatus.Running, GoStatus.Waiting),
          thread.readInt32(),
          thread.readInt32(),
        );
        thread.slot = NONE;
        break;
      case WireEventType.GoStatus:
      case WireEventType.GoStatusStack:
        this.applyStatus(thread);
        return true;
      case WireEventType.GoCreate:
        this.createGoroutine(thread, EventType.Create, GoStatus.Runnable);
        break;
      case WireEventType.GoDestroy:
        this.destroyGoroutine(thread, this.changeStatus(thread, GoStatus.Running, 0));
        break;
      default:
        if (!this.applyAnnotation(thread) && !this.applyScheduling(thread)) return false;
    }
    thread.next();
    return true;
  }

  /** Events that never have to wait. Returns false for any other. */
  private applyAnnotation(thread: Thread): boolean {
    const { out } = this;
    const { proc, slot, type } = thread;
    switch (type) {
      case WireEventType.RegionBegin:
      case WireEventType.RegionEnd:
        out.writeValue(thread.readUint());
        out.emit(
          type === WireEventType.RegionBegin ? EventType.RegionBegin : EventType.RegionEnd,
          proc,
          slot,
          thread.readInt32(),
          thread.readInt32(),
        );
        return true;
      case WireEventType.TaskBegin:
        out.writeValue(thread.readUint());
        out.writeValue(thread.readUint());
        out.emit(EventType.TaskBegin, proc, slot, thread.readInt32(), thread.readInt32());
        return true;
      case WireEventType.TaskEnd:
        out.writeValue(thread.readUint());
        out.emit(EventType.TaskEnd, proc, slot, 0, thread.readInt32());
        return true;
      case WireEventType.AssistBegin:
      case WireEventType.SweepBegin:
        out.emit(
          type === WireEventType.AssistBegin ? EventType.AssistBegin : EventType.SweepBegin,
          proc,
          slot,
          0,
          thread.readInt32(),
        );
        return true;
      case WireEventType.AssistEnd:
        out.emit(EventType.AssistEnd, proc, slot, 0, 0);
        return true;
      case WireEventType.SweepEnd:
        out.writeValue(thread.readUint());
        out.writeValue(thread.readUint());
        out.emit(EventType.SweepEnd, proc, slot, 0, 0);
        return true;
      case WireEventType.HeapAlloc:
        out.writeValue(thread.readUint());
        out.emit(EventType.Heap, proc, slot, 0, 0);
        return true;
      case WireEventType.HeapGoal:
        this.emitValue(EventType.HeapGoal, proc, thread.readUint());
        return true;
      default:
        return false;
    }
  }

  private applyScheduling(thread: Thread): boolean {
    const { out, procs } = this;
    const { proc, slot } = thread;
    switch (thread.type) {
      case WireEventType.GoStop:
        out.emit(
          EventType.Preempt,
          NO_PROC,
          this.changeStatus(thread, GoStatus.Running, GoStatus.Runnable),
          thread.readInt32(),
          thread.readInt32(),
        );
        thread.slot = NONE;
        return true;
      case WireEventType.GoSyscallBegin:
        procs.enterSyscall(thread);
        out.emit(
          EventType.SyscallBegin,
          proc,
          this.changeStatus(thread, GoStatus.Running, GoStatus.Syscall),
          0,
          thread.readInt32(),
        );
        return true;
      case WireEventType.GoSyscallEnd:
        procs.leaveSyscall(thread);
        out.emit(EventType.SyscallEnd, proc, this.changeStatus(thread, GoStatus.Syscall, GoStatus.Running), 0, 0);
        return true;
      case WireEventType.GoSyscallEndBlocked:
        if (procs.isInSyscall(thread)) return false;
        out.emit(
          EventType.SyscallEndBlocked,
          NO_PROC,
          this.changeStatus(thread, GoStatus.Syscall, GoStatus.Runnable),
          0,
          0,
        );
        thread.slot = NONE;
        return true;
      case WireEventType.ProcStart:
        if (!procs.start(thread)) return false;
        this.emitThread(thread.proc, thread.id);
        return true;
      case WireEventType.ProcStop:
        procs.release(thread, ProcStatus.Idle);
        return true;
      case WireEventType.ProcSteal:
        return procs.steal(thread, this.threads);
      case WireEventType.ProcStatus:
        if (procs.applyStatus(thread)) this.emitThread(thread.proc, thread.id);
        return true;
      case WireEventType.GoSwitch:
      case WireEventType.GoSwitchDestroy:
        return this.switchCoroutine(thread);
      case WireEventType.GoCreateBlocked:
        this.createGoroutine(thread, EventType.CreateBlocked, GoStatus.Waiting);
        return true;
      case WireEventType.GoCreateSyscall:
        return this.createCallbackGoroutine(thread);
      case WireEventType.GoDestroySyscall:
        this.destroyGoroutine(thread, this.changeStatus(thread, GoStatus.Syscall, 0));
        procs.release(thread, ProcStatus.Abandoned);
        return true;
      case WireEventType.GcActive:
      case WireEventType.GcBegin:
      case WireEventType.GcEnd:
        return this.advanceCollector(thread);
      case WireEventType.StwBegin:
        out.emit(EventType.StwBegin, proc, slot, thread.readInt32(), thread.readInt32());
        return true;
      case WireEventType.StwEnd:
        out.emit(EventType.StwEnd, proc, slot, 0, 0);
        return true;
      case WireEventType.GoLabel:
        out.emit(EventType.Label, proc, slot, thread.readInt32(), 0);
        return true;
      case WireEventType.ProcsChange:
        this.emitValue(EventType.Procs, proc, thread.readUint());
        thread.skip(1);
        return true;
      case WireEventType.Log:
        this.emitLog(thread);
        return true;
      default:
        thread.skipArguments();
        return true;
    }
  }

  /** Reads a goroutine and its sequence number. If this event is the one that it is waiting for, changes its status. */
  private tryAdvanceGoroutine(thread: Thread, from: GoStatus, to: GoStatus): number {
    const slot = this.slots.find(thread.readUint());
    const seq = thread.readInt32();
    const { goroutines } = this;
    if (slot === NONE || goroutines.status[slot] !== from || goroutines.seq[slot] + 1 !== seq) return NONE;
    goroutines.status[slot] = to;
    goroutines.seq[slot] = seq;
    return slot;
  }

  /** Changes the status of the thread's own goroutine. */
  private changeStatus(thread: Thread, from: GoStatus, to: number): number {
    const { slot } = thread;
    const { status } = this.goroutines;
    if (slot === NONE) return this.adoptGoroutine(thread, from, to);
    if (status[slot] !== from) throw this.createStatusError(thread, slot, from);
    status[slot] = to;
    return slot;
  }

  /**
   * The runtime writes no status for a goroutine that has already left its thread when its event is written, as when
   * a coroutine exits. Only the generation before knows which one that is. A trace's first generation loses the event.
   */
  private adoptGoroutine(thread: Thread, from: GoStatus, to: number): number {
    if (from !== GoStatus.Running || to === GoStatus.Syscall || thread.hasAdoptedGoroutine)
      throw this.createStatusError(thread, NONE, from);
    thread.hasAdoptedGoroutine = true;
    if (this.isFirstGeneration) return NONE;
    // A negative id keeps it apart from its own status, which may follow.
    const slot = this.addGoroutine(NONE - ++this.adoptedCount, to, 0);
    this.out.writeValue(thread.id);
    this.out.emitFirst(EventType.InheritedFromThread, NO_PROC, slot, GoStatus.Running, 0);
    return slot;
  }

  private createStatusError(thread: Thread, slot: number, expected: GoStatus): ParseError {
    const { id, status } = this.goroutines;
    const actual = slot === NONE ? 'no goroutine' : `goroutine ${id[slot]} with status ${GoStatus[status[slot]]}`;
    return thread.createParseError(`expected a goroutine with status ${GoStatus[expected] ?? expected}, got ${actual}`);
  }

  private getActiveProc(thread: Thread): number {
    return thread.slot !== NONE && this.goroutines.status[thread.slot] === GoStatus.Running ? thread.proc : NO_PROC;
  }

  private createGoroutine(thread: Thread, eventType: EventType, status: GoStatus): void {
    const id = thread.readUint();
    if (this.slots.find(id) !== NONE)
      throw thread.createParseError(`expected a new goroutine id, got that of live goroutine ${id}`);
    this.out.emitFirst(
      eventType,
      this.getActiveProc(thread),
      this.registerGoroutine(id, status, 0),
      thread.readInt32(),
      thread.readInt32(),
    );
  }

  /** Callbacks from C reuse goroutine ids, so one may have to wait for the end of the last on another thread. */
  private createCallbackGoroutine(thread: Thread): boolean {
    const id = thread.readUint();
    if (this.slots.find(id) !== NONE) return false;
    this.emitThread(NO_PROC, thread.id);
    thread.slot = this.registerGoroutine(id, GoStatus.Syscall, 0);
    this.out.emitFirst(EventType.CreateInSyscall, NO_PROC, thread.slot, 0, 0);
    return true;
  }

  private switchCoroutine(thread: Thread): boolean {
    const next = this.tryAdvanceGoroutine(thread, GoStatus.Waiting, GoStatus.Running);
    if (next === NONE) return false;
    const current = this.changeStatus(thread, GoStatus.Running, GoStatus.Waiting);
    this.out.emit(EventType.Unblock, thread.proc, next, 0, 0);
    if (thread.type === WireEventType.GoSwitch) this.out.emit(EventType.Block, NO_PROC, current, COROUTINE, 0);
    else this.destroyGoroutine(thread, current);
    this.out.emit(EventType.Start, thread.proc, next, 0, 0);
    thread.slot = next;
    return true;
  }

  /** Moves the thread on, since its next event says whether the goroutine is in an assist. */
  private applyStatus(thread: Thread): void {
    const id = thread.readUint();
    const threadId = thread.readUint();
    const status = thread.readUint();
    const stack = thread.type === WireEventType.GoStatusStack ? thread.readInt32() : 0;
    let slot = this.slots.find(id);
    thread.next();
    if (slot === NONE && !this.isFirstGeneration) {
      const assisting = thread.type === WireEventType.AssistActive ? GoStatus.Assisting : 0;
      slot = this.registerGoroutine(id, status, 0);
      this.out.emitFirst(EventType.InheritedStatus, NO_PROC, slot, (status & GoStatus.StatusMask) | assisting, stack);
    } else if (slot === NONE || this.goroutines.status[slot] !== status) {
      // The first generation's statuses were emitted at time 0, so the goroutine may have changed status since.
      if (this.isFirstGeneration) return;
      throw this.createStatusError(thread, slot, status);
    }
    if (status === GoStatus.Running) thread.slot = slot;
    if (status === GoStatus.Syscall && threadId < NO_THREAD) this.getThread(threadId).slot = slot;
  }

  private advanceCollector(thread: Thread): boolean {
    const seq = thread.readUint();
    const { type } = thread;
    const isFirst = this.gcSeq === NONE && (type !== WireEventType.GcEnd || !this.isFirstGeneration);
    if (!isFirst && type !== WireEventType.GcActive && seq !== this.gcSeq + 1) return false;
    this.gcSeq = Math.max(this.gcSeq, seq);
    if (type === WireEventType.GcBegin)
      this.out.emit(EventType.GcBegin, thread.proc, thread.slot, 0, thread.readInt32());
    if (type === WireEventType.GcEnd) this.out.emit(EventType.GcEnd, thread.proc, thread.slot, 0, 0);
    return true;
  }

  private emitLog(thread: Thread): void {
    this.out.writeValue(thread.readUint());
    const category = thread.readUint();
    const message = thread.readUint();
    const { text, strings } = this.generation.symbols.packed;
    this.out.writeMessage(text, strings[2 * message] ?? 0, strings[2 * message + 1] ?? 0);
    this.out.emit(EventType.Log, thread.proc, thread.slot, category, thread.readInt32());
  }

  private emitThread(proc: number, threadId: number): void {
    this.emitValue(EventType.Thread, proc, threadId < NO_THREAD ? threadId : NONE);
  }
}
