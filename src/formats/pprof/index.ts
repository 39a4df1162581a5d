import { Profile } from 'pprof-format';
import { PROFILE_KINDS } from '../../api/profileKinds';
import type { PprofFile, StackProfile } from '../../model/stackProfiles';
import { EMPTY_STACK, type FrameId, type StackId } from '../../model/stacks';
import type { Trace } from '../../model/trace';
import { formatBytes, formatCount } from '../../text/units';
import { InvalidInputError } from '../errors';
import type { Format, ReadContext, Source } from '../format';
import { LIMITS } from '../limits';
import { readBytes } from '../source';
import { scanFraming } from './framing';
import { classifySampleType } from './sampleTypes';

type Numeric = number | bigint;

/** A file is decoded whole, into objects. Those of large servers are under 20 MB. */
const MAX_PROFILE_BYTES = 2 ** 26;
const SAMPLES_PER_CHUNK = 2 ** 12;
/** What net/http/pprof writes with `?debug=1`. */
const TEXT_PROFILE = /^(heap profile: \d+:|\w+ profile: total \d+|--- (contention|mutex):)/;

function createCorruptionError(cause: string): InvalidInputError {
  return new InvalidInputError(
    `This pprof profile is ${cause}. Download or copy it again as binary, once the program has finished writing it.`,
  );
}

function isTextProfile(head: Buffer): boolean {
  return TEXT_PROFILE.test(head.toString('latin1', 0, 64));
}

function decodeProfile(source: Source): Profile {
  if (source.sizeBytes > MAX_PROFILE_BYTES) {
    throw new InvalidInputError(
      `This pprof profile is ${formatBytes(source.sizeBytes)} uncompressed, over the limit of ${formatBytes(MAX_PROFILE_BYTES)}. Open it with go tool pprof.`,
    );
  }
  const bytes = readBytes(source, 0, source.sizeBytes);
  if (isTextProfile(bytes)) {
    throw new InvalidInputError('This is the text form of a pprof profile. Download it again without debug=1.');
  }
  const { endOffset, isTruncated } = scanFraming(bytes);
  if (isTruncated) throw createCorruptionError(`truncated at byte ${formatCount(bytes.length)}`);
  if (endOffset < bytes.length) {
    throw createCorruptionError(
      `corrupt: expected a field of profile.proto at byte ${formatCount(endOffset)}, got tag ${bytes[endOffset]}`,
    );
  }
  try {
    return Profile.decode(bytes);
  } catch (error) {
    throw createCorruptionError(`corrupt: ${(error as Error).message}`);
  }
}

/** The decoder gives a 64-bit field unsigned, and as a BigInt if it is large. */
function toSignedNumber(value: Numeric): number {
  return typeof value === 'bigint' ? Number(BigInt.asIntN(64, value)) : value;
}

function requireDefined<Value>(value: Value | undefined, tableName: string, id: Numeric): Value {
  if (value === undefined) throw createCorruptionError(`truncated or corrupt: it lacks ${tableName} ${id}`);
  return value;
}

function getString({ stringTable }: Profile, index: Numeric): string {
  return requireDefined(stringTable.strings[Number(index)], 'string', index);
}

/** Each location's frames, the innermost inlined call first. */
function internLocations(profile: Profile, { frames, strings }: Trace): Map<Numeric, FrameId[]> {
  const functions = new Map(profile.function.map((entry) => [entry.id, entry]));
  const internString = (index: Numeric): number => strings.intern(getString(profile, index));
  return new Map(
    profile.location.map(({ id, address, line: lines }) => {
      const frameIds = lines.map(({ functionId, line }) => {
        const { name, filename } = requireDefined(functions.get(functionId), 'function', functionId);
        return frames.intern(internString(name), internString(filename), Math.max(0, Number(line) | 0));
      });
      return [id, lines.length > 0 ? frameIds : [frames.intern(strings.intern(`0x${address.toString(16)}`), 0, 0)]];
    }),
  );
}

async function internStacks(profile: Profile, trace: Trace, progress: ReadContext['progress']): Promise<StackId[]> {
  const locations = internLocations(profile, trace);
  const stacks: StackId[] = [];
  for (const { locationId, value } of profile.sample) {
    if (value.length !== profile.sampleType.length)
      throw createCorruptionError(
        `corrupt: expected ${profile.sampleType.length} values a sample, got ${value.length}`,
      );
    let [stack, depth] = [EMPTY_STACK, 0];
    for (const id of locationId.toReversed()) {
      const frames = requireDefined(locations.get(id), 'location', id);
      depth += frames.length;
      if (depth > LIMITS.stackDepth)
        throw new InvalidInputError(`This pprof profile has a stack over the limit of ${LIMITS.stackDepth} frames.`);
      stack = frames.reduceRight((prefix, frame) => trace.stacks.push(prefix, frame), stack);
    }
    if (stacks.push(stack) % SAMPLES_PER_CHUNK === 0) await progress(stacks.length / profile.sample.length);
  }
  return stacks;
}

function createProfiles(profile: Profile, stacks: StackId[], warnings: string[]): PprofFile['profiles'] {
  const types = profile.sampleType.map(({ type }) => getString(profile, type));
  // As in go tool pprof, the last type is the default unless the file names one.
  const defaultIndex = types.lastIndexOf(getString(profile, profile.defaultSampleType) || (types.at(-1) ?? ''));
  const profiles: PprofFile['profiles'] = new Map();
  for (const index of new Set([defaultIndex, ...types.keys()].filter((index) => index >= 0))) {
    const {
      kind,
      countType = '',
      scale,
    } = classifySampleType(types[index], getString(profile, profile.sampleType[index].unit));
    if (profiles.has(kind)) {
      const shownType = profiles.get(kind)?.sampleType;
      warnings.push(`The sample type ${types[index]} is omitted: only ${shownType} is shown for its unit.`);
      continue;
    }
    const countIndex = types.indexOf(countType);
    const totalsByStack: StackProfile['totalsByStack'] = new Map();
    for (const [row, { value: values }] of profile.sample.entries()) {
      const value = toSignedNumber(values[index]) * scale;
      if (value === 0) continue;
      const totals = totalsByStack.get(stacks[row]) ?? { value: 0, count: 0 };
      totals.value += value;
      if (PROFILE_KINDS[kind].unit === 'count') totals.count += value;
      else totals.count += countIndex < 0 ? 1 : toSignedNumber(values[countIndex]);
      totalsByStack.set(stacks[row], totals);
    }
    profiles.set(kind, { sampleType: types[index], totalsByStack });
  }
  return profiles;
}

async function read(source: Source, trace: Trace, { progress }: ReadContext): Promise<void> {
  const profile = decodeProfile(source);
  const profiles = createProfiles(profile, await internStacks(profile, trace, progress), trace.warnings);
  const timeMs = Number(profile.timeNanos) / 1e6 || undefined;
  const durationMs = Number(profile.durationNanos) / 1e6;
  // With ?seconds=, net/http/pprof subtracts two snapshots, and stamps the result with the time of the second.
  const isDifference = durationMs > 0 && profiles.has('alloc');
  trace.runtime = 'go';
  trace.title = 'pprof profile';
  trace.capabilities.stacks = 'sampled';
  trace.pprof = {
    profiles,
    isAttached: false,
    isDifference,
    startMs: isDifference && timeMs ? timeMs - durationMs : undefined,
    endMs: timeMs,
  };
}

export const PPROF_FORMAT: Format = {
  // A profile in an archive accompanies the recording there, so it is not offered as one.
  recognizes: () => false,
  mayContain: (head) => scanFraming(head).resemblesProfile || isTextProfile(head),
  read,
};
