/** What a JVM log covers, which depends on its collector, tags and decorators, and how to record the rest. */
import type { Trace } from '../../../model/trace';
import type { Run } from '../runs';
import type { LogTables } from '../tables';

const LOG_FLAG = '-Xlog:gc*:file=gc.log:time,uptime,level,tags';
const JFR_FLAG = '-XX:StartFlightRecording:filename=app.jfr,settings=profile';
const NO_STACKS = `A GC log has no stacks, so it cannot show which code allocates or waits. For that, record with ${JFR_FLAG}.`;
const UNTIMED_WARNING = `This log has no timestamps, so its pauses are laid end to end: their lengths and order are real, their times are not. Record with ${LOG_FLAG}.`;

export function describeJvmLog(trace: Trace, runs: Run[], { heap, pauses }: LogTables, isTimed: boolean): void {
  const { capabilities, gcConfig } = trace;
  const { collector } = gcConfig;
  const version = runs.findLast(({ first }) => first.version)?.first.version;
  const isZgc = collector === 'ZGC';
  const hasCollections = runs.some(({ collectionCount }) => collectionCount > 0);
  // ZGC logs its pauses and what it reclaims only under tags other than plain `gc`.
  const hasPauses = pauses.collectionId.subarray(0, pauses.count).some((id) => id >= 0) || !(isZgc && hasCollections);
  const hasFreedBytes = heap.freedBytes.subarray(0, heap.count).some((bytes) => !Number.isNaN(bytes));
  trace.runtime = 'jvm';
  trace.title = [version ? `JDK ${version}` : 'JVM', collector, 'GC log'].filter(Boolean).join(' · ');
  capabilities.timeAxis = isTimed ? 'complete' : 'absent';
  capabilities.gcCycles = 'complete';
  capabilities.pauses = hasPauses ? 'complete' : 'absent';
  capabilities.pauseTimes = hasPauses && isTimed ? 'complete' : 'absent';
  capabilities.gcWaits = isZgc ? 'complete' : 'absent';
  capabilities.trackStates = isZgc ? 'sampled' : 'absent';
  capabilities.heapSize = heap.count > 0 ? 'sampled' : 'absent';
  capabilities.allocation = hasFreedBytes ? 'sampled' : 'absent';
  trace.hasCollectionDurations =
    heap.count === 0 || heap.endNs.subarray(0, heap.count).some((endNs, row) => endNs > heap.startNs[row]);

  trace.missingDataNote = hasPauses
    ? NO_STACKS
    : `With the tag gc alone, ZGC logs no pauses: record with ${LOG_FLAG}. ${NO_STACKS}`;
  for (const kind of ['gc', 'block', 'net', 'cpu', 'forced', 'alloc'] as const) trace.profileWarnings[kind] = NO_STACKS;
  if (!isZgc) trace.profileWarnings.gc = `Only ZGC logs threads that stall on allocation. ${NO_STACKS}`;
  if (collector === 'G1')
    trace.workerPhasesNote = `A log has the workers' totals with -Xlog:gc*,gc+phases=debug. For each worker's phases, record with ${JFR_FLAG}.`;
  if (!isTimed) trace.warnings.push(UNTIMED_WARNING);
}

export const LEGACY_LOG_MESSAGE = `This GC log has the layout of JDK 8 and earlier (-XX:+PrintGCDetails or -Xloggc), which GC Lens does not read. On JDK 8u262 or later, record with -XX:StartFlightRecording=filename=app.jfr,settings=profile. On JDK 9 or later, use ${LOG_FLAG}.`;

export const NO_EVENTS_MESSAGE = `This JVM log has no complete GC line: expected one like "GC(0) Pause Young … 15M->3M(256M) 6.840ms". Record with ${LOG_FLAG}.`;
