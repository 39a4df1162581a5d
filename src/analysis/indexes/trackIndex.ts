import { findFirstIndex } from '../../model/search';
import type { SpanId } from '../../model/spans';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import type { TrackId } from '../../model/tracks';
import { type Coroutine, forEachChunk, memoizeCoroutine } from '../coroutine';

/** The mean sampling stride, in spans. It varies, or tracks that alternate could always be missed. */
const MEAN_STEP = 32;
/** A track that is sampled fewer times has too few spans to need checkpoints. */
const MIN_VISIT_COUNT = 4;

/** About every 64th span of each track that has many, to enter its chain of spans at any time. */
export class TrackIndex {
  readonly checkpoints = new Map<TrackId, SpanId[]>();

  constructor(private readonly trace: Trace) {}

  /** The track's span at this time; its first if it began later; NONE if it has none. */
  findSpan(track: TrackId, timeNs: number): SpanId {
    const { spans } = this.trace;
    let span = this.findCheckpoint(track, timeNs);
    while (span !== NONE && spans.next(span) !== NONE && spans.endNs(span) <= timeNs) span = spans.next(span);
    return span;
  }

  /** The last few spans of the track that start before `timeNs`, in order. Spans have no link to the previous one. */
  listSpansBefore(track: TrackId, timeNs: number): SpanId[] {
    const { spans } = this.trace;
    const listed: SpanId[] = [];
    for (
      let span = this.findCheckpoint(track, timeNs);
      span !== NONE && spans.startNs(span) < timeNs;
      span = spans.next(span)
    )
      listed.push(span);
    return listed;
  }

  /** The last checkpoint that starts before `timeNs`, or else the track's first span. */
  private findCheckpoint(track: TrackId, timeNs: number): SpanId {
    const { spans, tracks } = this.trace;
    const checkpoints = this.checkpoints.get(track);
    const after = checkpoints
      ? findFirstIndex(checkpoints.length, (index) => spans.startNs(checkpoints[index]) >= timeNs)
      : 0;
    return checkpoints && after > 0 ? checkpoints[after - 1] : tracks.firstSpan[track];
  }
}

export const getTrackIndex = memoizeCoroutine(1, function* (trace: Trace): Coroutine<TrackIndex> {
  const index = new TrackIndex(trace);
  const visitCounts = new Uint8Array(trace.tracks.count);
  yield* forEachChunk(trace.spans.count, (from, to) => addCheckpoints(index, trace.spans.track, visitCounts, from, to));
  return index;
});

function addCheckpoints(
  index: TrackIndex,
  trackBySpan: Int32Array,
  visitCounts: Uint8Array,
  from: number,
  to: number,
): void {
  for (let span = from; span < to; span += 1 + ((Math.imul(span, 0x9e3779b1) >>> 16) & (2 * MEAN_STEP - 1))) {
    const track = trackBySpan[span];
    if (++visitCounts[track] < MIN_VISIT_COUNT) continue;
    visitCounts[track] = MIN_VISIT_COUNT - 2;
    const trackCheckpoints = index.checkpoints.get(track);
    if (trackCheckpoints) trackCheckpoints.push(span);
    else index.checkpoints.set(track, [span]);
  }
}
