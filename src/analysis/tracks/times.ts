import type { Selection, TimeRange } from '../../api/selection';
import { type IdColumn, MAX_NARROW_ID, NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { TrackState } from '../../model/trackState';
import type { TrackId } from '../../model/tracks';
import type { Analysis } from '../analysis';
import { type Coroutine, forEachChunk, memoizeCoroutine } from '../coroutine';
import { getGroupSizes } from '../indexes/grouping';
import { getTrackIndex } from '../indexes/trackIndex';
import { createAttributeMask, scanSpans } from '../selection/scan';
import { getScopeMask, type ScopeCursor } from '../selection/scope';
import { clipSpanNs } from '../time';
import { getStates, MEASURES, type Measure } from './states';

/** A track with this many checkpoints has too many spans to follow each time that its row is shown. */
const BUSY_CHECKPOINTS = 8;

function lookUp(table: Int32Array, keys: IdColumn, values: IdColumn): void {
  for (let row = 0; row < values.length; row++) values[row] = table[keys[row]];
}

/**
 * Time by state, for any track and any group. An array for each of millions of tracks was rejected: most have a few
 * spans, which are walked on demand. Only busy tracks have sums of their own.
 */
class TrackTimes {
  private readonly width: number;
  /** A slot for each name, then one for each busy track. */
  private readonly sums: Float64Array;
  private readonly slotOfTrack: IdColumn;
  private readonly slotOfName = new Map<number, number>();

  constructor(
    private readonly trace: Trace,
    private readonly range: TimeRange,
    private readonly scope: ScopeCursor | undefined,
    private readonly busy: TrackId[],
    groupSizes: Int32Array,
  ) {
    const { tracks } = trace;
    const slots = groupSizes.map((size, name) =>
      size > 0 ? this.slotOfName.set(name, this.slotOfName.size).size - 1 : 0,
    );
    const isNarrow = this.slotOfName.size + busy.length <= MAX_NARROW_ID;
    this.slotOfTrack = isNarrow ? new Uint16Array(tracks.count) : new Uint32Array(tracks.count);
    lookUp(slots, tracks.name, this.slotOfTrack);
    for (const [index, track] of busy.entries()) this.slotOfTrack[track] = this.slotOfName.size + index;
    this.width = getStates(trace).states.length;
    this.sums = new Float64Array((this.slotOfName.size + busy.length) * this.width);
  }

  add(batch: Int32Array, ns: Float64Array, count: number): void {
    const { track, attributesId } = this.trace.spans;
    const { stateByAttributes } = getStates(this.trace);
    const { sums, slotOfTrack, width } = this;
    for (let index = 0; index < count; index++) {
      const span = batch[index];
      const at = (Math.imul(slotOfTrack[track[span]], width) + stateByAttributes[attributesId[span]]) | 0;
      sums[at] += ns[index];
    }
  }

  /** Call it once, after the last `add`. */
  addBusyToGroups(): void {
    for (const track of this.busy) {
      const group = this.getGroupTimes(this.trace.tracks.name[track]);
      for (const [state, ns] of this.getTrackTimes(track).entries()) group[state] += ns;
    }
  }

  getGroupTimes(name: number): Float64Array {
    const slot = this.slotOfName.get(name);
    return slot === undefined ? new Float64Array(this.width) : this.getSlotTimes(slot);
  }

  /** Overwrites and returns `times`. */
  getTrackTimes(track: TrackId, times = new Float64Array(this.width)): Float64Array {
    if (this.slotOfTrack[track] >= this.slotOfName.size) {
      times.set(this.getSlotTimes(this.slotOfTrack[track]));
      return times;
    }
    const { spans, tracks } = this.trace;
    const { stateByAttributes } = getStates(this.trace);
    times.fill(0);
    this.scope?.rewind(track);
    for (let span = tracks.firstSpan[track]; span !== NONE; span = spans.next(span)) {
      const fromNs = Math.max(spans.startNs(span), this.range.fromNs);
      const ns = clipSpanNs(spans.startNs(span), spans.endNs(span), this.range.fromNs, this.range.toNs);
      if (ns <= 0 || spans.trackState(span) === TrackState.NotExist) continue;
      times[stateByAttributes[spans.attributesId[span]]] += Math.max(
        0,
        this.scope?.getSharedNs(track, fromNs, fromNs + ns) ?? ns,
      );
    }
    return times;
  }

  private getSlotTimes(slot: number): Float64Array {
    return this.sums.subarray(slot * this.width, (slot + 1) * this.width);
  }
}

export const getTrackTimes = memoizeCoroutine(
  2,
  function* (analysis: Analysis, selection: Selection): Coroutine<TrackTimes> {
    const { trace } = analysis;
    const { checkpoints } = yield* getTrackIndex(trace);
    const busy = [...checkpoints]
      .filter(([, trackCheckpoints]) => trackCheckpoints.length >= BUSY_CHECKPOINTS)
      .map(([track]) => track);
    const scope = selection.scope && (yield* getScopeMask(trace, selection.scope)).createCursor();
    const times = new TrackTimes(trace, analysis.getRange(selection), scope, busy, yield* getGroupSizes(trace));
    yield* scanSpans(
      analysis,
      selection,
      createAttributeMask(trace, () => true),
      (batch, ns, count) => times.add(batch, ns, count),
    );
    times.addBusyToGroups();
    return times;
  },
);

/** One measure of each of these tracks, which are in ascending order. */
export function* measureTracks(
  analysis: Analysis,
  selection: Selection,
  name: Measure,
  members: Int32Array,
): Coroutine<Float64Array> {
  const { trace } = analysis;
  const { states, stateByAttributes } = getStates(trace);
  const sums = new Float64Array(trace.tracks.count);
  // A fresh page that is read before it is written faults twice.
  yield* forEachChunk(sums.length, (from, to) => sums.fill(0, from, to));
  const attributeMask = createAttributeMask(trace, (attributesId) =>
    MEASURES[name](states[stateByAttributes[attributesId]]),
  );
  yield* scanSpans(analysis, selection, attributeMask, (batch, ns, count) =>
    addByTrack(sums, trace.spans.track, batch, ns, count),
  );
  yield* forEachChunk(members.length, (from, to) => {
    for (let index = from; index < to; index++) sums[index] = sums[members[index]];
  });
  return sums.subarray(0, members.length);
}

function addByTrack(
  sums: Float64Array,
  trackBySpan: Int32Array,
  batch: Int32Array,
  ns: Float64Array,
  count: number,
): void {
  for (let index = 0; index < count; index++) {
    const track = trackBySpan[batch[index]];
    sums[track] += ns[index];
  }
}
