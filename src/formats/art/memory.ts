/**
 * Counts what Android's readers hold against the memory budget. They cannot narrow the time window as other readers
 * do, since time 0 and the process to show are only known at the end of the file, so they reject the file instead.
 */
import type { Trace } from '../../model/trace';
import { formatBytes } from '../../text/units';
import { InvalidInputError } from '../errors';
import type { ReadContext } from '../format';

/** Peak bytes of a collection, pause or wait: the reader's object, its deduplication key and the model's copy. */
export const EVENT_OBJECT_BYTES = 1700;
/** Objects live on the V8 heap, which the editor shares with other extensions, so this holds under any budget. */
const MAX_OBJECT_BYTES = 2 ** 30;

export interface MemoryUsage {
  /** On the V8 heap. */
  readonly objectBytes: number;
  /** In typed arrays. */
  readonly columnBytes?: number;
}

/** Wraps `progress` so that each call reports the usage of `readers`, and throws an InvalidInputError once it is too high. */
export function enforceMemoryBudget(
  trace: Trace,
  readers: MemoryUsage[],
  progress: ReadContext['progress'],
): ReadContext['progress'] {
  return async (fraction) => {
    const objectBytes = readers.reduce((bytes, reader) => bytes + reader.objectBytes, 0);
    trace.stagedBytes = readers.reduce((bytes, reader) => bytes + (reader.columnBytes ?? 0), objectBytes);
    if (objectBytes > MAX_OBJECT_BYTES) {
      throw new InvalidInputError(
        `The GC events of this Android file exceed the limit of ${formatBytes(MAX_OBJECT_BYTES)}. Split the file.`,
      );
    }
    await progress(fraction);
    if (!trace.overBudget) return;
    throw new InvalidInputError(
      `This Android file needs about ${formatBytes(trace.stagedBytes / fraction)}, which exceeds the memory budget, and a time range needs as much. Raise the budget (--memory, or the setting gcLens.memoryBudgetMiB), or record for less time.`,
    );
  };
}
