/** The one selection that every view follows, and the item that is picked on the timeline. */
import { computed } from '@preact/signals';
import type { ItemRef, LaneId } from '../../src/api/references';
import type { Scope, Selection, TimeRange } from '../../src/api/selection';
import { createReactiveQuery } from '../host/engine';
import { createPersistedSignal } from './persistedSignal';
import { intersectRanges } from './ranges';
import { loadedRange } from './session';

export const chosenRange = createPersistedSignal<TimeRange | undefined>('range', undefined);
export const scope = createPersistedSignal<Scope | undefined>('scope', undefined);
export const hideTracer = createPersistedSignal('hideTracer', true);
export const pickedItem = createPersistedSignal<{ item: ItemRef; lane?: LaneId } | undefined>('item', undefined);

/** A range that was chosen before a reload counts only as far as the file still holds it. */
export const selectedRange = computed(() => chosenRange.value && intersectRanges(chosenRange.value, loadedRange.value));

export const selection = computed(
  (): Selection => ({ range: selectedRange.value, scope: scope.value, hideTracer: hideTracer.value }),
);

export const pickedQuery = createReactiveQuery('item', () => pickedItem.value);
export const pickedDetails = computed(() => pickedQuery.response.value?.result);
