import { TrackState } from '../../model/trackState';

/** Where a field's value is put while its event is handled. Text becomes a string id; threads and stacks stay keys. */
export enum Slot {
  Start,
  Duration,
  Thread,
  Stack,
  GcId,
  Name,
  A,
  B,
  C,
  Spare,
}

export enum Kind {
  WorkerPhase,
  Wait,
  CpuSample,
  CpuTimeSample,
  CpuSamplesLost,
  ThreadStart,
  AllocationStatistics,
  AllocationSample,
  TlabAllocation,
  ForcedAllocation,
  Pause,
  PausePhase,
  ConcurrentPhase,
  Safepoint,
  Heap,
  HeapUsage,
  Collection,
  G1Type,
  Evacuation,
  EvacuationFailure,
  CpuTime,
  Setting,
  Collectors,
  Version,
  DataLoss,
  HeapConfiguration,
  PauseTarget,
  CpuCount,
  NumericFlag,
  Metaspace,
  OldObject,
  SystemGc,
  GcLocker,
  CpuLoad,
  CpuThrottling,
}

export interface EventSpec {
  kind: Kind;
  /** Beside the common ones. No other field is ever decoded: recordings hold command lines and the environment. */
  fields?: Record<string, Slot>;
  wait?: { trackState: TrackState; reason: string };
  /** The event that begins a safepoint, as against those that only extend it. */
  begins?: boolean;
}

export const COMMON_FIELDS: Record<string, Slot> = {
  startTime: Slot.Start,
  duration: Slot.Duration,
  stackTrace: Slot.Stack,
  gcId: Slot.GcId,
};

export const THREAD_FIELDS: Record<string, Slot> = { eventThread: Slot.Thread, sampledThread: Slot.Thread };

const wait = (trackState: TrackState, reason: string): EventSpec => ({ kind: Kind.Wait, wait: { trackState, reason } });
const phase = (kind: Kind): EventSpec => ({ kind, fields: { name: Slot.Name } });
const allocation = (kind: Kind, bytes: string): EventSpec => ({
  kind,
  fields: { objectClass: Slot.Name, [bytes]: Slot.A },
});

/** The events that are read, by name. All others are skipped by their size. */
export const EVENTS = new Map<string, EventSpec>(
  Object.entries<EventSpec>({
    GCPhaseParallel: { kind: Kind.WorkerPhase, fields: { name: Slot.Name, gcWorkerId: Slot.A } },
    GCPhasePause: phase(Kind.Pause),
    GCPhasePauseLevel1: phase(Kind.PausePhase),
    GCPhasePauseLevel2: phase(Kind.PausePhase),
    GCPhasePauseLevel3: phase(Kind.PausePhase),
    GCPhasePauseLevel4: phase(Kind.PausePhase),
    GCPhaseConcurrent: phase(Kind.ConcurrentPhase),
    GCPhaseConcurrentLevel1: phase(Kind.ConcurrentPhase),
    GCPhaseConcurrentLevel2: phase(Kind.ConcurrentPhase),
    SafepointBegin: { kind: Kind.Safepoint, fields: { safepointId: Slot.A }, begins: true },
    SafepointEnd: { kind: Kind.Safepoint, fields: { safepointId: Slot.A } },
    ExecuteVMOperation: { kind: Kind.Safepoint, fields: { safepointId: Slot.A, operation: Slot.Name } },

    GarbageCollection: {
      kind: Kind.Collection,
      fields: { name: Slot.Name, cause: Slot.A, sumOfPauses: Slot.B, longestPause: Slot.C },
    },
    G1GarbageCollection: { kind: Kind.G1Type, fields: { type: Slot.Name } },
    GCHeapSummary: {
      kind: Kind.Heap,
      fields: { when: Slot.Name, heapUsed: Slot.A, 'heapSpace.committedSize': Slot.B },
    },
    GCHeapMemoryUsage: { kind: Kind.HeapUsage, fields: { used: Slot.A } },
    EvacuationInformation: { kind: Kind.Evacuation, fields: { bytesCopied: Slot.A } },
    EvacuationFailed: { kind: Kind.EvacuationFailure },
    PromotionFailed: { kind: Kind.EvacuationFailure },
    GCCPUTime: { kind: Kind.CpuTime, fields: { userTime: Slot.A, systemTime: Slot.B, realTime: Slot.C } },

    ZAllocationStall: wait(TrackState.GcWait, 'allocation stall'),
    JavaMonitorEnter: wait(TrackState.Sync, 'monitor enter'),
    JavaMonitorWait: wait(TrackState.Sync, 'monitor wait'),
    ThreadPark: wait(TrackState.Sync, 'park'),
    SocketRead: wait(TrackState.Network, 'socket read'),
    SocketWrite: wait(TrackState.Network, 'socket write'),
    ThreadSleep: wait(TrackState.Sleep, 'sleep'),

    ExecutionSample: { kind: Kind.CpuSample },
    CPUTimeSample: { kind: Kind.CpuTimeSample, fields: { samplingPeriod: Slot.A } },
    CPUTimeSamplesLost: { kind: Kind.CpuSamplesLost, fields: { lostSamples: Slot.A } },
    // `thread` follows `eventThread`, which it overwrites.
    ThreadStart: { kind: Kind.ThreadStart, fields: { thread: Slot.Thread } },
    ThreadAllocationStatistics: { kind: Kind.AllocationStatistics, fields: { allocated: Slot.A, thread: Slot.Thread } },
    AllocationRequiringGC: { kind: Kind.ForcedAllocation, fields: { size: Slot.A } },
    ObjectAllocationSample: allocation(Kind.AllocationSample, 'weight'),
    ObjectAllocationInNewTLAB: allocation(Kind.TlabAllocation, 'tlabSize'),
    ObjectAllocationOutsideTLAB: allocation(Kind.TlabAllocation, 'allocationSize'),

    ActiveSetting: { kind: Kind.Setting, fields: { id: Slot.A, name: Slot.Name, value: Slot.B } },
    GCConfiguration: { kind: Kind.Collectors, fields: { oldCollector: Slot.Name, parallelGCThreads: Slot.A } },
    GCHeapConfiguration: { kind: Kind.HeapConfiguration, fields: { maxSize: Slot.A } },
    G1MMU: { kind: Kind.PauseTarget, fields: { pauseTarget: Slot.A } },
    CPUInformation: { kind: Kind.CpuCount, fields: { hwThreads: Slot.A } },
    ContainerConfiguration: { kind: Kind.CpuCount, fields: { effectiveCpuCount: Slot.A } },
    UnsignedLongFlag: { kind: Kind.NumericFlag, fields: { name: Slot.Name, value: Slot.A } },
    MetaspaceSummary: { kind: Kind.Metaspace, fields: { 'metaspace.committed': Slot.A } },
    OldObjectSample: { kind: Kind.OldObject, fields: { objectSize: Slot.A, allocationTime: Slot.B } },
    SystemGC: { kind: Kind.SystemGc },
    GCLocker: { kind: Kind.GcLocker, fields: { stallCount: Slot.A } },
    CPULoad: { kind: Kind.CpuLoad, fields: { jvmUser: Slot.A, jvmSystem: Slot.B, machineTotal: Slot.C } },
    ContainerCPUThrottling: {
      kind: Kind.CpuThrottling,
      fields: { cpuElapsedSlices: Slot.A, cpuThrottledSlices: Slot.B },
    },
    JVMInformation: { kind: Kind.Version, fields: { jvmVersion: Slot.Name } },
    DataLoss: { kind: Kind.DataLoss, fields: { amount: Slot.A } },
  }),
);
