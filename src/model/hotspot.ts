import type { StackId } from './stacks';

export interface TimedStack {
  startNs: number;
  endNs: number;
  stack: StackId;
}

/** What a JFR file records of the JVM's memory and CPUs beyond the shared model. Each list has a few rows a second. */
export class HotspotData {
  /** jdk.OldObjectSample: objects that were still in the heap when the recording was written, by allocation time. */
  readonly oldObjects = new Map<number, { stack: StackId; bytes: number }>();
  /** jdk.SystemGC. */
  readonly explicitCalls: TimedStack[] = [];
  /** jdk.GCLocker: the JNI critical sections for which some thread's allocation stalled. */
  readonly lockerStalls: TimedStack[] = [];
  /** Fractions of all the machine's CPUs. */
  readonly cpuLoads: { timeNs: number; processFraction: number; machineFraction: number }[] = [];
  /** Running totals of the container's scheduling periods. */
  readonly cpuThrottling: { timeNs: number; periodCount: number; throttledCount: number }[] = [];
  /** The times of those of a file's joined recordings that had the GC events off. */
  readonly rangesWithoutGcEvents: { fromNs: number; toNs: number }[] = [];
  /** The highest seen. */
  metaspaceBytes?: number;
  /** -XX:MetaspaceSize. */
  metaspaceThresholdBytes?: number;
}
