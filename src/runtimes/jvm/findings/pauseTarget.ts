import { getDistribution } from '../../../analysis/distribution';
import { isPaced } from '../../../analysis/findings/impact';
import type { FindingRule } from '../../../analysis/findings/rule';
import { sortPauses } from '../../../analysis/gc/totals';
import { listPauseRows } from '../../../analysis/indexes/pauseIndex';
import { createItemLink } from '../../../analysis/links';
import { sumBy } from '../../../analysis/time';
import { formatCount, formatDuration, formatQuantity } from '../../../text/units';

export const findMissedPauseTarget: FindingRule = function* ({ trace, range }) {
  const { pauseTargetNs } = trace.gcConfig;
  if (!pauseTargetNs) return [];
  // A full collection is not held to the target, and has a cause of its own.
  const targetedIds = new Set(
    trace.collections.filter((collection) => isPaced(collection) && !collection.isFull).map(({ id }) => id),
  );
  const { pauses } = trace;
  const rows = listPauseRows(pauses, range, 'gc').filter((row) => targetedIds.has(pauses.collectionId[row]));
  const order = yield* sortPauses(trace, range, rows);
  const { count, maxNs, p90Ns } = yield* getDistribution(order);
  const missedCount = order.keys.filter((ns) => ns > pauseTargetNs).length;
  if (maxNs === null || missedCount < Math.max(2, count / 100)) return [];
  const row = order.rows[count - 1];
  return [
    {
      id: 'pause-target',
      role: 'symptom',
      severity: 'medium',
      headline: `${formatCount(missedCount)} of ${formatQuantity(count, 'pause')} missed the target of -XX:MaxGCPauseMillis=${Math.round(pauseTargetNs / 1e6)}, and took up to ${formatDuration(maxNs)}.`,
      advice: `G1 meets a target by shrinking the young generation, so remove any -Xmn. Otherwise accept -XX:MaxGCPauseMillis=${Math.ceil(Math.max(p90Ns ?? 0, 2 * pauseTargetNs) / 1e6)}, or use -XX:+UseZGC for pauses under a millisecond.`,
      lostNs: sumBy(order.keys, (ns) => Math.max(0, ns - pauseTargetNs)),
      evidence: [{ label: 'The longest', link: createItemLink(trace, 'pause', row) }],
      blamesGc: true,
    },
  ];
};
