import { ColorCategory } from '../../api/colorCategory';
import type { Selection } from '../../api/selection';
import type { Analysis } from '../analysis';
import { type Coroutine, memoizeCoroutine, wrapResult } from '../coroutine';
import { getPauseNs, listPauseRows } from '../indexes/pauseIndex';
import type { Sample } from './samples';

/**
 * Attributes each pause to the allocation that forced it, so that collectors with no stalls still give source hints.
 */
export const getForcedPauseSamples = memoizeCoroutine(
  2,
  (analysis: Analysis, selection: Selection): Coroutine<Sample[]> => {
    const { collections, pauses, forcedAllocations } = analysis.trace;
    if (forcedAllocations.count === 0 || selection.scope) return wrapResult([]);
    const range = analysis.getRange(selection);
    const triggers = new Map(collections.map(({ id, triggerStack }) => [id, triggerStack]));
    const byStack = new Map<number, Sample>();
    for (const row of listPauseRows(pauses, range, 'gc')) {
      const stack = triggers.get(pauses.collectionId[row]);
      if (!stack) continue;
      const sample = byStack.get(stack) ?? {
        category: 'forced pause',
        stack,
        colorCategory: ColorCategory.GcPause,
        value: 0,
        count: 0,
        longest: 0,
      };
      const ns = getPauseNs(pauses, row, range);
      byStack.set(stack, {
        ...sample,
        value: sample.value + ns,
        count: sample.count + 1,
        longest: Math.max(sample.longest, ns),
      });
    }
    return wrapResult([...byStack.values()]);
  },
);
