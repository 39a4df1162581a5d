import { ABSENT_ATTRIBUTES, type AttributesId, getAbsentMask } from '../../model/spanAttributes';
import { Link } from '../../model/spanLinks';
import { getStartNs, type SpanId } from '../../model/spans';
import { NONE, RowList, Table } from '../../model/table';
import type { Trace } from '../../model/trace';

/** Time by attribute row. `longestNs` is that of a single span. */
export class AttributeTotals {
  readonly ns: Float64Array;
  readonly count: Float64Array;
  readonly longestNs: Float64Array;

  constructor(spanAttributes: number) {
    this.ns = new Float64Array(spanAttributes);
    this.count = new Float64Array(spanAttributes);
    this.longestNs = new Float64Array(spanAttributes);
  }

  add(attributesId: number, ns: number, count: number, longestNs: number): void {
    this.ns[attributesId] += ns;
    this.count[attributesId] += count;
    if (longestNs > this.longestNs[attributesId]) this.longestNs[attributesId] = longestNs;
  }
}

/**
 * A block that is being summed keeps each attribute row's totals side by side, in one line of the processor's cache.
 */
enum Field {
  Count,
  Ns,
  /** -1 until the attribute row occurs. */
  LongestNs,
  Stride = 4,
}

/** 24 bytes for each attribute row that occurs in a block. */
class SumRows extends Table {
  attributesId = new Int32Array(0);
  spans = new Int32Array(0);
  ns = new Float64Array(0);
  longestNs = new Float64Array(0);

  /** Moves the attribute row's totals out of `pending`. */
  moveFromPending(attributesId: number, pending: Float64Array): void {
    const row = this.addRow();
    const at = attributesId * Field.Stride;
    this.attributesId[row] = attributesId;
    this.spans[row] = pending[at + Field.Count];
    this.ns[row] = pending[at + Field.Ns];
    this.longestNs[row] = pending[at + Field.LongestNs];
    pending[at + Field.Count] = pending[at + Field.Ns] = 0;
    pending[at + Field.LongestNs] = -1;
  }
}

/** Short calls let V8 optimise the loop sooner, and as a whole function. */
const SPANS_PER_CALL = 2 ** 12;

/** A span that ends within this many blocks of its own block's start is summed. Each one listed apart costs every query. */
const LOOKAHEAD_BLOCKS = 9;

export type RowRange = [from: number, to: number];

export interface SpanBlock {
  first: SpanId;
  end: SpanId;
  startNs: number;
  /** No summed span ends later. */
  maxEndNs: number;
  sumRows: RowRange;
  crossBlockRows: RowRange;
}

/**
 * Sums by attribute row for each block of spans, so that a range costs its two edges and a row for each attribute row and block.
 * Spans that last far past their block are listed apart: one of them would otherwise put its block on every edge.
 */
export class SpanAggregateIndex {
  readonly blocks: SpanBlock[] = [];
  readonly crossBlockSpans = new RowList();
  private readonly rows = new SumRows();
  private pending = new Float64Array(0);
  private readonly skippedSpans = new Int32Array(SPANS_PER_CALL);
  private touchedCount = 0;
  private readonly touched: Int32Array;

  constructor(
    private readonly trace: Trace,
    private readonly blockSpans = 2 ** 16,
  ) {
    this.touched = new Int32Array(blockSpans);
  }

  updateIndex(isComplete: boolean): void {
    const { count } = this.trace.spans;
    for (let first = this.blocks.at(-1)?.end ?? 0; first < count; first += this.blockSpans) {
      const lookaheadEnd = Math.min(first + LOOKAHEAD_BLOCKS * this.blockSpans, isComplete ? count : Infinity);
      if (lookaheadEnd > count) return;
      this.addBlock(first, Math.min(first + this.blockSpans, count), lookaheadEnd);
    }
  }

  addSums({ sumRows: [from, to] }: SpanBlock, totals: AttributeTotals): void {
    const { attributesId, ns, spans, longestNs } = this.rows;
    for (let row = from; row < to; row++) {
      const at = attributesId[row];
      if (at === ABSENT_ATTRIBUTES) continue;
      totals.ns[at] += ns[row];
      totals.count[at] += spans[row];
      if (longestNs[row] > totals.longestNs[at]) totals.longestNs[at] = longestNs[row];
    }
  }

  /**
   * How many summed spans the block has at the masked attributes, or undefined if any is longer than its row's
   * minimum.
   */
  countUnder(
    block: SpanBlock,
    attributeMask: Uint8Array,
    floorNs: (attributesId: AttributesId) => number,
  ): number | undefined {
    const { attributesId, spans, longestNs } = this.rows;
    let count = 0;
    for (let row = block.sumRows[0]; row < block.sumRows[1]; row++) {
      if (!attributeMask[attributesId[row]]) continue;
      if (longestNs[row] > floorNs(attributesId[row])) return undefined;
      count += spans[row];
    }
    return count;
  }

  private addBlock(first: SpanId, end: SpanId, lookaheadEnd: SpanId): void {
    const { spans, spanAttributes } = this.trace;
    if (this.pending.length < Field.Stride * spanAttributes.count) {
      this.pending = new Float64Array(2 * Field.Stride * spanAttributes.count);
      for (let at = Field.LongestNs; at < this.pending.length; at += Field.Stride) this.pending[at] = -1;
    }
    const [firstSum, firstOutlasting] = [this.rows.count, this.crossBlockSpans.count];
    this.touchedCount = 0;
    for (let from = first; from < end; from += SPANS_PER_CALL) {
      const skippedSpans = this.sum(from, Math.min(end, from + SPANS_PER_CALL), lookaheadEnd);
      for (let index = 0; index < skippedSpans; index++) this.crossBlockSpans.add(this.skippedSpans[index]);
    }
    for (let index = 0; index < this.touchedCount; index++)
      this.rows.moveFromPending(this.touched[index], this.pending);
    this.blocks.push({
      first,
      end,
      startNs: spans.startNs(first),
      maxEndNs: spans.startNs(lookaheadEnd - 1),
      sumRows: [firstSum, this.rows.count],
      crossBlockRows: [firstOutlasting, this.crossBlockSpans.count],
    });
  }

  /** Returns how many cross-block spans it put in `skippedSpans`. Any call in the loop would slow all of it. */
  private sum(first: SpanId, end: SpanId, lookaheadEnd: SpanId): number {
    const { attributesId: attributesIds, link, farLinks, blockStartsNs, offsetNs } = this.trace.spans;
    const { pending, touched, skippedSpans } = this;
    let touchedCount = this.touchedCount | 0;
    let passed = 0;
    for (let span = first | 0, stop = end | 0; span < stop; span++) {
      const attributesId = attributesIds[span];
      // An absent span that is open is taken to end at once.
      const distance = link[span];
      let next = (span + distance) | 0;
      if (distance >= Link.Far) next = farLinks.get(span, distance);
      else if ((distance | getAbsentMask(attributesId)) === Link.Open) next = NONE;
      // Unsigned, an open span's NONE is past any `lookaheadEnd`.
      if (next >>> 0 >= lookaheadEnd >>> 0) {
        skippedSpans[passed++] = span;
        continue;
      }
      const spanNs = getStartNs(blockStartsNs, offsetNs, next) - getStartNs(blockStartsNs, offsetNs, span);
      const at = (attributesId * Field.Stride) | 0;
      pending[at + Field.Count]++;
      pending[at + Field.Ns] += spanNs;
      if (spanNs > pending[at + Field.LongestNs]) {
        if (pending[at + Field.LongestNs] < 0) touched[touchedCount++] = attributesId;
        pending[at + Field.LongestNs] = spanNs;
      }
    }
    this.touchedCount = touchedCount;
    return passed;
  }
}
