import * as z from 'zod';

export const tuningOptionsSchema = z.object({
  gogc: z.union([z.number().positive(), z.literal('off')]).optional(),
  memoryLimitBytes: z.number().positive().optional(),
  /** What the process may use in all, such as its container's limit. */
  availableMemoryBytes: z.number().positive().optional(),
});
export type TuningOptions = z.infer<typeof tuningOptionsSchema>;

export interface GcSettings {
  gogc: number | 'off';
  /** Null for no limit. */
  memoryLimitBytes: number | null;
}

export interface Prediction {
  cycles: number;
  /** Null if the recording has no CPU time of the collector. */
  gcCpuNs: number | null;
  /** `low` is the usual peak of a cycle; `high` allows for a slow mark phase. */
  peakHeapBytes: { low: number; high: number };
}

/** Why no setting will help. */
export type TuningObstacle = 'already-cheap' | 'explicit-gc' | 'insufficient-memory';

/** The JSON of `gclens tune`. Predictions are for the same work as was recorded. */
export interface TuningReport {
  /** `gogc` and `memoryLimitBytes` are inferred, and null if they cannot be. */
  recorded: {
    gogc: number | 'off' | null;
    memoryLimitBytes: number | null;
    cycles: number;
    gcCpuNs: number | null;
    peakHeapBytes: number;
  };
  /** What `predicted` is for: the requested settings, or else the recommendation. */
  settings: GcSettings;
  predicted: Prediction;
  /** It has a limit, except for Go 1.18 and earlier, which ignore one. */
  recommended: GcSettings;
  obstacle: TuningObstacle | null;
  /** The requested size, or the one assumed without it. */
  availableMemoryBytes: number;
}
