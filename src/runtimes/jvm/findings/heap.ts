/** Why the collections that allocation triggers cost what they do. */

import { median } from 'simple-statistics';
import type { Coroutine } from '../../../analysis/coroutine';
import type { Hotspot } from '../../../analysis/findings/hotspot';
import { createAllocationFinding, MIN_HOTSPOT_FRACTION } from '../../../analysis/findings/hotspot';
import { assessImpact, isPaced } from '../../../analysis/findings/impact';
import type { FindingRule, RuleContext } from '../../../analysis/findings/rule';
import { createInconclusiveNote, sumSamples } from '../../../analysis/findings/rule';
import { getAllocatedBytes } from '../../../analysis/gc/totals';
import { createPageLink } from '../../../analysis/links';
import { filterByUserLine, sumByUserLine } from '../../../analysis/profiles/profile';
import { getSamples, sumSamplesBy } from '../../../analysis/profiles/samples';
import { divideOrZero, sumBy } from '../../../analysis/time';
import type { Collection } from '../../../model/collections';
import { formatFrame } from '../../../text/frames';
import { formatBytes, formatPercent, formatQuantity } from '../../../text/units';
import { findHeapGrowth } from './heapGrowth';
import { findHumongousAllocation } from './humongous';
import { formatSizeFlag, getPeakCommittedBytes } from './sizes';
import { findSmallHeap } from './smallHeap';

const SURVIVING_FRACTION = 0.3;
/** By default the young generation is a third of the heap, and G1's up to 60%. */
const SMALL_YOUNG_FRACTION = 1 / 8;
/** With fewer collections, a log may show only the program's start. */
const MIN_LOG_CYCLES = 5;

export function isForMetaspace({ causeId }: Collection): boolean {
  return causeId === 'metaspace' || causeId === 'metaspace-limit';
}

function* findHotspot({ analysis, trace, selection }: RuleContext): Coroutine<Hotspot | undefined> {
  const samples = yield* getSamples(analysis, selection, 'alloc');
  const [line] = sumByUserLine(trace, samples);
  const fraction = divideOrZero(line?.value ?? 0, sumSamples(samples));
  if (fraction < MIN_HOTSPOT_FRACTION) return undefined;
  const [topClass] = sumSamplesBy(filterByUserLine(trace, samples, line.frame), ({ category }) => category);
  return {
    subject: formatFrame(line.frame),
    bytes: line.value,
    fraction,
    frame: line.frame,
    detail: `${formatPercent(topClass.value / line.value)} of it is ${topClass.key}.`,
    link: { label: 'Allocations', link: createPageLink('allocations', { by: 'line' }) },
  };
}

/**
 * Young collections cost by what survives, not by the garbage, so a larger heap makes them rarer at no price but
 * memory.
 */
function formatLargerHeapAdvice({ trace, range }: RuleContext, collections: Collection[]): string {
  const committedBytes = getPeakCommittedBytes(trace);
  if (!committedBytes) return 'With memory to spare, a larger -Xmx makes collections rarer.';
  const copiedFraction = divideOrZero(
    sumBy(collections, ({ copiedBytes = 0 }) => copiedBytes),
    getAllocatedBytes(trace, range) ?? 0,
  );
  if (copiedFraction >= SURVIVING_FRACTION) {
    return `The pauses copied ${formatPercent(copiedFraction)} as many bytes as were allocated, so a larger heap would make them rarer but longer. -XX:+UseZGC copies without pausing.`;
  }
  const freedSizes = collections.flatMap(({ isYoung, heapBeforeBytes = 0, heapAfterBytes = 0 }) =>
    isYoung && heapBeforeBytes > 0 ? heapBeforeBytes - heapAfterBytes : [],
  );
  const freedBytes = freedSizes.length > 0 ? median(freedSizes) : committedBytes;
  if (freedBytes < SMALL_YOUNG_FRACTION * committedBytes) {
    return `Each frees about ${formatBytes(freedBytes)} of a heap of ${formatBytes(committedBytes)}, so the young generation is the limit: try -Xmn${formatSizeFlag(committedBytes / 3)}.`;
  }
  const size = formatSizeFlag(4 * committedBytes);
  const maxFlag = 4 * committedBytes > (trace.gcConfig.maxHeapBytes ?? 0) ? ` -Xmx${size}` : '';
  return `With memory to spare, -Xms${size}${maxFlag}, in place of today's ${formatBytes(committedBytes)}, makes them up to four times rarer.`;
}

export function isShortLog({ trace }: RuleContext): boolean {
  return trace.isGcLog && !trace.window && trace.collections.length < MIN_LOG_CYCLES;
}

export const findHeapCauses: FindingRule = function* (context) {
  if (isShortLog(context) && assessImpact(context, () => true).severity !== 'info') {
    const headline = `The log has only ${formatQuantity(context.gc.cycles, 'collection')}, too few to judge the GC.`;
    return [createInconclusiveNote(headline, 'A log ends at its last line, however long the program ran after it.')];
  }
  const growth = findHeapGrowth(context);
  const impact = assessImpact(context, (collection) => isPaced(collection) && !isForMetaspace(collection));
  if (impact.severity === 'info') return growth ? [growth] : [];
  // Where the heap leaks, no size is enough.
  const causes = [growth ?? findSmallHeap(context, impact), findHumongousAllocation(context, impact)].filter(
    (cause) => cause !== undefined,
  );
  if (causes.length > 0) return causes;
  return [
    createAllocationFinding(
      context,
      impact,
      yield* findHotspot(context),
      formatLargerHeapAdvice(context, impact.collections),
    ),
  ];
};
