/** What the pacer saw and did in each recorded cycle. */

import type { Analysis } from '../../../analysis/analysis';
import type { TimeRange } from '../../../api/selection';
import type { Collection } from '../../../model/collections';
import { findFirstIndex } from '../../../model/search';

export interface PacedCycle {
  collection: Collection;
  /** What the previous cycle marked, from which this one's goal and trigger were set. */
  previousMarkedBytes: number | undefined;
  triggerBytes: number;
  /** The heap at mark termination. */
  peakBytes: number;
  markedBytes: number;
  /** Allocated while marking. It counts as marked, whether or not it is reachable. */
  floatingBytes: number;
}

function getPeakBytes({ heap }: Analysis, { heapAtMarkEndBytes, startNs, endNs }: Collection): number {
  return heapAtMarkEndBytes ?? (heap.getPeaks({ fromNs: startNs, toNs: endNs }, 1)[0] || 0);
}

/** The cycles that begin and end in `range`. */
export function listPacedCycles(analysis: Analysis, range: TimeRange): PacedCycle[] {
  const { processStartsNs } = analysis.trace;
  const isRestart = (fromNs = 0, toNs = 0): boolean => {
    const nextRun = findFirstIndex(processStartsNs.length, (index) => processStartsNs[index] > fromNs);
    return nextRun < processStartsNs.length && processStartsNs[nextRun] <= toNs;
  };
  return analysis.trace.collections.flatMap((collection, row, collections) => {
    const { startNs, endNs, heapBeforeBytes: triggerBytes, heapAfterBytes: markedBytes } = collection;
    if (startNs < range.fromNs || endNs > range.toNs || triggerBytes === undefined || markedBytes === undefined)
      return [];
    const peakBytes = Math.max(triggerBytes, markedBytes, getPeakBytes(analysis, collection));
    return {
      collection,
      previousMarkedBytes: isRestart(collections[row - 1]?.startNs, startNs)
        ? undefined
        : collections[row - 1]?.heapAfterBytes,
      triggerBytes,
      peakBytes,
      markedBytes,
      floatingBytes: Math.min(markedBytes, peakBytes - triggerBytes),
    };
  });
}
