/** Finds the pauses of a range or of a collection. */

import type { TimeRange } from '../../api/selection';
import type { Collection } from '../../model/collections';
import { IdMap } from '../../model/idMap';
import type { PauseTable } from '../../model/pauses';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { memoizeByOwner } from '../coroutine';
import { getOverlapNs, listOverlappingRows } from '../time';

export function getPauseNs({ startNs, endNs }: PauseTable, row: number, range: TimeRange): number {
  return getOverlapNs(startNs[row], endNs[row], range);
}

/** The rows of the pauses that overlap `range`: all of them, or the collector's. */
export function listPauseRows(pauses: PauseTable, range: TimeRange, kind: 'all' | 'gc'): Int32Array {
  return listOverlappingRows(pauses, range, kind === 'gc' ? pauses.isGc : undefined);
}

/** The collection that each pause belongs to. */
class PauseIndex {
  private readonly rowById = new IdMap();

  constructor(private readonly trace: Trace) {
    trace.collections.forEach(({ id }, row) => {
      this.rowById.set(id, row);
    });
  }

  getCollectionRow({ id }: Collection): number {
    return this.rowById.get(id);
  }

  /** NONE for a stop that is not the collector's, or whose collection is not loaded. */
  getOwnerRow(pause: number): number {
    const { isGc, collectionId } = this.trace.pauses;
    return isGc[pause] === 1 && collectionId[pause] !== NONE ? this.rowById.get(collectionId[pause]) : NONE;
  }

  /** Each collection's pause time in `range`, by its row. NaN if it has no timed pause anywhere. */
  sumByCollection(range: TimeRange): Float64Array {
    const { collections, pauses } = this.trace;
    const sumsNs = new Float64Array(collections.length).fill(Number.NaN);
    for (let row = 0; row < pauses.count; row++) {
      const owner = this.getOwnerRow(row);
      if (owner !== NONE) sumsNs[owner] = (sumsNs[owner] || 0) + getPauseNs(pauses, row, range);
    }
    return sumsNs;
  }
}

/** Call it only once the trace is complete. */
export const getPauseIndex = memoizeByOwner((trace: Trace) => new PauseIndex(trace));
