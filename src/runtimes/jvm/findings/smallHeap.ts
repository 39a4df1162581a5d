/** A heap that is too small for what the program keeps. */

import { quantile } from 'simple-statistics';
import { wrapResult } from '../../../analysis/coroutine';
import { detectHeapGrowth } from '../../../analysis/findings/heapGrowth';
import type { GcImpact } from '../../../analysis/findings/impact';
import { assessImpact, describeGcCost, findLongestPaused, GC_TAB_LINK } from '../../../analysis/findings/impact';
import type { Diagnosis, FindingRule, RuleContext } from '../../../analysis/findings/rule';
import { createCollectionLink } from '../../../analysis/findings/rule';
import type { Collection } from '../../../model/collections';
import { formatBytes, formatDuration, formatPercent, formatQuantity, MIB } from '../../../text/units';
import { formatSizeFlag, getPeakCommittedBytes } from './sizes';

/** Past this fraction of the maximum, the collector has too little room to copy into and to run concurrently. */
const FULL_HEAP_FRACTION = 0.6;
/** The usual rule for sizing a heap. */
const HEAP_TO_LIVE_RATIO = 3;
/** These collect while the program runs, so the size after a cycle includes what it allocated meanwhile. */
const CONCURRENT_COLLECTORS = ['ZGC', 'Shenandoah'];

/** Most collections leave old garbage behind, so the lowest sizes of the later half are the best estimate. */
function estimateLiveBytes({ gc }: RuleContext): number | undefined {
  const sizes = gc.collections.map(({ heapAfterBytes }) => heapAfterBytes).filter((bytes) => bytes !== undefined);
  return sizes.length > 0 ? quantile(sizes.slice(sizes.length >> 1), 0.05) : undefined;
}

function isExhausted({ isFull, causeId, evacuationFailed }: Collection): boolean {
  return evacuationFailed === true || (isFull === true && (causeId === undefined || causeId === 'humongous'));
}

export const findHeapExhaustion: FindingRule = (context) => {
  const { collections, pauseNs, severity } = assessImpact(context, isExhausted);
  if (collections.length === 0) return wrapResult([]);
  const fullCount = collections.filter(({ isFull }) => isFull).length;
  const failureCount = collections.filter(({ evacuationFailed }) => evacuationFailed).length;
  const signs = [
    failureCount > 0 &&
      `${formatQuantity(failureCount, 'collection')} had an evacuation failure, with no room to copy live objects to`,
    fullCount > 0 && `${formatQuantity(fullCount, 'full collection')} compacted the whole heap`,
  ];
  const worst = findLongestPaused(context, collections);
  return wrapResult([
    {
      id: 'heap-exhausted',
      role: 'symptom',
      severity,
      headline: `${signs.filter(Boolean).join(', and ')}.`,
      detail:
        collections.length > 1
          ? `They paused the program for ${formatDuration(pauseNs)}; GC ${worst.collection.id} alone for ${formatDuration(worst.pauseNs)}.`
          : `It paused the program for ${formatDuration(pauseNs)}.`,
      lostNs: pauseNs,
      evidence: createCollectionLink(context.trace, worst.collection),
      blamesGc: true,
    },
  ]);
};

/** A leak that fills the heap then stays level at the maximum, as a live set that is too large does. */
function describeRiseToMaximum({ trace, range, gc }: RuleContext, liveBytes: number, maxBytes: number): string {
  if (liveBytes < FULL_HEAP_FRACTION * maxBytes) return '';
  const lastBelow = gc.collections.findLast(({ heapAfterBytes = Infinity }) => heapAfterBytes < 0.95 * liveBytes);
  const growth =
    lastBelow &&
    detectHeapGrowth({ trace, range: { fromNs: range.fromNs, toNs: Math.min(range.toNs, lastBelow.endNs) } });
  return growth
    ? `It rose steadily from ${formatBytes(growth.firstBytes)} until the heap was full. If that is a leak, and not data that the program needs, a larger heap only delays the end. `
    : '';
}

function createSmallHeapFinding(
  { severity, lostNs }: GcImpact,
  texts: Pick<Diagnosis, 'headline' | 'detail' | 'advice'>,
): Diagnosis {
  return { id: 'heap-too-small', role: 'cause', severity, ...texts, lostNs, evidence: [GC_TAB_LINK], blamesGc: true };
}

/** For a file without heap sizes. */
function findExhaustedHeap(context: RuleContext, impact: GcImpact): Diagnosis | undefined {
  const { maxHeapBytes } = context.trace.gcConfig;
  const { pauseNs } = assessImpact(context, isExhausted);
  if (!maxHeapBytes || pauseNs <= impact.pauseNs / 2) return undefined;
  return createSmallHeapFinding(impact, {
    headline: `The heap of ${formatBytes(maxHeapBytes)} keeps filling up, which causes ${formatPercent(pauseNs / impact.pauseNs)} of the pause time.`,
    detail: `${describeGcCost(context)}. The file has no heap sizes, so it cannot rule out a leak.`,
    advice: `Raise -Xmx${Math.round(maxHeapBytes / MIB)}m to -Xmx${formatSizeFlag(2 * maxHeapBytes)}, or keep less.`,
  });
}

export function findSmallHeap(context: RuleContext, impact: GcImpact): Diagnosis | undefined {
  const { trace, gcSamples } = context;
  const liveBytes = estimateLiveBytes(context);
  if (liveBytes === undefined) return findExhaustedHeap(context, impact);
  const hasRunOut = impact.collections.some(isExhausted) || gcSamples.length > 0;
  // A heap that has run out has grown to its maximum.
  const maxBytes = trace.gcConfig.maxHeapBytes ?? (hasRunOut ? getPeakCommittedBytes(trace) : undefined);
  if (!maxBytes) return undefined;
  if (liveBytes < (hasRunOut ? 1 / HEAP_TO_LIVE_RATIO : FULL_HEAP_FRACTION) * maxBytes) return undefined;
  const isConcurrent = CONCURRENT_COLLECTORS.includes(trace.gcConfig.collector ?? '');
  const size = formatBytes(liveBytes);
  const subject = isConcurrent
    ? `What survives a collection or is allocated during it, ${size},`
    : `The live set of ${size}`;
  const current = trace.gcConfig.maxHeapBytes ? `-Xmx${Math.round(maxBytes / MIB)}m` : 'the maximum';
  const flag = `-Xmx${formatSizeFlag(Math.max(2 * maxBytes, HEAP_TO_LIVE_RATIO * liveBytes))}`;
  return createSmallHeapFinding(impact, {
    headline: `${subject} fills ${formatPercent(liveBytes / maxBytes)} of the maximum heap of ${formatBytes(maxBytes)}.`,
    detail: `${describeRiseToMaximum(context, liveBytes, maxBytes)}${describeGcCost(context)}.`,
    advice: `Raise ${current} to ${flag}, at least three times that size, or ${isConcurrent ? 'allocate' : 'keep'} less.`,
  });
}
