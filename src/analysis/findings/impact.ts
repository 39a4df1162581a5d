/** What some collections cost in absolute terms: CPU capacity, pauses and stalls. */

import { ColorCategory } from '../../api/colorCategory';
import type { Severity } from '../../api/findings';
import type { LabelledLink } from '../../api/link';
import type { Collection } from '../../model/collections';
import { formatDuration, formatPercent, formatQuantity } from '../../text/units';
import { memoizeByOwner } from '../coroutine';
import { getCapacityNs } from '../gc/totals';
import { getPauseIndex } from '../indexes/pauseIndex';
import { createPageLink } from '../links';
import type { Sample } from '../profiles/samples';
import { divideOrZero, getLengthNs, getOverlapNs, sumBy } from '../time';
import type { RuleContext } from './rule';
import { getHighestSeverity, getLossSeverity, getSeverity, sumSamples } from './rule';

export interface GcImpact {
  severity: Severity;
  collections: Collection[];
  pauseNs: number;
  cpuNs: number;
  /** Summed over tracks. */
  stallNs: number;
  /** What findings are ranked by. */
  lostNs: number;
}

/** A cost below this is noise, however short the recording. */
export const MIN_COST_NS = 10e6;

/** Returns a function that gives a collection's pause time in the range. */
const createPauseLookup = memoizeByOwner(({ trace, range }: RuleContext) => {
  const index = getPauseIndex(trace);
  const pausesNs = index.sumByCollection(range);
  return (collection: Collection): number =>
    (pausesNs[index.getCollectionRow(collection)] || 0) + (collection.untimedPauses?.totalNs ?? 0);
});

const sumAllPausesNs = memoizeByOwner((context: RuleContext) =>
  sumBy(context.gc.collections, createPauseLookup(context)),
);

/** `collections` is not empty. */
export function findLongestPaused(
  context: RuleContext,
  collections: Collection[],
): { collection: Collection; pauseNs: number } {
  const getPauseNs = createPauseLookup(context);
  const collection = collections.reduce((a, b) => (getPauseNs(b) > getPauseNs(a) ? b : a));
  return { collection, pauseNs: getPauseNs(collection) };
}

export function sumActiveNs({ range }: RuleContext, collections: Collection[]): number {
  return sumBy(collections, ({ startNs, endNs }) => getOverlapNs(startNs, endNs, range));
}

/** `weight` is their fraction of the time in which collections were under way. Most rules match all or none. */
function selectCollections(
  context: RuleContext,
  matches: (collection: Collection) => boolean,
): { collections: Collection[]; weight: number; pauseNs: number } {
  const all = context.gc.collections;
  if (all.every(matches)) return { collections: all, weight: 1, pauseNs: sumAllPausesNs(context) };
  const collections = all.filter(matches);
  if (collections.length === 0) return { collections, weight: 0, pauseNs: 0 };
  const weight = divideOrZero(sumActiveNs(context, collections), sumActiveNs(context, all));
  return { collections, weight, pauseNs: sumBy(collections, createPauseLookup(context)) };
}

/** Concurrent work and stalls are apportioned by the time that the collections were under way. */
export function assessImpact(
  context: RuleContext,
  matches: (collection: Collection) => boolean,
  extraStallNs = 0,
): GcImpact {
  const { trace, range, gc, gcSamples, busyNs, runningNs } = context;
  const { collections, weight, pauseNs } = selectCollections(context, matches);
  const [durationNs, capacityNs] = [getLengthNs(range), getCapacityNs(trace, range)];
  const cpuNs = weight * (gc.cpuShare ?? 0) * capacityNs;
  const stallNs = extraStallNs + weight * sumSamples(gcSamples.filter((sample) => !isCycleWait(sample)));
  const severities = [
    getSeverity(divideOrZero(cpuNs, capacityNs) + divideOrZero(pauseNs, durationNs)),
    // With many idle Ps the share of capacity is small, so the collector is also held against the program's own CPU time.
    getLossSeverity(context, trace.hasAllTrackStates ? cpuNs : 0, cpuNs + runningNs),
    getLossSeverity(context, stallNs, busyNs),
  ];
  const lostNs = Math.max(stallNs, cpuNs) + pauseNs;
  return {
    severity: lostNs < MIN_COST_NS ? 'info' : getHighestSeverity(...severities),
    collections,
    pauseNs,
    cpuNs,
    stallNs,
    lostNs,
  };
}

export function isCycleWait({ colorCategory }: Sample): boolean {
  return colorCategory === ColorCategory.CycleWait;
}

export function isExplicit({ causeId }: Collection): boolean {
  return causeId === 'explicit';
}

/** Whether the heap's growth triggered it, as against a request or a timer. */
export function isPaced({ causeId }: Collection): boolean {
  return causeId !== 'explicit' && causeId !== 'tool' && causeId !== 'periodic';
}

/** The figures of the GC tab, as a sentence without its full stop. */
export function describeGcCost({ range, gc, gcSamples, tracks }: RuleContext): string {
  const costs = [
    gc.cpuShare !== undefined && `used ${formatPercent(gc.cpuShare)} of the CPU`,
    sumSamples(gcSamples) > 0 && `took ${formatDuration(sumSamples(gcSamples))} from ${tracks}`,
    gc.pauses.totalNs > 0 &&
      `paused the program for ${formatDuration(gc.pauses.totalNs)} (${formatPercent(divideOrZero(gc.pauses.totalNs, getLengthNs(range)))} of the time)`,
  ].filter((cost) => cost !== false);
  // Not Intl.ListFormat, whose first use loads locale data for over 10 ms.
  const list = [costs.slice(0, -1).join(', '), costs.at(-1)].filter(Boolean).join(' and ');
  // A range can hold part of a collection that is counted outside it.
  return `${gc.cycles > 0 ? formatQuantity(gc.cycles, 'collection') : 'The GC'} ${list || 'ran'}`;
}

export const GC_TAB_LINK: LabelledLink = { label: 'Collections', link: createPageLink('gc') };
