/** Findings of a dump. Its figures cover the process's lifetime, whose length it may not give. */

import { findUserFrame } from '../../analysis/frames';
import { createPageLink } from '../../analysis/links';
import { sumBy } from '../../analysis/time';
import type { Finding } from '../../api/page';
import type { ArtDump } from '../../model/art/dump';
import { MAIN_THREAD } from '../../model/art/names';
import type { Trace } from '../../model/trace';
import { formatFrame } from '../../text/frames';
import { formatBytes, formatCount, formatDuration, formatPercent, formatQuantity, formatValue } from '../../text/units';
import {
  ALLOCATION_ADVICE,
  BURST_ADVICE,
  createLongPauseFinding,
  EXPLICIT_GC_ADVICE,
  FRAME_NS,
  FULL_HEAP_ADVICE,
} from './advice';
import { divideIfKnown, getDumpTotals, getOnCpuFraction } from './generations';

const STARVED_FRACTION = 0.5;
/** Less time off the CPU than this can be a single preemption. */
const NOTABLE_OFF_CPU_NS = 100e6;
/** Below this, blocking collections count only if they took a frame each. */
const NOTABLE_BLOCKING_NS = 1e9;
const FULL_HEAP_FREE_FRACTION = 0.1;
const THROUGHPUT = [{ label: 'Throughput', link: createPageLink('throughput') }];

function findWaitingThreads(trace: Trace): Finding[] {
  const { waitingThreads, strings, tracks } = trace;
  if (waitingThreads.count === 0) return [];
  const mainRow = waitingThreads.track
    .subarray(0, waitingThreads.count)
    .findIndex((track) => strings.getText(tracks.name[track]) === MAIN_THREAD);
  const row = Math.max(0, mainRow);
  const frame = findUserFrame(trace, waitingThreads.stack[row]);
  const others =
    waitingThreads.count > 1
      ? `, as ${waitingThreads.count > 2 ? 'were' : 'was'} ${formatQuantity(waitingThreads.count - 1, 'other')}`
      : '';
  const who =
    mainRow >= 0 ? 'The main thread' : `The thread "${strings.getText(tracks.name[waitingThreads.track[row]])}"`;
  return [
    {
      id: 'gc-time',
      role: 'symptom',
      severity: mainRow >= 0 ? 'high' : 'medium',
      headline: `${who} was waiting on the GC when the dump was taken${others}.`,
      detail: `It was in ${strings.getText(waitingThreads.name[row])}${frame ? `, at ${formatFrame(frame)}` : ''}. A dump does not say for how long.`,
      advice: ALLOCATION_ADVICE,
      lostNs: 0,
      frame,
      evidence: [{ label: 'GC blocking profile', link: { to: 'profile', kind: 'waiting' } }],
    },
  ];
}

function findStarvedCollector({ collectors }: ArtDump): Finding[] {
  const starved = collectors
    .map((collector) => {
      const fraction = getOnCpuFraction(collector) ?? 1;
      return { collector, fraction, offCpuNs: (collector.totalTimeNs ?? 0) * (1 - fraction) };
    })
    .filter(({ fraction, offCpuNs }) => fraction < STARVED_FRACTION && offCpuNs >= NOTABLE_OFF_CPU_NS)
    .sort((a, b) => b.offCpuNs - a.offCpuNs);
  if (starved.length === 0) return [];
  const [{ collector, fraction, offCpuNs }] = starved;
  const [verb, ...rates] = collector.tracingBytesPerCpuSec
    ? ['traced', collector.tracingBytesPerSec, collector.tracingBytesPerCpuSec]
    : ['freed', collector.freedBytesPerSec, collector.freedBytesPerCpuSec];
  const [wall, cpu] = rates.map((rate) => formatValue(rate ?? null, 'bytesPerSec'));
  return [
    {
      id: 'cpu-starvation',
      role: 'cause',
      severity: fraction < STARVED_FRACTION / 2 && offCpuNs >= 10 * NOTABLE_OFF_CPU_NS ? 'high' : 'medium',
      headline: `The collector was starved of CPU, not slow: it ran for only ${formatPercent(fraction)} of its time.`,
      detail: `The ${collector.name} collector ${verb} ${wall} by wall time and ${cpu} by CPU time, so about ${formatDuration(offCpuNs)} went on waiting for a CPU, for memory or for other threads.`,
      advice: 'Look for what else kept the CPUs busy, and for swapping, in a system trace with scheduling events.',
      lostNs: sumBy(starved, (it) => it.offCpuNs),
      evidence: THROUGHPUT,
    },
  ];
}

function findFullHeap(
  { freeUntilOomeBytes = 0, maxHeapBytes = 0, preOomeGcCount = 0 }: ArtDump,
  freeFraction = 1,
): Finding[] {
  const isFull = freeFraction < FULL_HEAP_FREE_FRACTION;
  if (!isFull && preOomeGcCount === 0) return [];
  const lastResorts = `${formatQuantity(preOomeGcCount, 'collection')} ran as the last resort before an OutOfMemoryError.`;
  return [
    {
      id: 'heap-too-small',
      role: 'cause',
      severity: isFull ? 'high' : 'medium',
      headline: isFull
        ? `The heap is nearly full: ${formatBytes(freeUntilOomeBytes)} of its limit of ${formatBytes(maxHeapBytes)} is left.`
        : `The heap has been full: ${lastResorts}`,
      detail: isFull && preOomeGcCount > 0 ? lastResorts : undefined,
      advice: FULL_HEAP_ADVICE,
      lostNs: 0,
      evidence: THROUGHPUT,
    },
  ];
}

function findBlockingCollections({
  blockingGcCount = 0,
  blockingGcNs = 0,
  waitingForGcNs,
  totalGcCount,
}: ArtDump): Finding[] {
  const lostNs = Math.max(blockingGcNs, waitingForGcNs ?? 0);
  if (lostNs < FRAME_NS * Math.max(1, blockingGcCount) && lostNs < NOTABLE_BLOCKING_NS) return [];
  const waited =
    waitingForGcNs === undefined
      ? undefined
      : `Threads waited ${formatDuration(waitingForGcNs)} in all for collections to end.`;
  const of =
    totalGcCount === undefined
      ? formatQuantity(blockingGcCount, 'collection')
      : `${formatCount(blockingGcCount)} of ${formatQuantity(totalGcCount, 'collection')}`;
  const blocked =
    blockingGcCount > 0 ? `${of} blocked a thread, for ${formatDuration(blockingGcNs)} in all.` : undefined;
  return [
    {
      id: 'blocking-gc',
      role: 'cause',
      // The process may have run for days, so no total is alarming by itself.
      severity: 'medium',
      headline: blocked ?? waited ?? '',
      detail: `${(blocked && waited) ?? ''} These count from the start of the process.`.trim(),
      advice: `${EXPLICIT_GC_ADVICE} ${BURST_ADVICE}`,
      lostNs,
      evidence: THROUGHPUT,
    },
  ];
}

function findLongPause(dump: ArtDump): Finding[] {
  const { maxPauseNs = 0, pauseNs = maxPauseNs } = getDumpTotals(dump);
  return maxPauseNs < FRAME_NS ? [] : [createLongPauseFinding(maxPauseNs, pauseNs, THROUGHPUT)];
}

export function findDumpIssues(trace: Trace, dump: ArtDump): Finding[] {
  return [
    ...findWaitingThreads(trace),
    ...findFullHeap(dump, divideIfKnown(dump.freeUntilOomeBytes, dump.maxHeapBytes)),
    ...findStarvedCollector(dump),
    ...findBlockingCollections(dump),
    ...findLongPause(dump),
  ];
}

function describeThreadList({ hasThreads, missingThreadCount }: ArtDump): string {
  if (!hasThreads) return 'It lists no threads.';
  return missingThreadCount
    ? `It lacks ${formatQuantity(missingThreadCount, 'thread')}, so it cannot rule out a wait on the GC at that moment.`
    : 'No thread was waiting on the GC at that moment.';
}

/** For a dump with no finding. It says what was checked, and rules out nothing else. */
export function createNoIssueDumpFinding(trace: Trace, dump: ArtDump): Finding {
  const main = trace.art?.mainThread;
  const frame = main && findUserFrame(trace, main.stack);
  const { cycles, gcNs } = getDumpTotals(dump);
  const sentences = [
    cycles === 0 && 'No collection has run in this process.',
    cycles &&
      gcNs !== undefined &&
      `${formatQuantity(cycles, 'collection')} took ${formatDuration(gcNs)} since the process began.`,
    describeThreadList(dump),
    main && `The main thread was in the state ${main.state}${frame ? `, at ${formatFrame(frame)}` : ''}.`,
    dump.waitingForGcNs === undefined &&
      'It does not say how long threads have waited for the GC, so it cannot rule that out.',
  ];
  const detail = sentences.filter(Boolean).join(' ');
  return {
    id: 'inconclusive',
    role: 'note',
    severity: 'info',
    headline: 'Nothing in this dump points at the GC.',
    detail,
    frame,
    lostNs: 0,
    evidence: THROUGHPUT,
  };
}
