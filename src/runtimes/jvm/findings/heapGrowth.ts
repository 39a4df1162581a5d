/** A heap that accumulates. */

import { createHeapGrowthFinding, detectHeapGrowth, type HeapGrowth } from '../../../analysis/findings/heapGrowth';
import type { Diagnosis, RuleContext } from '../../../analysis/findings/rule';
import { classifyFrame, findUserFrameId } from '../../../analysis/frames';
import type { ClassifiedFrame } from '../../../api/frame';
import { EMPTY_STACK } from '../../../model/stacks';
import { formatFrame } from '../../../text/frames';
import { formatBytes, formatCount, formatDuration, formatQuantity, formatValue } from '../../../text/units';

const MIN_RETAINED_SAMPLES = 3;

/** Only objects from the time of the growth count, and young ones are among the samples until they outlive a collection. */
function findRetainingLine(
  { trace, gc }: RuleContext,
  { points }: HeapGrowth,
): { frame: ClassifiedFrame; count: number; totalCount: number } | undefined {
  const lastStartNs = gc.collections.at(-2)?.startNs ?? 0;
  const frames = [...trace.hotspot.oldObjects]
    .filter(
      ([allocatedNs, { stack }]) => allocatedNs >= points[0].x && allocatedNs < lastStartNs && stack !== EMPTY_STACK,
    )
    .map(([, { stack }]) => findUserFrameId(trace, stack));
  const [top] = [...Map.groupBy(frames, (frame) => frame)].sort(([, a], [, b]) => b.length - a.length);
  return top && top[1].length >= MIN_RETAINED_SAMPLES
    ? { frame: classifyFrame(trace, top[0]), count: top[1].length, totalCount: frames.length }
    : undefined;
}

/** Until the old generation is collected, its garbage rises just as a leak does. */
function hasOldCollection({ gc }: RuleContext, { points }: HeapGrowth): boolean {
  const middleNs = points[points.length >> 1].x;
  return gc.collections.some(({ isYoung, endNs }) => !isYoung && endNs >= middleNs);
}

export function findHeapGrowth(context: RuleContext): Diagnosis | undefined {
  const growth = detectHeapGrowth(context);
  if (!growth) return undefined;
  const { firstBytes, lastBytes, bytesPerSec } = growth;
  const line = findRetainingLine(context, growth);
  const finding = { ...createHeapGrowthFinding(context, growth), frame: line?.frame };
  const samples = line
    ? ` ${formatCount(line.count)} of ${formatQuantity(line.totalCount, 'sampled long-lived object')} came from ${formatFrame(line.frame)}.`
    : '';
  const remedy = line
    ? `bound or clear what holds the objects of ${line.frame.function}`
    : 'record with -XX:StartFlightRecording:filename=recording.jfr,settings=profile to see where the retained objects come from';
  if (!hasOldCollection(context, growth)) {
    return {
      ...finding,
      headline: `The old generation keeps growing, by ${formatValue(bytesPerSec, 'bytesPerSec')}: either a leak, or garbage that is not collected yet.`,
      detail: `After a collection the heap went from ${formatBytes(firstBytes)} to ${formatBytes(lastBytes)}, but only the young generation was collected.${samples}`,
      advice: `Run jcmd PID GC.run while you record. If the heap falls back, nothing leaks. If it does not, ${remedy}.`,
    };
  }
  const { maxHeapBytes } = context.trace.gcConfig;
  const forecast = maxHeapBytes
    ? ` It would reach the maximum of ${formatBytes(maxHeapBytes)} in ${formatDuration(((maxHeapBytes - lastBytes) / bytesPerSec) * 1e9)}.`
    : '';
  return {
    ...finding,
    detail: `${finding.detail}${forecast}${samples}`,
    advice: `A larger -Xmx only delays the end, so ${remedy}.`,
  };
}
