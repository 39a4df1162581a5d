/** A heap that accumulates. */

import { type Coroutine, wrapResult } from '../../../analysis/coroutine';
import { createHeapGrowthFinding, detectHeapGrowth, type HeapGrowth } from '../../../analysis/findings/heapGrowth';
import type { FindingRule, HottestLine, RuleContext } from '../../../analysis/findings/rule';
import { createInconclusiveNote, findHottestLine } from '../../../analysis/findings/rule';
import { getSamples, listPprofSamples } from '../../../analysis/profiles/samples';
import { ColorCategory } from '../../../api/colorCategory';
import { formatBytes, MIB } from '../../../text/units';

/** At the default GOGC, a collection would have begun before the heap grew by this factor and this much. */
const UNCOLLECTED_FACTOR = 3;
const MIN_UNCOLLECTED_BYTES = 64 * MIB;

/** The line that holds most may be of static data. Without a base profile, it counts only if it must have grown. */
function* findGrowingLine(
  { analysis, trace, selection }: RuleContext,
  { firstBytes }: HeapGrowth,
): Coroutine<{ line: HottestLine; text: string } | undefined> {
  const growth = trace.pprof?.inUseGrowth;
  const samples = growth
    ? listPprofSamples(growth, ColorCategory.Running)
    : yield* getSamples(analysis, selection, 'inuse');
  const line = findHottestLine(trace, samples);
  if (!line || line.value <= (growth ? 0 : firstBytes)) return undefined;
  const size = formatBytes(line.value);
  const text = growth
    ? `The memory in use from ${line.text} grew by ${size} between the heap profiles.`
    : `The heap profile has ${size} in use that was allocated at ${line.text}.`;
  return { line, text };
}

export const findHeapGrowth: FindingRule = function* (context) {
  const growth = detectHeapGrowth(context);
  if (!growth) return [];
  const found = yield* findGrowingLine(context, growth);
  const advice = found
    ? `${found.text} Unless it is meant to stay, bound it or remove its old entries.`
    : 'Unless it is meant to grow, take a heap profile as a trace begins and one as it ends, as gclens record server does: their difference shows the lines that keep the memory.';
  return [
    {
      ...createHeapGrowthFinding(context, growth),
      advice: `${advice} No GC setting frees reachable memory.`,
      frame: found?.line.frame,
    },
  ];
};

/** With GOGC=off a trace has no heap goal, so it cannot show whether a memory limit bounds the heap. */
export const findUncollectedHeap: FindingRule = ({ trace: { heapBytes, heapLimitBytes }, range, gc }) => {
  if (gc.cycles > 0 || heapBytes.count === 0 || heapLimitBytes.count > 0) return wrapResult([]);
  const [firstBytes, lastBytes] = [range.fromNs, range.toNs].map(
    (timeNs) => heapBytes.value[Math.max(0, heapBytes.findSample(timeNs))],
  );
  if (lastBytes < UNCOLLECTED_FACTOR * firstBytes + MIN_UNCOLLECTED_BYTES) return wrapResult([]);
  const headline = `The heap grew from ${formatBytes(firstBytes)} to ${formatBytes(lastBytes)} with no collection, as with GOGC=off.`;
  const detail = 'Unless GOMEMLIMIT is set, nothing bounds it. If it is, record until the heap reaches that limit.';
  return wrapResult([createInconclusiveNote(headline, detail)]);
};
