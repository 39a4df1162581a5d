/** Keeps the scope and the pinned lanes keyed by identity, which also migrates the row indexes of version 1 state. */
import { batch, computed } from '@preact/signals';
import { createReactiveQuery } from '../host/engine';
import { scope } from './selection';
import { isReady } from './session';
import { laneChoices, updateLanes } from './view';

const pinned = computed(() => laneChoices.value.pinned);

const query = createReactiveQuery('resolveReferences', () =>
  isReady.value && (scope.value || pinned.value.length > 0) ? { scope: scope.value, pinned: pinned.value } : undefined,
);

function isSameJson(left: unknown, right: unknown): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

/** Undefined while the response is for an earlier load, scope or list of pins. */
export const resolvedReferences = computed(() => {
  const answer = query.response.value;
  const isCurrent = isReady.value && isSameJson(answer?.params, { scope: scope.value, pinned: pinned.value });
  return isCurrent && !query.pending.value ? answer?.result : undefined;
});

resolvedReferences.subscribe((resolved) => {
  if (!resolved) return;
  batch(() => {
    if (!isSameJson(resolved.scope, scope.peek())) scope.value = resolved.scope;
    if (!isSameJson(resolved.pinned, pinned.peek())) updateLanes({ pinned: resolved.pinned });
  });
});
