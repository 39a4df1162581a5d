import type { Frame } from '../../api/frame';
import { NONE } from '../../model/table';
import { formatFrame } from '../../text/frames';
import { capitalizeText, formatCount, formatDuration, formatPercent, formatQuantity } from '../../text/units';
import type { Coroutine } from '../coroutine';
import { findUserFrame } from '../frames';
import { getTrackIndex } from '../indexes/trackIndex';
import { Breakdown } from '../latency/breakdown';
import { createPageLink } from '../links';
import { formatHottestLocation } from '../profiles/profile';
import { divideOrZero, getLengthNs, sumBy } from '../time';
import { getLockSamples } from '../tracks/locks';
import { findLongestSpans } from '../tracks/waits';
import { assessImpact, isPaced } from './impact';
import type { Diagnosis, FindingRule, RuleContext } from './rule';
import { findHottestLine, formatBusyFraction, getLossSeverity } from './rule';

/** Findings are the first screen, so they explain no more than this many waits or instances of one type. */
export const MAX_EXPLAINED = 200;
/** The collector is to blame for waits of which it accounts for this fraction. */
export const MIN_GC_FRACTION = 0.3;

export function formatWakerAdvice(frame: Frame): string {
  return `Move the allocation at ${formatFrame(frame)} out of the lock or channel hand-over, so that others do not wait for its assists.`;
}

function* explainLockWaits({
  analysis,
  trace,
  selection,
  range,
  lockMask,
}: RuleContext): Coroutine<[Breakdown, count: number]> {
  const { spans } = trace;
  const { row, count } = yield* findLongestSpans(analysis, selection, lockMask, MAX_EXPLAINED);
  const breakdown = new Breakdown(trace, yield* getTrackIndex(trace));
  for (const span of row.subarray(0, count)) {
    const [fromNs, toNs] = [Math.max(range.fromNs, spans.startNs(span)), Math.min(range.toNs, spans.endNs(span))];
    breakdown.add({ track: spans.track[span], fromNs, toNs });
  }
  return [yield* breakdown.resolve(), count];
}

/** The waiters' own critical section may be short. Whoever ended the longest wait held the lock for the end of it. */
function* formatSections(
  { analysis, trace, selection, lockMask }: RuleContext,
  waiter: Frame | undefined,
): Coroutine<string> {
  const { spans, spanAttributes } = trace;
  const { row, count } = yield* findLongestSpans(analysis, selection, lockMask, 1);
  const wakeUp = count > 0 ? spans.next(row[0]) : NONE;
  const holder =
    wakeUp === NONE ? undefined : findUserFrame(trace, spanAttributes.wakerStack[spans.attributesId[wakeUp]]);
  if (!waiter) return '';
  return holder?.origin === 'own' && holder.function !== waiter.function
    ? ` in ${holder.function}, which ended the longest wait, and in ${waiter.function}`
    : ` in ${waiter.function}`;
}

export const findLockContention: FindingRule = function* (context) {
  const { analysis, trace, selection, range, lockNs, busyNs, tracks, gc } = context;
  const severity = getLossSeverity(context, lockNs, busyNs);
  if (severity === 'info') return [];
  const samples = yield* getLockSamples(analysis, selection);
  const line = findHottestLine(trace, samples);
  const meanNs = lockNs / sumBy(samples, ({ count }) => count);
  const meanQueueLength = formatCount(lockNs / getLengthNs(range));
  const finding: Diagnosis = {
    id: 'lock-contention',
    role: 'cause',
    // It ranks below the collector's causes where they cost more.
    severity: lockNs < assessImpact(context, isPaced).lostNs ? 'medium' : severity,
    headline: `${capitalizeText(tracks)} waited ${formatDuration(lockNs)} for locks${formatBusyFraction(context, lockNs)}.`,
    detail: `A wait took ${formatDuration(meanNs)} on average.${line ? ` ${line.fraction} of the time was at ${line.text}.` : ''}`,
    advice: `On average ${meanQueueLength} ${meanQueueLength === '1' ? `${tracks.slice(0, -1)} was` : `${tracks} were`} queued. Move slow work out of the critical section${yield* formatSections(context, line?.frame)}, or shard what it guards.`,
    lostNs: lockNs,
    frame: line?.frame,
    evidence: [{ label: 'Waits for locks', link: createPageLink('locks') }],
    blamesGc: false,
    topic: 'lock contention',
  };
  if (gc.cycles === 0 || !trace.hasAllTrackStates) return [finding];
  const [longest, count] = yield* explainLockWaits(context);
  const gcFraction = divideOrZero(longest.indirectGcNs, longest.totalNs);
  // The longest waits may be the collector's and still be little of the whole.
  const isWidespread = longest.indirectGcNs >= lockNs * 0.1 || gc.activeNs >= getLengthNs(range) * MIN_GC_FRACTION;
  if (gcFraction < MIN_GC_FRACTION || !isWidespread) return [finding];
  const holder = formatHottestLocation(trace, longest.listIndirectGcSamples());
  return [
    {
      ...finding,
      role: 'symptom',
      detail: `${finding.detail} For ${formatPercent(gcFraction)} of the longest ${formatQuantity(count, 'wait')}, the collector was holding up the lock's owner${holder.at}.`,
      advice: holder.frame && formatWakerAdvice(holder.frame),
      frame: holder.frame ?? finding.frame,
      blamesGc: true,
    },
  ];
};
