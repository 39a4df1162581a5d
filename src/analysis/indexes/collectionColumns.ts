/** A log has 100,000s of collections, and each new range passes over them. Columns are much faster than their views. */

import type { TimeRange } from '../../api/selection';
import type { Collection } from '../../model/collections';
import type { Trace } from '../../model/trace';
import { memoizeByOwner } from '../coroutine';
import { listOverlappingRows, type TimeColumns } from '../time';

export interface CollectionColumns extends TimeColumns {
  /** NaN where it is not recorded. */
  heapAfterBytes: Float64Array;
}

export function createCollectionColumns(collections: Collection[]): CollectionColumns {
  const count = collections.length;
  const [startNs, endNs, heapAfterBytes] = Array.from({ length: 3 }, () => new Float64Array(count));
  collections.forEach((collection, row) => {
    startNs[row] = collection.startNs;
    endNs[row] = collection.endNs;
    heapAfterBytes[row] = collection.heapAfterBytes ?? Number.NaN;
  });
  return { count, startNs, endNs, heapAfterBytes };
}

/** Call it only once the trace is complete. */
export const getCollectionColumns = memoizeByOwner(({ collections }: Trace) => createCollectionColumns(collections));

export function listCollectionRows(trace: Trace, range: TimeRange): Int32Array {
  return listOverlappingRows(getCollectionColumns(trace), range);
}

export function listCollections(trace: Trace, range: TimeRange): Collection[] {
  const { collections } = trace;
  const rows = listCollectionRows(trace, range);
  const isContiguous = rows[rows.length - 1] - rows[0] === rows.length - 1;
  return isContiguous ? collections.slice(rows[0], rows[0] + rows.length) : Array.from(rows, (row) => collections[row]);
}
