import { wrapResult } from '../../../analysis/coroutine';
import {
  assessImpact,
  describeGcCost,
  GC_TAB_LINK,
  isCycleWait,
  isExplicit,
  sumActiveNs,
} from '../../../analysis/findings/impact';
import type { FindingRule } from '../../../analysis/findings/rule';
import { createProfileLinks, findHottestLine, sumSamples } from '../../../analysis/findings/rule';
import { findUserFrame } from '../../../analysis/frames';
import { isHarnessGcStack } from '../../../model/goHarness';
import { EMPTY_STACK } from '../../../model/stacks';
import { formatCount, formatDuration, formatQuantity } from '../../../text/units';

/** Two calls are set-up and clean-up. */
const MIN_CALL_COUNT = 3;

export const findExplicitGc: FindingRule = (context) => {
  const { trace, gc, gcSamples } = context;
  const waits = gcSamples.filter(
    (sample) => isCycleWait(sample) && !isHarnessGcStack(trace.describeStack(sample.stack)),
  );
  const collections = gc.collections.filter(isExplicit);
  // A log has no waits, and a trace before Go 1.22 does not mark these, but a caller waits for its whole collection.
  const waitNs = waits.length > 0 ? sumSamples(waits) : sumActiveNs(context, collections);
  const impact = assessImpact(context, isExplicit, waitNs);
  if (impact.severity === 'info' || impact.collections.length < MIN_CALL_COUNT) return wrapResult([]);
  const line = findHottestLine(trace, waits);
  const frame = line?.frame ?? findUserFrame(trace, collections[collections.length - 1].triggerStack ?? EMPTY_STACK);
  const where = `Its callers waited ${formatDuration(waitNs)}${line ? `, ${line.fraction} of it at ${line.text}` : ' or more'}. `;
  return wrapResult([
    {
      id: 'explicit-gc',
      role: 'cause',
      severity: impact.severity,
      headline: `The program requested ${formatCount(impact.collections.length)} of its ${formatQuantity(gc.cycles, 'collection')}, with runtime.GC or debug.FreeOSMemory.`,
      detail: `${where}${describeGcCost(context)}.`,
      advice: `Remove the call${frame ? ` in ${frame.function}` : ', which an execution trace would locate'}: GOGC and GOMEMLIMIT do not affect these collections. If it is there to bound memory, set GOMEMLIMIT instead.`,
      lostNs: impact.lostNs,
      frame,
      evidence: [...(line ? createProfileLinks('gc', 'GC blocking profile', undefined) : []), GC_TAB_LINK],
      blamesGc: true,
    },
  ]);
};
