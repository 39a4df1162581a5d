interface ProfileKindInfo {
  /** Precedes "profile" in headings. */
  title: string;
  unit: 'ns' | 'bytes' | 'count';
  label: string;
  hint: string;
  /** Follows the total: "2.41 s lost to the GC". */
  total: string;
  /** What is counted. */
  event: string;
  /** Its events have a length, so they can be listed worst first. */
  hasWaits: boolean;
}

/** The names and unit of each kind of profile, for the engine and every front end. */
export const PROFILE_KINDS = {
  gc: {
    title: 'GC blocking',
    unit: 'ns',
    label: 'GC',
    hint: 'The GC blocking profile: all the time that the collector took from the program',
    total: 'lost to the GC',
    event: 'stall',
    hasWaits: true,
  },
  block: {
    title: 'Blocking',
    unit: 'ns',
    label: 'Blocking',
    hint: 'Waits for locks, for other threads or goroutines, and for the collector',
    total: 'blocked',
    event: 'wait',
    hasWaits: true,
  },
  net: {
    title: 'Network',
    unit: 'ns',
    label: 'Network',
    hint: 'Waits for sockets',
    total: 'waiting on the network',
    event: 'wait',
    hasWaits: true,
  },
  syscall: {
    title: 'System call',
    unit: 'ns',
    label: 'Syscalls',
    hint: 'Time in system calls',
    total: 'in system calls',
    event: 'call',
    hasWaits: true,
  },
  sched: {
    title: 'Scheduler latency',
    unit: 'ns',
    label: 'Scheduler',
    hint: 'Time ready to run, but without a processor',
    total: 'waiting to run',
    event: 'wait',
    hasWaits: true,
  },
  cpu: {
    title: 'CPU',
    unit: 'ns',
    label: 'CPU',
    hint: 'Stacks that the CPU profiler caught running',
    total: 'on the CPU',
    event: 'sample',
    hasWaits: false,
  },
  forced: {
    title: 'Forced collections',
    unit: 'bytes',
    label: 'Forced GCs',
    hint: 'Allocations that forced a collection',
    total: 'forced a collection',
    event: 'allocation',
    hasWaits: false,
  },
  waiting: {
    title: 'GC blocking',
    unit: 'count',
    label: 'GC',
    hint: 'The threads that the dump caught waiting on the collector',
    total: 'waiting on the GC',
    event: 'thread',
    hasWaits: false,
  },
  alloc: {
    title: 'Allocation',
    unit: 'bytes',
    label: 'Allocations',
    hint: 'Sampled allocations',
    total: 'allocated',
    event: 'sample',
    hasWaits: false,
  },
  // The rest come only from pprof files.
  allocObjects: {
    title: 'Allocated objects',
    unit: 'count',
    label: 'Allocated objects',
    hint: 'The number of objects allocated',
    total: 'allocated',
    event: 'object',
    hasWaits: false,
  },
  inuse: {
    title: 'In-use memory',
    unit: 'bytes',
    label: 'In use',
    hint: 'What was still reachable at the last collection before the profile was taken',
    total: 'in use',
    event: 'object',
    hasWaits: false,
  },
  inuseObjects: {
    title: 'In-use objects',
    unit: 'count',
    label: 'In-use objects',
    hint: 'The number of objects that were still reachable',
    total: 'in use',
    event: 'object',
    hasWaits: false,
  },
  delay: {
    title: 'Contention delay',
    unit: 'ns',
    label: 'Delay',
    hint: 'Time spent waiting, in a block or mutex profile',
    total: 'of delay',
    event: 'contention',
    hasWaits: false,
  },
  contentions: {
    title: 'Contention',
    unit: 'count',
    label: 'Contentions',
    hint: 'The number of waits, in a block or mutex profile',
    total: 'recorded',
    event: 'contention',
    hasWaits: false,
  },
  goroutines: {
    title: 'Goroutine',
    unit: 'count',
    label: 'Goroutines',
    hint: 'Where each goroutine was when the profile was taken',
    total: 'alive',
    event: 'goroutine',
    hasWaits: false,
  },
  otherTime: {
    title: 'Time',
    unit: 'ns',
    label: 'Time',
    hint: "The profile's own measure of time",
    total: 'sampled',
    event: 'sample',
    hasWaits: false,
  },
  otherBytes: {
    title: 'Size',
    unit: 'bytes',
    label: 'Size',
    hint: "The profile's own measure of size",
    total: 'sampled',
    event: 'sample',
    hasWaits: false,
  },
  otherCount: {
    title: 'Sample count',
    unit: 'count',
    label: 'Samples',
    hint: "The profile's own count",
    total: 'recorded',
    event: 'sample',
    hasWaits: false,
  },
} satisfies Record<string, ProfileKindInfo>;

export type ProfileKind = keyof typeof PROFILE_KINDS;
export const PROFILE_KIND_IDS = Object.keys(PROFILE_KINDS) as ProfileKind[];
