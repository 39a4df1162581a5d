/** Which time and which lanes the timeline shows. */
import { computed } from '@preact/signals';
import type { LaneId } from '../../src/api/references';
import type { TimeRange } from '../../src/api/selection';
import type { LaneLayout } from '../../src/api/timeline';
import { createPersistedSignal } from './persistedSignal';
import { clampRange, getLengthNs, intersectRanges } from './ranges';
import { hideTracer } from './selection';
import { info, loadedRange } from './session';

/** Undefined means the loaded range, which grows as the file is read. */
export const zoomedRange = createPersistedSignal<TimeRange | undefined>('view', undefined);
/** Fractional index of the first visible row. */
export const topRow = createPersistedSignal('topRow', 0);
export const laneChoices = createPersistedSignal<Omit<LaneLayout, 'hideTracer'>>('lanes', {
  by: 'proc',
  filter: '',
  toggled: [],
  pinned: [],
});

export const view = computed((): TimeRange => {
  const [range, loaded] = [zoomedRange.value, loadedRange.value];
  return range && intersectRanges(range, loaded) ? clampRange(range, loaded) : loaded;
});

export const layout = computed(
  (): LaneLayout => ({
    ...laneChoices.value,
    by: info.value?.hasThreads ? laneChoices.value.by : 'proc',
    hideTracer: hideTracer.value,
  }),
);

export function setView(range: TimeRange): void {
  const loaded = loadedRange.value;
  zoomedRange.value = getLengthNs(range) < getLengthNs(loaded) ? clampRange(range, loaded) : undefined;
}

export function updateLanes(change: Partial<LaneLayout>): void {
  laneChoices.value = { ...laneChoices.value, ...change };
}

export function toggleLane(list: 'toggled' | 'pinned', lane: LaneId): void {
  const lanes = laneChoices.value[list];
  updateLanes({ [list]: lanes.includes(lane) ? lanes.filter((other) => other !== lane) : [...lanes, lane] });
}
