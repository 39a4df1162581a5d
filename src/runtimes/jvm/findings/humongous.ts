import type { GcImpact } from '../../../analysis/findings/impact';
import { describeGcCost, GC_TAB_LINK } from '../../../analysis/findings/impact';
import type { Diagnosis, RuleContext } from '../../../analysis/findings/rule';
import { classifyFrame, findUserFrameId } from '../../../analysis/frames';
import { findMarkerRows } from '../../../analysis/profiles/samples';
import type { ClassifiedFrame } from '../../../api/frame';
import type { Collection } from '../../../model/collections';
import { EMPTY_STACK } from '../../../model/stacks';
import { formatFrame } from '../../../text/frames';
import { formatBytes, formatCount, formatQuantity, MIB } from '../../../text/units';

const MIN_HUMONGOUS_FRACTION = 0.2;
const MAX_REGION_BYTES = 32 * MIB;

/**
 * The exact size where an event has it. A sample's weight is the bytes since the last one, so its commonest value is
 * the size.
 */
function locateHumongousObjects(
  { trace, range }: RuleContext,
  collections: Collection[],
): { frame: ClassifiedFrame; bytes: number } | undefined {
  const { allocationSamples: samples, hotspot, gcConfig } = trace;
  const minBytes = (gcConfig.regionBytes ?? MIB) / 2;
  const [from, to] = findMarkerRows(samples, range);
  const sources = [
    collections.map(({ triggerStack = EMPTY_STACK, triggerBytes = 0 }) => ({
      stack: triggerStack,
      bytes: triggerBytes,
    })),
    [...hotspot.oldObjects.values()],
    Array.from(samples.stack.subarray(from, to), (stack, index) => ({ stack, bytes: samples.value[from + index] })),
  ];
  const objects = sources
    .map((source) => source.filter(({ stack, bytes }) => stack !== EMPTY_STACK && bytes >= minBytes))
    .find((source) => source.length >= 3);
  const getLargestGroup = <Item>(groups: Map<number, Item[]>): Item[] =>
    [...groups.values()].reduce((a, b) => (b.length > a.length ? b : a));
  if (!objects) return undefined;
  const atLine = getLargestGroup(Map.groupBy(objects, ({ stack }) => findUserFrameId(trace, stack)));
  const [{ stack, bytes }] = getLargestGroup(Map.groupBy(atLine, (object) => Math.round(Math.log2(object.bytes) * 8)));
  return { frame: classifyFrame(trace, findUserFrameId(trace, stack)), bytes };
}

export function findHumongousAllocation(context: RuleContext, impact: GcImpact): Diagnosis | undefined {
  const collections = impact.collections.filter(({ causeId }) => causeId === 'humongous');
  if (collections.length < Math.max(2, MIN_HUMONGOUS_FRACTION * impact.collections.length)) return undefined;
  const { regionBytes } = context.trace.gcConfig;
  const located = locateHumongousObjects(context, collections);
  const region = regionBytes ? `half of a ${formatBytes(regionBytes)} region` : 'half of a region';
  const fittingBytes = located && 2 ** Math.floor(Math.log2(located.bytes) + 2);
  const flag =
    fittingBytes && fittingBytes <= MAX_REGION_BYTES && fittingBytes > (regionBytes ?? 0)
      ? `Run with -XX:G1HeapRegionSize=${fittingBytes / MIB}m, which makes objects under ${formatBytes(fittingBytes / 2)} ordinary. Or reuse`
      : 'Reuse';
  return {
    id: 'humongous-allocation',
    role: 'cause',
    severity: impact.severity,
    headline: `Humongous objects started ${formatCount(collections.length)} of ${formatQuantity(context.gc.cycles, 'collection')}${located ? `: ${formatFrame(located.frame)} allocates about ${formatBytes(located.bytes)} at a time` : ''}.`,
    detail: `An object of ${region} or more goes straight into the old generation. ${describeGcCost(context)}.`,
    advice: located
      ? `${flag} or split the large arrays of ${located.frame.function}.`
      : 'Reuse or split the large arrays, or set -XX:G1HeapRegionSize to over twice their size. A JFR recording gives their line and size.',
    lostNs: impact.lostNs,
    frame: located?.frame,
    evidence: [GC_TAB_LINK],
    blamesGc: true,
  };
}
