import type { ProfileKind } from '../api/profileKinds';
import type { StackId } from './stacks';

/** One sample type of a pprof file. It has no times or tracks, so no selection applies to it. */
export interface StackProfile {
  /** As the file names it, such as "alloc_space". */
  sampleType: string;
  /** `count` is the objects, samples or events behind `value`. A difference of two profiles may be negative. */
  totalsByStack: Map<StackId, { value: number; count: number }>;
}

/** A pprof file, opened by itself or attached to a recording. */
export interface PprofFile {
  /** The file's default sample type is first. */
  profiles: Map<ProfileKind, StackProfile>;
  /** Of an attached heap profile with a base: the change in the bytes in use. */
  inUseGrowth?: StackProfile;
  isAttached: boolean;
  /** The wall-clock time that its cumulative figures cover. Without `startMs`, they count from the process's start. */
  startMs?: number;
  endMs?: number;
  /** It is the difference of two snapshots. */
  isDifference: boolean;
}
