/** The part of a runtime plugin that low-level queries need. It depends on the model alone, to keep imports acyclic. */

import type { ColorCategory } from '../api/colorCategory';
import type { Frame, FrameOrigin } from '../api/frame';
import type { Runtime } from '../api/info';
import type { ProfileKind } from '../api/profileKinds';
import type { Trace } from '../model/trace';

export interface RuntimeTraits {
  terms: {
    /** The noun for a track, in lower case. */
    track: string;
    /** The column title for what tracks are grouped by. */
    groupKey: string;
    /** The label of `Trace.heapLimitBytes`. */
    heapLimit: string;
    /** The label of the GC blocking profile's total. */
    lostTime: string;
  };
  /** A track's name identifies it. Otherwise many tracks share a name, and the id identifies one. */
  hasNamedTracks: boolean;
  /** The program's own threads run collections, unrecorded, so mutator utilization cannot be computed. */
  hasUnmeasuredGcThreads?: boolean;
  /** Overrides the legend's default names. */
  categoryNames: Partial<Record<ColorCategory, string>>;

  classifyFrame(frame: Frame, trace: Trace): FrameOrigin;
  /** Whether a `runtime` frame is an implementation detail, which says less than its caller in the standard library. */
  isRuntimeInternal(functionName: string): boolean;
  /** Whether a track of this name, or a stack with this root function, only writes the recording. */
  isRecorder(name: string): boolean;
  /** Matches a function on the stack of a wait for a lock, as against a wait for work. */
  lockFunction: RegExp;
  /** Matches a function that takes a lock only to wait for an initialization, which is not contention. */
  initializationFunction?: RegExp;

  listProfileKinds(trace: Trace): ProfileKind[];
}

const traitsByTrace = new WeakMap<Trace, Record<Runtime, RuntimeTraits>>();

export function attachTraits(trace: Trace, traits: Record<Runtime, RuntimeTraits>): void {
  traitsByTrace.set(trace, traits);
}

/** A reader sets `trace.runtime` while it loads, so the runtime is looked up at each use. */
export function getRuntime(trace: Trace): RuntimeTraits {
  const traits = traitsByTrace.get(trace);
  if (!traits) throw new Error('The trace has no runtime traits: expected it to come from createAnalysis.');
  return traits[trace.runtime];
}
