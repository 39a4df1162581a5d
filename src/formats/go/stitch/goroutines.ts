import { ABSENT_ATTRIBUTES, type AttributesId } from '../../../model/spanAttributes';
import type { StackId } from '../../../model/stacks';
import { EMPTY_STRING, type StringId } from '../../../model/strings';
import { createRowSequence, NONE } from '../../../model/table';
import type { Trace } from '../../../model/trace';
import { isOnCpu, TrackState } from '../../../model/trackState';
import { EventType, GoStatus } from '../events';
import { IdSlots, SlotTable } from '../idSlots';
import { NO_GOROUTINE, StateMachine } from '../spans/states';
import type { Gap } from '../v2/seekPlan';
import { type Clock, Phase } from './clock';
import type { Symbols } from './symbols';

/** Live goroutines, by the stitcher's own slots, which last across generations. */
class LiveGoroutineTable extends SlotTable {
  id = new Float64Array(0);
  name = new Int32Array(0);
  /** NONE outside the window. */
  track = new Int32Array(0);
  /** The same as `track`, but kept after the window has closed. */
  windowTrack = new Int32Array(0);
  /** As the last generation ended, or after the last deferred event. */
  state = new Int32Array(0);
  /** 1 if it has outlived a generation. */
  isSurvivor = new Uint8Array(0);
  /** 1 while its state rests on a status that follows a gap, which gives no reason or stack for a wait. */
  isUnresolved = new Uint8Array(0);
  /** Its open span, and where it last ran. These three are kept only before the window. */
  attributesId = new Int32Array(0);
  proc = new Int32Array(0);
  threadId = new Float64Array(0);
}

class SlotMap extends SlotTable {
  slot = new Int32Array(0);
}

/** The window inherits something from a generation that was skipped. Nothing of the window has been written. */
export class UnresolvedStateError extends Error {}

function getStatus(trackState: TrackState): GoStatus {
  if (isOnCpu(trackState)) return GoStatus.Running;
  if (trackState === TrackState.Runnable) return GoStatus.Runnable;
  return trackState === TrackState.Syscall ? GoStatus.Syscall : GoStatus.Waiting;
}

/** Who each of a decoder's goroutines is, and what it carries from one generation to the next. */
export class Goroutines {
  readonly live = new LiveGoroutineTable();
  /** By the decoder's slot. */
  readonly decoded = new SlotMap();
  readonly states: StateMachine;
  /** Those that have outlived a generation: an index for each id, and the slot for each index. */
  private readonly survivorIndexes = new IdSlots();
  private readonly survivors = new SlotMap();
  private readonly freeSlots: number[] = [];
  /** Not yet free, since spans of the block that is being applied still refer to them. */
  private readonly exitedSlots: number[] = [];
  /** By goroutine id. */
  private readonly namesAcrossGap = new Map<number, StringId>();
  /** Of this generation. */
  private followsGap = false;

  constructor(
    private readonly trace: Trace,
    private readonly clock: Clock,
    private symbols: Symbols,
  ) {
    this.states = new StateMachine(trace.spanAttributes, symbols);
  }

  beginGeneration(symbols: Symbols): void {
    this.symbols = this.states.symbols = symbols;
    this.followsGap = false;
  }

  beginBlock(decoderSlotCount: number): void {
    this.decoded.reserve(decoderSlotCount);
    for (const slot of this.exitedSlots) this.freeSlots.push(slot);
    this.exitedSlots.length = 0;
  }

  getSlot(decoderSlot: number): number {
    return decoderSlot === NONE ? NONE : this.decoded.slot[decoderSlot];
  }

  getTrack(slot: number): number {
    return slot === NONE ? NONE : this.live.track[slot];
  }

  /** The goroutine's track even after the window, or NONE if it did not exist in the window. */
  getWindowTrack(slot: number): number {
    return slot === NONE ? NONE : this.live.windowTrack[slot];
  }

  get memoryBytes(): number {
    return [this.live, this.decoded, this.survivors, this.survivorIndexes].reduce(
      (bytes, part) => bytes + part.memoryBytes,
      0,
    );
  }

  /** Gives a slot to a new goroutine. `stack` is the file's id of one whose root is its start function. */
  register(decoderSlot: number, id: number, stack: number): number {
    const { live } = this;
    const slot = this.freeSlots.pop() ?? live.count;
    if (slot >= live.count) live.reserve(slot);
    const name = this.symbols.getRootFunction(stack);
    this.decoded.slot[decoderSlot] = slot;
    live.id[slot] = id;
    live.name[slot] = name;
    live.track[slot] = this.clock.phase === Phase.Inside ? this.trace.tracks.add(id, name) : NONE;
    live.windowTrack[slot] = live.track[slot];
    return slot;
  }

  /** Returns false if the earlier generations do not leave the goroutine with this status. */
  inherit(decoderSlot: number, id: number, flags: GoStatus, stack: number): boolean {
    const { live, states } = this;
    const index = this.survivorIndexes.find(id);
    let slot = index === NONE ? NONE : this.survivors.slot[index];
    if (slot === NONE || !this.hasStatus(slot, flags & GoStatus.StatusMask)) {
      if (!this.followsGap) return false;
      // What a thread was running before the gap is unknown, so its one event is dropped.
      this.decoded.slot[decoderSlot] = NONE;
      if (id === NONE) return true;
      if (slot === NONE) slot = this.register(decoderSlot, id, stack);
      live.name[slot] = this.namesAcrossGap.get(id) ?? live.name[slot];
      live.isUnresolved[slot] = 1;
      this.keepAlive(slot, states.getNextState(NO_GOROUTINE, EventType.InheritedStatus, flags, stack, false));
    }
    this.decoded.slot[decoderSlot] = slot;
    this.nameByStack(slot, stack);
    return true;
  }

  private hasStatus(slot: number, status: GoStatus): boolean {
    const trackState = this.trace.spanAttributes.trackState[this.states.getAttributesId(this.live.state[slot])];
    return trackState === TrackState.NotExist || getStatus(trackState) === status;
  }

  setFinalState(slot: number, attributesId: AttributesId, assist: StackId): void {
    this.keepAlive(slot, this.states.internState(attributesId, assist));
  }

  private keepAlive(slot: number, state: number): void {
    const { live } = this;
    live.state[slot] = state;
    if (live.isSurvivor[slot]) return;
    live.isSurvivor[slot] = 1;
    const index = this.survivorIndexes.add(live.id[slot]);
    this.survivors.reserve(index);
    this.survivors.slot[index] = slot;
  }

  /** Applies an event that the decoder could not, for lack of the state that the goroutine inherited. */
  applyDeferredEvent(slot: number, eventType: EventType, a: number, b: number, hasProc: boolean): void {
    const { live, states } = this;
    const previous = live.state[slot];
    live.state[slot] = states.getNextState(previous, eventType, a, b, hasProc);
    if (states.isIndependent(previous, eventType, live.state[slot])) live.isUnresolved[slot] = 0;
  }

  /** A goroutine that predates the trace is named by the first stack of its own that it shows. */
  nameByStack(slot: number, stack: number): void {
    const { live } = this;
    if (live.name[slot] !== EMPTY_STRING) return;
    live.name[slot] = this.symbols.getRootFunction(stack);
    if (live.windowTrack[slot] !== NONE) this.trace.tracks.rename(live.windowTrack[slot], live.name[slot]);
  }

  release(slot: number): void {
    const { live } = this;
    this.exitedSlots.push(slot);
    if (!live.isSurvivor[slot]) return;
    this.survivorIndexes.release(live.id[slot]);
    live.isSurvivor[slot] = live.isUnresolved[slot] = 0;
  }

  /** Releases the goroutines that have events in the gap, and returns their slots. Those that outlast it come back. */
  skipGap({ idleGoroutines, startFunctions }: Gap): Int32Array {
    const { live, trace } = this;
    const slots = this.listSlots().filter((slot) => live.isSurvivor[slot] && !idleGoroutines.has(live.id[slot]));
    for (const [id, name] of startFunctions) this.namesAcrossGap.set(id, trace.strings.intern(name));
    for (const slot of slots) {
      if (live.name[slot] !== EMPTY_STRING) this.namesAcrossGap.set(live.id[slot], live.name[slot]);
      live.attributesId[slot] = ABSENT_ATTRIBUTES;
      this.release(slot);
    }
    this.followsGap = true;
    return slots;
  }

  private listSlots(): Int32Array {
    return createRowSequence(this.live.count);
  }

  /** Gives each goroutine that exists a track, and returns their slots in order of id. */
  openWindow(): Int32Array {
    const { live, trace } = this;
    if (live.isUnresolved.includes(1)) throw new UnresolvedStateError();
    const slots = this.listSlots()
      // One that blocked forever is absent too, but has its own span attributes and is still blocked in the window.
      .filter((slot) => live.attributesId[slot] !== ABSENT_ATTRIBUTES)
      .sort((a, b) => live.id[a] - live.id[b]);
    for (const slot of slots)
      live.windowTrack[slot] = live.track[slot] = trace.tracks.add(live.id[slot], live.name[slot]);
    return slots;
  }
}
