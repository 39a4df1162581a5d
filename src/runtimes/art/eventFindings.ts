/** Findings of a log or a system trace. */

import { getStateName } from '../../analysis/colorCategories';
import type { Coroutine } from '../../analysis/coroutine';
import type { RuleContext } from '../../analysis/findings/rule';
import { createItemLink, createPageLink } from '../../analysis/links';
import { createAttributeMask, scanSpans } from '../../analysis/selection/scan';
import { getOverlapNs, sumBy } from '../../analysis/time';
import type { LabelledLink } from '../../api/link';
import type { Finding } from '../../api/page';
import { isLog } from '../../model/art/file';
import { isBlockingCause, isHousekeeping, isYoung } from '../../model/art/names';
import type { Collection } from '../../model/collections';
import { TrackState } from '../../model/trackState';
import { formatBytes, formatCount, formatDuration, formatQuantity } from '../../text/units';
import {
  ALLOCATION_ADVICE,
  BURST_ADVICE,
  createLongPauseFinding,
  EXPLICIT_GC_ADVICE,
  FRAME_NS,
  FULL_HEAP_ADVICE,
} from './advice';
import { LOG_BIAS } from './collections';

/** After a full collection ART leaves some headroom, unless the heap is at its limit. */
const FULL_HEAP_FRACTION = 0.99;
/** Sizes are truncated to whole megabytes, and no device's limit is lower than this. */
const SMALLEST_LIMIT_BYTES = 32 * 2 ** 20;
/** A main thread that waits this long is seen to stutter. */
const VISIBLE_STALL_NS = 100e6;
const GC_TAB = { label: 'Collections', link: createPageLink('gc') };

/** By length, since a log does not tell of how much time it is a fraction. */
function getStallSeverity(ns: number): Finding['severity'] {
  return ns >= 1e9 ? 'high' : 'medium';
}

function createCollectionLink({ trace }: RuleContext, collection: Collection): LabelledLink {
  return {
    label: `GC ${collection.id}`,
    link: createItemLink(trace, 'collection', trace.collections.indexOf(collection)),
  };
}

function* findGcWaits({ analysis, trace, selection }: RuleContext): Coroutine<Finding[]> {
  const { spans, spanAttributes } = trace;
  const [main, others] = [true, false].map((isMain) => ({ isMain, count: 0, ns: 0, longestNs: -1, longest: 0 }));
  const waiting = createAttributeMask(
    trace,
    (attributesId) => spanAttributes.trackState[attributesId] === TrackState.GcWait,
  );
  yield* scanSpans(analysis, selection, waiting, (batch, ns, count) => {
    for (const [index, span] of batch.subarray(0, count).entries()) {
      const isMain = trace.mainTracks.has(spans.track[span]);
      if (!isMain && isHousekeeping(getStateName(trace, spans.attributesId[span]))) continue;
      const group = isMain ? main : others;
      group.count++;
      group.ns += ns[index];
      if (ns[index] > group.longestNs) [group.longestNs, group.longest] = [ns[index], span];
    }
  });
  return [main, others]
    .filter(({ ns }) => ns >= FRAME_NS)
    .map(({ isMain, count, ns, longestNs, longest }) => ({
      id: 'gc-time',
      role: 'symptom',
      severity: isMain && longestNs >= VISIBLE_STALL_NS ? 'high' : getStallSeverity(ns),
      headline: `${isMain ? 'The main thread' : main.count > 0 ? 'Other threads' : 'Threads'} waited ${formatDuration(ns)} for the GC, in ${formatQuantity(count, 'wait')}.`,
      detail: `The longest took ${formatDuration(longestNs)} (${getStateName(trace, spans.attributesId[longest])}).`,
      advice: ALLOCATION_ADVICE,
      lostNs: ns,
      evidence: [
        { label: 'The longest', link: createItemLink(trace, 'span', longest) },
        { label: 'GC blocking profile', link: { to: 'profile', kind: 'gc' } },
      ],
    }));
}

function findBlockingCollections(evidence: RuleContext, collections: Collection[]): Finding[] {
  const blocking = collections.filter(({ cause }) => isBlockingCause(cause));
  const getDurationNs = ({ startNs, endNs }: Collection): number => getOverlapNs(startNs, endNs, evidence.range);
  const lostNs = sumBy(blocking, getDurationNs);
  if (lostNs < FRAME_NS) return [];
  const longest = blocking.reduce((a, b) => (getDurationNs(b) > getDurationNs(a) ? b : a));
  const explicit = blocking.filter(({ cause }) => cause === 'Explicit').length;
  const causes = [
    blocking.length > explicit && `${formatCount(blocking.length - explicit)} ran because an allocation found no room.`,
    explicit > 0 && `${formatCount(explicit)} ran on request, as by System.gc() or a memory tool.`,
  ];
  return [
    {
      id: 'blocking-gc',
      role: 'cause',
      severity: blocking.length > explicit ? getStallSeverity(lostNs) : 'medium',
      headline: `${formatQuantity(blocking.length, 'collection')} blocked the thread that began ${blocking.length > 1 ? 'them' : 'it'}, for ${formatDuration(lostNs)} in all.`,
      detail: `${causes.filter(Boolean).join(' ')} The longest took ${formatDuration(getDurationNs(longest))}.`,
      advice: [explicit > 0 && EXPLICIT_GC_ADVICE, blocking.length > explicit && BURST_ADVICE]
        .filter(Boolean)
        .join(' '),
      lostNs,
      evidence: [createCollectionLink(evidence, longest), GC_TAB],
    },
  ];
}

function findFullHeap(evidence: RuleContext, collections: Collection[]): Finding[] {
  const full = collections.filter(
    ({ kind = '', heapAfterBytes = 0, heapGoalBytes = 0 }) =>
      !isYoung(kind) && heapGoalBytes >= SMALLEST_LIMIT_BYTES && heapAfterBytes >= FULL_HEAP_FRACTION * heapGoalBytes,
  );
  const last = full.at(-1);
  if (!last) return [];
  return [
    {
      id: 'heap-too-small',
      role: 'cause',
      severity: 'high',
      headline: `The heap is nearly full: ${formatQuantity(full.length, 'full collection')} left under 1% of it free.`,
      detail: `After GC ${last.id}, ${formatBytes(last.heapAfterBytes ?? 0)} of ${formatBytes(last.heapGoalBytes ?? 0)} was still in use.`,
      advice: FULL_HEAP_ADVICE,
      lostNs: 0,
      evidence: [createCollectionLink(evidence, last), GC_TAB],
    },
  ];
}

function findLongPause({ gc: { pauses } }: RuleContext): Finding[] {
  if ((pauses.maxNs ?? 0) < FRAME_NS) return [];
  return [createLongPauseFinding(pauses.maxNs ?? 0, pauses.totalNs, [GC_TAB])];
}

export function* findEventIssues(evidence: RuleContext): Coroutine<Finding[]> {
  const { collections } = evidence.gc;
  return [
    ...(yield* findGcWaits(evidence)),
    ...findFullHeap(evidence, collections),
    ...findBlockingCollections(evidence, collections),
    ...findLongPause(evidence),
  ];
}

/** For a log or a trace with no finding. A log leaves too much out to clear the collector. */
export function createNoIssueEventFinding({ trace, gc }: RuleContext): Finding {
  const cost =
    gc.cycles === 0
      ? 'It holds no collection in this time.'
      : `${formatQuantity(gc.cycles, 'collection')} ran for ${formatDuration(gc.activeNs)}, mostly beside the program, which never lost a whole frame to one.`;
  const isPartial = isLog(trace.art);
  return {
    id: isPartial ? 'inconclusive' : 'all-clear',
    role: 'note',
    severity: 'info',
    headline: `Nothing in this ${isPartial ? 'log' : 'trace'} points at the GC.`,
    detail: isPartial ? `${cost} ${LOG_BIAS}` : cost,
    advice: isPartial ? 'To see every collection, record a system trace with the category dalvik.' : undefined,
    lostNs: gc.pauses.totalNs,
    evidence: [GC_TAB],
  };
}
