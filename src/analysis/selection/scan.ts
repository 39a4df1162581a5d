import type { Scope, Selection, TimeRange } from '../../api/selection';
import { ScratchGuard } from '../../model/scratchGuard';
import type { AttributesId } from '../../model/spanAttributes';
import { getNextSpan, Link } from '../../model/spanLinks';
import { getStartNs, type SpanId, type SpanTable } from '../../model/spans';
import { FLOAT_ZERO, NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { TrackState } from '../../model/trackState';
import { type Analysis, clipRange } from '../analysis';
import { type Coroutine, memoizeByOwner, memoizeCoroutine } from '../coroutine';
import { AttributeTotals, type RowRange, type SpanBlock } from '../indexes/spanAggregates';
import { clipSpanNs } from '../time';
import { getGcSpanIndex } from './gcSpans';
import { getScopeMask, type ScopeCursor } from './scope';

/** Spans in order of start, each with its selected time. The arrays are reused for the next batch. */
export type SpanBatch = (spans: Int32Array, ns: Float64Array, count: number) => void;

/** Marks the attribute rows that pass the test, for `scanSpans`. */
export function createAttributeMask(
  { spanAttributes }: Trace,
  test: (attributesId: AttributesId) => boolean,
): Uint8Array {
  const attributeMask = new Uint8Array(spanAttributes.count);
  for (let attributesId = 0; attributesId < spanAttributes.count; attributesId++)
    if (spanAttributes.trackState[attributesId] !== TrackState.NotExist && test(attributesId))
      attributeMask[attributesId] = 1;
  return attributeMask;
}

/** A batch and its columns stay in the processor's cache from one loop over it to the next. */
const BATCH_SPANS = 2 ** 11;
const KEPT = new Int32Array(BATCH_SPANS);
const KEPT_NS = new Float64Array(BATCH_SPANS);
const MARKS = new Uint8Array(BATCH_SPANS);
const BATCH_GUARD = new ScratchGuard('the batch of scanSpans');

/**
 * Moves the marked spans to the front. Marking is a loop of its own, so that its loads need not wait for each other.
 */
function keepMarked(candidates: number): number {
  let count = 0;
  for (let index = 0; index < candidates; index++) {
    KEPT[count] = KEPT[index];
    count = (count + MARKS[index]) | 0;
  }
  return count;
}

class Clipper {
  private readonly spans: SpanTable;
  private readonly fromNs: number = FLOAT_ZERO;
  private readonly toNs: number = FLOAT_ZERO;
  private readonly openEndNs: number = FLOAT_ZERO;
  /** The first span that starts in the range. */
  private readonly firstSpan: SpanId;

  constructor(
    readonly analysis: Analysis,
    range: TimeRange,
    private readonly attributeMask: Uint8Array,
    private readonly scope: ScopeCursor | undefined,
    private readonly visit: SpanBatch,
  ) {
    this.spans = analysis.trace.spans;
    // A JVM's wait may have begun before the recording. A range that begins with the recording holds all of it.
    this.fromNs = range.fromNs === 0 ? -Infinity : range.fromNs;
    this.toNs = range.toNs;
    this.openEndNs = this.spans.openEndNs;
    this.firstSpan = this.spans.findFirstFrom(this.fromNs);
  }

  clipBlock({ first, end }: SpanBlock): void {
    for (let from = first; from < end; from += BATCH_SPANS) {
      const to = Math.min(end, from + BATCH_SPANS);
      this.clip(to <= this.firstSpan ? this.filterEarlierSpans(from, to) : this.filterByMask(from, to));
    }
  }

  clipRows(rows: Int32Array, [first, end]: RowRange): void {
    for (let from = first; from < end; from += BATCH_SPANS) {
      this.clip(this.filterRowsByMask(rows, from, Math.min(end, from + BATCH_SPANS)));
    }
  }

  private filterByMask(from: SpanId, to: SpanId): number {
    const { attributeMask } = this;
    const { attributesId } = this.spans;
    let count = 0;
    for (let span = from | 0, end = to | 0; span < end; span++) {
      KEPT[count] = span;
      count = (count + attributeMask[attributesId[span]]) | 0;
    }
    return count;
  }

  /** `filterByMask` for spans that start before the range. Most end before it too, which their links show. */
  private filterEarlierSpans(from: SpanId, to: SpanId): number {
    const { attributeMask } = this;
    const { attributesId, link } = this.spans;
    const minLink = Math.min(Link.Far, this.firstSpan - to);
    let count = 0;
    for (let span = from | 0, end = to | 0; span < end; span++) {
      if (link[span] < minLink && link[span] !== Link.Open) continue;
      KEPT[count] = span;
      count = (count + attributeMask[attributesId[span]]) | 0;
    }
    return count;
  }

  private filterRowsByMask(rows: Int32Array, from: number, to: number): number {
    const { attributeMask } = this;
    const { attributesId } = this.spans;
    let count = 0;
    for (let row = from; row < to; row++) {
      KEPT[count] = rows[row];
      count += attributeMask[attributesId[rows[row]]];
    }
    return count;
  }

  private clip(candidates: number): void {
    const { scope } = this;
    scope?.markInScope(KEPT, candidates, this.spans.track, MARKS);
    const count = this.clipToRange(scope ? keepMarked(candidates) : candidates);
    this.visit(KEPT, KEPT_NS, scope ? this.clipToScope(scope, count) : count);
  }

  private clipToRange(candidates: number): number {
    const { link, farLinks, blockStartsNs, offsetNs } = this.spans;
    // The signs tell V8 to unbox these once, before the loop.
    const fromNs = +this.fromNs;
    const toNs = +this.toNs;
    const openEndNs = +this.openEndNs;
    let count = 0;
    for (let index = 0; index < candidates; index++) {
      const span: SpanId = KEPT[index];
      const next = getNextSpan(link, farLinks, span);
      const startNs = getStartNs(blockStartsNs, offsetNs, span);
      const endNs = next < 0 ? openEndNs : getStartNs(blockStartsNs, offsetNs, next);
      const keptNs = clipSpanNs(startNs, endNs, fromNs, toNs);
      if (keptNs < 0) continue;
      KEPT[count] = span;
      KEPT_NS[count++] = keptNs;
    }
    return count;
  }

  private clipToScope(scope: ScopeCursor, candidates: number): number {
    const { fromNs } = this;
    const { track, blockStartsNs, offsetNs } = this.spans;
    let count = 0;
    for (let index = 0; index < candidates; index++) {
      const span: SpanId = KEPT[index];
      const startNs = Math.max(fromNs, getStartNs(blockStartsNs, offsetNs, span));
      const sharedNs = scope.getSharedNs(track[span], startNs, startNs + KEPT_NS[index]);
      if (sharedNs < 0) continue;
      KEPT[count] = span;
      KEPT_NS[count++] = sharedNs;
    }
    return count;
  }
}

const getCrossBlockEndCache = memoizeByOwner((_analysis: Analysis) => new Map<SpanBlock, number>());

/** When the last of the block's cross-block spans ends. That is known only once the trace is complete. */
function getCrossBlockEndNs(analysis: Analysis, block: SpanBlock): number {
  if (!analysis.complete) return Infinity;
  const cache = getCrossBlockEndCache(analysis);
  const endNs =
    cache.get(block) ??
    findLastEndNs(analysis.trace.spans, analysis.spanAggregates.crossBlockSpans.rows, block.crossBlockRows);
  cache.set(block, endNs);
  return endNs;
}

function findLastEndNs(spans: SpanTable, rows: Int32Array, [first, end]: RowRange): number {
  let lastNext = 0;
  for (let row = first; row < end; row++) {
    const next = spans.next(rows[row]);
    if (next === NONE) return Infinity;
    lastNext = Math.max(lastNext, next);
  }
  return spans.startNs(lastNext);
}

/**
 * Visits the selection's spans of the masked attributes. Where a block lies wholly in the range, `useSums` may stand in for
 * all but its cross-block spans, and says if it did.
 */
export function* scanSpans(
  analysis: Analysis,
  selection: Selection,
  attributeMask: Uint8Array,
  visit: SpanBatch,
  useSums?: (block: SpanBlock) => boolean,
): Coroutine<void> {
  const mask = selection.scope && (yield* getScopeMask(analysis.trace, selection.scope));
  const range = mask ? clipRange(mask.bounds, analysis.getRange(selection)) : analysis.getRange(selection);
  const clipper = new Clipper(analysis, range, attributeMask, mask?.createCursor(), visit);
  const { spanAggregates } = analysis;
  const gcSpanIndex = analysis.complete ? getGcSpanIndex(analysis.trace) : undefined;
  const isGcOnly = gcSpanIndex?.covers(attributeMask);
  const sumsNoMaskedSpan = (block: SpanBlock): boolean =>
    spanAggregates.countUnder(block, attributeMask, () => -1) === 0;
  for (const block of spanAggregates.blocks) {
    if (block.startNs > range.toNs) break;
    if (block.maxEndNs < range.fromNs && getCrossBlockEndNs(analysis, block) < range.fromNs) continue;
    const isInside = !mask && block.startNs >= range.fromNs && block.maxEndNs <= range.toNs;
    BATCH_GUARD.acquire();
    try {
      if (block.maxEndNs < range.fromNs || (isInside && useSums?.(block)) || sumsNoMaskedSpan(block)) {
        clipper.clipRows(spanAggregates.crossBlockSpans.rows, block.crossBlockRows);
      } else {
        const gcSpans = isGcOnly ? gcSpanIndex?.getSpans(block) : undefined;
        if (gcSpans) clipper.clipRows(gcSpans, [0, gcSpans.length]);
        else clipper.clipBlock(block);
      }
    } finally {
      BATCH_GUARD.release();
    }
    yield;
  }
}

const sumByAttributes = memoizeCoroutine(
  8,
  function* (analysis: Analysis, range: TimeRange, scope?: Scope): Coroutine<AttributeTotals> {
    const { trace, spanAggregates } = analysis;
    const totals = new AttributeTotals(trace.spanAttributes.count);
    const add: SpanBatch = (spans, ns, count) => {
      const { attributesId } = trace.spans;
      for (let index = 0; index < count; index++) totals.add(attributesId[spans[index]], ns[index], 1, ns[index]);
    };
    const allAttributesMask = createAttributeMask(trace, () => true);
    yield* scanSpans(analysis, { range, scope }, allAttributesMask, add, (block) => {
      spanAggregates.addSums(block, totals);
      return true;
    });
    return totals;
  },
);

export function getAttributeTotals(analysis: Analysis, selection: Selection): Coroutine<AttributeTotals> {
  return sumByAttributes(analysis, analysis.getRange(selection), selection.scope);
}
