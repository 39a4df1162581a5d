/** Costs that the file does not record, and that so rule out an all-clear. */

import { wrapResult } from '../../../analysis/coroutine';
import type { Diagnosis, FindingRule, RuleContext } from '../../../analysis/findings/rule';
import { createInconclusiveNote } from '../../../analysis/findings/rule';
import { getLengthNs, getOverlapNs, sumBy } from '../../../analysis/time';
import { formatDuration, formatPercent } from '../../../text/units';

/** Collecting for this fraction of the time, Shenandoah may not be keeping up. */
const BUSY_COLLECTOR_FRACTION = 0.5;
const MIN_UNRECORDED_FRACTION = 0.1;

function findShenandoahPacing({ trace, range, gc }: RuleContext): Diagnosis[] {
  const fraction = gc.activeNs / getLengthNs(range);
  if (trace.gcConfig.collector !== 'Shenandoah' || !(fraction >= BUSY_COLLECTOR_FRACTION)) return [];
  const headline = `Shenandoah was collecting for ${formatPercent(fraction)} of the time, so it may be holding back the threads that allocate.`;
  const detail =
    'That delay is not in these figures. -Xlog:gc+stats prints it as "Pacing". A larger -Xmx, or less allocation, reduces it.';
  return [createInconclusiveNote(headline, detail)];
}

function findUnrecordedTime({ trace, range }: RuleContext): Diagnosis[] {
  const unrecordedNs = sumBy(trace.hotspot.rangesWithoutGcEvents, ({ fromNs, toNs }) =>
    getOverlapNs(fromNs, toNs, range),
  );
  if (trace.capabilities.gcCycles === 'absent' || unrecordedNs <= MIN_UNRECORDED_FRACTION * getLengthNs(range))
    return [];
  const headline = `${formatDuration(unrecordedNs)} of this time is from a recording without GC events.`;
  return [
    createInconclusiveNote(
      headline,
      "The collector's shares of the time are too low. Select the time of the other recording.",
    ),
  ];
}

export const findUnrecordedCosts: FindingRule = (context) =>
  wrapResult([...findShenandoahPacing(context), ...findUnrecordedTime(context)]);
