import { createRowSequence } from '../../model/table';
import type { Trace } from '../../model/trace';
import type { TrackId } from '../../model/tracks';
import { capitalizeText } from '../../text/units';
import { getTrackSums, hasAllocationEvents } from '../allocations/events';
import { wrapResult } from '../coroutine';
import { getGroupSizes } from '../indexes/grouping';
import { createPageLink, createTrackLink } from '../links';
import { createLazyTable, defineField, type Field, rankTexts, type TableBuilder } from '../tables/table';
import { createIdFilter, findMatchingStrings } from '../timeline/textMatch';
import { formatGroupTitle } from '../titles';
import { getRuntime } from '../traits';
import { createTimeFields, GC_OVERLAP_HINT, listVisibleMeasures } from './columns';
import { selectTracks, TrackLifetimes } from './lifetimes';
import type { Measure } from './states';
import { getTrackTimes, measureTracks } from './times';

/** Ranks the names that `isUsed` passes, by string id. */
export function rankNames({ strings }: Trace, isUsed: (name: number) => boolean): Int32Array {
  const ids = createRowSequence(strings.count);
  const ranks = rankTexts(Array.from(ids.filter(isUsed), (id) => strings.getText(id)));
  return ids.map((id) => ranks.get(strings.getText(id)) ?? 0);
}

export function createTrackFilter(trace: Trace, text: string): (track: TrackId) => boolean {
  const { tracks } = trace;
  const [names, holdsId] = [findMatchingStrings(trace, text), createIdFilter(text)];
  return (track) => names[tracks.name[track]] > 0 || (holdsId?.(tracks.id[track]) ?? false);
}

interface TrackRow {
  track: TrackId;
  times: Float64Array;
}

export const buildTracksTable: TableBuilder<{ group?: string }> = function* (analysis, selection, { group }) {
  const { trace } = analysis;
  const { tracks, strings } = trace;
  const trackLifetimes = new TrackLifetimes(trace, analysis.getRange(selection));
  const members = yield* selectTracks(analysis, selection, group);
  const times = yield* getTrackTimes(analysis, selection);
  const sizes = yield* getGroupSizes(trace);
  const bytes = hasAllocationEvents(trace) ? yield* getTrackSums(analysis, selection, 'bytes') : undefined;
  const allocationColumns: Field<TrackRow>[] = bytes
    ? [defineField('bytes', 'Allocated', 'bytes', ({ track }) => bytes.getSum(track))]
    : [];
  const lifetimeColumns: Field<TrackRow>[] = [
    defineField('gcOverlapNs', 'GC overlap', 'ns', ({ track }) => trackLifetimes.gcOverlapNs(track), {
      hint: GC_OVERLAP_HINT,
    }),
    defineField('start', 'Start', 'time', ({ track }) => ({
      value: trackLifetimes.startNs(track),
      link: createTrackLink(trace, track),
    })),
  ];
  const fields: Field<TrackRow>[] = [
    defineField('id', capitalizeText(getRuntime(trace).terms.track), 'id', ({ track }) => ({
      value: tracks.id[track],
      link: createTrackLink(trace, track),
    })),
    defineField('name', getRuntime(trace).terms.groupKey, 'text', ({ track }) =>
      formatGroupTitle(strings.getText(tracks.name[track])),
    ),
    ...createTimeFields<TrackRow>(trace).toSpliced(2, 0, ...allocationColumns),
    ...(trace.hasAllTrackStates ? lifetimeColumns : []),
  ];
  const getItem = (index: number): TrackRow => ({ track: members[index], times: times.getTrackTimes(members[index]) });
  return createLazyTable(members.length, getItem, fields, {
    defaultSortColumn: listVisibleMeasures(trace)[0][0],
    link: ({ track }) => createPageLink('track', { row: track }),
    *sortKey(column) {
      if (column === 'id') return (index) => tracks.id[members[index]];
      if (column === 'bytes' && bytes) return (index) => bytes.getSum(members[index]);
      if (column === 'start') return (index) => trackLifetimes.startNs(members[index]);
      if (column === 'name') {
        const ranks = rankNames(trace, (name) => sizes[name] > 0);
        return (index) => ranks[tracks.name[members[index]]];
      }
      const isLifetime = column === 'totalNs' && trace.hasAllTrackStates && !selection.scope;
      if (isLifetime || column === 'gcOverlapNs') {
        const keys = new Float64Array(members.length);
        yield* trackLifetimes.measure(members, isLifetime ? { lifetimesNs: keys } : { gcOverlapsNs: keys });
        return keys;
      }
      return yield* measureTracks(analysis, selection, column as Measure, members);
    },
    filter(text) {
      const matches = createTrackFilter(trace, text);
      return wrapResult((index) => matches(members[index]));
    },
  });
};
