import { ScratchGuard } from './scratchGuard';
import { findFirstIndex } from './search';
import type { AttributesId, SpanAttributeTable } from './spanAttributes';
import { Block, FarLinks, getNextSpan } from './spanLinks';
import { SpanList } from './spanList';
import { type IdColumn, MAX_NARROW_ID, NONE, Table } from './table';
import { isOnCpu, TrackState } from './trackState';
import type { TrackId, TrackTable } from './tracks';

export type SpanId = number;

/** Also one more than the highest P that a span can name. */
export const NO_PROC = 0xfff;

/** With no more Ps than this, a span's P and previous state share one byte. */
const NARROW_PROCS = 15;

export function getStartNs(blockStartsNs: Float64Array, offsetNs: SpanTable['offsetNs'], span: SpanId): number {
  return blockStartsNs[span >> Block.Bits] + offsetNs[span];
}

class BlockStarts extends Table {
  ns = new Float64Array(0);

  add(ns: number): void {
    const block = this.addRow();
    this.ns[block] = ns;
  }
}

export const MAX_STAGED_SPANS = 2 ** 14;

/** The staging buffer: a table appends a batch of spans much faster than single ones. */
const STAGED = {
  timeNs: new Float64Array(MAX_STAGED_SPANS),
  track: new Int32Array(MAX_STAGED_SPANS),
  attributesId: new Int32Array(MAX_STAGED_SPANS),
  proc: new Int32Array(MAX_STAGED_SPANS),
  change: new Uint8Array(MAX_STAGED_SPANS),
};

/** Hold it from the first `stageSpan` until `SpanTable.append` has returned. */
export const STAGED_SPANS_GUARD = new ScratchGuard('STAGED');

/** A track's change from one state to another, in a byte. */
export function packStateChange(from: TrackState, to: TrackState): number {
  return (to << 4) | from;
}

/**
 * Ends the track's open span and begins another, once `SpanTable.append` is called. Nothing may be awaited in between.
 * `timeNs` is an integer, and never below that of an earlier span; it is negative for a wait whose start before the recording
 * is known. `proc` is where the span runs or made its system call; for a runnable span, where its waker ran.
 */
export function stageSpan(
  index: number,
  track: TrackId,
  timeNs: number,
  attributesId: AttributesId,
  proc: number,
  change: number,
): void {
  STAGED.timeNs[index] = timeNs;
  STAGED.track[index] = track;
  STAGED.attributesId[index] = attributesId;
  STAGED.proc[index] = proc;
  STAGED.change[index] = change;
}

/**
 * Every change of state of every track, in order of time. A span lasts until its track's next one, so a track's spans
 * neither overlap nor leave gaps, and counters over all tracks are a running sum over this table. 13 bytes a row,
 * and a few more where a column has had to be widened.
 *
 *   track 7:  [Runnable][Running   ][Sync      ][Runnable][Running][NotExist
 *   link:         └───────▶  └────────▶  └────────▶  └───────▶ └──────▶ NONE
 */
export class SpanTable extends Table {
  track = new Int32Array(0);
  attributesId: IdColumn = new Uint16Array(0);
  link = new Uint16Array(0);
  /** Nanoseconds since the first span of the block. Widened if a block lasts over 4.29 s. */
  offsetNs: Uint32Array | Float64Array = new Uint32Array(0);
  /** The track's previous state in the low 4 bits, and above them one more than the P, which makes NO_PROC 0. */
  procAndPrevious: Uint8Array | Uint16Array = new Uint8Array(0);
  private readonly blocks = new BlockStarts();
  readonly farLinks = new FarLinks();
  /** The size of the shortest events, so that it never moves: a copy would double the largest table for a moment. */
  protected override readonly inputBytesPerRow = 3;

  /** For each P, the spans that ran on it. */
  readonly byProc: SpanList[] = [];
  /** Where open spans end: the end of the trace, or as far as it has been read. */
  openEndNs = 0;

  constructor(
    private readonly tracks: TrackTable,
    private readonly spanAttributes: SpanAttributeTable,
  ) {
    super();
  }

  override get memoryBytes(): number {
    return this.byProc.reduce((bytes, list) => bytes + list.memoryBytes, super.memoryBytes + this.farLinks.memoryBytes);
  }

  /** Stages one span and appends it. */
  begin(track: TrackId, timeNs: number, attributesId: AttributesId, proc: number): SpanId {
    const last = this.tracks.lastSpan[track];
    const previous = last === NONE ? TrackState.NotExist : this.trackState(last);
    const change = packStateChange(previous, this.spanAttributes.trackState[attributesId]);
    STAGED_SPANS_GUARD.runExclusive(() => {
      stageSpan(0, track, timeNs, attributesId, proc, change);
      this.append(1);
    });
    return this.count - 1;
  }

  append(staged: number): void {
    while (this.count + staged > this.capacity) this.grow();
    if (this.spanAttributes.count > MAX_NARROW_ID) this.attributesId = this.widenColumn(this.attributesId, Uint32Array);
    this.track.set(STAGED.track.subarray(0, staged), this.count);
    this.attributesId.set(STAGED.attributesId.subarray(0, staged), this.count);
    for (let from = 0, to = 0; from < staged; from = to) {
      to = Math.min(staged, from + Block.Spans - (this.count & Block.Mask));
      if ((this.count & Block.Mask) === 0) {
        this.blocks.add(STAGED.timeNs[from]);
        this.farLinks.makeReachable(this.count, this.link, this.attributesId);
      }
      const blockStartNs = this.blocks.ns[this.count >> Block.Bits];
      if (STAGED.timeNs[to - 1] - blockStartNs > 0xffffffff)
        this.offsetNs = this.widenColumn(this.offsetNs, Float64Array);
      this.indexByProc(from, to);
      this.writeColumns(from, to, blockStartNs);
      this.linkSpans(from, to);
      this.count += to - from;
    }
  }

  private writeColumns(from: number, to: number, blockStartNs: number): void {
    const { offsetNs, procAndPrevious } = this;
    const startNs = +blockStartNs;
    for (let index = from | 0, end = to | 0, span = this.count | 0; index < end; index++, span++) {
      offsetNs[span] = STAGED.timeNs[index] - startNs;
      procAndPrevious[span] = ((STAGED.proc[index] + 1) << 4) | (STAGED.change[index] & 0xf);
    }
  }

  /** A new span's own link is `Link.Open` already. */
  private linkSpans(from: number, to: number): void {
    const { link } = this;
    const { firstSpan, lastSpan } = this.tracks;
    const { firstNearSpan } = this.farLinks;
    for (let index = from | 0, end = to | 0, span = this.count | 0; index < end; index++, span++) {
      const track = STAGED.track[index];
      const last = lastSpan[track];
      lastSpan[track] = span;
      if (last >= firstNearSpan) link[last] = span - last;
      else if (last === NONE) firstSpan[track] = span;
      else this.farLinks.set(last, link[last], span);
    }
  }

  private indexByProc(from: number, to: number): void {
    const { byProc, count } = this;
    for (let index = from | 0, end = to | 0; index < end; index++) {
      const proc = STAGED.proc[index];
      if (proc === NO_PROC) continue;
      if (proc >= byProc.length) this.addProcs(proc);
      if (isOnCpu(STAGED.change[index] >> 4)) byProc[proc].add(count + index - from);
    }
  }

  private addProcs(highest: number): void {
    while (highest >= this.byProc.length) this.byProc.push(new SpanList());
    if (highest >= NARROW_PROCS) this.procAndPrevious = this.widenColumn(this.procAndPrevious, Uint16Array);
  }

  /** With `offsetNs`, for loops that hold the columns in locals and call `getStartNs`. */
  get blockStartsNs(): Float64Array {
    return this.blocks.ns;
  }

  startNs(span: SpanId): number {
    return getStartNs(this.blocks.ns, this.offsetNs, span);
  }

  /** The track's next span, or NONE while this one is open. */
  next(span: SpanId): SpanId {
    return getNextSpan(this.link, this.farLinks, span);
  }

  endNs(span: SpanId): number {
    const next = this.next(span);
    return next === NONE ? this.openEndNs : this.startNs(next);
  }

  trackState(span: SpanId): TrackState {
    return this.spanAttributes.trackState[this.attributesId[span]];
  }

  /** The state that ended when this span began. */
  getPreviousState(span: SpanId): TrackState {
    return this.procAndPrevious[span] & 0xf;
  }

  proc(span: SpanId): number {
    return ((this.procAndPrevious[span] >> 4) - 1) & NO_PROC;
  }

  /** The first span that starts at or after `timeNs`, or `count`. */
  findFirstFrom(timeNs: number): SpanId {
    // The blocks' starts lie close together in memory, so they are searched first.
    const { ns, count } = this.blocks;
    const first = Math.max(0, findFirstIndex(count, (block) => ns[block] >= timeNs) - 1) << Block.Bits;
    return (
      first + findFirstIndex(Math.min(Block.Spans, this.count - first), (span) => this.startNs(first + span) >= timeNs)
    );
  }

  /** For a runnable span, the span in which its waker or creator was running. NONE if no goroutine did it. */
  findWaker(span: SpanId): SpanId {
    const ran = this.trackState(span) === TrackState.Runnable ? this.byProc[this.proc(span)] : undefined;
    if (ran === undefined) return NONE;
    const after = findFirstIndex(ran.count, (index) => ran.at(index) > span);
    return after === 0 ? NONE : ran.at(after - 1);
  }
}

/**
 * Which OS thread ran a span, stored only where that changes, in order of span. A row holds for the span that it names
 * and for the later running and system-call spans of the same P; with NO_PROC, for that span alone. 12 bytes a row.
 */
export class ThreadChangeTable extends Table {
  span = new Int32Array(0);
  /** The runtime's id of the thread, or NONE if unknown. */
  threadId = new Float64Array(0);

  add(span: SpanId, threadId: number): void {
    const row = this.addRow();
    this.span[row] = span;
    this.threadId[row] = threadId;
  }
}
