/** Unformatted results, which the CLI prints as JSON. Their keys are public: see docs/cli.md. */

import * as z from 'zod';
import type { Frame } from './frame';

/** One category at one stack. It has `ns` or `bytes`, by the profile's unit, unless the profile only counts. */
export interface ProfileRecord {
  category: string;
  count: number;
  ns?: number;
  bytes?: number;
  /** Leaf first. */
  stack: Frame[];
}

/** A goroutine or thread. Where the file records only waits, every time but `blockedNs` is null. */
export interface TrackRecord {
  id: number;
  name: string;
  lifetimeNs: number | null;
  runningNs: number | null;
  runnableNs: number | null;
  syscallNs: number | null;
  blockedNs: number;
  assistWorkNs: number | null;
  assistWaitNs: number | null;
  assistRunnableNs: number | null;
  sweepNs: number | null;
  gcOverlapNs: number | null;
}

/** A task type, a region type, a group of tracks, or all inferred requests, whose `name` is ignored. */
export const typeRefSchema = z.object({
  kind: z.enum(['taskType', 'regionType', 'group', 'request']),
  name: z.string(),
});
export type TypeRef = z.infer<typeof typeRefSchema>;

/** The summed time of `count` instances. `parts` add up to `totalNs`, and include `indirectGcNs`. */
export interface BreakdownRecord {
  count: number;
  totalNs: number;
  parts: Record<string, number>;
  indirectGcNs: number;
  indirectGcLines: (Frame & { ns: number })[];
}

/** Nearest-rank percentiles; null if there are no durations. */
export interface Distribution {
  count: number;
  totalNs: number;
  p50Ns: number | null;
  p90Ns: number | null;
  p99Ns: number | null;
  maxNs: number | null;
}

/** Of the complete instances. */
export interface LatencyRecord extends Distribution {
  slowest: BreakdownRecord;
  median: BreakdownRecord;
}
