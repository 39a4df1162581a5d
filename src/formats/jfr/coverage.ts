/** What a recording covers: its capabilities, and the notes that explain missing data and say how to record it. */
import type { Availability } from '../../model/capabilities';
import type { Trace } from '../../model/trace';
import { formatDuration, formatQuantity } from '../../text/units';
import type { Settings } from './settings';

const STALL_EVENT = 'ZAllocationStall';
const BLOCK_EVENTS = ['JavaMonitorEnter', 'JavaMonitorWait', 'ThreadPark'];
const NETWORK_EVENTS = ['SocketRead', 'SocketWrite'];
const WAIT_EVENTS = [STALL_EVENT, ...BLOCK_EVENTS, ...NETWORK_EVENTS, 'ThreadSleep'];
const ALLOCATION_EVENTS = ['ObjectAllocationSample', 'ObjectAllocationInNewTLAB', 'ObjectAllocationOutsideTLAB'];

/** Counts over the whole file, whatever window is loaded. */
export interface EventCounts {
  waits: number;
  waitsWithStack: number;
  stalls: number;
  stallsWithStack: number;
  lostCpuSamples: number;
}

function formatEvents(events: string[]): string {
  return events.map((event) => `jdk.${event}`).join(', ');
}

/** Without `filename` the JVM writes no file, and without `settings` it records the lighter default set. */
function formatAdvice(options: string[]): string {
  return `Record with -XX:StartFlightRecording:filename=app.jfr,settings=profile,${options.join(',')} (JDK 17 or later; before that, use a .jfc file).`;
}

/** Why the events are missing or partial, with one flag that records them all. Undefined if they are complete. */
function explainGaps(settings: Settings, events: string[]): string | undefined {
  const described = events.filter((event) => settings.isDescribed(event));
  if (described.length === 0) return `What wrote this file does not record ${formatEvents(events)}.`;
  const reasons: string[] = [];
  const options: string[] = [];
  const addGap = (affected: string[], option: string, formatReason: (names: string) => string): void => {
    if (affected.length === 0) return;
    reasons.push(formatReason(formatEvents(affected)));
    options.push(...affected.map((event) => `jdk.${event}#${option}`));
  };
  const recorded = described.filter((event) => settings.isRecorded(event));
  const missing = described.filter((event) => !recorded.includes(event));
  const throttled = recorded.filter((event) => settings.getThrottle(event));
  const thresholded = recorded.filter((event) => settings.getThresholdNs(event) > 0);
  addGap(missing, 'enabled=true', (names) =>
    missing.every((event) => settings.getValue(event, 'enabled'))
      ? `This recording had ${names} off.`
      : `This recording has no ${names} events, and does not say that they were on.`,
  );
  addGap(
    throttled,
    'throttle=off',
    (names) =>
      `The JVM throttled ${names} to ${settings.getThrottle(throttled[0])} and dropped the rest, so the true totals may be several times these.`,
  );
  addGap(thresholded, 'threshold=0ms', () => {
    const thresholdNs = Math.max(...thresholded.map((event) => settings.getThresholdNs(event)));
    return `Waits shorter than ${formatDuration(thresholdNs)} are missing: this recording had a threshold.`;
  });
  addGap(
    recorded.filter((event) => settings.getValue(event, 'stackTrace') === 'false'),
    'stackTrace=true',
    (names) => `This recording had the stack traces of ${names} off.`,
  );
  return reasons.length > 0 ? [...reasons, formatAdvice(options)].join(' ') : undefined;
}

function explainStalls(settings: Settings, { stalls, stallsWithStack }: EventCounts): string | undefined {
  const { collector } = settings;
  if (collector && collector !== 'ZGC')
    return `Only ZGC records threads that stall on allocation. With ${collector}, see the pauses in the GC tab, and the Allocation profile.`;
  const gaps = explainGaps(settings, [STALL_EVENT]);
  if (stalls === 0 || stallsWithStack > 0 || settings.getValue(STALL_EVENT, 'stackTrace') === 'false') return gaps;
  const noStacks =
    'This JVM recorded no stack traces for its stalls, so no line can be named. See the Allocation profile for the lines that allocate, or record on JDK 25.';
  return gaps ? `${noStacks} ${gaps}` : noStacks;
}

function explainCpuSamples(settings: Settings, { lostCpuSamples }: EventCounts): string | undefined {
  if (lostCpuSamples > 0)
    return `The JVM lost ${formatQuantity(lostCpuSamples, 'CPU-time sample')}, so the total is less than the CPU time used.`;
  const hasSamples = settings.isObserved('CPUTimeSample') || settings.isObserved('ExecutionSample');
  return hasSamples ? undefined : explainGaps(settings, ['ExecutionSample']);
}

function explainAllocationSamples(settings: Settings): string | undefined {
  if (ALLOCATION_EVENTS.some((event) => settings.isRecorded(event))) return undefined;
  const [sampleEvent, ...tlabEvents] = ALLOCATION_EVENTS;
  return explainGaps(settings, settings.isDescribed(sampleEvent) ? [sampleEvent] : tlabEvents);
}

function explainWorkerPhases(trace: Trace, settings: Settings): string | undefined {
  if (settings.collector !== 'G1') return undefined;
  if (!settings.isDescribed('GCPhaseParallel')) return 'G1 records each worker’s phases from JDK 12 on.';
  return trace.phaseLanes.some(({ kind }) => kind === 'worker')
    ? undefined
    : explainGaps(settings, ['GCPhaseParallel']);
}

export function writeNotes(trace: Trace, settings: Settings, counts: EventCounts): void {
  const { collector, release, isConcurrentCollector } = settings;
  trace.title = [release ? `JDK ${release}` : 'JVM', collector].filter(Boolean).join(' · ');
  trace.workerPhasesNote = explainWorkerPhases(trace, settings);
  Object.assign(trace.profileWarnings, {
    gc: explainStalls(settings, counts),
    block: explainGaps(settings, BLOCK_EVENTS),
    net: explainGaps(settings, NETWORK_EVENTS),
    cpu: explainCpuSamples(settings, counts),
    alloc: explainAllocationSamples(settings),
    forced: isConcurrentCollector
      ? `${collector} collects while the program runs, and does not record which allocation started it.`
      : explainGaps(settings, ['AllocationRequiringGC']),
  } satisfies Trace['profileWarnings']);
}

/** Sets all but `allocation`, which depends on the estimate that is chosen at the end. */
export function writeCapabilities(
  { capabilities }: Trace,
  settings: Settings,
  counts: EventCounts,
  hasUntimedPauses: boolean,
): void {
  const gcCycles = settings.getAvailability('GarbageCollection');
  const pauseEvents = settings.getAvailability('GCPhasePause');
  // Without pause events, a collection gives the sum of its pauses, and their time if it is one pause.
  const pauseTimesOfCycles: Availability = hasUntimedPauses ? 'absent' : gcCycles;
  const canStall = settings.collector === 'ZGC' || counts.stalls > 0;
  capabilities.timeAxis = 'complete';
  capabilities.gcCycles = gcCycles;
  capabilities.pauses = pauseEvents === 'absent' ? gcCycles : pauseEvents;
  capabilities.pauseTimes = pauseEvents === 'absent' ? pauseTimesOfCycles : pauseEvents;
  capabilities.gcWaits = canStall ? settings.getAvailability(STALL_EVENT) : 'absent';
  capabilities.trackStates = WAIT_EVENTS.some((event) => settings.isRecorded(event)) ? 'sampled' : 'absent';
  capabilities.heapSize = settings.isObserved('GCHeapSummary') ? 'sampled' : 'absent';
  if (counts.waitsWithStack === 0) capabilities.stacks = 'absent';
  else capabilities.stacks = counts.waitsWithStack === counts.waits ? 'complete' : 'sampled';
}
