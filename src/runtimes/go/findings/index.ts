import { findLockContention } from '../../../analysis/findings/locks';
import type { FindingRule } from '../../../analysis/findings/rule';
import { findGcTime, findPauses } from '../../../analysis/findings/symptoms';
import { findSlowTail } from '../../../analysis/findings/tail';
import { findExplicitGc } from './explicitGc';
import { findGoroutineLeak } from './goroutineLeak';
import { findHeapGrowth, findUncollectedHeap } from './heapGrowth';
import { findPacingCauses } from './pacing';
import { findCpuShortage } from './scheduling';

/** Among causes of equal severity, an earlier rule ranks first: it is the more likely to be behind the later ones. */
export const GO_RULES: FindingRule[] = [
  findCpuShortage,
  findGoroutineLeak,
  findHeapGrowth,
  findUncollectedHeap,
  findExplicitGc,
  findLockContention,
  findPacingCauses,
  findGcTime,
  findPauses,
  findSlowTail,
];
