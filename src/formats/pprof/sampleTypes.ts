import type { ProfileKind } from '../../api/profileKinds';

interface SampleTypeInfo {
  kind: ProfileKind;
  /** The sample type that counts the events behind each value. */
  countType?: string;
}

/** By type and unit, as Go's runtime writes them. */
const KNOWN_TYPES = new Map<string, SampleTypeInfo>([
  ['alloc_space/bytes', { kind: 'alloc', countType: 'alloc_objects' }],
  ['alloc_objects/count', { kind: 'allocObjects' }],
  ['inuse_space/bytes', { kind: 'inuse', countType: 'inuse_objects' }],
  ['inuse_objects/count', { kind: 'inuseObjects' }],
  ['cpu/nanoseconds', { kind: 'cpu', countType: 'samples' }],
  ['delay/nanoseconds', { kind: 'delay', countType: 'contentions' }],
  ['contentions/count', { kind: 'contentions' }],
  ['goroutine/count', { kind: 'goroutines' }],
]);

const NS_PER_UNIT = new Map([
  ['nanoseconds', 1],
  ['microseconds', 1e3],
  ['milliseconds', 1e6],
  ['seconds', 1e9],
]);

/** `scale` converts the file's values to the unit of the kind. */
export function classifySampleType(type: string, unit: string): SampleTypeInfo & { scale: number } {
  const nsPerUnit = NS_PER_UNIT.get(unit);
  const fallbackKind = nsPerUnit ? 'otherTime' : unit === 'bytes' ? 'otherBytes' : 'otherCount';
  return { kind: fallbackKind, ...KNOWN_TYPES.get(`${type}/${unit}`), scale: nsPerUnit ?? 1 };
}
