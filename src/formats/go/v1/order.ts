import { NO_PROC } from '../../../model/spans';
import { NONE } from '../../../model/table';
import type { Source } from '../../format';
import { EventType, GoStatus } from '../events';
import { EventMerger } from '../merge';
import type { EventWriter } from '../spans/eventWriter';
import { getBuiltinStringId } from '../symbolData';
import type { BatchIndex } from './batchIndex';
import type { FutileWakeups } from './futile';
import { ProcCursor } from './procCursor';
import { OutOfBandEventType, TYPE_MASK, WireEventType } from './spec';

/** In a system call that has returned, by its real time, though the event that says so is still to come. */
const RETURNED = 5;
/** In a system call that is going to block, and has not yet lost its P. */
const ENTERING = 6;

const REASONS = new Int32Array(TYPE_MASK + 1);
REASONS[WireEventType.GoStop] = getBuiltinStringId('forever');
REASONS[WireEventType.GoSched] = getBuiltinStringId('runtime.Gosched');
REASONS[WireEventType.GoPreempt] = getBuiltinStringId('preempted');
REASONS[WireEventType.GoSleep] = getBuiltinStringId('sleep');
REASONS[WireEventType.GoBlockSend] = getBuiltinStringId('chan send');
REASONS[WireEventType.GoBlockRecv] = getBuiltinStringId('chan receive');
REASONS[WireEventType.GoBlockSelect] = getBuiltinStringId('select');
REASONS[WireEventType.GoBlockSync] = getBuiltinStringId('sync');
REASONS[WireEventType.GoBlockCond] = getBuiltinStringId('sync.(*Cond).Wait');
REASONS[WireEventType.GoBlockNet] = getBuiltinStringId('network');
REASONS[WireEventType.GoBlockGc] = getBuiltinStringId('GC mark assist wait for work');

const PREAMBLE_EVENTS = [
  WireEventType.GoCreate,
  WireEventType.GoWaiting,
  WireEventType.GoInSyscall,
  WireEventType.ProcStart,
  WireEventType.GoStart,
  WireEventType.GoStartLocal,
];

const LAST_FORMAT_WITHOUT_CALLBACK_CREATE = 19;

/** Stays negative as local events add to it, until an event states the sequence number. */
const UNKNOWN_SEQ = -(2 ** 30);

const UNKNOWN_STW = getBuiltinStringId('unknown');
const LAST_STW_KIND = UNKNOWN_STW - getBuiltinStringId('stop trace');

/** Decides when each event of the old format may happen, and says what it means. */
export class OrderingV1 extends EventMerger<ProcCursor> {
  readonly progress = { bytes: 0 };
  /** A trace's preamble has events that the runtime synthesizes for the goroutines that already exist. */
  private isInPreamble = true;
  private gcSeq = 0;

  constructor(
    source: Source,
    private readonly version: number,
    private readonly scan: BatchIndex,
    out: EventWriter,
    private readonly futile?: FutileWakeups,
  ) {
    super(out);
    this.nsPerTick = 1e9 / scan.ticksPerSecond;
    scan.outOfBandEvents.rewind();
    this.nextOutOfBandTicks = scan.outOfBandEvents.nextTicks;
    this.originTicks = Number.POSITIVE_INFINITY;
    for (const [proc, batches] of scan.batchesByProc) {
      const cursor = new ProcCursor(source, this.progress);
      cursor.proc = proc;
      cursor.start(batches);
      if (cursor.type !== 0) this.originTicks = Math.min(this.originTicks, cursor.ticks);
      this.addCursor(cursor);
    }
  }

  protected emitOutOfBandEvent(): void {
    const { outOfBandEvents } = this.scan;
    const { status, seq } = this.goroutines;
    const row = outOfBandEvents.takeNextRow();
    const slot = this.slots.find(outOfBandEvents.goroutineId[row]);
    this.nextOutOfBandTicks = outOfBandEvents.nextTicks;
    if (this.isInPreamble) this.out.timeNs = 0;
    if (outOfBandEvents.kind[row] === OutOfBandEventType.Sample) {
      this.out.emit(EventType.Sample, NO_PROC, slot, 0, outOfBandEvents.argument[row]);
    } else if (slot !== NONE && status[slot] === GoStatus.Syscall && seq[slot] + 1 === outOfBandEvents.argument[row]) {
      status[slot] = RETURNED;
      this.out.emit(EventType.SyscallEndBlocked, NO_PROC, slot, 0, 0);
    }
  }

  protected apply(cursor: ProcCursor): boolean {
    const { args, type } = cursor;
    if (this.isInPreamble) this.updatePreamble(type);
    switch (type) {
      case WireEventType.GoStart:
      case WireEventType.GoStartLocal:
      case WireEventType.GoStartLabel:
        if (!this.startGoroutine(cursor)) return false;
        break;
      case WireEventType.GoUnblock:
      case WireEventType.GoUnblockLocal:
        if (!this.unblockGoroutine(cursor)) return false;
        break;
      case WireEventType.GoCreate:
        return this.createGoroutine(cursor);
      case WireEventType.GoEnd:
        this.futile?.recordStop(cursor.slot, false);
        this.destroyGoroutine(cursor, this.getRunningSlot(cursor));
        break;
      case WireEventType.GoSched:
      case WireEventType.GoPreempt:
        this.emit(
          EventType.Preempt,
          NO_PROC,
          this.descheduleGoroutine(cursor, GoStatus.Runnable),
          REASONS[type],
          args[0],
        );
        break;
      case WireEventType.GoStop:
      case WireEventType.GoSleep:
      case WireEventType.GoBlock:
      case WireEventType.GoBlockSend:
      case WireEventType.GoBlockRecv:
      case WireEventType.GoBlockSelect:
      case WireEventType.GoBlockSync:
      case WireEventType.GoBlockCond:
      case WireEventType.GoBlockNet:
      case WireEventType.GoBlockGc: {
        const slot = this.descheduleGoroutine(cursor, GoStatus.Waiting);
        this.emit(EventType.Block, NO_PROC, slot, REASONS[type], args[0]);
        this.futile?.recordStop(slot, type >= WireEventType.GoBlockSend && type <= WireEventType.GoBlockCond);
        break;
      }
      case WireEventType.GoSysCall:
        this.beginSyscall(cursor);
        return true;
      default:
        if (!this.applyUncommonEvent(cursor)) return false;
    }
    cursor.next();
    return true;
  }

  private applyUncommonEvent(cursor: ProcCursor): boolean {
    const { out } = this;
    const { args, proc, slot, type } = cursor;
    switch (type) {
      case WireEventType.Region:
        out.writeValue(args[0]);
        out.emit(args[1] === 0 ? EventType.RegionBegin : EventType.RegionEnd, proc, slot, args[2], args[3]);
        break;
      case WireEventType.TaskCreate:
        out.writeValue(args[0]);
        out.writeValue(args[1]);
        out.emit(EventType.TaskBegin, proc, slot, args[2], args[3]);
        break;
      case WireEventType.TaskEnd:
        out.writeValue(args[0]);
        out.emit(EventType.TaskEnd, proc, slot, 0, args[1]);
        break;
      case WireEventType.Log:
        out.writeValue(args[0]);
        out.writeMessage(cursor.bytes, cursor.messageOffset, cursor.pos);
        out.emit(EventType.Log, proc, slot, args[1], args[2]);
        break;
      case WireEventType.AssistStart:
      case WireEventType.SweepStart:
        this.emit(
          type === WireEventType.AssistStart ? EventType.AssistBegin : EventType.SweepBegin,
          proc,
          slot,
          0,
          args[0],
        );
        break;
      case WireEventType.AssistDone:
        this.emit(EventType.AssistEnd, proc, slot, 0, 0);
        break;
      case WireEventType.SweepDone:
        // The byte counts date from Go 1.9.
        out.writeValue(cursor.argumentCount > 0 ? args[0] : NONE);
        out.writeValue(args[1]);
        out.emit(EventType.SweepEnd, proc, slot, 0, 0);
        break;
      case WireEventType.HeapAlloc:
        out.writeValue(args[0]);
        out.emit(EventType.Heap, proc, slot, 0, 0);
        break;
      case WireEventType.HeapGoal:
        this.emitValue(EventType.HeapGoal, proc, args[0]);
        break;
      case WireEventType.ProcStart:
        this.emitValue(EventType.Thread, proc, args[0]);
        break;
      case WireEventType.Gomaxprocs:
        this.emitValue(EventType.Procs, proc, args[0]);
        break;
      case WireEventType.GoSysBlock:
        // The call's own event was before the trace, or belongs to a goroutine that came from C.
        if (this.goroutines.status[this.getRunningSlot(cursor)] === GoStatus.Running)
          this.emit(EventType.SyscallBegin, proc, slot, 0, 0);
        this.descheduleGoroutine(cursor, GoStatus.Syscall);
        this.futile?.recordStop(slot, false);
        break;
      case WireEventType.GoSysExit:
      case WireEventType.GoSysExitLocal:
        return this.returnFromSyscall(cursor);
      case WireEventType.GcStart:
        if (args[0] !== this.gcSeq) return false;
        this.gcSeq++;
        out.emit(EventType.GcBegin, proc, slot, 0, args[1]);
        break;
      case WireEventType.GcDone:
        out.emit(EventType.GcEnd, proc, slot, 0, 0);
        break;
      case WireEventType.StwStart:
        out.emit(EventType.StwBegin, proc, slot, this.getStwKind(cursor), 0);
        break;
      case WireEventType.StwDone:
        out.emit(EventType.StwEnd, proc, slot, 0, 0);
        break;
      case WireEventType.FutileWakeup:
        this.futile?.recordFutileWakeup(slot);
        break;
    }
    return true;
  }

  private emit(eventType: EventType, proc: number, slot: number, a: number, b: number): void {
    if (!this.futile?.isSuppressed(slot)) this.out.emit(eventType, proc, slot, a, b);
  }

  /** The preamble's synthetic events all describe time 0. */
  private updatePreamble(type: WireEventType): void {
    this.isInPreamble = PREAMBLE_EVENTS.includes(type);
    if (this.isInPreamble) this.out.timeNs = 0;
  }

  private getRunningSlot(cursor: ProcCursor): number {
    if (cursor.slot === NONE)
      throw cursor.createParseError(
        `expected a running goroutine on P ${cursor.proc} for event type ${cursor.type}, got none`,
      );
    return cursor.slot;
  }

  private descheduleGoroutine(cursor: ProcCursor, status: GoStatus): number {
    const slot = this.getRunningSlot(cursor);
    this.goroutines.status[slot] = status;
    cursor.slot = NONE;
    return slot;
  }

  /** A local event follows the goroutine's last one on the same P, and so has no sequence number. */
  private tryAdvanceGoroutine(cursor: ProcCursor, slot: number, isLocal: boolean, to: GoStatus): boolean {
    const { status, seq } = this.goroutines;
    if (!isLocal && seq[slot] + 1 !== cursor.args[1]) {
      if (seq[slot] >= 0) return false;
      seq[slot] = cursor.args[1] - 1;
    }
    seq[slot]++;
    status[slot] = to;
    return true;
  }

  private startGoroutine(cursor: ProcCursor): boolean {
    let slot = this.slots.find(cursor.args[0]);
    // A callback may start with no system call exit before it.
    if (slot === NONE && this.version <= LAST_FORMAT_WITHOUT_CALLBACK_CREATE)
      slot = this.registerCallbackGoroutine(cursor.args[0], GoStatus.Runnable);
    if (slot === NONE || this.goroutines.status[slot] !== GoStatus.Runnable) return false;
    if (cursor.slot !== NONE)
      throw cursor.createParseError(
        `expected no running goroutine on P ${cursor.proc}, got goroutine ${this.goroutines.id[cursor.slot]}`,
      );
    if (!this.tryAdvanceGoroutine(cursor, slot, cursor.type === WireEventType.GoStartLocal, GoStatus.Running))
      return false;
    cursor.slot = slot;
    this.emit(EventType.Start, cursor.proc, slot, 0, 0);
    if (cursor.type === WireEventType.GoStartLabel) this.emit(EventType.Label, cursor.proc, slot, cursor.args[2], 0);
    return true;
  }

  private unblockGoroutine(cursor: ProcCursor): boolean {
    const { goroutines, futile } = this;
    const slot = this.slots.find(cursor.args[0]);
    const isLocal = cursor.type === WireEventType.GoUnblockLocal;
    if (slot === NONE || goroutines.status[slot] !== GoStatus.Waiting) return false;
    if (!this.tryAdvanceGoroutine(cursor, slot, isLocal, GoStatus.Runnable)) return false;
    futile?.recordUnblock(slot);
    const waker = cursor.slot;
    const { timerGoroutines } = this.scan;
    const byTimer = waker !== NONE && timerGoroutines.size > 0 && timerGoroutines.has(goroutines.id[waker]);
    const proc = waker === NONE || byTimer || futile?.isSuppressed(waker) ? NO_PROC : cursor.proc;
    this.emit(EventType.Unblock, proc, slot, byTimer ? 1 : 0, cursor.args[isLocal ? 1 : 2]);
    return true;
  }

  /** The next event on the P says whether the new goroutine is already blocked or in a system call. */
  private createGoroutine(cursor: ProcCursor): boolean {
    const { args } = cursor;
    const id = args[0];
    const startStack = args[1];
    const creatorStack = args[2];
    if (this.slots.find(id) !== NONE) return false;
    cursor.next();
    const hasStatus =
      (cursor.type === WireEventType.GoWaiting || cursor.type === WireEventType.GoInSyscall) && args[0] === id;
    if (!hasStatus && !this.isInPreamble) {
      const slot = this.registerGoroutine(id, GoStatus.Runnable, 0);
      this.out.emitFirst(
        EventType.Create,
        cursor.slot === NONE ? NO_PROC : cursor.proc,
        slot,
        startStack,
        creatorStack,
      );
      return true;
    }
    let status = GoStatus.Runnable;
    if (hasStatus) status = cursor.type === WireEventType.GoWaiting ? GoStatus.Waiting : GoStatus.Syscall;
    this.emitInitialStatus(id, status, hasStatus ? 1 : 0, startStack);
    return true;
  }

  private emitInitialStatus(id: number, status: GoStatus, seq: number, startStack: number): number {
    if (status === GoStatus.Syscall) this.emitValue(EventType.Thread, NO_PROC, NONE);
    const slot = this.registerGoroutine(id, status, seq);
    this.out.emitFirst(EventType.InitialStatus, NO_PROC, slot, status, 0);
    this.out.emit(EventType.Name, NO_PROC, slot, 0, startStack);
    return slot;
  }

  /**
   * Before Go 1.20, the goroutine of a C thread that calls into Go has no create event, and its sequence number carries
   * on from any earlier trace. Returns NONE if the file does create it: that event is then still to come.
   */
  private registerCallbackGoroutine(id: number, status: GoStatus): number {
    return this.scan.createdGoroutines.has(id) ? NONE : this.emitInitialStatus(id, status, UNKNOWN_SEQ, 0);
  }

  /** Only the next event on the P tells whether the call blocked. One that did not has no length. */
  private beginSyscall(cursor: ProcCursor): void {
    const slot = this.getRunningSlot(cursor);
    this.emit(EventType.SyscallBegin, cursor.proc, slot, 0, cursor.args[0]);
    cursor.next();
    if (cursor.type === WireEventType.GoSysBlock) this.goroutines.status[slot] = ENTERING;
    else this.emit(EventType.SyscallEnd, cursor.proc, slot, 0, 0);
  }

  private returnFromSyscall(cursor: ProcCursor): boolean {
    const isLocal = cursor.type === WireEventType.GoSysExitLocal;
    let slot = this.slots.find(cursor.args[0]);
    if (slot === NONE) slot = this.registerCallbackGoroutine(cursor.args[0], GoStatus.Syscall);
    const status = slot === NONE ? 0 : this.goroutines.status[slot];
    if (status !== GoStatus.Syscall && status !== RETURNED) return false;
    if (!this.tryAdvanceGoroutine(cursor, slot, isLocal, GoStatus.Runnable)) return false;
    if (status !== RETURNED) this.out.emit(EventType.SyscallEndBlocked, NO_PROC, slot, 0, 0);
    return true;
  }

  /** Up to Go 1.9 the only stop-the-world is mark termination; up to 1.20 the kinds are the GC's two, from 0. */
  private getStwKind(cursor: ProcCursor): number {
    const kind = (cursor.argumentCount > 0 ? cursor.args[0] : 0) + (this.version < 21 ? 1 : 0);
    return UNKNOWN_STW - (kind <= LAST_STW_KIND ? kind : 0);
  }
}
