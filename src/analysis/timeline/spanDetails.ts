import type { Statistic } from '../../api/page';
import type { LaneId } from '../../api/references';
import type { Arrow, ItemDetails, ItemLocation } from '../../api/timeline';
import { NO_PROC, type SpanId } from '../../model/spans';
import type { StackId } from '../../model/stacks';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { GcCost, isBlocked, isOnCpu, TrackState, WakeReason } from '../../model/trackState';
import type { TrackId } from '../../model/tracks';
import { explainTerm } from '../../text/glossary';
import { capitalizeText } from '../../text/units';
import { GC_CATEGORIES, getCategoryName, getColorCategory, getStateName } from '../colorCategories';
import { classifyStack } from '../frames';
import { createItemLink, createPageLink, getProcLanes } from '../links';
import { formatTrackTitle } from '../titles';
import { getRuntime } from '../traits';
import { createLaneId } from './laneIds';
import { findThread } from './threads';

/** An item's details but for its location and times. */
export type Description = Pick<ItemDetails, 'title' | 'colorCategory'> & Partial<Omit<ItemDetails, keyof ItemLocation>>;

const MAX_WOKEN = 8;
/** How far to look for the goroutines that a running one woke. */
const WOKEN_LOOKAHEAD_SPANS = 2 ** 18;

export function createTitledStack(trace: Trace, title: string, stack: StackId | undefined): ItemDetails['stacks'] {
  return stack ? [{ title, frames: classifyStack(trace, stack) }] : [];
}

export function createTrackStatistic(trace: Trace, track: TrackId): Statistic[] {
  if (track === NONE) return [];
  const name = trace.strings.getText(trace.tracks.name[track]);
  const value = `${trace.tracks.id[track]} ${name}`.trim();
  return [
    {
      label: capitalizeText(getRuntime(trace).terms.track),
      value,
      unit: 'text',
      link: createPageLink('track', { row: track }),
    },
  ];
}

function findPreviousSpan({ spans, tracks }: Trace, span: SpanId): SpanId {
  const track = spans.track[span];
  return tracks.firstSpan[track] === span ? NONE : spans.track.lastIndexOf(track, span - 1);
}

/** The runnable span that ends this wait, is this span, or led to this run. */
function findWakeUp(trace: Trace, span: SpanId): SpanId {
  const { spans } = trace;
  const trackState = spans.trackState(span);
  let wakeUp = isBlocked(trackState) ? spans.next(span) : span;
  if (isOnCpu(trackState) && spans.getPreviousState(span) === TrackState.Runnable)
    wakeUp = findPreviousSpan(trace, span);
  return wakeUp !== NONE && spans.trackState(wakeUp) === TrackState.Runnable ? wakeUp : NONE;
}

function listWokenSpans({ spans }: Trace, span: SpanId): SpanId[] {
  const woken: SpanId[] = [];
  if (!isOnCpu(spans.trackState(span)) || spans.proc(span) === NO_PROC) return woken;
  const end = Math.min(spans.next(span) === NONE ? spans.count : spans.next(span), span + WOKEN_LOOKAHEAD_SPANS);
  for (let other = span + 1; other < end && woken.length < MAX_WOKEN; other++) {
    if (spans.proc(other) === spans.proc(span) && spans.trackState(other) === TrackState.Runnable) woken.push(other);
  }
  return woken;
}

function listSpanLanes(trace: Trace, span: SpanId): LaneId[] {
  const thread = findThread(trace, span);
  const threadLanes = thread === NONE ? [] : [createLaneId('thread', thread)];
  return [createLaneId('track', trace.spans.track[span]), ...getProcLanes(trace, span), ...threadLanes];
}

/** Ends where the woken goroutine first runs, which a P's lane shows too. */
function createArrow(trace: Trace, waker: SpanId, wakeUp: SpanId): Arrow {
  const { spans } = trace;
  const run = spans.next(wakeUp) === NONE ? wakeUp : spans.next(wakeUp);
  return {
    from: { timeNs: spans.startNs(wakeUp), lanes: listSpanLanes(trace, waker) },
    to: { timeNs: spans.startNs(run), lanes: listSpanLanes(trace, run) },
  };
}

function listSpanStacks(trace: Trace, span: SpanId): ItemDetails['stacks'] {
  const { spans, spanAttributes } = trace;
  const [attributesId, next] = [spans.attributesId[span], spans.next(span)];
  const gcStack =
    spanAttributes.gcCost[attributesId] === GcCost.None ? undefined : spanAttributes.gcStack[attributesId];
  if (gcStack || !isOnCpu(spans.trackState(span)))
    return createTitledStack(trace, 'Stack', gcStack || spanAttributes.stack[attributesId]);
  const previous = findPreviousSpan(trace, span);
  const getStack = (other: SpanId): StackId | undefined =>
    other === NONE
      ? undefined
      : spanAttributes.stack[spans.attributesId[other]] || spanAttributes.gcStack[spans.attributesId[other]];
  return [
    ...createTitledStack(trace, 'Ran until', getStack(next)),
    ...createTitledStack(trace, 'Ran from', getStack(previous)),
  ];
}

export function describeSpan(trace: Trace, span: SpanId): Description {
  const { spans, spanAttributes, strings } = trace;
  const [attributesId, thread] = [spans.attributesId[span], findThread(trace, span)];
  const getReason = (other: SpanId): string => strings.getText(spanAttributes.reason[spans.attributesId[other]]);
  const getTrackName = (other: SpanId): string => formatTrackTitle(trace, spans.track[other]).toLowerCase();
  const statistics = createTrackStatistic(trace, spans.track[span]);
  const cost: GcCost = spanAttributes.gcCost[attributesId];
  const meaning = cost !== GcCost.None && explainTerm(getCategoryName(trace, GC_CATEGORIES[cost].colorCategory));
  if (meaning) statistics.push({ label: 'Meaning', value: meaning, unit: 'text' });
  if (getProcLanes(trace, span).length > 0) statistics.push({ label: 'Proc', value: spans.proc(span), unit: 'id' });
  if (thread !== NONE) statistics.push({ label: 'OS thread', value: thread, unit: 'id' });

  const stacks = listSpanStacks(trace, span);
  const links: ItemDetails['links'] = [];
  const arrows: Arrow[] = [];
  const wakeUp = findWakeUp(trace, span);
  const waker = wakeUp === NONE ? NONE : spans.findWaker(wakeUp);
  if (waker !== NONE && spans.track[waker] !== spans.track[span]) {
    const title = `${getReason(wakeUp) === WakeReason.created ? 'Created' : 'Woken'} by ${getTrackName(waker)}`;
    stacks.push(...createTitledStack(trace, title, spanAttributes.wakerStack[spans.attributesId[wakeUp]]));
    links.push({ label: title, link: createItemLink(trace, 'span', waker) });
    arrows.push(createArrow(trace, waker, wakeUp));
  } else if (wakeUp !== NONE && getReason(wakeUp)) {
    statistics.push({ label: 'Became runnable', value: getReason(wakeUp), unit: 'text' });
  }
  for (const woken of listWokenSpans(trace, span)) {
    const label = `${getReason(woken) === WakeReason.created ? 'Created' : 'Woke'} ${getTrackName(woken)}`;
    links.push({ label, link: createItemLink(trace, 'span', woken) });
    arrows.push(createArrow(trace, span, woken));
  }
  return {
    title: capitalizeText(getStateName(trace, attributesId)),
    colorCategory: getColorCategory(spanAttributes, attributesId),
    statistics,
    stacks,
    links,
    arrows,
  };
}
