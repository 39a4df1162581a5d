import { ABSENT_ATTRIBUTES, type AttributesId, type SpanAttributeTable } from '../../../model/spanAttributes';
import { packStateChange } from '../../../model/spans';
import { EMPTY_STACK, type StackId } from '../../../model/stacks';
import { EMPTY_STRING, type StringId } from '../../../model/strings';
import { NONE } from '../../../model/table';
import { GcCost, isOnCpu, TrackState, WakeReason } from '../../../model/trackState';
import { TupleIndex } from '../../../model/tupleIndex';
import { EventType, GoStatus } from '../events';
import { getBuiltinStringId, StackFlag } from '../symbolData';
import type { FileSymbols } from './fileSymbols';

/** All that decides what a goroutine's next event means: its span attributes, and the assist that it is in. */
export type State = number;
export const NO_GOROUTINE: State = ABSENT_ATTRIBUTES;

/** The fields of `StateMachine.packChange`, above the byte of `packStateChange`. */
export enum Change {
  /** 1 if the new span is on an OS thread. */
  OnThreadShift = 8,
  /** Two bits each: one more than the change in how many run the program's code, and in how many lose time to the GC. */
  BusyShift = 9,
  StalledShift = 11,
  /** Left for the caller to fill. */
  ProcShift = 16,
}

const COROUTINE = getBuiltinStringId('coroutine');
const WAKE_REASON_IDS = Object.fromEntries(
  Object.entries(WakeReason).map(([key, text]) => [key, getBuiltinStringId(text)]),
) as Record<keyof typeof WakeReason, number>;
const ASSIST_WAIT = getBuiltinStringId('GC mark assist wait for work');

/**
 * The goroutine state machine, for every format version. It is a pure function, so its results can be cached. Its
 * string and stack ids are those of `symbols`: the file's in a decoder, and the model's in the stitcher.
 */
export class StateMachine {
  /** A state outside any assist is its span attributes. The rest are numbered from -2 down, and described here. */
  private readonly inAssist: { attributesId: AttributesId; assist: StackId }[] = [];
  private readonly index = new TupleIndex();

  constructor(
    private readonly attributes: SpanAttributeTable,
    public symbols: FileSymbols,
  ) {}

  getAttributesId(state: State): AttributesId {
    return state >= 0 ? state : this.inAssist[-2 - state].attributesId;
  }

  /** NONE outside an assist, and EMPTY_STACK in one whose beginning was not seen. */
  getAssistStack(state: State): StackId {
    return state >= 0 ? NONE : this.inAssist[-2 - state].assist;
  }

  /** Whether `to` takes nothing from `from` but what a status says: no stack of a wait or an assist, and no label. */
  isIndependent(from: State, eventType: EventType, to: State): boolean {
    const keepsStack = eventType === EventType.Unblock || eventType === EventType.SyscallEndBlocked;
    return to !== from && !keepsStack && this.getAssistStack(to) !== EMPTY_STACK;
  }

  packChange(from: AttributesId, to: AttributesId): number {
    const { trackState, gcCost } = this.attributes;
    const getDelta = (test: (id: AttributesId) => boolean): number => 1 + Number(test(to)) - Number(test(from));
    return (
      packStateChange(trackState[from], trackState[to]) |
      (Number(isOnCpu(trackState[to]) || trackState[to] === TrackState.Syscall) << Change.OnThreadShift) |
      (getDelta((id) => gcCost[id] === GcCost.None && trackState[id] === TrackState.Running) << Change.BusyShift) |
      (getDelta((id) => gcCost[id] !== GcCost.None) << Change.StalledShift)
    );
  }

  /** `a` and `b` are the event's arguments. `hasProc` says whether it names a P. */
  getNextState(state: State, eventType: EventType, a: number, b: number, hasProc: boolean): State {
    const { symbols, attributes } = this;
    const attributesId = this.getAttributesId(state);
    const assist = this.getAssistStack(state);
    const trackState: TrackState = attributes.trackState[attributesId];
    const stack = symbols.getStack(b);
    switch (eventType) {
      case EventType.InitialStatus:
      case EventType.InheritedStatus:
      case EventType.InheritedFromThread:
        return this.getInitialState(a, b);
      case EventType.Create:
        return this.getRunnableState(NONE, WAKE_REASON_IDS.created, symbols.getStack(a), stack);
      case EventType.CreateBlocked:
        return this.getBlockedState(NONE, COROUTINE, a);
      case EventType.CreateInSyscall:
      case EventType.SyscallBegin:
        return this.getOffCpuState(assist, TrackState.Syscall, EMPTY_STRING, stack);
      case EventType.Start:
      case EventType.SyscallEnd:
        return this.getRunningState(assist);
      case EventType.Label:
        return isOnCpu(trackState) ? this.getMarkingState(state, a) : state;
      case EventType.Preempt:
        return this.getOffCpuState(assist, TrackState.Runnable, symbols.getReason(a).name, stack);
      case EventType.Block:
        return this.getBlockedState(assist, a, b);
      case EventType.Unblock:
        if (trackState === TrackState.NotExist) return state;
        return this.getRunnableState(
          assist,
          getWakeReason(trackState, a === 1, hasProc),
          attributes.stack[attributesId],
          stack,
        );
      case EventType.SyscallEndBlocked:
        return this.getRunnableState(assist, WAKE_REASON_IDS.syscall, attributes.stack[attributesId], EMPTY_STACK);
      case EventType.AssistBegin:
        return isOnCpu(trackState) ? this.getRunningState(stack) : state;
      case EventType.AssistEnd:
        return isOnCpu(trackState) && assist !== NONE ? this.getRunningState(NONE) : state;
      case EventType.SweepBegin:
        return isOnCpu(trackState) ? this.getSweepingState(assist, stack) : state;
      case EventType.SweepEnd:
        return attributes.gcCost[attributesId] === GcCost.Sweep ? this.getRunningState(assist) : state;
      case EventType.Exit:
        return trackState === TrackState.NotExist ? state : NO_GOROUTINE;
      default:
        return state;
    }
  }

  private getInitialState(flags: GoStatus, stackId: number): State {
    const assist = flags & GoStatus.Assisting ? EMPTY_STACK : NONE;
    const stack = this.symbols.getStack(stackId);
    switch (flags & GoStatus.StatusMask) {
      case GoStatus.Running:
        return flags & GoStatus.Sweeping ? this.getSweepingState(assist, EMPTY_STACK) : this.getRunningState(assist);
      case GoStatus.Syscall:
        return this.getOffCpuState(assist, TrackState.Syscall, EMPTY_STRING, stack);
      case GoStatus.Runnable:
        return this.getOffCpuState(assist, TrackState.Runnable, EMPTY_STRING, stack);
      default:
        // A status gives no reason, but a goroutine that is blocked inside an assist is parked on it.
        return this.getBlockedState(assist, assist === NONE ? 0 : ASSIST_WAIT, stackId);
    }
  }

  private getRunningState(assist: StackId): State {
    if (assist === NONE) return this.getState(assist, TrackState.Running, GcCost.None, EMPTY_STRING);
    return this.getState(assist, TrackState.Running, GcCost.AssistWork, EMPTY_STRING, EMPTY_STACK, assist);
  }

  private getSweepingState(assist: StackId, stack: StackId): State {
    return this.getState(assist, TrackState.Running, GcCost.Sweep, EMPTY_STRING, EMPTY_STACK, stack);
  }

  /** A worker's label lasts until it stops running. */
  private getMarkingState(state: State, label: number): State {
    const { trackState, name } = this.symbols.getReason(label);
    return isOnCpu(trackState) ? this.getState(this.getAssistStack(state), trackState, GcCost.None, name) : state;
  }

  private getRunnableState(assist: StackId, reasonId: number, stack: StackId, waker: StackId): State {
    return this.getOffCpuState(assist, TrackState.Runnable, this.symbols.getString(reasonId), stack, waker);
  }

  private getBlockedState(assist: StackId, reasonId: number, stackId: number): State {
    const { symbols } = this;
    const reason = symbols.getReason(reasonId);
    const stack = symbols.getStack(stackId);
    const trackState = isOnCpu(reason.trackState) ? TrackState.Blocked : reason.trackState;
    const gcCost =
      reason.gcCost || (symbols.hasStackFlag(stackId, StackFlag.InPhaseChange) ? GcCost.PhaseWait : GcCost.None);
    if (trackState === TrackState.NotExist) return this.getState(NONE, trackState, GcCost.None, reason.name, stack);
    if (gcCost === GcCost.None) return this.getOffCpuState(assist, trackState, reason.name, stack);
    return this.getState(assist, trackState, gcCost, reason.name, stack, stack);
  }

  /** Any state off the CPU that has no GC cost of its own. Inside an assist, its time is the assist's. */
  private getOffCpuState(
    assist: StackId,
    trackState: TrackState,
    reason: StringId,
    stack: StackId,
    waker = EMPTY_STACK,
  ): State {
    if (assist === NONE) return this.getState(assist, trackState, GcCost.None, reason, stack, EMPTY_STACK, waker);
    return this.getState(assist, trackState, GcCost.AssistRunnable, reason, stack, assist, waker);
  }

  private getState(
    assist: StackId,
    trackState: TrackState,
    gcCost: GcCost,
    reason: StringId,
    stack = EMPTY_STACK,
    gcStack = EMPTY_STACK,
    waker = EMPTY_STACK,
  ): State {
    return this.internState(this.attributes.intern(trackState, gcCost, reason, stack, gcStack, waker), assist);
  }

  internState(attributesId: AttributesId, assist: StackId): State {
    if (assist === NONE) return attributesId;
    const index = this.index.intern(attributesId, assist, 0, 0);
    this.inAssist[index] ??= { attributesId, assist };
    return -2 - index;
  }
}

function getWakeReason(previousState: TrackState, byTimerGoroutine: boolean, byGoroutine: boolean): number {
  if (byTimerGoroutine) return WAKE_REASON_IDS.timer;
  if (byGoroutine) return WAKE_REASON_IDS.woken;
  if (previousState === TrackState.Sleep) return WAKE_REASON_IDS.timer;
  return previousState === TrackState.Network ? WAKE_REASON_IDS.poller : WAKE_REASON_IDS.runtime;
}
