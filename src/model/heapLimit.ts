import { getHeapStatistics } from 'node:v8';
import type { Trace } from './trace';

/** In desktop VS Code, every extension and worker shares one JavaScript heap, and exhausting it ends them all. */
const MAX_OBJECT_BYTES = getHeapStatistics().heap_size_limit / 8;

/** Whether the trace's collections exceed their limit, which no memory budget raises. */
export function exceedsHeapLimit({ objectBytes }: Trace): boolean {
  return objectBytes > MAX_OBJECT_BYTES;
}
