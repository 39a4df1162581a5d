/** How the collector's cost shows: who pays for it, and how long the program stops. */

import { EMPTY_STACK } from '../../model/stacks';
import { formatFrame } from '../../text/frames';
import { formatDuration, formatPercent, formatQuantity } from '../../text/units';
import type { Coroutine } from '../coroutine';
import { wrapResult } from '../coroutine';
import { getDistribution } from '../distribution';
import { findCallee, findUserFrame } from '../frames';
import { sortPauses } from '../gc/totals';
import { listPauseRows } from '../indexes/pauseIndex';
import { createItemLink } from '../links';
import { getPlugin } from '../plugin';
import { sumSamplesBy } from '../profiles/samples';
import { divideOrZero, getLengthNs } from '../time';
import { isCycleWait, MIN_COST_NS } from './impact';
import type { Diagnosis, FindingRule, RuleContext } from './rule';
import {
  createProfileLinks,
  findHottestLine,
  formatBusyFraction,
  getHighestSeverity,
  getLossSeverity,
  getSeverity,
  sumSamples,
} from './rule';

/** The user's hottest line may be little of the whole, if most is paid in library code. */
const MIN_PAYER_FRACTION = 0.05;

export const findGcTime: FindingRule = (context) => {
  const { trace, tracks, gcSamples, busyNs } = context;
  const stalls = gcSamples.filter((sample) => !isCycleWait(sample));
  const severity = getLossSeverity(context, sumSamples(stalls), busyNs);
  if (severity === 'info' || sumSamples(stalls) < MIN_COST_NS) return wrapResult([]);
  const lostNs = sumSamples(gcSamples);
  const hottest = findHottestLine(trace, stalls);
  const line = hottest && hottest.value >= MIN_PAYER_FRACTION * lostNs ? hottest : undefined;
  const categories = sumSamplesBy(gcSamples, ({ category }) => category)
    .slice(0, 3)
    .map(({ key, value }) => `${key} ${formatDuration(value)}`);
  const payer = line
    ? ` ${formatDuration(line.value)} (${formatPercent(line.value / lostNs)}) was paid at ${line.text}, which allocated while the collector was behind.`
    : '';
  return wrapResult([
    {
      id: 'gc-time',
      role: 'symptom',
      severity,
      headline: `The collector took ${formatDuration(lostNs)} from ${tracks}${formatBusyFraction(context, lostNs)}.`,
      detail: `Mostly ${categories.join(', ')}.${payer}`,
      lostNs,
      frame: line?.frame,
      evidence: createProfileLinks('gc', 'GC blocking profile', line),
      blamesGc: true,
    },
  ]);
};

function* findLongPauses({ trace, range, gc }: RuleContext, isGc: boolean): Coroutine<Diagnosis[]> {
  const plugin = getPlugin(trace);
  const { pauses } = trace;
  // The causes quote the total of GC pauses, so only a long one adds anything.
  const canBeReported = isGc
    ? (gc.pauses.maxNs ?? 0) >= plugin.longPauseNs
    : pauses.isGc.subarray(0, pauses.count).includes(0);
  if (!canBeReported) return [];
  const toolCycles = new Set(trace.collections.filter(({ causeId }) => causeId === 'tool').map(({ id }) => id));
  const rows = listPauseRows(pauses, range, 'all').filter(
    (row) => pauses.isGc[row] === Number(isGc) && !toolCycles.has(pauses.collectionId[row]),
  );
  const order = yield* sortPauses(trace, range, rows);
  const { count, totalNs, maxNs } = yield* getDistribution(order);
  const fraction = divideOrZero(totalNs, getLengthNs(range));
  if (maxNs === null) return [];
  const isLong = maxNs >= plugin.longPauseNs;
  if (!isLong && (isGc || totalNs < plugin.longPauseNs || getSeverity(fraction) === 'info')) return [];
  const row = order.rows[count - 1];
  const { name, stack = EMPTY_STACK, collectionId } = pauses.get(row);
  const kind = trace.collections.find(({ id }) => id === collectionId)?.kind ?? name;
  const total = `halted the whole program for ${formatDuration(totalNs)}, ${formatPercent(fraction)} of the time.`;
  const common = {
    severity: getHighestSeverity('medium', getSeverity(fraction)),
    lostNs: totalNs,
    evidence: [
      { label: 'The longest', link: createItemLink(trace, 'pause', row) },
      ...(plugin.createPauseLinks?.(trace, row) ?? []),
    ],
  };
  if (isGc) {
    return [
      {
        ...common,
        id: 'long-pause',
        role: 'symptom',
        headline: `The longest GC pause (${kind}) took ${formatDuration(maxNs)}.`,
        // The causes quote the total of all pauses, some of which may have no recorded time.
        detail: totalNs === gc.pauses.totalNs ? `In all, ${formatQuantity(count, 'pause')} ${total}` : undefined,
        fallbackAdvice: plugin.advice.longPauses,
        blamesGc: true,
      },
    ];
  }
  const frame = findUserFrame(trace, stack);
  const callee = findCallee(trace, stack);
  return [
    {
      ...common,
      id: 'stop-the-world',
      role: 'cause',
      headline: `${formatQuantity(count, 'stop')} for other reasons than the GC ${total}`,
      detail: `The longest, ${name}, took ${formatDuration(maxNs)}${frame ? `, and was requested at ${formatFrame(frame)}` : ''}.`,
      advice:
        frame && callee ? `Call ${callee.function} less often in ${frame.function}.` : `Request "${name}" less often.`,
      frame,
      blamesGc: false,
      topic: 'stopping the world for other reasons',
    },
  ];
}

export const findPauses: FindingRule = function* (context) {
  return [...(yield* findLongPauses(context, true)), ...(yield* findLongPauses(context, false))];
};
