import { RequestError } from '../../api/errors';
import type { ProfileKind } from '../../api/profileKinds';
import { PROFILE_KINDS } from '../../api/profileKinds';
import type { ParamsOf, ResultOf } from '../../api/protocol';
import type { ProfileRecord } from '../../api/records';
import type { EngineRequests } from '../../api/requests';
import type { Trace } from '../../model/trace';
import type { Analysis } from '../analysis';
import { GC_CATEGORIES } from '../colorCategories';
import type { Coroutine } from '../coroutine';
import { getRuntime } from '../traits';
import { getProfileNote } from './kinds';
import { createAttributor, getSamples } from './samples';

export function* listProfileRecords(
  analysis: Analysis,
  { selection, kind, category, offset, limit }: ParamsOf<EngineRequests, 'profileRecords'>,
): Coroutine<ProfileRecord[]> {
  const { unit } = PROFILE_KINDS[kind];
  const samples = yield* getSamples(analysis, selection, kind, category);
  return samples.slice(offset, offset + limit).map((sample) => ({
    category: sample.category,
    count: sample.count,
    [unit]: sample.value,
    stack: analysis.trace.describeStack(sample.stack),
  }));
}

/** A category may be valid and empty: a healthy program has no assist waits, and a window may miss all of a kind. */
function isValidCategory(trace: Trace, kind: ProfileKind, category: string): boolean {
  if (kind === 'gc' && Object.values(GC_CATEGORIES).some(({ name }) => name === category)) return true;
  const attribute = createAttributor(trace, {}, kind);
  for (let attributesId = 0; attributesId < trace.spanAttributes.count; attributesId++)
    if (attribute(attributesId)?.category === category) return true;
  return false;
}

export function* listProfileCategories(
  analysis: Analysis,
  { selection, kind, category }: ParamsOf<EngineRequests, 'profileCategories'>,
): Coroutine<ResultOf<EngineRequests, 'profileCategories'>> {
  const { trace } = analysis;
  const kinds = getRuntime(trace).listProfileKinds(trace);
  if (!kinds.includes(kind)) {
    const alternatives = trace.missingDataNote ?? `It has: ${kinds.join(', ')}.`;
    throw new RequestError('not-found', `The recording has no ${kind} profile. ${alternatives}`);
  }
  const names = [...new Set((yield* getSamples(analysis, selection, kind)).map((sample) => sample.category))];
  if (category !== undefined && !names.includes(category) && !isValidCategory(trace, kind, category)) {
    throw new RequestError(
      'not-found',
      `The recording has no category "${category}". This profile has: ${names.join(', ') || 'none'}.`,
    );
  }
  return { names, note: getProfileNote(trace, kind) };
}
