import type { Selection } from '../../api/selection';
import type { Analysis } from '../analysis';
import { type Coroutine, forEachRow, memoizeCoroutine } from '../coroutine';
import { TopK } from '../indexes/topK';
import { getScopeMask } from '../selection/scope';
import { getOverlapNs, overlapsRange } from '../time';

/** A program may put an id into every task's name. An object for each of millions would exhaust the heap. */
export const MAX_LISTED_TYPES = 10_000;

/** The string ids of the task or region types with the most time in the selection, in ascending order. */
export const findListedTypes = memoizeCoroutine(
  4,
  function* (analysis: Analysis, selection: Selection, table: 'tasks' | 'regions'): Coroutine<TopK> {
    const { trace } = analysis;
    const { name, startNs, endNs, owner, count } = trace[table];
    const range = analysis.getRange(selection);
    const mask = selection.scope && (yield* getScopeMask(trace, selection.scope));
    const isPresent = new Uint8Array(trace.strings.count);
    const totalsNs = new Float64Array(trace.strings.count);
    yield* forEachRow(count, (row) => {
      if (selection.range && !overlapsRange(startNs[row], endNs[row], range)) return;
      if (mask && !mask.hasTrack(owner[row])) return;
      isPresent[name[row]] = 1;
      totalsNs[name[row]] += getOverlapNs(startNs[row], endNs[row], range);
    });
    const types = new TopK(MAX_LISTED_TYPES);
    yield* forEachRow(isPresent.length, (id) => {
      if (isPresent[id]) types.add(id, totalsNs[id]);
    });
    return types.trim();
  },
);
