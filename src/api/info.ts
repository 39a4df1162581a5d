import * as z from 'zod';
import type { ColorCategory } from './colorCategory';
import type { ProfileKind } from './profileKinds';
import type { PageRef } from './references';
import type { TimeRange } from './selection';
import { rowSchema, timeRangeSchema } from './selection';

export const runtimeSchema = z.enum(['go', 'jvm', 'art']);
export type Runtime = z.infer<typeof runtimeSchema>;

/** Paths of the files that accompany a recording. */
const companionsSchema = z.object({
  heapProfile: z.string().optional(),
  /** Subtracted from `heapProfile`. */
  heapBaseProfile: z.string().optional(),
  benchmarkOutput: z.string().optional(),
});
export type Companions = z.infer<typeof companionsSchema>;

export const openOptionsSchema = z.object({
  /** Keeps only this range in memory. */
  window: timeRangeSchema.optional(),
  /** Skips no part of the file, even if `window` could do without it until a query needs it. */
  readsWholeFile: z.boolean().optional(),
  /** The entry of a zip archive. */
  entry: z.string().optional(),
  /** The index among the file's recordings or processes. */
  part: rowSchema.optional(),
  /** Past this, the window is truncated. The default depends on the machine's memory. */
  memoryBudgetBytes: z.number().positive().optional(),
  /** Builds the timeline's trees as the file loads, for a caller that is going to draw it. */
  indexesTimeline: z.boolean().optional(),
  /** The threads that decode a Go trace, beside the engine's. The default depends on its size and the cores. */
  threadCount: rowSchema.max(16).optional(),
  /** The other rotated files of a GC log, which are read with it. */
  rotatedPaths: z.array(z.string()).optional(),
  /** Overrides those that are found beside the recording. */
  companions: companionsSchema.optional(),
  /** Rejects the load if a profile among the companions is unusable. Otherwise it is left out, with a warning. */
  requireProfiles: z.boolean().optional(),
});
export type OpenOptions = z.infer<typeof openOptionsSchema>;

export interface RejectionInfo {
  message: string;
  /** Set if `message` quotes the file: the same cause, without any of its content. */
  redactedMessage?: string;
  /** It is ordinary text, which the text editor shows better. */
  isText?: boolean;
  /** The `rotatedPaths` are not of one GC log. Each may still open by itself. */
  isUnrelatedFiles?: boolean;
  /** The zip file's recordings: open it again with one as `entry`. */
  entries?: string[];
}

export interface Tab {
  title: string;
  page: PageRef;
}

/** What the frame around the views shows. While the trace loads, it describes what has been read. */
export interface TraceInfo {
  runtime: Runtime;
  /** Such as ["Go 1.26", "2.50 s", "4 Ps", "31 GCs"]. */
  headline: string[];
  /** The file's full length. */
  durationNs: number;
  /** What is in memory; less than the full length for a window. */
  range: TimeRange;
  /** The window was truncated by the memory budget. */
  overBudget: boolean;
  /** Its collections and pauses reached their limit on the JavaScript heap, so a larger budget would not help. */
  overHeapLimit: boolean;
  /** The tasks and regions that cross the window's edges have yet to be read. */
  hasPendingIntervals: boolean;
  wallClockStartMs?: number;
  warnings: string[];
  recordingTitles: string[];
  part: number;
  /** False for a dump, which has no time axis. */
  hasTimeline: boolean;
  /** There is a by-thread view beside the by-P one. */
  hasThreads: boolean;
  /** What the legend lists. */
  colorCategories: ColorCategory[];
  /** In the runtime's own terms, indexed by `ColorCategory`. */
  categoryNames: string[];
  /** Every state of a track is recorded, so the recorder's own tracks can be shown or hidden. */
  hasAllTrackStates: boolean;
  /** A warning already says which of `recordingTitles` is open, and how to choose another. */
  hasRecordingChoiceWarning: boolean;
  /** Findings first, or a dump's Throughput. The view adds Profile after that one, and Selection at the end. */
  tabs: Tab[];
  profileKinds: ProfileKind[];
  /** The sample types of a pprof file or an attached heap profile, and the kind of each. */
  sampleTypes: { name: string; kind: ProfileKind }[];
  /** The file is a pprof profile. */
  isProfileOnly: boolean;
  /** What stands for the GC blocking profile: `forced` where the collector pauses threads rather than stalling them. */
  gcProfileKind: ProfileKind;
}

export type LoadState =
  /** `info` comes as soon as there is something to draw. Timeline requests are answered from then on. */
  | { phase: 'loading'; fraction: number; info?: TraceInfo }
  | { phase: 'ready'; info: TraceInfo }
  | { phase: 'rejected'; rejection: RejectionInfo }
  | { phase: 'cancelled' }
  /** The worker died. */
  | { phase: 'failed'; message: string };
