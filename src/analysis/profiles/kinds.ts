import { ColorCategory } from '../../api/colorCategory';
import type { ProfileKind } from '../../api/profileKinds';
import { PROFILE_KINDS } from '../../api/profileKinds';
import type { MarkerTable } from '../../model/markers';
import type { AttributesId } from '../../model/spanAttributes';
import type { StackId } from '../../model/stacks';
import type { Trace } from '../../model/trace';
import { GcCost, TrackState } from '../../model/trackState';
import { getStateName } from '../colorCategories';
import { getRuntime } from '../traits';
import { getPprofNote } from './pprofNote';

/** The row of a profile that a span's time goes to. */
export interface Attribution {
  category: string;
  stack: StackId;
}

/** A profile sums either the time of spans, or the `value` of markers. */
export type ProfileDefinition = {
  /** Why it may be empty, and what to do. */
  empty: string;
} & (
  | { attribute(trace: Trace, attributesId: AttributesId): Attribution | undefined }
  /** A marker's `name` is its category, if it has one. */
  | { markers(trace: Trace): MarkerTable; category: string; colorCategory: ColorCategory }
  /** Only a pprof file has it. */
  | { colorCategory: ColorCategory }
);

function createWaitAttributor(
  ...trackStates: TrackState[]
): (trace: Trace, attributesId: AttributesId) => Attribution | undefined {
  return (trace, attributesId) => {
    const { spanAttributes, strings } = trace;
    const trackState: TrackState = spanAttributes.trackState[attributesId];
    if (!trackStates.includes(trackState)) return undefined;
    const reason = trackState !== TrackState.GcWait && strings.getText(spanAttributes.reason[attributesId]);
    const plainName = trackState === TrackState.Runnable ? 'runnable' : getStateName(trace, attributesId);
    return { category: reason || plainName, stack: spanAttributes.stack[attributesId] };
  };
}

function definePprofKind(colorCategory: ColorCategory): ProfileDefinition {
  return { empty: 'The profile has no samples of this type.', colorCategory };
}

const PROFILES: Record<ProfileKind, ProfileDefinition> = {
  gc: {
    empty: 'The collector took no time from the program here, apart from any pauses that the GC tab lists.',
    attribute: (trace, attributesId) =>
      trace.spanAttributes.gcCost[attributesId] === GcCost.None
        ? undefined
        : { category: getStateName(trace, attributesId), stack: trace.spanAttributes.gcStack[attributesId] },
  },
  block: {
    empty: 'Nothing waited for a lock, a channel or the collector here.',
    attribute: createWaitAttributor(TrackState.Sync, TrackState.GcWait),
  },
  net: {
    empty: 'Nothing waited for the network here.',
    attribute: createWaitAttributor(TrackState.Network),
  },
  syscall: {
    empty: 'No system call was made here.',
    attribute: createWaitAttributor(TrackState.Syscall),
  },
  sched: {
    empty: 'Nothing waited for a CPU here.',
    attribute: createWaitAttributor(TrackState.Runnable),
  },
  cpu: {
    empty: 'There are no CPU samples here. A recording holds them only if the CPU profiler ran at the same time.',
    markers: (trace) => trace.cpuSamples,
    category: 'cpu',
    colorCategory: ColorCategory.Running,
  },
  forced: {
    empty: 'No allocation forced a collection here.',
    markers: (trace) => trace.forcedAllocations,
    category: 'allocation requiring GC',
    colorCategory: ColorCategory.GcPause,
  },
  alloc: {
    empty: 'There are no allocation samples here.',
    markers: (trace) => trace.allocationSamples,
    category: 'allocation',
    colorCategory: ColorCategory.Heap,
  },
  waiting: {
    empty: 'No thread was waiting on the GC when the dump was taken.',
    markers: (trace) => trace.waitingThreads,
    category: 'waiting on GC',
    colorCategory: ColorCategory.AssistWait,
  },
  allocObjects: definePprofKind(ColorCategory.Heap),
  inuse: definePprofKind(ColorCategory.Heap),
  inuseObjects: definePprofKind(ColorCategory.Heap),
  delay: definePprofKind(ColorCategory.Sync),
  contentions: definePprofKind(ColorCategory.Sync),
  goroutines: definePprofKind(ColorCategory.Running),
  otherTime: definePprofKind(ColorCategory.Running),
  otherBytes: definePprofKind(ColorCategory.Heap),
  otherCount: definePprofKind(ColorCategory.Running),
};

/** The profile that best attributes the collector's work to lines. */
export function getGcProfileKind(trace: Trace): ProfileKind {
  const { forcedAllocations, allocationSamples, spanAttributes } = trace;
  const kinds = getRuntime(trace).listProfileKinds(trace);
  if (!kinds.includes('gc')) return kinds[0] ?? 'gc';
  if (spanAttributes.gcCost.some(Boolean)) return 'gc';
  // The allocation that forces a collection is only the last of many, so samples are the better evidence.
  if (allocationSamples.count > 0) return 'alloc';
  return forcedAllocations.count > 0 ? 'forced' : 'gc';
}

/** Why the profile is empty or partial, or stands in for another. */
export function getProfileNote(trace: Trace, kind: ProfileKind): string | undefined {
  if (trace.pprof?.profiles.has(kind)) return getPprofNote(trace.pprof, kind);
  if (kind !== 'alloc' || getGcProfileKind(trace) !== 'alloc') return trace.profileWarnings[kind];
  return 'No allocation stall was recorded, so these sampled allocations best show what makes the garbage.';
}

export function getProfileDefinition(kind: ProfileKind): ProfileDefinition & (typeof PROFILE_KINDS)[ProfileKind] {
  return { ...PROFILES[kind], ...PROFILE_KINDS[kind] };
}
