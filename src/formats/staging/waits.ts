import { ABSENT_ATTRIBUTES, type AttributesId } from '../../model/spanAttributes';
import { MAX_STAGED_SPANS, NO_PROC, packStateChange, STAGED_SPANS_GUARD, stageSpan } from '../../model/spans';
import { Table } from '../../model/table';
import type { Trace } from '../../model/trace';
import { TrackState } from '../../model/trackState';
import type { TrackId } from '../../model/tracks';
import { StagedInstants } from './instants';
import { sortByStart } from './timeOrder';

const MAX_OVERFLOW_TRACKS = 32;

/** Waits in any order, for `writeWaits`. 24 bytes a row. */
export class StagedWaits extends Table {
  startNs = new Float64Array(0);
  endNs = new Float64Array(0);
  track = new Int32Array(0);
  attributesId = new Int32Array(0);

  add(startNs: number, endNs: number, track: TrackId, attributesId: AttributesId): void {
    const row = this.addRow();
    this.startNs[row] = startNs;
    this.endNs[row] = endNs;
    this.track[row] = track;
    this.attributesId[row] = attributesId;
  }
}

/** Moves a wait that overlaps an earlier one of its thread to an overflow track, so that neither loses time. */
function assignOverflowTracks({ tracks }: Trace, waits: StagedWaits, byStart: Int32Array): void {
  const freeAtNs = new Array<number>(tracks.count).fill(Number.NEGATIVE_INFINITY);
  const overflowTracks = new Map<TrackId, TrackId>();
  for (const row of byStart) {
    let track = waits.track[row];
    for (let depth = 0; freeAtNs[track] > waits.startNs[row]; depth++) {
      if (depth >= MAX_OVERFLOW_TRACKS || !overflowTracks.has(track))
        overflowTracks.set(track, tracks.add(tracks.id[track], tracks.name[track]));
      track = overflowTracks.get(track) as TrackId;
    }
    waits.track[row] = track;
    freeAtNs[track] = waits.endNs[row];
  }
}

/** Drains `waits` into `trace.spans`, with NotExist spans between them. */
export function writeWaits(trace: Trace, waits: StagedWaits): void {
  const { spanAttributes, spans } = trace;
  const { startNs, endNs, track, attributesId } = waits;
  const byStart = sortByStart({ startNs, endNs, owner: track }, waits.count, 1);
  waits.count = 0;
  assignOverflowTracks(trace, waits, byStart);
  const ends = new StagedInstants();
  for (const row of byStart) if (endNs[row] > startNs[row]) ends.add(endNs[row], row, 0);
  const byEnd = ends.drain().map((index) => ends.owner[index]);

  let stagedCount = 0;
  const addSpan = (row: number, isEnd: boolean): void => {
    const state = spanAttributes.trackState[attributesId[row]];
    if (isEnd)
      stageSpan(
        stagedCount++,
        track[row],
        endNs[row],
        ABSENT_ATTRIBUTES,
        NO_PROC,
        packStateChange(state, TrackState.NotExist),
      );
    else
      stageSpan(
        stagedCount++,
        track[row],
        startNs[row],
        attributesId[row],
        NO_PROC,
        packStateChange(TrackState.NotExist, state),
      );
    if (stagedCount < MAX_STAGED_SPANS) return;
    spans.append(stagedCount);
    stagedCount = 0;
  };
  let endedCount = 0;
  const endWaitsUntil = (timeNs: number): void => {
    while (endedCount < byEnd.length && endNs[byEnd[endedCount]] <= timeNs) addSpan(byEnd[endedCount++], true);
  };
  STAGED_SPANS_GUARD.runExclusive(() => {
    for (const row of byStart) {
      endWaitsUntil(startNs[row]);
      addSpan(row, false);
      if (endNs[row] === startNs[row]) addSpan(row, true);
    }
    endWaitsUntil(Number.POSITIVE_INFINITY);
    spans.append(stagedCount);
  });
}
