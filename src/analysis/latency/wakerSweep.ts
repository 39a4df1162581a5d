/**
 * Replaces the time of each wait on a lock or channel by what its waker did in that time, through any further waits.
 *
 * Following each wait by itself is quadratic: n goroutines queued on a mutex form a chain of n wakers, and the n waiters
 * of a broadcast share one waker's spans. So all waits are followed at once, from the last span to the first. Each track
 * holds the multiset of intervals in which others wait for it, and passes it on whole, so a span is visited once.
 * Only a wait that ended before the wake-up that leads to it is followed, which rules out a loop.
 */
import FlatQueue from 'flatqueue';
import type { SpanId } from '../../model/spans';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { GcCost, TrackState } from '../../model/trackState';
import type { TrackId } from '../../model/tracks';
import type { TrackIndex } from '../indexes/trackIndex';
import { addCounts, addInterval, getLastEndNs, type IntervalCounts, splitCounts } from './intervalCounts';

interface Waker {
  readonly track: TrackId;
  awaited: IntervalCounts;
  /** Consecutive spans of the track. The last is the one in which `awaited` ends. */
  spanStack: SpanId[];
}

export function isWaitForWaker({ spans, spanAttributes }: Trace, span: SpanId): boolean {
  return spans.trackState(span) === TrackState.Sync && spanAttributes.gcCost[spans.attributesId[span]] === GcCost.None;
}

export class WakerSweep {
  /** The successors of the spans to visit, highest first. The successor of a wait is its wake-up. */
  private readonly queue = new FlatQueue<SpanId>();
  private readonly waitsByWakeUp = new Map<SpanId, IntervalCounts>();
  private readonly wakers = new Map<TrackId, Waker>();

  /** `visitSpan` receives each span at which chains of wakers end, with the awaited intervals within it. */
  constructor(
    private readonly trace: Trace,
    private readonly index: TrackIndex,
    private readonly visitSpan: (span: SpanId, awaited: IntervalCounts) => void,
  ) {}

  /** Adds `count` copies of a part of the wait that `wakeUp` ended. Call it before the first `advance`. */
  addWait(wakeUp: SpanId, fromNs: number, toNs: number, count: number): void {
    const known = this.waitsByWakeUp.get(wakeUp);
    if (!known) this.queue.push(wakeUp, -wakeUp);
    this.waitsByWakeUp.set(wakeUp, addInterval(known, fromNs, toNs, count));
  }

  /** Visits one span. Returns false if none was left. */
  advance(): boolean {
    const { spans } = this.trace;
    const successor = this.queue.pop();
    if (successor === undefined) return false;
    while (this.queue.peek() === successor) this.queue.pop();
    let waits = this.waitsByWakeUp.get(successor);
    const owner = this.wakers.get(spans.track[successor]);
    const span = owner?.spanStack.at(-1);
    if (owner && span !== undefined && spans.next(span) === successor) {
      const awaited = this.takeAwaited(owner, span);
      if (isWaitForWaker(this.trace, span)) waits = addCounts(waits, awaited);
      else this.visitSpan(span, awaited);
      this.enqueueLastSpan(owner, successor);
    }
    if (waits) this.passToWaker(waits, successor);
    return true;
  }

  private passToWaker(waits: IntervalCounts, wakeUp: SpanId): void {
    const { spans } = this.trace;
    const wakerSpan = spans.findWaker(wakeUp);
    if (wakerSpan === NONE) return;
    const track = spans.track[wakerSpan];
    const waker = this.wakers.get(track) ?? { track, awaited: undefined, spanStack: [] };
    waker.awaited = addCounts(waker.awaited, waits);
    this.wakers.set(track, waker);
    this.enqueueLastSpan(waker, wakeUp);
  }

  private takeAwaited(waker: Waker, span: SpanId): IntervalCounts {
    const [before, within] = splitCounts(waker.awaited, this.trace.spans.startNs(span));
    waker.awaited = before;
    return within;
  }

  /** A span that had not ended before `position` is visited at once, and never followed. */
  private enqueueLastSpan(waker: Waker, position: SpanId): void {
    for (let span = this.findLastSpan(waker); span !== NONE; span = this.findLastSpan(waker)) {
      const successor = this.trace.spans.next(span);
      if (successor !== NONE && successor < position) {
        this.queue.push(successor, -successor);
        return;
      }
      this.visitSpan(span, this.takeAwaited(waker, span));
    }
    this.wakers.delete(waker.track);
  }

  /** NONE if nothing is awaited after the track's start. */
  private findLastSpan(waker: Waker): SpanId {
    if (!waker.awaited) return NONE;
    const { spans } = this.trace;
    const { spanStack } = waker;
    const endNs = getLastEndNs(waker.awaited);
    while (spanStack.length > 0 && spans.startNs(spanStack[spanStack.length - 1]) >= endNs) spanStack.pop();
    if (spanStack.length === 0 || spans.endNs(spanStack[spanStack.length - 1]) < endNs)
      waker.spanStack = this.index.listSpansBefore(waker.track, endNs);
    return waker.spanStack.at(-1) ?? NONE;
  }
}
