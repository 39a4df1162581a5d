import { findLockContention } from '../../../analysis/findings/locks';
import type { FindingRule } from '../../../analysis/findings/rule';
import { findGcTime, findPauses } from '../../../analysis/findings/symptoms';
import { findCpuStarvation } from './cpu';
import { findHeapCauses } from './heap';
import { findMissedPauseTarget } from './pauseTarget';
import { findHeapExhaustion } from './smallHeap';
import { findTriggerCauses } from './triggers';
import { findUnrecordedCosts } from './unrecorded';
import { findWorkerImbalance } from './workers';

/** Among causes of equal severity, an earlier rule ranks first. */
export const JVM_RULES: FindingRule[] = [
  findUnrecordedCosts,
  findTriggerCauses,
  findLockContention,
  findHeapCauses,
  findCpuStarvation,
  findHeapExhaustion,
  findGcTime,
  findPauses,
  findMissedPauseTarget,
  findWorkerImbalance,
];
