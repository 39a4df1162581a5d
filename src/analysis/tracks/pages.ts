import type { Section, Statistic } from '../../api/page';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { WakeReason } from '../../model/trackState';
import { capitalizeText } from '../../text/units';
import { classifyStack } from '../frames';
import { getGroupSizes } from '../indexes/grouping';
import { createItemLink, createPageLink, createTrackLink, createTrackScope } from '../links';
import { createStatistics, createTableSection, type PageBuilder, type TabTitle } from '../page';
import { getScopedProfileLinks } from '../profiles/scopedLinks';
import { formatGroupTitle, formatTrackTitle } from '../titles';
import { getRuntime } from '../traits';
import { GC_OVERLAP_HINT, listVisibleMeasures } from './columns';
import { getGroup } from './groups';
import { TrackLifetimes } from './lifetimes';
import { createStateSegments, MEASURES, sumStateTimes } from './states';
import { getTrackTimes } from './times';

function formatPluralTitle(trace: Trace): string {
  return `${capitalizeText(getRuntime(trace).terms.track)}s`;
}

function formatEmptyMessage(trace: Trace): string {
  if (trace.tracks.count === 0 && trace.missingDataNote) return trace.missingDataNote;
  return `No ${getRuntime(trace).terms.track} is in the selection. Clear it to see them all.`;
}

function createTimeSections(
  trace: Trace,
  label: string,
  times: Float64Array,
  lifetimeStatistics: Statistic[],
): Section[] {
  const measures = listVisibleMeasures(trace).flatMap(([name, title, hint]) =>
    createStatistics([title, sumStateTimes(trace, times, MEASURES[name]), 'ns', hint]),
  );
  return [
    {
      type: 'statistics',
      statistics: [...(trace.hasAllTrackStates ? lifetimeStatistics : []), ...measures],
    },
    {
      type: 'bars',
      title: 'Time by state',
      unit: 'ns',
      bars: [{ label, segments: createStateSegments(trace, times) }],
    },
  ];
}

export const getTracksTabTitle: TabTitle = (trace) => (trace.spans.count > 0 ? formatPluralTitle(trace) : undefined);

export const buildTracksPage: PageBuilder = function* ({ trace }) {
  const { terms, hasNamedTracks } = getRuntime(trace);
  const { track } = terms;
  const hint = 'Idle workers and leaks look alike here. A count that grows from one trace to the next is a leak.';
  const blocked = createTableSection(
    'Still blocked at the end',
    'blocked',
    `No ${track} was blocked at the end.`,
    {},
    hint,
  );
  const groups = createTableSection(`By ${terms.groupKey.toLowerCase()}`, 'groups', formatEmptyMessage(trace));
  const hasGroups = !hasNamedTracks || (yield* getGroupSizes(trace)).some((size) => size > 1);
  return {
    title: formatPluralTitle(trace),
    sections: [
      ...(hasGroups ? [groups] : []),
      createTableSection(`Each ${track}`, 'tracks', formatEmptyMessage(trace)),
      ...(trace.hasAllTrackStates ? [blocked] : []),
    ],
  };
};

export const buildGroupPage: PageBuilder<{ name: string }> = function* (analysis, selection, { name }) {
  const { trace } = analysis;
  const title = formatGroupTitle(name);
  const { times, lifetimes, gcOverlapNs } = yield* getGroup(analysis, selection, name);
  const lifetimeStatistics = createStatistics(
    [formatPluralTitle(trace), lifetimes.count, 'count'],
    ['Median life', lifetimes.p50Ns, 'ns'],
    ['p90 life', lifetimes.p90Ns, 'ns'],
    ['p99 life', lifetimes.p99Ns, 'ns'],
    ['Longest life', lifetimes.maxNs, 'ns'],
    ['GC overlap', gcOverlapNs, 'ns', GC_OVERLAP_HINT],
  );
  const whySlow = { label: 'Why was it slow?', link: createPageLink('latency', { kind: 'group', name }) };
  return {
    title,
    links: [
      ...(trace.hasAllTrackStates ? [whySlow] : []),
      ...(yield* getScopedProfileLinks(analysis, selection, { kind: 'group', name, title })),
    ],
    sections: [
      ...createTimeSections(trace, title, times, lifetimeStatistics),
      createTableSection(formatPluralTitle(trace), 'tracks', formatEmptyMessage(trace), { group: name }),
    ],
  };
};

export const buildTrackPage: PageBuilder<{ row: number }> = function* (analysis, selection, { row }) {
  const { trace } = analysis;
  const { spans, spanAttributes, tracks, strings } = trace;
  const trackLifetimes = new TrackLifetimes(trace, analysis.getRange(selection));
  const [title, name, first] = [formatTrackTitle(trace, row), strings.getText(tracks.name[row]), tracks.firstSpan[row]];
  const times = (yield* getTrackTimes(analysis, selection)).getTrackTimes(row);
  const lifetimeStatistics = createStatistics(
    ['Start function', formatGroupTitle(name), 'text', undefined, createPageLink('group', { name })],
    ['Lifetime', trackLifetimes.lifetimeNs(row), 'ns'],
    ['GC overlap', trackLifetimes.gcOverlapNs(row), 'ns', GC_OVERLAP_HINT],
  );
  const sections = createTimeSections(trace, title, times, lifetimeStatistics);
  const links = [
    { label: 'Show on the timeline', link: createTrackLink(trace, row) },
    ...(yield* getScopedProfileLinks(analysis, selection, createTrackScope(trace, row))),
  ];
  if (first !== NONE && strings.getText(spanAttributes.reason[spans.attributesId[first]]) === WakeReason.created) {
    const [creator, frames] = [
      spans.findWaker(first),
      classifyStack(trace, spanAttributes.wakerStack[spans.attributesId[first]]),
    ];
    if (frames.length > 0) sections.push({ type: 'stack', title: 'Created at', frames });
    if (creator !== NONE) links.push({ label: 'Go to its creator', link: createItemLink(trace, 'span', creator) });
  }
  return { title, links, sections };
};
