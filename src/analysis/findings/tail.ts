import type { Selection } from '../../api/selection';
import type { IntervalTable } from '../../model/intervals';
import { formatFrame } from '../../text/frames';
import { formatDuration, formatPercent } from '../../text/units';
import type { Analysis } from '../analysis';
import type { Coroutine } from '../coroutine';
import { forEachChunk } from '../coroutine';
import { TopK } from '../indexes/topK';
import type { Breakdown } from '../latency/breakdown';
import { createBreakdownBuilder, createCompleteFilter, formatTypeTitle, TYPE_KINDS } from '../latency/instances';
import type { TypeTotal } from '../latency/latency';
import { formatSlowest, getOnePercentCount, listIntervalTypes } from '../latency/latency';
import { findLargestSegment } from '../latency/page';
import { createPageLink } from '../links';
import { formatHottestLocation } from '../profiles/profile';
import { divideOrZero, getLengthNs, sumBy } from '../time';
import { formatWakerAdvice, MAX_EXPLAINED, MIN_GC_FRACTION } from './locks';
import type { Diagnosis, FindingRule, RuleContext } from './rule';

/** Why the slowest tasks, requests and regions are slow. They overlap, so only the worst type is reported. */

const TYPES_PER_KIND = 4;
/** Fewer instances than this have no tail. */
const MIN_INSTANCES = 20;
/** A delay of the slowest instances below this is not noticed, whatever their fraction. */
const NOTICEABLE_DELAY_NS = 10e6;

function addSlowest(
  { name, startNs, endNs }: IntervalTable,
  slotOfName: Int8Array,
  slowest: TopK[],
  isComplete: (row: number) => boolean,
  from: number,
  to: number,
): void {
  for (let row = from; row < to; row++) {
    const slot = slotOfName[name[row]];
    const ns = endNs[row] - startNs[row];
    if (slot >= 0 && ns > slowest[slot].minKey && isComplete(row)) slowest[slot].add(row, ns);
  }
}

function isTail({ range }: RuleContext, type: TypeTotal, { key, count }: TopK): boolean {
  const slowTotalNs = sumBy(key.subarray(0, count), (ns) => ns);
  return slowTotalNs / count >= (2 * type.totalNs) / type.count && slowTotalNs >= getLengthNs(range) / 1000;
}

/** The slowest instances of the types that take most time, found in one pass. */
function* findSlowestByType(
  analysis: Analysis,
  selection: Selection,
  kind: 'taskType' | 'regionType',
): Coroutine<[TypeTotal, TopK][]> {
  const all = yield* listIntervalTypes(analysis, selection, kind);
  const types = all.filter(({ count }) => count >= MIN_INSTANCES).slice(0, TYPES_PER_KIND);
  const table = analysis.trace[TYPE_KINDS[kind].table];
  const slowest = types.map((type) => new TopK(Math.min(MAX_EXPLAINED, getOnePercentCount(type.count))));
  const slotOfName = new Int8Array(analysis.trace.strings.count).fill(-1);
  for (const [slot, { id }] of types.entries()) slotOfName[id] = slot;
  const isComplete = yield* createCompleteFilter(analysis, selection, kind);
  yield* forEachChunk(types.length > 0 ? table.count : 0, (from, to) =>
    addSlowest(table, slotOfName, slowest, isComplete, from, to),
  );
  return types.map((type, slot) => [type, slowest[slot].trim()]);
}

function createTailFinding({ trace }: RuleContext, type: TypeTotal, count: number, slowest: Breakdown): Diagnosis[] {
  const [meanNs, slowMeanNs] = [type.totalNs / type.count, slowest.totalNs / count];
  const { directGcNs, indirectGcNs, totalNs } = slowest;
  const gcFraction = divideOrZero(directGcNs + indirectGcNs, totalNs);
  const which = formatSlowest(count, type.count);
  const subject = `The ${which} of ${formatTypeTitle(type)} took ${formatDuration(slowMeanNs)}${count > 1 ? ' each' : ''}, against a mean of ${formatDuration(meanNs)}`;
  const evidence = [
    {
      label: 'Why was it slow?',
      link: createPageLink('latency', { kind: type.kind, name: type.name, slowestCount: count }),
    },
  ];
  if (gcFraction < MIN_GC_FRACTION) {
    if (slowMeanNs - meanNs < NOTICEABLE_DELAY_NS) return [];
    const { label, fraction, at } = findLargestSegment(trace, slowest);
    const detail = `Their largest part is ${label}, with ${formatPercent(fraction)}${at}. The collector accounts for ${formatPercent(gcFraction)}.`;
    return [
      {
        id: 'tail-latency',
        role: 'note',
        severity: 'info',
        headline: `${subject}.`,
        detail,
        lostNs: totalNs - count * meanNs,
        evidence,
        blamesGc: false,
      },
    ];
  }
  const isIndirect = indirectGcNs > directGcNs;
  const { at, frame } = formatHottestLocation(
    trace,
    isIndirect ? slowest.listIndirectGcSamples() : slowest.listDirectGcSamples(),
  );
  return [
    {
      id: 'tail-latency',
      role: 'symptom',
      severity: (directGcNs + indirectGcNs) / count >= NOTICEABLE_DELAY_NS && count > 1 ? 'medium' : 'info',
      headline: `${subject}, and the collector accounts for ${formatPercent(gcFraction)} of that.`,
      detail: isIndirect
        ? `They waited for others that the collector was holding up${at}.`
        : `The collector held them up directly${at}.`,
      fallbackAdvice:
        frame &&
        (isIndirect
          ? formatWakerAdvice(frame)
          : `Allocate less at ${formatFrame(frame)}: an assist is in proportion to the bytes.`),
      lostNs: directGcNs + indirectGcNs,
      frame,
      evidence,
      blamesGc: true,
    },
  ];
}

export const findSlowTail: FindingRule = function* (context) {
  const { analysis, trace, selection } = context;
  const findings: Diagnosis[] = [];
  for (const kind of ['taskType', 'regionType'] as const) {
    const tails = (yield* findSlowestByType(analysis, selection, kind))
      .filter(([type, slowest]) => isTail(context, type, slowest))
      .map(([type, { row, count }]) => ({ type, rows: row.subarray(0, count) }));
    if (tails.length === 0) continue;
    const builder = yield* createBreakdownBuilder(trace, kind, Int32Array.from(tails.flatMap(({ rows }) => [...rows])));
    for (const { type, rows } of tails)
      findings.push(...createTailFinding(context, type, rows.length, yield* builder.buildBreakdown(rows)));
  }
  return findings.sort((a, b) => Number(b.blamesGc) - Number(a.blamesGc) || b.lostNs - a.lostNs).slice(0, 1);
};
