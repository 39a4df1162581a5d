import type { Distribution } from '../../api/records';
import type { Selection } from '../../api/selection';
import { sumByGroup } from '../allocations/allocations';
import { hasAllocationEvents } from '../allocations/events';
import type { Analysis } from '../analysis';
import type { Coroutine } from '../coroutine';
import { memoizeCoroutine } from '../coroutine';
import { getDistribution } from '../distribution';
import { getGroupSizes } from '../indexes/grouping';
import { createPageLink } from '../links';
import type { Field, TableBuilder } from '../tables/table';
import { createListTable, defineField } from '../tables/table';
import { formatGroupTitle } from '../titles';
import { getRuntime } from '../traits';
import { createTimeFields, GC_OVERLAP_HINT, listVisibleMeasures } from './columns';
import { selectTracks, TrackLifetimes } from './lifetimes';
import { MEASURES, sumStateTimes } from './states';
import { getTrackTimes } from './times';
export interface Group {
  name: string;
  times: Float64Array;
  gcOverlapNs: number;
  lifetimes: Distribution;
}

export function* getGroup(analysis: Analysis, selection: Selection, name: string): Coroutine<Group> {
  const { trace } = analysis;
  const trackLifetimes = new TrackLifetimes(trace, analysis.getRange(selection));
  const members = (yield* selectTracks(analysis, selection, name)).slice();
  const { order, gcOverlapNs } = yield* trackLifetimes.sortByLifetime(members);
  const times = (yield* getTrackTimes(analysis, selection)).getGroupTimes(trace.strings.find(name) ?? -1);
  return { name, times, gcOverlapNs, lifetimes: yield* getDistribution(order) };
}

const listGroups = memoizeCoroutine(2, function* (analysis: Analysis, selection: Selection): Coroutine<Group[]> {
  const groups: Group[] = [];
  for (const [id, size] of (yield* getGroupSizes(analysis.trace)).entries()) {
    const name = analysis.trace.strings.getText(id);
    if (size === 0 || (selection.hideTracer && getRuntime(analysis.trace).isRecorder(name))) continue;
    const group = yield* getGroup(analysis, selection, name);
    if (group.lifetimes.count > 0) groups.push(group);
  }
  const getRunningNs = ({ times }: Group): number => sumStateTimes(analysis.trace, times, MEASURES.runningNs);
  return groups.sort((a, b) => getRunningNs(b) - getRunningNs(a));
});

export const buildGroupsTable: TableBuilder = function* (analysis, selection) {
  const { trace } = analysis;
  const bytes = hasAllocationEvents(trace) ? yield* sumByGroup(analysis, selection, 'bytes') : undefined;
  const lifetimeColumns: Field<Group>[] = [
    defineField('gcOverlapNs', 'GC overlap', 'ns', (group) => group.gcOverlapNs, { hint: GC_OVERLAP_HINT }),
    defineField('p50', 'Median life', 'ns', ({ lifetimes }) => lifetimes.p50Ns),
    defineField('p99', 'p99 life', 'ns', ({ lifetimes }) => lifetimes.p99Ns),
    defineField('max', 'Longest life', 'ns', ({ lifetimes }) => lifetimes.maxNs),
  ];
  return createListTable<Group>(
    yield* listGroups(analysis, selection),
    [
      defineField('name', getRuntime(trace).terms.groupKey, 'text', ({ name }) => ({
        value: formatGroupTitle(name),
        link: createPageLink('group', { name }),
      })),
      defineField('count', 'Count', 'count', ({ lifetimes }) => lifetimes.count),
      ...createTimeFields<Group>(trace).toSpliced(
        2,
        0,
        defineField('bytes', 'Allocated', 'bytes', ({ name }) => bytes?.[trace.strings.find(name) ?? -1]),
      ),
      ...(trace.hasAllTrackStates ? lifetimeColumns : []),
    ],
    { defaultSortColumn: listVisibleMeasures(trace)[0][0], link: ({ name }) => createPageLink('group', { name }) },
  );
};
