import { OverviewSeries } from '../../../model/overview';
import { ABSENT_ATTRIBUTES, type AttributesId } from '../../../model/spanAttributes';
import { NO_PROC, STAGED_SPANS_GUARD, stageSpan } from '../../../model/spans';
import { NONE, RowList } from '../../../model/table';
import type { Trace } from '../../../model/trace';
import { isOnCpu, TrackState } from '../../../model/trackState';
import { AttributeWord, DEFERRED_ATTRIBUTES, type SpanBlock, SpanWord } from '../spans/spanBlock';
import { Change } from '../spans/states';
import { type Clock, Phase } from './clock';
import type { Goroutines } from './goroutines';
import type { Symbols } from './symbols';

/** Appends a decoder's spans to their tracks, with the model's ids, and sums the overview. */
export class SpanStitcher {
  /** By the generation's id. */
  private readonly attributeIds = new RowList();
  private readonly threadOfProc = new Float64Array(NO_PROC + 1).fill(NONE);
  private readonly hasNewThread = new Uint8Array(NO_PROC + 1).fill(1);
  /** Where spans end that outlast the window: just past it, so that clipping tells them from those that end in it. */
  private closedAtNs = 0;
  /** How many run the program's own code, and how many are losing time to the collector. */
  private busy = 0;
  private stalled = 0;
  /** The sums of those two counts over time, from the last call of `stitchRange` until `rangeEndNs`. */
  private busyNs = 0;
  private stalledNs = 0;
  private rangeEndNs = 0;
  /** The block's next span. */
  private nextSpan = 0;
  private stagedCount = 0;

  constructor(
    private readonly trace: Trace,
    private readonly clock: Clock,
    private readonly goroutines: Goroutines,
  ) {}

  beginGeneration(): void {
    this.attributeIds.count = 0;
  }

  beginBlock(newAttributes: Int32Array, symbols: Symbols): void {
    this.nextSpan = 0;
    for (let at = 0; at < newAttributes.length; at += AttributeWord.Count) {
      this.attributeIds.add(
        this.trace.spanAttributes.intern(
          newAttributes[at + AttributeWord.TrackState],
          newAttributes[at + AttributeWord.GcCost],
          symbols.getString(newAttributes[at + AttributeWord.Reason]),
          symbols.getStack(newAttributes[at + AttributeWord.Stack]),
          symbols.getStack(newAttributes[at + AttributeWord.GcStack]),
          symbols.getStack(newAttributes[at + AttributeWord.WakerStack]),
        ),
      );
    }
  }

  getAttributesId(generationId: number): AttributesId {
    return this.attributeIds.rows[generationId];
  }

  /** Fills in a span that the decoder deferred. If the attributes do not change, there is no span after all. */
  resolveSpan({ spanWords }: SpanBlock, span: number, from: AttributesId, to: AttributesId, proc: number): void {
    if (from === to) return;
    const at = span * SpanWord.Count;
    spanWords[at + SpanWord.Attributes] = DEFERRED_ATTRIBUTES - 1 - to;
    spanWords[at + SpanWord.Change] = this.goroutines.states.packChange(from, to) | (proc << Change.ProcShift);
  }

  /**
   * Runs `stage`, which calls `stageSpans`, and appends those spans. They lie from `fromNs` to `toNs`: in one bin of the
   * overview, and on one side of each boundary of the window.
   */
  stitchRange(fromNs: number, toNs: number, stage: () => void): void {
    const { clock, trace } = this;
    trace.overview.add(OverviewSeries.Busy, clock.nowNs, fromNs, this.busy);
    trace.overview.add(OverviewSeries.Stalled, clock.nowNs, fromNs, this.stalled);
    // Assume that both counts hold until `toNs`; each span then adds its correction.
    this.rangeEndNs = toNs;
    this.busyNs = this.busy * (toNs - fromNs);
    this.stalledNs = this.stalled * (toNs - fromNs);
    this.stagedCount = 0;
    STAGED_SPANS_GUARD.runExclusive(() => {
      try {
        stage();
      } finally {
        trace.spans.append(this.stagedCount);
      }
    });
    if (toNs > fromNs) {
      trace.overview.add(OverviewSeries.Busy, fromNs, toNs, this.busyNs / (toNs - fromNs));
      trace.overview.add(OverviewSeries.Stalled, fromNs, toNs, this.stalledNs / (toNs - fromNs));
    }
    clock.nowNs = toNs;
  }

  /** Stages the block's spans up to `toSpan`, whose goroutines must be known. The loop that every span passes through. */
  stageSpans({ spanTimeNs, spanWords }: SpanBlock, toSpan: number): void {
    const { hasNewThread } = this;
    const attributeIds = this.attributeIds.rows;
    const slots = this.goroutines.decoded.slot;
    const tracks = this.goroutines.live.track;
    const isInside = this.clock.phase === Phase.Inside;
    const endNs = +this.rangeEndNs;
    let { busy, stalled, busyNs, stalledNs, stagedCount } = this;
    for (let span = this.nextSpan | 0, end = toSpan | 0; span < end; span++) {
      const at = span * SpanWord.Count;
      const word = spanWords[at + SpanWord.Attributes];
      if (word === DEFERRED_ATTRIBUTES) continue;
      const attributesId = word >= 0 ? attributeIds[word] : DEFERRED_ATTRIBUTES - 1 - word;
      const slot = slots[spanWords[at + SpanWord.Slot]];
      const change = spanWords[at + SpanWord.Change];
      const proc = change >> Change.ProcShift;
      const nowNs = spanTimeNs[span];
      const busyDelta = ((change >> Change.BusyShift) & 3) - 1;
      const stalledDelta = ((change >> Change.StalledShift) & 3) - 1;
      busy += busyDelta;
      stalled += stalledDelta;
      busyNs -= busyDelta * (nowNs - endNs);
      stalledNs -= stalledDelta * (nowNs - endNs);
      const track = tracks[slot];
      if (isInside && track !== NONE) {
        if (hasNewThread[proc] & (change >> Change.OnThreadShift)) this.recordThreadChange(proc, stagedCount);
        stageSpan(stagedCount++, track, nowNs, attributesId, proc, change);
      } else {
        if (track !== NONE) stageSpan(stagedCount++, track, this.closedAtNs, ABSENT_ATTRIBUTES, NO_PROC, change & 0xf);
        this.updateOutsideWindow(slot, attributesId, proc);
      }
    }
    this.nextSpan = toSpan;
    this.busy = busy;
    this.stalled = stalled;
    this.busyNs = busyNs;
    this.stalledNs = stalledNs;
    this.stagedCount = stagedCount;
  }

  private updateOutsideWindow(slot: number, attributesId: AttributesId, proc: number): void {
    const { live } = this.goroutines;
    live.attributesId[slot] = attributesId;
    live.proc[slot] = proc;
    live.threadId[slot] = this.threadOfProc[proc];
    live.track[slot] = NONE;
  }

  /** `spanCount` of the block's spans precede the binding. */
  bindThread(block: SpanBlock, spanCount: number, proc: number, threadId: number): void {
    if (this.threadOfProc[proc] === threadId && proc !== NO_PROC) return;
    this.stageSpans(block, spanCount);
    this.hasNewThread[proc] = 1;
    this.threadOfProc[proc] = threadId;
  }

  private recordThreadChange(proc: number, stagedCount: number): void {
    this.trace.threadChanges.add(this.trace.spans.count + stagedCount, this.threadOfProc[proc]);
    this.hasNewThread[proc] = 0;
  }

  /** Each goroutine's state begins just before the window, as it would in the whole trace. */
  openWindow(fromNs: number): void {
    const { goroutines, trace } = this;
    const { live } = goroutines;
    for (const slot of goroutines.openWindow()) {
      const trackState = trace.spanAttributes.trackState[live.attributesId[slot]];
      const proc = isOnCpu(trackState) ? live.proc[slot] : NO_PROC;
      if (proc !== NO_PROC || trackState === TrackState.Syscall)
        trace.threadChanges.add(trace.spans.count, live.threadId[slot]);
      trace.spans.begin(live.track[slot], Math.max(0, fromNs - 1), live.attributesId[slot], proc);
    }
  }

  closeWindow(toNs: number): void {
    this.closedAtNs = toNs + 1;
  }

  /** Ends the span that outlasts the window, for a goroutine whose next event is in a generation that was skipped. */
  closeTrack(slot: number): void {
    const { track } = this.goroutines.live;
    if (track[slot] !== NONE) this.trace.spans.begin(track[slot], this.closedAtNs, ABSENT_ATTRIBUTES, NO_PROC);
    track[slot] = NONE;
  }
}
