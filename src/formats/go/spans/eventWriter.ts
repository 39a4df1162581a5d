import { SpanAttributeTable } from '../../../model/spanAttributes';
import { NO_PROC } from '../../../model/spans';
import { FLOAT_ZERO, NONE } from '../../../model/table';
import { EventType } from '../events';
import { SlotTable } from '../idSlots';
import { StackFlag, SymbolCollector, type SymbolData } from '../symbolData';
import { FileSymbols } from './fileSymbols';
import {
  type BlockMetadata,
  Capacity,
  DECODED_BLOCK,
  DEFERRED_ATTRIBUTES,
  DEFERRED_EVENT,
  EventWord,
  packAttributes,
  type SpanBlockHeader,
  SpanWord,
} from './spanBlock';
import { Change, NO_GOROUTINE, type State, StateMachine } from './states';
import { CACHE, getCacheEntry, HAS_PROC, TransitionCache, Word } from './transitions';

/** What the decoder has yet to learn of a goroutine. */
enum Unknown {
  /** Its state rests on what it inherited from the generation before. */
  State = 1,
  Name = 2,
}

class GoroutineStateTable extends SlotTable {
  state = new Int32Array(0);
  /** `Unknown` flags. */
  unknown = new Uint8Array(0);
}

/**
 * Writes the events of each generation to `DECODED_BLOCK`, knowing nothing of the generations before it. An event that
 * changes a goroutine's state becomes a span, and any other is kept for the stitcher.
 */
export class EventWriter {
  /** The time of the events that follow. */
  timeNs = FLOAT_ZERO;
  isFull = false;
  /** Sent with the block being filled. */
  metadata: BlockMetadata = { fraction: 0 };
  private readonly goroutines = new GoroutineStateTable();
  private attributes!: SpanAttributeTable;
  private states!: StateMachine;
  private transitions!: TransitionCache;
  private sentAttributeCount = 0;
  private spanCount = 0;
  private eventCount = 0;
  private valueCount = 0;
  private textBytes = 0;

  constructor() {
    this.timeNs = 0;
    this.resetStates(new SymbolCollector(0).pack());
  }

  /** Begins a generation. */
  useSymbols(symbols: SymbolData): void {
    this.metadata.symbols = symbols;
    this.resetStates(symbols);
  }

  private resetStates(symbols: SymbolData): void {
    this.attributes = new SpanAttributeTable();
    this.states = new StateMachine(this.attributes, new FileSymbols(symbols));
    this.transitions = new TransitionCache(this.states);
    this.sentAttributeCount = 0;
    this.claimCache();
  }

  /** Call it whenever decoding resumes, as another trace may have been decoded meanwhile. */
  claimCache(): void {
    this.transitions.claim();
  }

  /** Small, so that the compiler inlines it and resolves the tests of a constant `eventType`. */
  emit(eventType: EventType, proc: number, slot: number, a: number, b: number): void {
    if (eventType >= EventType.Exit) this.keepEvent((proc << 8) | eventType, slot, a, b);
    if (eventType <= EventType.SweepEnd && slot !== NONE) this.changeState(eventType, proc, slot, a, b);
  }

  /** Emits the event that gives `slot` to a goroutine. */
  emitFirst(eventType: EventType, proc: number, slot: number, a: number, b: number): void {
    const { goroutines } = this;
    if (slot >= goroutines.count) goroutines.reserve(slot);
    const isCreated = eventType === EventType.Create || eventType === EventType.CreateBlocked;
    const isNamed = this.states.symbols.hasStackFlag(isCreated ? a : b, StackFlag.HasFrames);
    const unknownName = isNamed ? 0 : Unknown.Name;
    this.keepEvent((proc << 8) | eventType, slot, a, b);
    if (eventType === EventType.InheritedStatus || eventType === EventType.InheritedFromThread) {
      goroutines.state[slot] = CACHE[this.findTransition(NO_GOROUTINE, eventType, a, b) + Word.To];
      goroutines.unknown[slot] = unknownName | Unknown.State;
    } else {
      goroutines.state[slot] = NO_GOROUTINE;
      goroutines.unknown[slot] = unknownName;
      this.changeState(eventType, proc, slot, a, b);
    }
  }

  /** For a goroutine that outlasts the generation. */
  emitFinalState(slot: number): void {
    const { goroutines, states } = this;
    // The stitcher has applied every event of such a goroutine itself.
    if (goroutines.unknown[slot] & Unknown.State) return;
    const state = goroutines.state[slot];
    this.keepEvent(EventType.FinalState, slot, states.getAttributesId(state), states.getAssistStack(state));
  }

  private findTransition(state: State, input: number, a: number, b: number): number {
    const entry = getCacheEntry(state, input, a, b);
    const isCached = CACHE[entry] === state && CACHE[entry + Word.Input] === input && CACHE[entry + Word.A] === a;
    if (!isCached || CACHE[entry + Word.B] !== b) this.transitions.cacheTransition(state, input, a, b);
    return entry;
  }

  private changeState(eventType: EventType, proc: number, slot: number, a: number, b: number): void {
    const { state: states, unknown } = this.goroutines;
    const previous = states[slot];
    const entry = this.findTransition(previous, proc === NO_PROC ? eventType : eventType | HAS_PROC, a, b);
    states[slot] = CACHE[entry + Word.To];
    let attributesId = CACHE[entry + Word.SpanAttributes];
    if (unknown[slot] !== 0 && this.applyToUnknown(eventType, proc, slot, a, b, previous))
      attributesId = DEFERRED_ATTRIBUTES;
    else if (attributesId === NONE) return;

    const span = this.spanCount++;
    const at = span * SpanWord.Count;
    DECODED_BLOCK.spanTimeNs[span] = this.timeNs;
    DECODED_BLOCK.spanWords[at + SpanWord.Slot] = slot;
    DECODED_BLOCK.spanWords[at + SpanWord.Attributes] = attributesId;
    DECODED_BLOCK.spanWords[at + SpanWord.Change] = CACHE[entry + Word.Change] | (proc << Change.ProcShift);
    if (span >= Capacity.Rows - Capacity.SpareRows) this.isFull = true;
  }

  /** Returns whether the event's span is left to the stitcher. */
  private applyToUnknown(
    eventType: EventType,
    proc: number,
    slot: number,
    a: number,
    b: number,
    previous: State,
  ): boolean {
    const { state, unknown } = this.goroutines;
    const hasOwnStack = eventType !== EventType.Unblock && eventType < EventType.Exit;
    if (unknown[slot] & Unknown.Name && hasOwnStack && this.states.symbols.hasStackFlag(b, StackFlag.HasFrames)) {
      this.keepEvent(EventType.Name, slot, 0, b);
      unknown[slot] &= ~Unknown.Name;
    }
    if (!(unknown[slot] & Unknown.State)) return false;
    this.keepEvent(DEFERRED_EVENT | (proc << 8) | eventType, slot, a, b);
    if (this.states.isIndependent(previous, eventType, state[slot])) unknown[slot] &= ~Unknown.State;
    return true;
  }

  private keepEvent(typeWord: number, slot: number, a: number, b: number): void {
    const { eventWords, eventTimeNs } = DECODED_BLOCK;
    const event = this.eventCount++;
    const at = event * EventWord.Count;
    eventTimeNs[event] = this.timeNs;
    eventWords[at + EventWord.Type] = typeWord;
    eventWords[at + EventWord.Slot] = slot;
    eventWords[at + EventWord.A] = a;
    eventWords[at + EventWord.B] = b;
    eventWords[at + EventWord.SpanCount] = this.spanCount;
    if (event >= Capacity.Rows - Capacity.SpareRows) this.isFull = true;
  }

  writeValue(value: number): void {
    DECODED_BLOCK.values[this.valueCount++] = value;
  }

  /** Adds a log's message, and the value that says where it ends. */
  writeMessage(bytes: Uint8Array, from: number, to: number): void {
    const { text } = DECODED_BLOCK;
    const end = Math.min(to, from + Capacity.MessageBytes);
    for (let at = from; at < end; at++) text[this.textBytes++] = bytes[at];
    this.writeValue(this.textBytes);
    if (this.textBytes > Capacity.TextBytes - Capacity.MessageBytes) this.isFull = true;
  }

  /** Ends the block. The next overwrites it. */
  flush(): SpanBlockHeader {
    const { spanCount, eventCount, valueCount, textBytes, attributes } = this;
    const header = {
      ...this.metadata,
      spanCount,
      eventCount,
      valueCount,
      textBytes,
      slotCount: this.goroutines.count,
      endNs: this.timeNs,
      newAttributes: packAttributes(attributes, this.sentAttributeCount),
    };
    this.metadata = { fraction: header.fraction };
    this.sentAttributeCount = attributes.count;
    this.spanCount = this.eventCount = this.valueCount = this.textBytes = 0;
    this.isFull = false;
    return header;
  }
}
