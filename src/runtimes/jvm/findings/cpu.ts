/** Whether the JVM gets the CPUs that its GC threads assume. */

import { wrapResult } from '../../../analysis/coroutine';
import { assessImpact, describeGcCost, GC_TAB_LINK, isPaced } from '../../../analysis/findings/impact';
import type { FindingRule, RuleContext } from '../../../analysis/findings/rule';
import { divideOrZero, sumBy } from '../../../analysis/time';
import { formatPercent, formatQuantity } from '../../../text/units';

const BUSY_MACHINE_FRACTION = 0.9;
const MIN_OTHERS_FRACTION = 0.5;
const MIN_THROTTLED_FRACTION = 0.1;
/** -XX:ParallelGCThreads does little or nothing for these. */
const COLLECTORS_WITHOUT_PARALLEL_PAUSES = ['Serial', 'ZGC', 'Shenandoah'];

function describeShortage({
  trace: { hotspot, gcConfig },
  range,
}: RuleContext): { headline: string; advice: string } | undefined {
  const isInRange = ({ timeNs }: { timeNs: number }): boolean => timeNs >= range.fromNs && timeNs <= range.toNs;
  const { collector = '', cpuCount = 0 } = gcConfig;
  const gcThreadCount = COLLECTORS_WITHOUT_PARALLEL_PAUSES.includes(collector) ? 0 : (gcConfig.gcThreadCount ?? 0);
  const formatThreadFlag = (count: number): string =>
    count < gcThreadCount ? `, or lower -XX:ParallelGCThreads from ${gcThreadCount} to ${count}` : '';
  const throttling = hotspot.cpuThrottling.filter(isInRange).sort((a, b) => a.timeNs - b.timeNs);
  const getIncrease = (key: 'periodCount' | 'throttledCount'): number =>
    (throttling.at(-1)?.[key] ?? 0) - (throttling[0]?.[key] ?? 0);
  const throttledFraction = divideOrZero(getIncrease('throttledCount'), getIncrease('periodCount'));
  if (throttledFraction >= MIN_THROTTLED_FRACTION) {
    return {
      headline: `The container's CPU limit stopped the JVM in ${formatPercent(throttledFraction)} of its scheduling periods.`,
      advice: `Raise the container's CPU limit${formatThreadFlag(Math.max(1, Math.min(cpuCount, gcThreadCount >> 1)))}.`,
    };
  }
  if (cpuCount > 0 && gcThreadCount > cpuCount) {
    return {
      headline: `The JVM runs ${formatQuantity(gcThreadCount, 'GC thread')} on ${formatQuantity(cpuCount, 'CPU')}, so each pause waits for those that are not scheduled.`,
      advice: `Lower -XX:ParallelGCThreads from ${gcThreadCount} to ${cpuCount}.`,
    };
  }
  // The first sample has nothing to be measured against, and reads 0.
  const loads = hotspot.cpuLoads.filter((load) => isInRange(load) && load.machineFraction > 0);
  const machineFraction = divideOrZero(
    sumBy(loads, (load) => load.machineFraction),
    loads.length,
  );
  const othersFraction =
    machineFraction -
    divideOrZero(
      sumBy(loads, (load) => load.processFraction),
      loads.length,
    );
  if (loads.length < 2 || machineFraction < BUSY_MACHINE_FRACTION || othersFraction < MIN_OTHERS_FRACTION)
    return undefined;
  return {
    headline: `Other processes took ${formatPercent(othersFraction)} of the machine's CPUs, which were ${formatPercent(machineFraction)} busy.`,
    advice: `Move that load elsewhere${formatThreadFlag(Math.max(1, Math.floor(cpuCount * (1 - othersFraction))))}.`,
  };
}

/** It lengthens pauses, so it is reported only where they cost something. */
export const findCpuStarvation: FindingRule = (context) => {
  const { severity, lostNs } = assessImpact(context, isPaced);
  const shortage = severity === 'info' ? undefined : describeShortage(context);
  if (!shortage) return wrapResult([]);
  const detail = `${describeGcCost(context)}.`;
  return wrapResult([
    {
      id: 'cpu-starvation',
      role: 'cause',
      severity: 'medium',
      ...shortage,
      detail,
      lostNs,
      evidence: [GC_TAB_LINK],
      blamesGc: false,
      topic: 'a shortage of CPU',
    },
  ]);
};
