import * as z from 'zod';
import { type ClassifiedFrame, classifiedFrameSchema } from './frame';
import { runtimeSchema } from './info';
import { unitSchema } from './quantity';

/** A figure that two recordings can be compared by. */
const metricSchema = z.object({
  /** The name that `gclens compare --metric` takes. Several may share one, as the p99 of each task type does. */
  id: z.string(),
  /** What it is measured of, such as a process or a task type. Metrics match by `id` and `subject`. */
  subject: z.string().optional(),
  label: z.string(),
  unit: unitSchema,
  value: z.number(),
  /** It grows with the length of a run, so it is divided by the basis. */
  isTotal: z.boolean().optional(),
  higherIsBetter: z.boolean().optional(),
});
export type Metric = z.infer<typeof metricSchema>;

/** What totals are divided by, in order of preference. Files with no time axis compare per file. */
export const basisSchema = z.enum(['op', 'task', 'request', 'run', 'second', 'file']);
export type Basis = z.infer<typeof basisSchema>;

/** One measurement: a whole recording, or the reported round of one benchmark in it. */
const runSchema = z.object({
  /** How many units of each basis it holds. An unknown count is absent. */
  work: z.partialRecord(basisSchema, z.number().positive().optional()),
  benchmark: z
    .object({
      name: z.string().optional(),
      /** Why `work.op` is absent, as a sentence. */
      missingCountReason: z.string().optional(),
      /** Its file holds several benchmark results, so one explicit count cannot apply. */
      isOneOfSeveral: z.boolean(),
    })
    .optional(),
  metrics: z.array(metricSchema),
  frames: z.array(classifiedFrameSchema),
  /** The GC blocking profile, if recorded with stacks. `stack` (leaf first) and `userFrame` index `frames`. */
  gcStacks: z
    .array(z.object({ stack: z.array(z.number()), userFrame: z.number().optional(), ns: z.number() }))
    .optional(),
  /** The fraction of the allocated bytes under each user frame, if there is an allocation profile. */
  allocationSites: z.array(z.object({ userFrame: z.number().optional(), fraction: z.number() })).optional(),
});
export type Run = z.infer<typeof runSchema>;

/** All that a comparison needs of one side, small enough to pass between workers. Opaque outside the engine. */
export const snapshotSchema = z.object({
  /** The file's name. */
  name: z.string(),
  runtime: runtimeSchema,
  runs: z.array(runSchema).min(1),
});
export type ComparisonSnapshot = z.infer<typeof snapshotSchema>;

/** The recordings that an engine compares its own with. */
export const baselineSchema = z.object({
  before: z.array(snapshotSchema).min(1),
  /** Further runs of the same code as the engine's own recording. */
  otherRuns: z.array(snapshotSchema).optional(),
  /** The name of the engine's own recording. */
  afterName: z.string().optional(),
});
export type ComparisonBaseline = z.infer<typeof baselineSchema>;

export const basisOptionsSchema = z.object({
  per: basisSchema.optional(),
  /** The operations in each run of a side. They override a benchmark's own output. */
  beforeOps: z.number().positive().optional(),
  afterOps: z.number().positive().optional(),
});
export type BasisOptions = z.infer<typeof basisOptionsSchema>;

export const comparisonOptionsSchema = basisOptionsSchema.extend({
  /** 0.1 for 10%. Without it, nothing is gated. */
  threshold: z.number().nonnegative().optional(),
  /** The gated metrics. The default depends on the runtime. */
  metricIds: z.array(z.string()).optional(),
});
export type ComparisonOptions = z.infer<typeof comparisonOptionsSchema>;

export type Side = 'before' | 'after';

export type Assessment =
  | 'better'
  | 'worse'
  | 'within-noise'
  /** Larger than the smallest change of interest, but there are too few runs to separate it from noise. */
  | 'too-few-runs'
  | 'too-few-collections'
  /** A total per second that the collector's cost did not follow, as when the program's speed changes. */
  | 'throughput'
  /** A side lacks it, or it is a fraction of the time or CPU, which also moves with speed and GOMAXPROCS. */
  | 'not-assessed';

/** A distribution-free confidence interval of a median. Below 6 runs it is their range, with under 95% confidence. */
export interface MedianInterval {
  low: number;
  high: number;
  confidence: number;
}

export interface MetricChange extends Omit<Metric, 'value' | 'isTotal'> {
  /** The median of the side's runs. */
  before: number | null;
  after: number | null;
  /** 0.1 is 10% more. Null if a side is missing, or if it rose from 0. */
  change: number | null;
  assessment: Assessment;
  runs: Record<Side, number>;
  /** Null for a side with one run. */
  intervals: Record<Side, MedianInterval | null>;
  /** Of a two-sided Mann-Whitney test. Null if there are too few runs for any result to be significant. */
  pValue: number | null;
}

export interface Verdict {
  outcome: 'better' | 'worse' | 'trade-off' | 'no-clear-change';
  headline: string;
  /** Sentences. */
  details: string[];
  /** In the function of the user's code that changed most, which the first of `details` is about. */
  frame?: ClassifiedFrame;
}

export interface FunctionRecord {
  function: string;
  /** Null unless both sides record the GC blocking profile. */
  ownNs: Record<Side, number> | null;
  cumNs: Record<Side, number> | null;
  /** Null unless both sides have an allocation profile. */
  allocatedBytes: Record<Side, number> | null;
}

export interface ComparisonReport {
  verdict: Verdict;
  per: Basis;
  /** Sentences on the two sides, the basis and the treatment of noise. */
  method: string[];
  metrics: MetricChange[];
  functions: FunctionRecord[];
  /** The ids of the metrics that the threshold applies to. Empty without a threshold. */
  gated: string[];
  /** The gated metrics that exceed the threshold. */
  regressions: MetricChange[];
  /** Sentences on the gated metrics whose result is uncertain. */
  gateWarnings: string[];
}
