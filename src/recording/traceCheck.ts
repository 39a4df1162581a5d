import { InvalidInputError } from '../formats/errors';
import { openTrace } from '../formats/open';
import { Trace } from '../model/trace';

/** Whether a possibly truncated trace has any complete part. It decodes the file on the calling thread. */
export async function canOpenTrace(path: string): Promise<boolean> {
  try {
    // The empty window keeps no events in memory.
    await openTrace(path, new Trace(), { window: { fromNs: 0, toNs: 1 } }, async () => {});
    return true;
  } catch (error) {
    if (error instanceof InvalidInputError) return false;
    throw error;
  }
}
