import type { Selection, TimeRange } from '../../api/selection';
import { ABSENT_ATTRIBUTES } from '../../model/spanAttributes';
import { getStartNs } from '../../model/spans';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { TrackState, WakeReason } from '../../model/trackState';
import type { TrackId } from '../../model/tracks';
import type { Analysis } from '../analysis';
import { type Coroutine, forEachChunk, memoizeCoroutine } from '../coroutine';
import { sumValues } from '../distribution';
import { type Coverage, getCycleCoverage } from '../indexes/coverage';
import { filterRows, findRowsByName, selectRows } from '../indexes/grouping';
import { IncrementalSort } from '../indexes/incrementalSort';
import { getScopeMask } from '../selection/scope';
import { getOverlapNs, overlapsRange } from '../time';
import { getRuntime } from '../traits';

const RUN_TRACKS = 2 ** 11;

/** When tracks began and ended, and how much of that lies in a range. */
export class TrackLifetimes {
  private readonly cycles: Coverage;
  private readonly created: number | undefined;

  constructor(
    private readonly trace: Trace,
    private readonly range: TimeRange,
  ) {
    this.cycles = getCycleCoverage(trace);
    this.created = trace.strings.find(WakeReason.created);
  }

  startNs(track: TrackId): number {
    const first = this.trace.tracks.firstSpan[track];
    return first === NONE ? this.range.fromNs : this.trace.spans.startNs(first);
  }

  endNs(track: TrackId): number {
    const { spans, tracks } = this.trace;
    return this.hasEnded(track) ? spans.startNs(tracks.lastSpan[track]) : spans.openEndNs;
  }

  isInRange(track: TrackId): boolean {
    return overlapsRange(this.startNs(track), this.endNs(track), this.range);
  }

  /** It was created and it exited, both in the range. */
  isComplete(track: TrackId): boolean {
    const { spans, spanAttributes, tracks } = this.trace;
    // A goroutine that blocked forever ends in another NotExist attribute row.
    const hasExited = this.hasEnded(track) && spans.attributesId[tracks.lastSpan[track]] === ABSENT_ATTRIBUTES;
    if (!hasExited || spanAttributes.reason[spans.attributesId[tracks.firstSpan[track]]] !== this.created) return false;
    // A track that is carried into a window begins 1 ns before it, and so before any range.
    return this.startNs(track) >= this.range.fromNs && this.endNs(track) <= this.range.toNs;
  }

  lifetimeNs(track: TrackId): number {
    return getOverlapNs(this.startNs(track), this.endNs(track), this.range);
  }

  gcOverlapNs(track: TrackId): number {
    const { fromNs, toNs } = this.range;
    return this.cycles.getCoveredNs(Math.max(fromNs, this.startNs(track)), Math.min(toNs, this.endNs(track)));
  }

  /** Writes the start and end of each of these tracks, clipped to the range, to the front of `run`. */
  private read(run: Float64Array, members: Int32Array | undefined, from: number, to: number): void {
    const { firstSpan, lastSpan } = this.trace.tracks;
    const { attributesId, blockStartsNs, offsetNs } = this.trace.spans;
    const { trackState } = this.trace.spanAttributes;
    const fromNs = +this.range.fromNs;
    const toNs = +this.range.toNs;
    for (let index = from, at = 0; index < to; index++, at += 2) {
      const track = members === undefined ? index : members[index];
      const last = lastSpan[track];
      const startNs = last < 0 ? fromNs : getStartNs(blockStartsNs, offsetNs, firstSpan[track]);
      const endNs =
        last < 0 || trackState[attributesId[last]] !== TrackState.NotExist
          ? toNs
          : getStartNs(blockStartsNs, offsetNs, last);
      run[at] = Math.max(startNs, fromNs);
      run[at + 1] = Math.min(endNs, toNs);
    }
  }

  /**
   * Returns the total GC overlap of these tracks, or of all, and fills those arrays that are given with a figure for
   * each of them.
   */
  *measure(
    members?: Int32Array,
    into: { lifetimesNs?: Float64Array; gcOverlapsNs?: Float64Array } = {},
  ): Coroutine<number> {
    const scratch = new Float64Array(Math.min(RUN_TRACKS, members?.length ?? RUN_TRACKS));
    const boundsNs = new Float64Array(2 * scratch.length);
    let totalNs = 0;
    const step = (from: number, to: number): void => {
      const overlapsNs = into.gcOverlapsNs?.subarray(from, to) ?? scratch.subarray(0, to - from);
      this.read(boundsNs, members, from, to);
      this.cycles.measure(boundsNs, overlapsNs);
      totalNs += sumValues(overlapsNs);
      if (into.lifetimesNs) fillLengths(boundsNs, into.lifetimesNs.subarray(from, to));
    };
    yield* forEachChunk(members?.length ?? this.trace.tracks.count, step, RUN_TRACKS);
    return totalNs;
  }

  /** Shortest first, with their total GC overlap from the same pass. Sorts `members` in place. */
  *sortByLifetime(members: Int32Array): Coroutine<{ order: IncrementalSort; gcOverlapNs: number }> {
    const lifetimesNs = new Float64Array(members.length);
    const gcOverlapNs = yield* this.measure(members, { lifetimesNs });
    return { order: new IncrementalSort(lifetimesNs, members), gcOverlapNs };
  }

  private hasEnded(track: TrackId): boolean {
    const last = this.trace.tracks.lastSpan[track];
    return last !== NONE && this.trace.spans.trackState(last) === TrackState.NotExist;
  }
}

function fillLengths(boundsNs: Float64Array, lengthsNs: Float64Array): void {
  for (let at = 0; at < lengthsNs.length; at++) lengthsNs[at] = Math.max(0, boundsNs[2 * at + 1] - boundsNs[2 * at]);
}

function listVisibleTracks({ tracks: { name, count } }: Trace, hidden: Uint8Array | undefined): Int32Array {
  const kept = new Int32Array(count);
  let size = 0;
  for (let track = 0; track < count; track++) if (!hidden?.[name[track]]) kept[size++] = track;
  return kept.subarray(0, size);
}

function getTracerNameMask(trace: Trace): Uint8Array {
  const { strings } = trace;
  return new Uint8Array(strings.count).map((_, name) => Number(getRuntime(trace).isRecorder(strings.getText(name))));
}

/** The selection's tracks, in order of appearance; with `group`, those of that name alone. */
export const selectTracks = memoizeCoroutine(
  2,
  function* (analysis: Analysis, selection: Selection, group?: string): Coroutine<Int32Array> {
    const { trace } = analysis;
    const { tracks } = trace;
    const trackLifetimes = new TrackLifetimes(trace, analysis.getRange(selection));
    const mask = selection.scope && (yield* getScopeMask(trace, selection.scope));
    const hidden = selection.hideTracer && group === undefined ? getTracerNameMask(trace) : undefined;
    // A window also has tracks for the goroutines that blocked forever before it.
    const isPartial = selection.range !== undefined || trace.range.fromNs > 0;
    if (!mask && !isPartial) {
      return group === undefined ? listVisibleTracks(trace, hidden) : yield* findRowsByName(trace, 'tracks', group);
    }
    const isSelected = (track: TrackId): boolean =>
      !hidden?.[tracks.name[track]] &&
      (!mask || mask.hasTrack(track)) &&
      (!isPartial || trackLifetimes.isInRange(track));
    if (group === undefined) return yield* selectRows(tracks.count, isSelected);
    return yield* filterRows(yield* findRowsByName(trace, 'tracks', group), isSelected);
  },
);
