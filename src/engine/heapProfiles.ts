import { basename } from 'node:path';
import type { Companions } from '../api/info';
import { InvalidInputError } from '../formats/errors';
import type { ReadContext } from '../formats/format';
import { openTrace } from '../formats/open';
import { attachProfile, type PprofTrace, subtractProfile } from '../formats/pprof/combine';
import { Trace } from '../model/trace';
import { findCoverageMismatch, findProgramMismatch } from './heapProfileChecks';

type YieldCallback = () => ReturnType<ReadContext['progress']>;

function isPprofTrace(trace: Trace): trace is PprofTrace {
  return trace.pprof !== undefined;
}

async function readProfile(path: string, yieldToEventLoop: YieldCallback): Promise<PprofTrace> {
  const trace = new Trace();
  try {
    await openTrace(path, trace, {}, yieldToEventLoop);
    if (!isPprofTrace(trace)) throw new InvalidInputError(`Expected a pprof profile, got a ${trace.title} recording.`);
    return trace;
  } catch (error) {
    if (!(error instanceof InvalidInputError)) throw error;
    const { redactedMessage } = error.details;
    throw new InvalidInputError(`${path}: ${error.message}`, {
      redactedMessage: redactedMessage && `${path}: ${redactedMessage}`,
    });
  }
}

async function subtractBase(profile: PprofTrace, basePath: string, yieldToEventLoop: YieldCallback): Promise<void> {
  const base = await readProfile(basePath, yieldToEventLoop);
  if ((base.pprof.endMs ?? 0) > (profile.pprof.endMs ?? Number.POSITIVE_INFINITY))
    profile.warnings.push(`The base, ${basename(basePath)}, was taken after the profile. They may be swapped.`);
  subtractProfile(profile, base);
}

async function attachHeapProfile(
  recording: Trace,
  path: string,
  basePath: string | undefined,
  yieldToEventLoop: YieldCallback,
): Promise<void> {
  const name = basename(path);
  if (recording.heapAllocations.count === 0)
    throw new InvalidInputError(`${name}: a heap profile needs a Go trace that records allocation.`);
  const profile = await readProfile(path, yieldToEventLoop);
  if (!profile.pprof.profiles.has('alloc'))
    throw new InvalidInputError(`${name} is not a heap profile: it lacks the sample type alloc_space.`);
  const programMismatch = findProgramMismatch(recording, profile);
  if (programMismatch) throw new InvalidInputError(`${name} is of another program or run: ${programMismatch}.`);
  if (basePath !== undefined) {
    // What is in use is a level, not a running total, so the base does not apply to it.
    const inUse = structuredClone(
      [...profile.pprof.profiles].filter(([kind]) => kind === 'inuse' || kind === 'inuseObjects'),
    );
    await subtractBase(profile, basePath, yieldToEventLoop);
    profile.pprof.inUseGrowth = profile.pprof.profiles.get('inuse');
    for (const [kind, totals] of inUse) profile.pprof.profiles.set(kind, totals);
    const totals = profile.pprof.profiles.get('alloc')?.totalsByStack.values().toArray() ?? [];
    if (totals.reduce((total, { value }) => total + value, 0) < 0)
      throw new InvalidInputError(
        `${basename(basePath)} holds more allocations than ${name}: expected the earlier profile as the base.`,
      );
  }
  const coverageMismatch = findCoverageMismatch(recording, profile);
  if (coverageMismatch) {
    recording.warnings.push(
      `The heap profile ${name} does not cover the same time as the trace: ${coverageMismatch}. Its lines may not be the trace's. Take one profile as the trace begins and one as it ends.`,
    );
  }
  attachProfile(recording, profile);
}

/**
 * Applies the profiles among `companions` to the file that has been read: a base to a pprof file, or a heap profile to a
 * trace. An unusable one rejects the load if `isRequired`, and is otherwise left out with a warning.
 */
export async function applyProfileCompanions(
  trace: Trace,
  { heapProfile, heapBaseProfile }: Companions,
  isRequired: boolean,
  yieldToEventLoop: YieldCallback,
): Promise<void> {
  try {
    if (heapProfile !== undefined) {
      await attachHeapProfile(trace, heapProfile, heapBaseProfile, yieldToEventLoop);
    } else if (heapBaseProfile !== undefined && isPprofTrace(trace)) {
      await subtractBase(trace, heapBaseProfile, yieldToEventLoop);
      trace.title += `, less ${basename(heapBaseProfile)}`;
    } else if (heapBaseProfile !== undefined && isRequired) {
      throw new InvalidInputError(`${heapBaseProfile} is a base, but there is no profile to subtract it from.`);
    }
  } catch (error) {
    if (isRequired || !(error instanceof InvalidInputError)) throw error;
    // The user did not name this file, so the warning must not quote it.
    trace.warnings.push(`The profile is not attached. ${error.details.redactedMessage ?? error.message}`);
  }
}
