/** The collector's spans are a few percent of a trace, and several tabs scan only those for each new range. */
import type { AttributesId } from '../../model/spanAttributes';
import type { Trace } from '../../model/trace';
import { GcCost, isOnCpu, TrackState } from '../../model/trackState';
import { memoizeByOwner } from '../coroutine';
import type { SpanBlock } from '../indexes/spanAggregates';

/** A list of more of a block's spans than this would save little time for its memory. */
const MAX_LISTED_FRACTION = 1 / 4;

function isGcSpan({ spanAttributes }: Trace, attributesId: AttributesId): boolean {
  const trackState = spanAttributes.trackState[attributesId];
  return (
    spanAttributes.gcCost[attributesId] !== GcCost.None || (isOnCpu(trackState) && trackState !== TrackState.Running)
  );
}

/** Each block's spans that have a GC cost or are a mark worker's, listed on first use. At most 1 byte a span. */
class GcSpanIndex {
  private readonly isGc: Uint8Array;
  private readonly spansByBlock = new Map<SpanBlock, Int32Array | undefined>();
  private scratch = new Int32Array(0);

  constructor(private readonly trace: Trace) {
    this.isGc = new Uint8Array(trace.spanAttributes.count).map((_, id) => Number(isGcSpan(trace, id)));
  }

  /** Whether every span at the masked attributes is in the lists. */
  covers(attributeMask: Uint8Array): boolean {
    return attributeMask.every((isMasked, id) => isMasked <= this.isGc[id]);
  }

  /** Undefined if the block has too many. */
  getSpans(block: SpanBlock): Int32Array | undefined {
    if (!this.spansByBlock.has(block)) this.spansByBlock.set(block, this.listSpans(block));
    return this.spansByBlock.get(block);
  }

  private listSpans({ first, end }: SpanBlock): Int32Array | undefined {
    if (this.scratch.length < end - first) this.scratch = new Int32Array(end - first);
    const { isGc, scratch } = this;
    const { attributesId } = this.trace.spans;
    let count = 0;
    for (let span = first | 0, stop = end | 0; span < stop; span++) {
      scratch[count] = span;
      count = (count + isGc[attributesId[span]]) | 0;
    }
    return count <= (end - first) * MAX_LISTED_FRACTION ? scratch.slice(0, count) : undefined;
  }
}

/** Call it only once the trace is complete. */
export const getGcSpanIndex = memoizeByOwner((trace: Trace) => new GcSpanIndex(trace));
