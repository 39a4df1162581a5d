/**
 * `complete`: every occurrence is recorded, so none in the file means that none happened.
 * `sampled`: some are left out, by a threshold, a throttle or sampling. `absent`: the file says nothing of it.
 */
export type Availability = 'complete' | 'sampled' | 'absent';

/** What a file records, as its reader declares it. A figure whose data is absent is unknown, never 0. */
export class Capabilities {
  /** Events have timestamps, so totals can be divided by the duration. */
  timeAxis: Availability = 'absent';
  gcCycles: Availability = 'absent';
  /** The durations of GC pauses. */
  pauses: Availability = 'absent';
  /** When each pause began. */
  pauseTimes: Availability = 'absent';
  /** The time that single tracks lose to the collector: the GC blocking profile. Absent if it only pauses them. */
  gcWaits: Availability = 'absent';
  /** Complete if tracks have a span for every moment of their lifetime; sampled if only for some waits. */
  trackStates: Availability = 'absent';
  /** The stacks of waits. */
  stacks: Availability = 'absent';
  /** The bytes allocated over time. */
  allocation: Availability = 'absent';
  heapSize: Availability = 'absent';
}
