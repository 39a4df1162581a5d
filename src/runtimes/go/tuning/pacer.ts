/** The rules by which Go's pacer sets a heap goal. */

import type { GcSettings } from '../../../api/tuning';
import { MIB } from '../../../text/units';

export const DEFAULT_GOGC = 100;
/** The lowest goal at GOGC=100. It scales with GOGC. */
export const MIN_HEAP_BYTES = 4 * MIB;
/** The pacer aims this far below a memory limit. */
const LIMIT_HEADROOM_FRACTION = 0.03;
/** A limit also covers stacks and the runtime's metadata, which no recording gives. These are typical sizes. */
const FIXED_OVERHEAD_BYTES = 5 * MIB;
const OVERHEAD_FRACTION = 0.03;
const HEAP_FRACTION_OF_LIMIT = 1 - LIMIT_HEADROOM_FRACTION - OVERHEAD_FRACTION;

function getGoalForLimit(limitBytes: number): number {
  return limitBytes * HEAP_FRACTION_OF_LIMIT - FIXED_OVERHEAD_BYTES;
}

export function getLimitForGoal(goalBytes: number): number {
  return Math.round((goalBytes + FIXED_OVERHEAD_BYTES) / HEAP_FRACTION_OF_LIMIT);
}

export function getHeapGoal(markedBytes: number, rootBytes: number, { gogc, memoryLimitBytes }: GcSettings): number {
  const ratio = gogc === 'off' ? Infinity : gogc / 100;
  const goalByGogc = Math.max(markedBytes + (markedBytes + rootBytes + 1) * ratio, MIN_HEAP_BYTES * ratio);
  const goalByLimit = memoryLimitBytes === null ? Infinity : getGoalForLimit(memoryLimitBytes);
  return Math.max(markedBytes, Math.min(goalByGogc, goalByLimit));
}

/** As environment variables: "GOGC=200 GOMEMLIMIT=256MiB". */
export function formatSettings({ gogc, memoryLimitBytes }: GcSettings): string {
  return `GOGC=${gogc}${memoryLimitBytes === null ? '' : ` GOMEMLIMIT=${Math.round(memoryLimitBytes / MIB)}MiB`}`;
}
