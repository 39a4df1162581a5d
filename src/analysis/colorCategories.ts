import { ColorCategory } from '../api/colorCategory';
import type { AttributesId, SpanAttributeTable } from '../model/spanAttributes';
import type { Trace } from '../model/trace';
import { GcCost, isBlocked, TrackState } from '../model/trackState';
import { memoizeByOwner } from './coroutine';
import { AttributeLookup } from './indexes/attributeLookup';
import { getRuntime } from './traits';

const CATEGORY_NAMES: Record<ColorCategory, string> = {
  [ColorCategory.AssistWait]: 'waiting on GC',
  [ColorCategory.AssistWork]: 'assist work',
  [ColorCategory.AssistRunnable]: 'assist runnable',
  [ColorCategory.PhaseWait]: 'phase wait',
  [ColorCategory.CycleWait]: 'cycle wait',
  [ColorCategory.Sweep]: 'sweep',
  [ColorCategory.GcPause]: 'GC pause',
  [ColorCategory.GcWorker]: 'GC worker',
  [ColorCategory.GcIdleWorker]: 'idle GC worker',
  [ColorCategory.GcCycle]: 'GC cycle',
  [ColorCategory.IndirectGc]: 'indirect GC',
  [ColorCategory.Running]: 'running',
  [ColorCategory.Runnable]: 'runnable',
  [ColorCategory.Syscall]: 'system call',
  [ColorCategory.Sync]: 'locks and channels',
  [ColorCategory.Network]: 'network',
  [ColorCategory.Sleep]: 'sleep',
  [ColorCategory.Blocked]: 'blocked',
  [ColorCategory.OtherPause]: 'other pause',
  [ColorCategory.Region]: 'region',
  [ColorCategory.Phase]: 'GC phase',
  [ColorCategory.Heap]: 'heap',
  [ColorCategory.HeapLimit]: 'heap limit',
  [ColorCategory.Log]: 'log',
  [ColorCategory.Sample]: 'CPU sample',
  [ColorCategory.Group1]: 'top allocator',
  [ColorCategory.Group2]: 'top allocator',
  [ColorCategory.Group3]: 'top allocator',
  [ColorCategory.Group4]: 'top allocator',
  [ColorCategory.OtherGroups]: 'other allocators',
};

function defineGcCategory(
  colorCategory: ColorCategory,
  name = CATEGORY_NAMES[colorCategory],
): { colorCategory: ColorCategory; name: string } {
  return { colorCategory, name };
}

const TRACK_STATES: Record<TrackState, [ColorCategory, name?: string]> = {
  [TrackState.NotExist]: [ColorCategory.Blocked, 'absent'],
  [TrackState.Running]: [ColorCategory.Running],
  [TrackState.MarkDedicated]: [ColorCategory.GcWorker, 'dedicated GC worker'],
  [TrackState.MarkFractional]: [ColorCategory.GcWorker, 'fractional GC worker'],
  [TrackState.MarkIdle]: [ColorCategory.GcIdleWorker],
  [TrackState.Runnable]: [ColorCategory.Runnable],
  [TrackState.Syscall]: [ColorCategory.Syscall],
  [TrackState.Sync]: [ColorCategory.Sync],
  [TrackState.GcWait]: [ColorCategory.AssistWait],
  [TrackState.Network]: [ColorCategory.Network],
  [TrackState.Sleep]: [ColorCategory.Sleep],
  [TrackState.Blocked]: [ColorCategory.Blocked],
};

export const GC_CATEGORIES: Record<Exclude<GcCost, GcCost.None>, { colorCategory: ColorCategory; name: string }> = {
  [GcCost.AssistWait]: defineGcCategory(ColorCategory.AssistWait, 'assist wait'),
  [GcCost.AssistWork]: defineGcCategory(ColorCategory.AssistWork),
  [GcCost.AssistRunnable]: defineGcCategory(ColorCategory.AssistRunnable),
  [GcCost.PhaseWait]: defineGcCategory(ColorCategory.PhaseWait),
  [GcCost.CycleWait]: defineGcCategory(ColorCategory.CycleWait),
  [GcCost.Sweep]: defineGcCategory(ColorCategory.Sweep),
  [GcCost.Stall]: defineGcCategory(ColorCategory.AssistWait, 'stall'),
};

/** Indexed by `gcCost << 4 | trackState`. */
const COLOR_CATEGORIES = Uint8Array.from({ length: 128 }, (_, key) =>
  key < 16 ? (TRACK_STATES[key as TrackState]?.[0] ?? 0) : GC_CATEGORIES[(key >> 4) as GcCost.Stall].colorCategory,
);

export const PROC_CATEGORIES = [
  ColorCategory.AssistWork,
  ColorCategory.Sweep,
  ColorCategory.GcWorker,
  ColorCategory.GcIdleWorker,
  ColorCategory.Running,
];
export const SPAN_CATEGORIES: ColorCategory[] = [...new Set(COLOR_CATEGORIES)].sort((a, b) => a - b);

export function getColorCategory(spanAttributes: SpanAttributeTable, attributesId: AttributesId): ColorCategory {
  return COLOR_CATEGORIES[(spanAttributes.gcCost[attributesId] << 4) | spanAttributes.trackState[attributesId]];
}

export const getCategoryLookup = memoizeByOwner(
  ({ spanAttributes }: Trace) =>
    new AttributeLookup(spanAttributes, (attributesId) => getColorCategory(spanAttributes, attributesId)),
);

export function getTrackStateName(trackState: TrackState): string {
  const [colorCategory, name] = TRACK_STATES[trackState];
  return name ?? CATEGORY_NAMES[colorCategory];
}

/** A GC category, the reason of a wait, or else the track state. */
export function getStateName({ spanAttributes, strings }: Trace, attributesId: AttributesId): string {
  const cost: GcCost = spanAttributes.gcCost[attributesId];
  const trackState: TrackState = spanAttributes.trackState[attributesId];
  if (cost !== GcCost.None && cost !== GcCost.Stall) return GC_CATEGORIES[cost].name;
  // The only NotExist attribute row with a reason is that of a goroutine that blocked forever.
  const hasWaitReason = isBlocked(trackState) || trackState === TrackState.NotExist;
  return (hasWaitReason && strings.getText(spanAttributes.reason[attributesId])) || getTrackStateName(trackState);
}

/** The legend's name for a category, in the runtime's own terms. */
export function getCategoryName(trace: Trace, colorCategory: ColorCategory): string {
  return getRuntime(trace).categoryNames[colorCategory] ?? CATEGORY_NAMES[colorCategory];
}
