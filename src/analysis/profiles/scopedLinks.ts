import type { LabelledLink } from '../../api/link';
import type { Scope, Selection } from '../../api/selection';
import { formatDuration } from '../../text/units';
import type { Analysis } from '../analysis';
import type { Coroutine } from '../coroutine';
import { createAttributeMask, scanSpans } from '../selection/scan';
import { createAttributor } from './samples';

const PROFILES = [
  { kind: 'gc', title: 'GC blocking profile' },
  { kind: 'block', title: 'Blocking profile' },
] as const;

/**
 * Links to a scope's profiles, each labelled with the total that it opens on. An empty profile gets no link: beside
 * indirect GC time, it would read as a contradiction.
 */
export function* getScopedProfileLinks(
  analysis: Analysis,
  selection: Selection,
  scope: Scope,
): Coroutine<LabelledLink[]> {
  const { trace } = analysis;
  const masks = PROFILES.map(({ kind }) => {
    const attribute = createAttributor(trace, selection, kind);
    return createAttributeMask(trace, (id) => attribute(id) !== undefined);
  });
  // The profiles themselves would scan every span of the scope, in any state.
  const isInAnyProfile = createAttributeMask(trace, (id) => masks.some((mask) => mask[id]));
  const nsByAttributes = new Float64Array(trace.spanAttributes.count);
  yield* scanSpans(analysis, { ...selection, scope }, isInAnyProfile, (batch, ns, count) => {
    const { attributesId } = trace.spans;
    for (let index = 0; index < count; index++) nsByAttributes[attributesId[batch[index]]] += ns[index];
  });
  return PROFILES.flatMap(({ kind, title }, index): LabelledLink[] => {
    const totalNs = nsByAttributes.reduce((sum, ns, id) => sum + ns * masks[index][id], 0);
    return totalNs > 0
      ? [{ label: `${title} (${formatDuration(totalNs)})`, link: { to: 'profile', kind, scope } }]
      : [];
  });
}
