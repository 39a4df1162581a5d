import type { PprofFile, StackProfile } from '../../model/stackProfiles';
import { EMPTY_STACK, type StackId } from '../../model/stacks';
import type { Trace } from '../../model/trace';
import { InvalidInputError } from '../errors';

/** A trace that was read from a pprof file. */
export type PprofTrace = Trace & { pprof: PprofFile };

/** Interns every stack of `source` in `target`. Returns their ids there, by their ids in `source`. */
function copyStacks(source: Trace, { frames, stacks, strings }: Trace): StackId[] {
  const frameIds = Array.from({ length: source.frames.count }, (_, id) => {
    const frame = source.frames.describe(id);
    return frames.intern(strings.intern(frame.function), strings.intern(frame.file), frame.line);
  });
  const stackIds = [EMPTY_STACK];
  for (let stack = 1; stack < source.stacks.count; stack++)
    stackIds.push(stacks.push(stackIds[source.stacks.prefix[stack]], frameIds[source.stacks.frame[stack]]));
  return stackIds;
}

function formatSampleTypes({ profiles }: PprofFile): string {
  return Array.from(profiles.values(), ({ sampleType }) => sampleType)
    .toSorted()
    .join(', ');
}

/** Subtracts `base` from `target`, stack by stack. */
export function subtractProfile(target: PprofTrace, base: PprofTrace): void {
  const [expectedTypes, baseTypes] = [formatSampleTypes(target.pprof), formatSampleTypes(base.pprof)];
  if (expectedTypes !== baseTypes)
    throw new InvalidInputError(`Expected a base profile with the sample types ${expectedTypes}; got ${baseTypes}.`);
  const stackIds = copyStacks(base, target);
  for (const [kind, { totalsByStack }] of target.pprof.profiles) {
    for (const [baseStack, baseTotals] of base.pprof.profiles.get(kind)?.totalsByStack ?? []) {
      const stack = stackIds[baseStack];
      const { value = 0, count = 0 } = totalsByStack.get(stack) ?? {};
      if (value === baseTotals.value) totalsByStack.delete(stack);
      else totalsByStack.set(stack, { value: value - baseTotals.value, count: count - baseTotals.count });
    }
  }
  Object.assign(target.pprof, { isDifference: true, startMs: base.pprof.endMs });
}

/** Adds the profiles of `source` to a recording. */
export function attachProfile(recording: Trace, source: PprofTrace): void {
  const stackIds = copyStacks(source, recording);
  const renumber = ({ sampleType, totalsByStack }: StackProfile): StackProfile => ({
    sampleType,
    totalsByStack: new Map(totalsByStack.entries().map(([stack, totals]) => [stackIds[stack], totals])),
  });
  const profiles = new Map(source.pprof.profiles.entries().map(([kind, profile]) => [kind, renumber(profile)]));
  const inUseGrowth = source.pprof.inUseGrowth && renumber(source.pprof.inUseGrowth);
  recording.pprof = { ...source.pprof, profiles, inUseGrowth, isAttached: true };
}
