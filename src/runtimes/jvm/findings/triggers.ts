/** Collections that something other than a full young generation started. */

import { wrapResult } from '../../../analysis/coroutine';
import {
  assessImpact,
  findLongestPaused,
  isExplicit,
  MIN_COST_NS,
  sumActiveNs,
} from '../../../analysis/findings/impact';
import type { Diagnosis, FindingRule, RuleContext } from '../../../analysis/findings/rule';
import {
  createCollectionLink,
  createInconclusiveNote,
  getHighestSeverity,
  getLossSeverity,
  getSeverity,
} from '../../../analysis/findings/rule';
import { findUserFrame } from '../../../analysis/frames';
import { filterOverlapping, getLengthNs, getOverlapNs, sumBy } from '../../../analysis/time';
import type { FindingId } from '../../../api/findings';
import type { ClassifiedFrame } from '../../../api/frame';
import type { Collection } from '../../../model/collections';
import type { TimedStack } from '../../../model/hotspot';
import { EMPTY_STACK, type StackId } from '../../../model/stacks';
import { formatFrame } from '../../../text/frames';
import { formatBytes, formatCount, formatDuration, formatPercent, formatQuantity, MIB } from '../../../text/units';
import { isForMetaspace, isShortLog } from './heap';
import { formatSizeFlag } from './sizes';

interface TriggerRule {
  id: FindingId;
  matches(collection: Collection): boolean;
  /** Follows "3 collections". */
  description: string;
  advise(context: RuleContext, collections: Collection[]): { advice: string; frame?: ClassifiedFrame };
  /** How long threads waited for these collections, which under a concurrent collector is far more than the pauses. */
  getWaitNs?(context: RuleContext, collections: Collection[]): number;
  /** The cause, if not the program's use of the collector. */
  topic?: string;
}

/** Calls System.gc() when the direct buffers reach their limit. */
const DIRECT_MEMORY_FUNCTION = 'java.nio.Bits.reserveMemory';
/** With this fraction of the collections, the GC locker's stalls may be long even if the file does not time them. */
const FREQUENT_LOCKER_FRACTION = 0.5;
const MIN_LOCKER_COUNT = 5;
/** Two waits are start-up and clean-up. */
const MIN_WAITED_COUNT = 3;

/** The commonest line of the events in the range, and one of its stacks. */
function findCommonestCaller(
  { trace, range }: RuleContext,
  events: TimedStack[],
): { frame?: ClassifiedFrame; stack?: StackId } {
  const byLine = Map.groupBy(filterOverlapping(events, range), ({ stack }) => findUserFrame(trace, stack));
  const [top] = [...byLine].sort(([, a], [, b]) => b.length - a.length);
  return { frame: top?.[0], stack: top?.[1][0].stack };
}

function adviseOnSystemGc(context: RuleContext): ReturnType<TriggerRule['advise']> {
  const { trace } = context;
  const { frame, stack = EMPTY_STACK } = findCommonestCaller(context, trace.hotspot.explicitCalls);
  if (!frame) {
    return {
      advice:
        "Remove the call, which a JFR recording on JDK 17 or later would locate. It may be the JDK's own, to free direct buffers: then raise -XX:MaxDirectMemorySize. With G1, -XX:+ExplicitGCInvokesConcurrent shortens the pauses.",
    };
  }
  const isForDirectMemory = trace.describeStack(stack).some((caller) => caller.function === DIRECT_MEMORY_FUNCTION);
  const advice = isForDirectMemory
    ? `The JDK makes the call when the direct buffers allocated at ${formatFrame(frame)} reach their limit. Reuse those buffers, or raise -XX:MaxDirectMemorySize. Do not use -XX:+DisableExplicitGC: it turns this into an OutOfMemoryError.`
    : `Remove the call at ${formatFrame(frame)}. If it is not yours to change, run with -XX:+DisableExplicitGC, or with G1 -XX:+ExplicitGCInvokesConcurrent.`;
  return { advice, frame };
}

function adviseOnGcLocker(context: RuleContext): ReturnType<TriggerRule['advise']> {
  const { frame } = findCommonestCaller(context, context.trace.hotspot.lockerStalls);
  const location = frame ? ` at ${formatFrame(frame)}` : '';
  return {
    advice: `Shorten those sections${location}, as by compressing large arrays in parts, or use G1 on JDK 22 or later, which pins regions and does not wait.`,
    frame,
  };
}

function adviseOnMetaspace(
  { trace: { hotspot } }: RuleContext,
  collections: Collection[],
): ReturnType<TriggerRule['advise']> {
  if (collections.some(({ causeId }) => causeId === 'metaspace-limit')) {
    return {
      advice:
        'Metaspace ran out, so -XX:MetaspaceSize would not help. Look for class loaders that are never released, with jcmd PID VM.classloader_stats. If the classes are all needed, raise -XX:MaxMetaspaceSize.',
    };
  }
  const { metaspaceBytes, metaspaceThresholdBytes } = hotspot;
  const current = metaspaceThresholdBytes ? ` from ${formatBytes(metaspaceThresholdBytes)}` : '';
  const used = metaspaceBytes ? `Classes take ${formatBytes(metaspaceBytes)}. ` : '';
  const size = formatSizeFlag(Math.max(2 * (metaspaceBytes ?? 0), 256 * MIB));
  return {
    advice: `${used}Raise the threshold${current} with -XX:MetaspaceSize=${size}. If these collections go on, classes or class loaders are leaking.`,
  };
}

function isDelayedByLocker({ causeId }: Collection): boolean {
  return causeId === 'gc-locker';
}

const TRIGGER_RULES: TriggerRule[] = [
  {
    id: 'explicit-gc',
    matches: isExplicit,
    description: 'came from System.gc()',
    advise: adviseOnSystemGc,
    getWaitNs: sumActiveNs,
  },
  {
    id: 'metaspace',
    matches: isForMetaspace,
    description: 'began because metaspace reached its threshold',
    advise: adviseOnMetaspace,
  },
  {
    id: 'gc-locker',
    matches: isDelayedByLocker,
    description: 'had to wait for native code to leave a JNI critical section',
    advise: adviseOnGcLocker,
    getWaitNs: ({ trace, range }) =>
      sumBy(trace.hotspot.lockerStalls, ({ startNs, endNs }) => getOverlapNs(startNs, endNs, range)),
  },
  {
    id: 'recorder-gc',
    matches: ({ isRecorderInduced }) => isRecorderInduced === true,
    description: 'came from the recorder, which inspects the heap for jdk.ObjectCount',
    advise: () => ({
      advice:
        'The program does not have these pauses when it is not recorded. Record with gc=high in place of gc=all, and leave jdk.ObjectCount off.',
    }),
    topic: 'the recorder',
  },
  {
    id: 'tool-gc',
    matches: ({ causeId, isRecorderInduced }) => causeId === 'tool' && !isRecorderInduced,
    description: 'came from a tool, for a heap dump, a class histogram or a collection',
    advise: () => ({ advice: 'Look for the jcmd, jmap, profiler or monitoring agent that requests them.' }),
    topic: 'a diagnostic tool',
  },
];

function applyTriggerRule(context: RuleContext, rule: TriggerRule): Diagnosis[] {
  const { id, matches, description, advise, getWaitNs, topic } = rule;
  const { collections, pauseNs, ...impact } = assessImpact(context, matches);
  if (collections.length === 0) return [];
  // Stalls come from allocation, whatever started the collection that was under way.
  const pauseSeverity = impact.severity === 'info' ? 'info' : getSeverity(pauseNs / getLengthNs(context.range));
  const waitNs = getWaitNs?.(context, collections) ?? 0;
  const hasLongWaits = waitNs > 2 * pauseNs && waitNs >= MIN_COST_NS && collections.length >= MIN_WAITED_COUNT;
  const severity = getHighestSeverity(pauseSeverity, getLossSeverity(context, hasLongWaits ? waitNs : 0, 0));
  if (severity === 'info' && !topic) return [];
  const { advice, frame } = advise(context, collections);
  const worst = findLongestPaused(context, collections);
  const lostNs = hasLongWaits ? waitNs : pauseNs;
  const cost = `${formatDuration(lostNs)} of ${hasLongWaits ? 'waiting' : 'pauses'}, ${formatPercent(lostNs / getLengthNs(context.range))} of the time`;
  const sentences = [
    worst.pauseNs > 0 && `The longest pause, in GC ${worst.collection.id}, took ${formatDuration(worst.pauseNs)}.`,
    severity === 'info' && advice,
  ];
  return [
    {
      id,
      role: severity === 'info' ? 'note' : 'cause',
      severity,
      headline: `${formatQuantity(collections.length, 'collection')} of ${formatCount(context.gc.cycles)} ${description}: ${cost}.`,
      detail: sentences.filter(Boolean).join(' ') || undefined,
      advice,
      frame,
      lostNs,
      evidence: createCollectionLink(context.trace, worst.collection),
      blamesGc: topic === undefined,
      topic,
    },
  ];
}

/** A log times none of the GC locker's stalls, and JFR only those over its threshold. */
function findUntimedLockerStalls({ gc }: RuleContext): Diagnosis[] {
  const count = gc.collections.filter(isDelayedByLocker).length;
  if (count < Math.max(MIN_LOCKER_COUNT, FREQUENT_LOCKER_FRACTION * gc.cycles)) return [];
  const headline = `${formatCount(count)} of ${formatQuantity(gc.cycles, 'collection')} had to wait for native code to leave a JNI critical section.`;
  const detail =
    'Threads that allocate stall meanwhile, and this file does not say for how long. A JFR recording with settings=profile times the stalls of 100 ms or more.';
  return [createInconclusiveNote(headline, detail)];
}

export const findTriggerCauses: FindingRule = (context) => {
  if (isShortLog(context)) return wrapResult([]);
  const found = TRIGGER_RULES.flatMap((rule) => applyTriggerRule(context, rule));
  return wrapResult(
    found.some(({ id }) => id === 'gc-locker') ? found : [...found, ...findUntimedLockerStalls(context)],
  );
};
