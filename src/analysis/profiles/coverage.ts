import type { ProfileKind } from '../../api/profileKinds';
import type { Analysis } from '../analysis';
import type { Coroutine } from '../coroutine';
import { getSamples } from './samples';

/** False if an empty profile of this kind means "unknown" and not "none": its events were off or under a threshold. */
export function* isProfileRecorded(analysis: Analysis, kind: ProfileKind): Coroutine<boolean> {
  const { capabilities, profileWarnings } = analysis.trace;
  if (analysis.trace.pprof?.profiles.has(kind)) return true;
  if ((yield* getSamples(analysis, {}, kind)).length > 0) return true;
  if (kind === 'gc') return capabilities.gcWaits !== 'absent';
  return kind !== 'cpu' && kind !== 'alloc' && profileWarnings[kind] === undefined;
}
