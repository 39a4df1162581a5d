import { totalmem } from 'node:os';
import type { OpenOptions } from '../api/info';
import { exceedsHeapLimit } from '../model/heapLimit';
import type { Trace } from '../model/trace';

const MAX_DEFAULT_BYTES = 8 * 2 ** 30;
/** A file that is clearly not going to fit shows this much of its start, rather than filling the whole budget. */
const PREVIEW_BYTES = 256 * 2 ** 20;
const CHECK_INTERVAL_BYTES = 2 ** 20;

export function getBudgetBytes({ memoryBudgetBytes }: OpenOptions): number {
  return (
    memoryBudgetBytes ??
    Math.min(Math.min(totalmem(), process.constrainedMemory() || totalmem()) / 3, MAX_DEFAULT_BYTES)
  );
}

/** Returns a function to call as reading goes on. It ends the trace's window where the memory budget runs out. */
export function createBudgetChecker(trace: Trace, fileBytes: number, budgetBytes: number): (fraction: number) => void {
  const isFullLoad = trace.window === undefined;
  const stepBytes = Math.min(CHECK_INTERVAL_BYTES, budgetBytes / 32);
  let checkedBytes = 0;
  return (fraction) => {
    const { fromNs = 0, toNs = Number.POSITIVE_INFINITY } = trace.window ?? {};
    if (fraction * fileBytes < checkedBytes + stepBytes || fraction >= 1 || trace.durationNs >= toNs) return;
    checkedBytes = fraction * fileBytes;
    const usedBytes = trace.memoryBytes;
    const willNotFit = isFullLoad && usedBytes > PREVIEW_BYTES && usedBytes / fraction > budgetBytes * 1.2;
    if (usedBytes <= budgetBytes && !exceedsHeapLimit(trace) && !willNotFit) return;
    trace.window = { fromNs, toNs: Math.max(fromNs, trace.durationNs) };
    trace.overBudget = true;
  };
}
