/** "Why was it slow?" */

import { ColorCategory } from '../../api/colorCategory';
import type { Cell, Section } from '../../api/page';
import type { TypeRef } from '../../api/records';
import type { Selection } from '../../api/selection';
import { EMPTY_STRING } from '../../model/strings';
import type { Trace } from '../../model/trace';
import { capitalizeText, formatDuration, formatPercent, formatQuantity } from '../../text/units';
import type { Analysis } from '../analysis';
import type { Coroutine } from '../coroutine';
import { createHistogram, createPercentileStatistics } from '../distribution';
import { classifyFrame, createFrameCell, findCallee, findUserFrameId } from '../frames';
import { getGroupSizes } from '../indexes/grouping';
import { createPageLink } from '../links';
import { createStatistics, createTableSection, type PageBuilder, type TabTitle } from '../page';
import { getPlugin } from '../plugin';
import { filterByUserLine, formatHottestLocation, sumByUserLine } from '../profiles/profile';
import { type Sample, sumSamplesBy } from '../profiles/samples';
import { getScopedProfileLinks } from '../profiles/scopedLinks';
import { createListTable, defineField, type TableBuilder } from '../tables/table';
import { divideOrZero } from '../time';
import { getRuntime } from '../traits';
import { type Breakdown, INDIRECT_GC, INDIRECT_GC_HINT } from './breakdown';
import { createInstanceLink, formatTypeTitle, sortCompleteInstances, TYPE_KINDS } from './instances';
import { formatSlowest, getLatency, type Latency, listIntervalTypes } from './latency';

type LatencyArgs = TypeRef & { slowestCount?: number };

const OPTIONS_PER_KIND = 5;

/** The part that takes most time, and the line of the user's own code where it mostly does. */
export function findLargestSegment(
  trace: Trace,
  breakdown: Breakdown,
): { label: string; fraction: number; at: string } {
  const [{ label, colorCategory, value } = { label: 'running', colorCategory: ColorCategory.Running, value: 0 }] =
    breakdown.createSegments().sort((a, b) => b.value - a.value);
  // A runnable span has the stack of the wait before it, which would read as its cause.
  const hasNoLine = colorCategory === ColorCategory.GcPause || colorCategory === ColorCategory.Runnable;
  const samples = hasNoLine ? [] : listSegmentSamples(breakdown, label);
  const { at, frame } = formatHottestLocation(trace, samples);
  const call =
    frame && colorCategory === ColorCategory.Sync
      ? formatBlockingCall(trace, filterByUserLine(trace, samples, frame))
      : '';
  return { label, fraction: divideOrZero(value, breakdown.totalNs), at: `${at}${call}` };
}

/** An HTTP or database client waits for its response on a channel, which would read as contention in the caller. */
function formatBlockingCall(trace: Trace, samples: Sample[]): string {
  const [heaviest] = sumSamplesBy(samples, ({ stack }) => findCallee(trace, stack)?.function ?? '');
  return heaviest?.key && !getRuntime(trace).isRuntimeInternal(heaviest.key) ? `, in its call of ${heaviest.key}` : '';
}

function listSegmentSamples(breakdown: Breakdown, label: string): Sample[] {
  return label === INDIRECT_GC
    ? breakdown.listIndirectGcSamples()
    : breakdown.listSamples().filter(({ category }) => category === label);
}

function* listSelectableTypes(analysis: Analysis, selection: Selection): Coroutine<TypeRef[]> {
  const { trace } = analysis;
  const sizes = yield* getGroupSizes(trace);
  const groups = [...sizes.keys()]
    .filter(
      (id) => sizes[id] > 1 && id !== EMPTY_STRING && !getRuntime(trace).isRuntimeInternal(trace.strings.getText(id)),
    )
    .sort((a, b) => sizes[b] - sizes[a])
    .map((id): TypeRef => ({ kind: 'group', name: trace.strings.getText(id) }));
  const taskTypes = yield* listIntervalTypes(analysis, selection, 'taskType');
  const requestTypes = taskTypes.filter(({ isInferred }) => isInferred);
  const allRequests: TypeRef[] = requestTypes.length > 1 ? [{ kind: 'request', name: '' }] : [];
  const kinds = [
    taskTypes.filter(({ isInferred }) => !isInferred),
    [...allRequests, ...requestTypes],
    yield* listIntervalTypes(analysis, selection, 'regionType'),
    groups,
  ];
  return kinds.flatMap((types) => types.slice(0, OPTIONS_PER_KIND).map(({ kind, name }) => ({ kind, name })));
}

function createBreakdownSections(
  trace: Trace,
  type: LatencyArgs,
  { durations, sampled, slowest, typical }: Latency,
): Section[] {
  const which = formatSlowest(sampled, durations.count);
  const gcFraction = divideOrZero(slowest.directGcNs + slowest.indirectGcNs, slowest.totalNs);
  const { label, fraction, at } = findLargestSegment(trace, slowest);
  const subject = `the ${which} (${formatQuantity(sampled, TYPE_KINDS[type.kind].noun)}, ${formatDuration(slowest.totalNs / sampled)}${sampled > 1 ? ' each' : ''})`;
  const text = `The collector accounts for ${formatPercent(gcFraction)} of ${subject}. Their largest part is ${label}, with ${formatPercent(fraction)}${at}.`;
  const bars = [
    { label: capitalizeText(which), segments: slowest.createSegments(sampled) },
    { label: 'Median', segments: typical.createSegments(sampled) },
  ];
  const indirect = createTableSection('Where the wakers were held up', 'indirectLines', '', type, INDIRECT_GC_HINT);
  return [
    { type: 'note', text },
    { type: 'bars', title: 'Time by part', unit: 'ns', bars },
    createTableSection(
      'Parts',
      'latencyParts',
      'They took no time.',
      type,
      'The mean for one instance. The parts add up to its time.',
    ),
    ...(slowest.indirectGcNs > 0 ? [indirect] : []),
  ];
}

function* createTypeSections(
  analysis: Analysis,
  selection: Selection,
  { slowestCount, ...type }: LatencyArgs,
): Coroutine<Section[]> {
  const { trace } = analysis;
  const { noun } = TYPE_KINDS[type.kind];
  const latency = yield* getLatency(analysis, selection, type, slowestCount);
  const { durations } = latency;
  const none = `No such ${noun} both begins and ends in the selection.`;
  const instances =
    type.kind === 'group'
      ? createTableSection(capitalizeText(`${getRuntime(trace).terms.track}s`), 'tracks', none, { group: type.name })
      : createTableSection('Instances', 'instances', none, type);
  if (durations.count === 0) return [{ type: 'note', text: none }, instances];
  const order = yield* sortCompleteInstances(analysis, selection, type);
  const count = createStatistics([
    `${capitalizeText(noun)}s`,
    durations.count,
    'count',
    'Those that begin and end in the selection.',
  ]);
  return [
    { type: 'statistics', statistics: [...count, ...createPercentileStatistics(durations)] },
    ...createBreakdownSections(trace, { ...type, ...(slowestCount && { slowestCount }) }, latency),
    ...createHistogram('Durations', order, (row) => createInstanceLink(trace, type.kind, row)),
    instances,
  ];
}

export const getLatencyTabTitle: TabTitle = (trace) => (trace.hasAllTrackStates ? 'Why slow?' : undefined);

export const buildLatencyPage: PageBuilder<Partial<LatencyArgs>> = function* (
  analysis,
  selection,
  { kind, name, slowestCount },
) {
  const offered = yield* listSelectableTypes(analysis, selection);
  const type = kind === undefined || name === undefined ? offered[0] : { kind, name };
  if (!type) {
    const text = `Nothing here happens often enough to have a slowest 1%. ${getPlugin(analysis.trace).advice.missingTasks ?? ''}`;
    return { title: 'Why was it slow?', sections: [{ type: 'note', text }] };
  }
  const taskTypes = yield* listIntervalTypes(analysis, selection, 'taskType');
  const formatTitle = (other: TypeRef): string =>
    formatTypeTitle(taskTypes.find((listed) => listed.kind === other.kind && listed.name === other.name) ?? other);
  const isChosen = (other: TypeRef): boolean => other.kind === type.kind && other.name === type.name;
  const options = (offered.some(isChosen) ? offered : [...offered, type]).map((other) => ({
    label: formatTitle(other),
    link: createPageLink('latency', other),
    chosen: isChosen(other),
  }));
  return {
    title: `Why was ${formatTitle(type)} slow?`,
    links:
      type.kind === 'request'
        ? []
        : yield* getScopedProfileLinks(analysis, selection, {
            kind: type.kind,
            name: type.name,
            title: formatTitle(type),
          }),
    sections: [
      { type: 'choice', options },
      ...(yield* createTypeSections(analysis, selection, { ...type, slowestCount })),
    ],
  };
};

export const buildLatencyPartsTable: TableBuilder<LatencyArgs> = function* (
  analysis,
  selection,
  { kind, name, slowestCount },
) {
  const { sampled, slowest, typical } = yield* getLatency(analysis, selection, { kind, name }, slowestCount);
  const [slow, usual] = [slowest.createSegments(sampled), typical.createSegments(sampled)];
  const labels = [...new Set([...slow, ...usual].map(({ label }) => label))];
  const getMeanNs = (parts: typeof slow, label: string): number =>
    parts.find((part) => part.label === label)?.value ?? 0;
  const createFractionCell = (label: string): Cell => {
    const fraction = divideOrZero(getMeanNs(slow, label) * sampled, slowest.totalNs);
    return { value: fraction, heat: fraction };
  };
  // A runnable span has the stack of the wait before it, which would read as its cause.
  const createLineCell = (label: string): Cell => {
    const samples = listSegmentSamples(slowest, label).filter(
      ({ colorCategory }) => colorCategory !== ColorCategory.Runnable,
    );
    return createFrameCell(sumByUserLine(analysis.trace, samples)[0]?.frame);
  };
  return createListTable<string>(
    labels,
    [
      defineField('part', 'Part', 'text', (label) => label),
      defineField('slowest', 'Slowest', 'ns', (label) => getMeanNs(slow, label)),
      defineField('share', 'Share', 'share', createFractionCell),
      defineField('median', 'Median', 'ns', (label) => getMeanNs(usual, label)),
      defineField('line', 'Mostly at', 'text', createLineCell),
    ],
    { defaultSortColumn: 'slowest' },
  );
};

export const buildIndirectLinesTable: TableBuilder<LatencyArgs> = function* (
  analysis,
  selection,
  { kind, name, slowestCount },
) {
  const { trace } = analysis;
  const { slowest } = yield* getLatency(analysis, selection, { kind, name }, slowestCount);
  const samples = slowest.listIndirectGcSamples();
  const lines = sumSamplesBy(samples, ({ category }) => category).flatMap(({ key: category }) =>
    sumSamplesBy(
      samples.filter((sample) => sample.category === category),
      ({ stack }) => findUserFrameId(trace, stack),
    ).map((total) => ({ ...total, category })),
  );
  return createListTable<(typeof lines)[number]>(
    lines,
    [
      defineField('line', 'Line', 'text', ({ key }) =>
        createFrameCell(key < 0 ? undefined : classifyFrame(trace, key)),
      ),
      defineField('category', 'Held up by', 'text', ({ category }) => category),
      defineField('time', 'Time', 'ns', ({ value }) => value, { hint: 'Summed over the slowest instances.' }),
      defineField('share', 'Share', 'share', ({ value }) => divideOrZero(value, slowest.totalNs)),
    ],
    { defaultSortColumn: 'time' },
  );
};
