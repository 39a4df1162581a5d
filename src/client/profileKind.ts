import type { TraceInfo } from '../api/info';
import type { ProfileKind } from '../api/profileKinds';

/** Without a `kind`, or for `gc` in a recording that has no such profile: the kind that stands for it. */
export function resolveProfileKind({ profileKinds, gcProfileKind }: TraceInfo, kind?: ProfileKind): ProfileKind {
  return kind === undefined || (kind === 'gc' && !profileKinds.includes('gc')) ? gcProfileKind : kind;
}
