import { findFirstIndex } from '../../../model/search';
import { NO_PROC } from '../../../model/spans';
import { EMPTY_STRING } from '../../../model/strings';
import { NONE } from '../../../model/table';
import type { Trace } from '../../../model/trace';
import { ParseError } from '../../errors';
import { EventType, GoStatus } from '../events';
import { RequestInference } from '../requests/inference';
import { DEFERRED_EVENT, EventWord, type SpanBlock, type SpanBlockHeader } from '../spans/spanBlock';
import { SymbolCollector, type SymbolData } from '../symbolData';
import type { Gap } from '../v2/seekPlan';
import { Annotations } from './annotations';
import { Clock, Phase } from './clock';
import { Collector } from './collector';
import { Goroutines } from './goroutines';
import { SpanStitcher } from './spanStitcher';
import { KnownStacks, Symbols } from './symbols';
import { unwrapStartFunctions } from './wrappers';

/** The trace does not record the profiler's rate; this is Go's default of 100 Hz. */
const SAMPLE_NS = 10e6;

function getSpanCount({ eventWords }: SpanBlock, event: number): number {
  return eventWords[event * EventWord.Count + EventWord.SpanCount];
}

/**
 * Applies the decoders' blocks to the model, in order. Those outside a time window pass through too: why a goroutine is
 * blocked, and which regions are open, can only be known from what came before, and whether a wait ever ends from what
 * comes after.
 */
export class ModelBuilder {
  private readonly clock = new Clock();
  private readonly knownStacks = new KnownStacks();
  private symbols: Symbols;
  private readonly goroutines: Goroutines;
  private readonly spans: SpanStitcher;
  private readonly collector: Collector;
  private readonly annotations: Annotations;
  private readonly requests: RequestInference;
  private generation: { offset: number; decoder: number; gap?: Gap } = { offset: 0, decoder: 0 };
  /** The id of the goroutine that each thread last ran as a generation ended. */
  private readonly goroutinesByThread = new Map<number, number>();
  private valueIndex = 0;
  private textOffset = 0;

  constructor(private readonly trace: Trace) {
    this.symbols = new Symbols(trace, new SymbolCollector(0).pack(), this.knownStacks, 0);
    this.goroutines = new Goroutines(trace, this.clock, this.symbols);
    this.spans = new SpanStitcher(trace, this.clock, this.goroutines);
    trace.spans.farLinks.absenceIsFinal = true;
    this.requests = new RequestInference(trace);
    this.collector = new Collector(trace, this.clock);
    this.annotations = new Annotations(trace, this.clock, this.goroutines, this.symbols);
  }

  get hasUndefinedStacks(): boolean {
    return this.knownStacks.hasUndefinedStacks;
  }

  /** The next blocks are of the generation at `offset`, from the decoder with that index. `gap` lies before it. */
  beginGeneration(offset: number, decoder: number, gap?: Gap): void {
    this.generation = { offset, decoder, gap };
  }

  /** Throws a ParseError if the block does not continue the earlier generations. */
  applyBlock(header: SpanBlockHeader, block: SpanBlock): void {
    const { goroutines, spans, trace } = this;
    const { eventCount, spanCount, endNs } = header;
    if (header.symbols) this.openGeneration(header.symbols, header.startNs ?? 0);
    trace.wallClockStartMs ??= header.wallClockStartMs;
    goroutines.beginBlock(header.slotCount);
    spans.beginBlock(header.newAttributes, this.symbols);
    this.valueIndex = this.textOffset = 0;
    for (let event = 0, span = 0; event < eventCount || span < spanCount;) {
      const fromNs = Math.min(
        event < eventCount ? block.eventTimeNs[event] : endNs,
        span < spanCount ? block.spanTimeNs[span] : endNs,
      );
      const boundaryNs = this.advanceToNextBoundary(fromNs);
      const fromEvent = event;
      event = findFirstIndex(eventCount, (index) => block.eventTimeNs[index] >= boundaryNs);
      span = findFirstIndex(spanCount, (index) => block.spanTimeNs[index] >= boundaryNs);
      spans.stitchRange(
        fromNs,
        Math.max(fromNs, block.eventTimeNs[event - 1] ?? 0, block.spanTimeNs[span - 1] ?? 0),
        () => {
          this.applyEvents(block, fromEvent, event);
          spans.stageSpans(block, span);
        },
      );
    }
    this.advanceClock(endNs);
    this.requests.update();
    trace.stagedBytes = this.symbols.memoryBytes + this.annotations.memoryBytes + goroutines.memoryBytes;
  }

  advanceClock(timeNs: number): void {
    const nowNs = Math.max(timeNs, this.clock.nowNs);
    this.advanceToNextBoundary(nowNs);
    this.spans.stitchRange(nowNs, nowNs, () => {});
    this.trace.durationNs = nowNs;
  }

  private openGeneration(data: SymbolData, startNs: number): void {
    const { annotations, clock, goroutines, spans, trace } = this;
    const { offset, decoder, gap } = this.generation;
    if (startNs < clock.nowNs)
      throw new ParseError(
        `expected a generation that begins at ${clock.nowNs} ns or later, got ${startNs} ns`,
        offset,
      );
    this.advanceClock(startNs);
    this.symbols = new Symbols(trace, data, this.knownStacks, decoder);
    goroutines.beginGeneration(this.symbols);
    spans.beginGeneration();
    annotations.useSymbols(this.symbols);
    if (!gap) return;
    trace.isPartial = true;
    this.goroutinesByThread.clear();
    if (gap.cycles) this.collector.skipCycles(gap.cycles);
    for (const slot of goroutines.skipGap(gap)) {
      annotations.endAllRegions(slot);
      spans.closeTrack(slot);
    }
  }

  /** Opens or closes the window if `nowNs` is past its boundary, and returns the next boundary of the window or the overview. */
  private advanceToNextBoundary(nowNs: number): number {
    const { clock, trace } = this;
    const { fromNs = 0, toNs = Number.POSITIVE_INFINITY } = trace.window ?? {};
    if (clock.phase === Phase.Before && nowNs >= fromNs) {
      clock.phase = Phase.Inside;
      this.spans.openWindow(fromNs);
      this.collector.openWindow(fromNs);
      this.annotations.openWindow();
    }
    if (clock.phase === Phase.Inside && nowNs > toNs) {
      clock.phase = Phase.After;
      this.spans.closeWindow(toNs);
    }
    const windowBoundaryNs = [fromNs, Math.floor(toNs) + 1, Number.POSITIVE_INFINITY][clock.phase];
    return Math.min(windowBoundaryNs, trace.overview.binEndAfter(nowNs));
  }

  private applyEvents(block: SpanBlock, from: number, to: number): void {
    for (let index = from; index < to; index++) this.applyEvent(block, index);
  }

  private applyEvent(block: SpanBlock, index: number): void {
    const { annotations, goroutines, symbols } = this;
    const { eventWords: words, values } = block;
    const at = index * EventWord.Count;
    const slot = goroutines.getSlot(words[at + EventWord.Slot]);
    const a = words[at + EventWord.A];
    const b = words[at + EventWord.B];
    this.clock.nowNs = block.eventTimeNs[index];
    switch (words[at] & (DEFERRED_EVENT | 0xff)) {
      case EventType.Exit:
        if (slot === NONE) break;
        annotations.endAllRegions(slot);
        goroutines.release(slot);
        break;
      case EventType.Create:
      case EventType.CreateBlocked:
        goroutines.register(words[at + EventWord.Slot], values[this.valueIndex++], a);
        break;
      case EventType.RegionBegin: {
        const taskId = values[this.valueIndex++];
        if (slot !== NONE) annotations.beginRegion(slot, a, symbols.getStack(b), taskId);
        break;
      }
      case EventType.RegionEnd: {
        const taskId = values[this.valueIndex++];
        if (slot === NONE || annotations.endRegion(slot)) break;
        annotations.endPreTraceRegion(slot, a, symbols.getStack(b), taskId);
        break;
      }
      default:
        if (words[at] & DEFERRED_EVENT) this.applyDeferredEvent(block, index, slot, a, b);
        else this.applyUncommonEvent(block, index, slot, a, b);
    }
  }

  private applyDeferredEvent(block: SpanBlock, index: number, slot: number, a: number, b: number): void {
    if (slot === NONE) return;
    const { goroutines } = this;
    const { live, states } = goroutines;
    const firstWord = block.eventWords[index * EventWord.Count];
    const proc = (firstWord >> 8) & NO_PROC;
    const from = states.getAttributesId(live.state[slot]);
    goroutines.applyDeferredEvent(slot, firstWord & 0xff, a, b, proc !== NO_PROC);
    this.spans.resolveSpan(block, getSpanCount(block, index), from, states.getAttributesId(live.state[slot]), proc);
  }

  private applyUncommonEvent(block: SpanBlock, index: number, slot: number, a: number, b: number): void {
    const { annotations, clock, collector, goroutines, spans, symbols, trace } = this;
    const { eventWords: words, values } = block;
    const at = index * EventWord.Count;
    switch (words[at] & 0xff) {
      case EventType.TaskBegin: {
        const id = values[this.valueIndex++];
        const parentId = values[this.valueIndex++];
        if (slot !== NONE) annotations.beginTask(slot, a, symbols.getStack(b), id, parentId);
        break;
      }
      case EventType.TaskEnd:
        annotations.endTask(slot, values[this.valueIndex++]);
        break;
      case EventType.Heap:
        collector.setHeap(goroutines.getTrack(slot), values[this.valueIndex++]);
        break;
      case EventType.HeapGoal:
        collector.setGoal(values[this.valueIndex++]);
        break;
      case EventType.Procs:
        collector.procs.set(values[this.valueIndex++]);
        break;
      case EventType.Thread:
        spans.bindThread(block, getSpanCount(block, index), words[at] >> 8, values[this.valueIndex++]);
        break;
      case EventType.SweepEnd:
        collector.addSweptBytes(values[this.valueIndex++], values[this.valueIndex++]);
        break;
      case EventType.InitialStatus:
      case EventType.CreateInSyscall:
        goroutines.register(words[at + EventWord.Slot], values[this.valueIndex++], b);
        break;
      case EventType.InheritedStatus:
        this.inheritGoroutine(block, index, values[this.valueIndex++], a, b);
        break;
      case EventType.InheritedFromThread:
        this.inheritGoroutine(block, index, this.goroutinesByThread.get(values[this.valueIndex++]) ?? NONE, a, b);
        break;
      case EventType.FinalThread:
        this.goroutinesByThread.set(values[this.valueIndex++], goroutines.live.id[slot]);
        break;
      case EventType.FinalState:
        goroutines.setFinalState(slot, spans.getAttributesId(a), b === NONE ? NONE : symbols.getStack(b));
        break;
      case EventType.Name:
        if (slot !== NONE) goroutines.nameByStack(slot, b);
        break;
      case EventType.GcBegin:
        collector.beginCycle(symbols.getStack(b), a === 1);
        break;
      case EventType.GcEnd:
        collector.endCycle();
        break;
      case EventType.StwBegin:
        collector.beginStopTheWorld(symbols.getText(a), symbols.getStack(b));
        break;
      case EventType.StwEnd:
        collector.endStopTheWorld();
        break;
      case EventType.Log:
        this.addLog(block, slot, a, b);
        break;
      case EventType.Sample:
        if (clock.phase !== Phase.Inside) break;
        trace.cpuSamples.add(clock.nowNs, goroutines.getTrack(slot), symbols.getStack(b), EMPTY_STRING, SAMPLE_NS);
        break;
    }
  }

  private inheritGoroutine(block: SpanBlock, index: number, id: number, flags: GoStatus, stack: number): void {
    if (this.goroutines.inherit(block.eventWords[index * EventWord.Count + EventWord.Slot], id, flags, stack)) return;
    this.spans.stageSpans(block, getSpanCount(block, index));
    this.trace.durationNs = this.clock.nowNs;
    const status = GoStatus[flags & GoStatus.StatusMask] ?? flags;
    const message = `events are missing: the generation before does not leave goroutine ${id} with status ${status}`;
    throw new ParseError(message, this.generation.offset);
  }

  private addLog({ values, text }: SpanBlock, slot: number, category: number, stack: number): void {
    const task = this.annotations.findTaskRow(values[this.valueIndex++]);
    const from = this.textOffset;
    this.textOffset = values[this.valueIndex++] | 0;
    if (this.clock.phase !== Phase.Inside) return;
    const { logs } = this.trace;
    const track = this.goroutines.getTrack(slot);
    logs.messages.add(text, from, this.textOffset);
    logs.addLog(this.clock.nowNs, track, this.symbols.getStack(stack), this.symbols.getString(category), task);
  }

  finish(trustedUntilNs: number | undefined): void {
    const { trace } = this;
    this.collector.finish();
    this.annotations.finish();
    unwrapStartFunctions(trace);
    trace.stagedBytes = 0;
    if (trace.heapBytes.count === 0) trace.capabilities.heapSize = 'absent';
    if (trustedUntilNs !== undefined && trustedUntilNs < trace.range.toNs) {
      trace.window = { fromNs: Math.min(trace.range.fromNs, trustedUntilNs), toNs: trustedUntilNs };
    }
    this.requests.finish();
    if (trace.cpuSamples.count === 0) {
      trace.profileWarnings.cpu =
        'A Go trace holds CPU samples only while the CPU profiler runs too (Go 1.19 or later): add -cpuprofile cpu.out to go test, or call pprof.StartCPUProfile.';
    }
  }
}
