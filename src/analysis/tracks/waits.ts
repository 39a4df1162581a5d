/** The single waits behind a profile's row. */

import type { Frame } from '../../api/frame';
import type { Link } from '../../api/link';
import type { Section, WaitsArgs } from '../../api/page';
import type { Selection } from '../../api/selection';
import type { AttributesId } from '../../model/spanAttributes';
import type { SpanId } from '../../model/spans';
import type { StackId } from '../../model/stacks';
import type { Trace } from '../../model/trace';
import { formatFileAndLine, formatFrame } from '../../text/frames';
import { capitalizeText, formatCount, formatQuantity } from '../../text/units';
import type { Analysis } from '../analysis';
import { getStateName } from '../colorCategories';
import { type Coroutine, memoizeCoroutine, wrapResult } from '../coroutine';
import { createFrameCell, findMatchingStacks, findUserFrame } from '../frames';
import { TopK } from '../indexes/topK';
import { createItemLink } from '../links';
import { createStatistics, createTableSection, type PageBuilder } from '../page';
import { NO_STACK } from '../profiles/flame';
import type { Attribution } from '../profiles/kinds';
import { getGcProfileKind, getProfileDefinition } from '../profiles/kinds';
import { sumByUserLine } from '../profiles/profile';
import { createAttributor, getSamples } from '../profiles/samples';
import { createAttributeMask, type SpanBatch, scanSpans } from '../selection/scan';
import { createLazyTable, defineField, rankTexts, type TableBuilder, type TableModel } from '../tables/table';
import { sumBy } from '../time';
import { formatGroupTitle } from '../titles';
import { getRuntime } from '../traits';
import { createTrackFilter } from './tables';

export const MAX_WAITS = 50_000;

/** The longest of the selection's spans at these attribute rows. */
export function* findLongestSpans(
  analysis: Analysis,
  selection: Selection,
  attributeMask: Uint8Array,
  limit: number,
): Coroutine<TopK> {
  const longest = new TopK(limit);
  const visitBatch: SpanBatch = (batch, ns, count) => {
    for (let index = 0; index < count; index++) longest.add(batch[index], ns[index]);
  };
  yield* scanSpans(analysis, selection, attributeMask, visitBatch, (block) => {
    const shorter = analysis.spanAggregates.countUnder(block, attributeMask, () => longest.minKey);
    longest.inputCount += shorter ?? 0;
    return shorter !== undefined;
  });
  return longest.trim();
}

/** Passes the attributions that the page is about. */
function createAttributionFilter(trace: Trace, args: WaitsArgs): (attribution: Attribution | undefined) => boolean {
  const isRequested = ({ function: name, file, line }: Frame): boolean =>
    name === args.function && (args.line === undefined || (line === args.line && file === args.file));
  const stacks = findMatchingStacks(trace, isRequested);
  stacks[0] = Number(isRequested(NO_STACK));
  return (attribution) =>
    attribution !== undefined &&
    stacks[attribution.stack] > 0 &&
    attribution.category === (args.category ?? attribution.category);
}

const findWaits = memoizeCoroutine(2, (analysis: Analysis, selection: Selection, args: WaitsArgs): Coroutine<TopK> => {
  const { trace } = analysis;
  const attribute = createAttributor(trace, selection, args.kind);
  const isListed = createAttributionFilter(trace, args);
  return findLongestSpans(
    analysis,
    selection,
    createAttributeMask(trace, (attributesId) => isListed(attribute(attributesId))),
    MAX_WAITS,
  );
});

/** The total, and the part that profiles and findings attribute to the line where that is less. */
function* createWaitTotals(analysis: Analysis, selection: Selection, args: WaitsArgs): Coroutine<Section> {
  const { trace } = analysis;
  const samples = (yield* getSamples(analysis, selection, args.kind)).filter(createAttributionFilter(trace, args));
  const totalNs = sumBy(samples, ({ value }) => value);
  const ownNs = sumByUserLine(trace, samples).find(
    ({ frame }) => frame.function === args.function && frame.line === args.line,
  )?.value;
  const ownHint = "The part for which this is the first line of the program's own code.";
  return {
    type: 'statistics',
    statistics: createStatistics(
      ['Total', totalNs, 'ns'],
      ['Own', ownNs === totalNs ? undefined : ownNs, 'ns', ownHint],
    ),
  };
}

export function createSpanTable(
  trace: Trace,
  waits: TopK,
  getStack: (attributesId: AttributesId) => StackId,
): TableModel {
  const { spans, tracks, strings } = trace;
  const getSpan = (index: number): SpanId => waits.row[index];
  const getTrack = (index: number): number => spans.track[getSpan(index)];
  const getFrame = (index: number): Frame | undefined =>
    findUserFrame(trace, getStack(spans.attributesId[getSpan(index)]));
  const texts: Record<string, (index: number) => string> = {
    category: (index) => getStateName(trace, spans.attributesId[getSpan(index)]),
    name: (index) => formatGroupTitle(strings.getText(tracks.name[getTrack(index)])),
    line: (index) => formatFrame(getFrame(index) ?? NO_STACK),
  };
  const numbers: Record<string, (index: number) => number> = {
    duration: (index) => waits.key[index],
    start: (index) => spans.startNs(getSpan(index)),
    id: (index) => tracks.id[getTrack(index)],
  };
  const createLink = (index: number): Link => createItemLink(trace, 'span', getSpan(index));
  const fields = [
    defineField<number>('duration', 'Duration', 'ns', (index) => ({
      value: numbers.duration(index),
      link: createLink(index),
    })),
    defineField('start', 'Start', 'time', numbers.start),
    defineField('category', 'Category', 'text', texts.category),
    defineField('id', capitalizeText(getRuntime(trace).terms.track), 'id', numbers.id),
    defineField('name', 'Name', 'text', texts.name),
    defineField<number>('line', 'Line', 'text', (index) => createFrameCell(getFrame(index))),
  ];
  return createLazyTable(waits.count, (index) => index, fields, {
    defaultSortColumn: 'duration',
    link: createLink,
    sortKey(column) {
      if (numbers[column]) return wrapResult(numbers[column]);
      const all = Array.from({ length: waits.count }, (_, index) => texts[column](index));
      const ranks = rankTexts(all);
      return wrapResult((index) => ranks.get(all[index]) ?? 0);
    },
    filter(text) {
      const matchesTrack = createTrackFilter(trace, text);
      const holds = (index: number): boolean =>
        `${texts.category(index)} ${texts.line(index)}`.toLowerCase().includes(text);
      return wrapResult((index) => matchesTrack(getTrack(index)) || holds(index));
    },
  });
}

export function createLimitNote({ inputCount, count }: TopK): Section[] {
  const text = `These are the longest ${formatCount(count)} of ${formatCount(inputCount)}. Select a range to see others.`;
  return inputCount > count ? [{ type: 'note', text }] : [];
}

export const buildWaitsTable: TableBuilder<WaitsArgs> = function* (analysis, selection, args) {
  const attribute = createAttributor(analysis.trace, selection, args.kind);
  return createSpanTable(
    analysis.trace,
    yield* findWaits(analysis, selection, args),
    (attributesId) => attribute(attributesId)?.stack ?? 0,
  );
};

export const buildWaitsPage: PageBuilder<WaitsArgs> = function* (analysis, selection, args) {
  if (args.kind === 'gc' && analysis.trace.forcedAllocations.count > 0 && getGcProfileKind(analysis.trace) !== 'gc') {
    const forced = createTableSection('Collections', 'cycles', 'It forced no collection in the selection.', args);
    return { title: `Collections forced by ${args.function}`, sections: [forced] };
  }
  const waits = yield* findWaits(analysis, selection, args);
  const frame =
    args.line === undefined ? undefined : { function: args.function, file: args.file ?? '', line: args.line };
  const title = `${getProfileDefinition(args.kind).title}: ${frame ? formatFrame(frame) : args.function}`;
  return {
    title,
    links: frame?.file ? [{ label: `Open ${formatFileAndLine(frame)}`, link: { to: 'source', frame } }] : [],
    sections: [
      yield* createWaitTotals(analysis, selection, args),
      ...createLimitNote(waits),
      createTableSection(
        `${formatQuantity(waits.inputCount, 'wait')}, worst first`,
        'waits',
        'None of its waits is in the selection.',
        args,
      ),
    ],
  };
};
