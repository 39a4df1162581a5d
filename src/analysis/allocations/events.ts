import type { Selection } from '../../api/selection';
import { NONE, Table } from '../../model/table';
import type { Trace } from '../../model/trace';
import type { TrackId } from '../../model/tracks';
import type { Analysis } from '../analysis';
import { type Coroutine, forEachRow, memoizeCoroutine } from '../coroutine';
import { createAttributor, findMarkerRows, findRecorderTracks } from '../profiles/samples';
import { createAttributeMask, scanSpans } from '../selection/scan';
import { createScopeFilter } from '../selection/scope';
import { type TrackEvents, TrackSums } from './trackSums';

/** The bytes that each track allocated, in order of time: from the heap's rises, or else from samples. */
export function getAllocationEvents({ heapAllocations, heapBytes, allocationSamples }: Trace): TrackEvents {
  const { count, track, bytes } = heapAllocations;
  return count > 0 ? { count, timeNs: heapBytes.timeNs, track, value: bytes } : allocationSamples;
}

export function hasAllocationEvents(trace: Trace): boolean {
  return getAllocationEvents(trace).count > 0;
}

/** 20 bytes a row. */
class TrackEventTable extends Table implements TrackEvents {
  timeNs = new Float64Array(0);
  track = new Int32Array(0);
  value = new Float64Array(0);

  add(timeNs: number, track: TrackId, value: number): void {
    const row = this.addRow();
    this.timeNs[row] = timeNs;
    this.track[row] = track;
    this.value[row] = value;
  }
}

/** Visits the rows of `getAllocationEvents` that are in the selection. */
export function* forEachAllocation(
  analysis: Analysis,
  selection: Selection,
  visit: (timeNs: number, track: TrackId, bytes: number) => void,
): Coroutine<void> {
  const { trace } = analysis;
  const events = getAllocationEvents(trace);
  const { timeNs, track, value } = events;
  const [from, to] = findMarkerRows(events, analysis.getRange(selection));
  const isInScope = yield* createScopeFilter(trace, selection.scope);
  const hiddenTracks = selection.hideTracer ? findRecorderTracks(trace) : undefined;
  yield* forEachRow(to - from, (offset) => {
    const row = from + offset;
    const isHidden = track[row] !== NONE && hiddenTracks?.[track[row]];
    if (value[row] > 0 && !isHidden && isInScope(track[row], timeNs[row])) visit(timeNs[row], track[row], value[row]);
  });
}

/** Visits the selection's spans of the GC blocking profile. */
export function* forEachGcWait(
  analysis: Analysis,
  selection: Selection,
  visit: (timeNs: number, track: TrackId, ns: number) => void,
): Coroutine<void> {
  const { trace } = analysis;
  const attribute = createAttributor(trace, selection, 'gc');
  const mask = createAttributeMask(trace, (attributesId) => attribute(attributesId) !== undefined);
  yield* scanSpans(analysis, selection, mask, (batch, ns, count) => {
    for (let index = 0; index < count; index++)
      visit(trace.spans.startNs(batch[index]), trace.spans.track[batch[index]], ns[index]);
  });
}

/** The selection's allocated bytes, or its time in the GC blocking profile, for sums over intervals of a track. */
export const getTrackSums = memoizeCoroutine(
  2,
  function* (analysis: Analysis, selection: Selection, measure: 'bytes' | 'paidNs'): Coroutine<TrackSums> {
    const events = new TrackEventTable();
    const forEachEvent = measure === 'bytes' ? forEachAllocation : forEachGcWait;
    yield* forEachEvent(analysis, selection, (timeNs, track, value) => events.add(timeNs, track, value));
    return yield* TrackSums.create(events, analysis.trace.tracks.count);
  },
);
