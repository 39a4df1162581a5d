/** The goroutines or threads that are still blocked as the selection ends. */

import type { Link } from '../../api/link';
import type { Selection } from '../../api/selection';
import { ABSENT_ATTRIBUTES, type AttributesId } from '../../model/spanAttributes';
import type { SpanId } from '../../model/spans';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { isBlocked, TrackState } from '../../model/trackState';
import type { Analysis } from '../analysis';
import { getStateName } from '../colorCategories';
import { type Coroutine, forEachRow, memoizeCoroutine } from '../coroutine';
import { classifyStack, createFrameCell, findUserFrame } from '../frames';
import { TopK } from '../indexes/topK';
import { createPageLink } from '../links';
import { createTableSection, type PageBuilder } from '../page';
import { createAttributeMask, scanSpans } from '../selection/scan';
import { createScopeFilter } from '../selection/scope';
import { createListTable, defineField, type TableBuilder } from '../tables/table';
import { getRuntime } from '../traits';
import { createLimitNote, createSpanTable, MAX_WAITS } from './waits';

/** Blocking forever ends a goroutine's lifetime, in an absent span with attributes of its own, which no scan visits. */
const listBlockedForever = memoizeCoroutine(1, function* ({ spans, spanAttributes, tracks }: Trace): Coroutine<
  SpanId[]
> {
  const found: SpanId[] = [];
  const hasAny = spanAttributes.trackState
    .subarray(ABSENT_ATTRIBUTES + 1, spanAttributes.count)
    .includes(TrackState.NotExist);
  yield* forEachRow(hasAny ? tracks.count : 0, (track) => {
    const span = tracks.lastSpan[track];
    if (
      span !== NONE &&
      spans.attributesId[span] !== ABSENT_ATTRIBUTES &&
      spans.trackState(span) === TrackState.NotExist
    )
      found.push(span);
  });
  return found;
});

/** Visits the waits that last until the selection's end, each with how long it has lasted. */
export function* visitBlockedAtEnd(
  analysis: Analysis,
  selection: Selection,
  visit: (span: SpanId, ns: number) => void,
): Coroutine<void> {
  const { trace } = analysis;
  const { spans, spanAttributes, tracks, strings } = trace;
  const { fromNs, toNs } = analysis.getRange(selection);
  const blocked = createAttributeMask(trace, (attributesId) => isBlocked(spanAttributes.trackState[attributesId]));
  const visitSpan = (span: SpanId): void => {
    if (spans.endNs(span) < toNs) return;
    if (selection.hideTracer && getRuntime(trace).isRecorder(strings.getText(tracks.name[spans.track[span]]))) return;
    visit(span, toNs - Math.max(fromNs, spans.startNs(span)));
  };
  yield* scanSpans(analysis, { ...selection, range: { fromNs: toNs - 1, toNs } }, blocked, (batch, _ns, count) => {
    for (const span of batch.subarray(0, count)) visitSpan(span);
  });
  const isInScope = yield* createScopeFilter(trace, selection.scope);
  const blockedForever = yield* listBlockedForever(trace);
  yield* forEachRow(blockedForever.length, (index) => {
    const span = blockedForever[index];
    if (spans.startNs(span) <= toNs && isInScope(spans.track[span], toNs - 1)) visitSpan(span);
  });
}

interface Blocked {
  attributesId: AttributesId;
  count: number;
  longestNs: number;
}

export const buildBlockedTable: TableBuilder = function* (analysis, selection) {
  const { trace } = analysis;
  const byAttributes = new Map<AttributesId, Blocked>();
  yield* visitBlockedAtEnd(analysis, selection, (span, ns) => {
    const attributesId = trace.spans.attributesId[span];
    const entry = byAttributes.get(attributesId) ?? { attributesId, count: 0, longestNs: 0 };
    entry.count++;
    entry.longestNs = Math.max(entry.longestNs, ns);
    byAttributes.set(attributesId, entry);
  });
  const createLink = ({ attributesId }: Blocked): Link => createPageLink('blocked', { site: attributesId });
  return createListTable<Blocked>(
    [...byAttributes.values()],
    [
      defineField('line', 'Blocked at', 'text', ({ attributesId }) =>
        createFrameCell(findUserFrame(trace, trace.spanAttributes.stack[attributesId])),
      ),
      defineField('reason', 'Reason', 'text', ({ attributesId }) => getStateName(trace, attributesId)),
      defineField('count', 'Count', 'count', (entry) => ({ value: entry.count, link: createLink(entry) })),
      defineField('longest', 'Longest', 'ns', ({ longestNs }) => longestNs),
    ],
    { defaultSortColumn: 'count', link: createLink },
  );
};

const findBlockedSpans = memoizeCoroutine(
  1,
  function* (analysis: Analysis, selection: Selection, attributesId: AttributesId): Coroutine<TopK> {
    const longest = new TopK(MAX_WAITS);
    yield* visitBlockedAtEnd(analysis, selection, (span, ns) => {
      if (analysis.trace.spans.attributesId[span] === attributesId) longest.add(span, ns);
    });
    return longest.trim();
  },
);

export const buildBlockedWaitsTable: TableBuilder<{ site: AttributesId }> = function* (
  analysis,
  selection,
  { site: attributesId },
) {
  const { trace } = analysis;
  return createSpanTable(
    trace,
    yield* findBlockedSpans(analysis, selection, attributesId),
    () => trace.spanAttributes.stack[attributesId],
  );
};

export const buildBlockedPage: PageBuilder<{ site: AttributesId }> = function* (
  analysis,
  selection,
  { site: attributesId },
) {
  const { trace } = analysis;
  const frames = classifyStack(trace, trace.spanAttributes.stack[attributesId]);
  const noStack = 'These were already blocked when the trace began, and it has no stack for them.';
  return {
    title: `Still blocked at the end: ${getStateName(trace, attributesId)}`,
    sections: [
      frames.length > 0 ? { type: 'stack', frames } : { type: 'note', text: noStack },
      ...createLimitNote(yield* findBlockedSpans(analysis, selection, attributesId)),
      createTableSection('Longest first', 'blockedWaits', 'None was blocked here at the end of the selection.', {
        site: attributesId,
      }),
    ],
  };
};
