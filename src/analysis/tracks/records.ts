import type { TrackRecord } from '../../api/records';
import type { Selection } from '../../api/selection';
import type { Analysis } from '../analysis';
import type { Coroutine } from '../coroutine';
import { forEachRow } from '../coroutine';
import { selectTracks, TrackLifetimes } from './lifetimes';
import type { Measure } from './states';
import { getStates, MEASURES } from './states';
import { getTrackTimes } from './times';

/** The objects of `gclens goroutines --json`, for some of the selection's tracks. */
export function* listTrackRecords(
  analysis: Analysis,
  selection: Selection,
  offset: number,
  limit: number,
): Coroutine<TrackRecord[]> {
  const { trace } = analysis;
  const trackLifetimes = new TrackLifetimes(trace, analysis.getRange(selection));
  const members = (yield* selectTracks(analysis, selection)).subarray(offset, offset + limit);
  const allTimes = yield* getTrackTimes(analysis, selection);
  const records: TrackRecord[] = [];
  // Where only waits are recorded, a track's lifetime and its other states are unknown.
  const hasAllStates = trace.hasAllTrackStates;
  const { states } = getStates(trace);
  const times = new Float64Array(states.length);
  const createMeasurer = (name: Measure): (() => number) => {
    const counted = Int32Array.from(states.keys()).filter((state) => MEASURES[name](states[state]));
    return () => {
      let ns = 0;
      for (let index = 0; index < counted.length; index++) ns += times[counted[index]];
      return ns;
    };
  };
  const ns = Object.fromEntries(Object.keys(MEASURES).map((name) => [name, createMeasurer(name as Measure)]));
  yield* forEachRow(members.length, (index) => {
    const track = members[index];
    allTimes.getTrackTimes(track, times);
    records.push({
      id: trace.tracks.id[track],
      name: trace.strings.getText(trace.tracks.name[track]),
      lifetimeNs: hasAllStates ? trackLifetimes.lifetimeNs(track) : null,
      runningNs: hasAllStates ? ns.runningNs() : null,
      runnableNs: hasAllStates ? ns.runnableNs() : null,
      syscallNs: hasAllStates ? ns.syscallNs() : null,
      blockedNs: ns.blockedNs(),
      assistWorkNs: hasAllStates ? ns.assistWorkNs() : null,
      assistWaitNs: hasAllStates ? ns.assistWaitNs() : null,
      assistRunnableNs: hasAllStates ? ns.assistRunnableNs() : null,
      sweepNs: hasAllStates ? ns.sweepNs() : null,
      gcOverlapNs: hasAllStates ? trackLifetimes.gcOverlapNs(track) : null,
    });
  });
  return records;
}
