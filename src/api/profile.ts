import * as z from 'zod';
import type { ColorCategory } from './colorCategory';
import type { ClassifiedFrame, Frame } from './frame';
import { PROFILE_KIND_IDS } from './profileKinds';
import type { Unit } from './quantity';

export const profileKindSchema = z.enum(PROFILE_KIND_IDS);

const granularitySchema = z.enum(['function', 'line']);
export type Granularity = z.infer<typeof granularitySchema>;

/** Also the arguments of the table "profile", which has flat, cum, count and longest for each function or line. */
export const profileQuerySchema = z.object({
  kind: profileKindSchema,
  /** Defaults to all categories. */
  category: z.string().optional(),
  granularity: granularitySchema,
});
export type ProfileQuery = z.infer<typeof profileQuerySchema>;

export type ProfileTable = { name: 'profile'; args: ProfileQuery };

export interface ProfileCategory {
  name: string;
  colorCategory: ColorCategory;
  value: number;
  count: number;
}

/** Nodes in depth-first order, a parent before its children. Nodes too thin to see are left out. */
export interface FlameGraph {
  frames: ClassifiedFrame[];
  /** Indexes `frames`. */
  frame: Int32Array;
  depth: Uint16Array;
  /** The node's left edge and width, in the profile's unit. */
  offset: Float64Array;
  value: Float64Array;
  total: number;
  /** In a comparison: the node's value in each trace. Its width is then their sum. */
  before?: Float64Array;
  after?: Float64Array;
}

export interface Profile {
  unit: Unit;
  total: number;
  count: number;
  /** If false, the file does not record these events, so the total is unknown. */
  isRecorded: boolean;
  /** Heaviest first, whichever one is chosen. */
  categories: ProfileCategory[];
  /** The heaviest lines of the user's own code: each stack is attributed to its first such frame. */
  ownLines: { frame: ClassifiedFrame; value: number; count: number }[];
  flame: FlameGraph;
  /** Why it is empty or partial, and what to do. */
  note?: string;
}

/** What the collector cost at one line, callees included. */
export interface LineCost {
  frame: Frame;
  gcNs: number;
  /** The part for which this line is the first frame of the user's own code. */
  ownNs: number;
  categories: { name: string; ns: number; count: number }[];
  /** The longest few. `span` and `lane` are for a timeline link. */
  worst: { fromNs: number; toNs: number; category: string; span: number; lane: string }[];
}

export interface LineAllocation {
  frame: Frame;
  bytes: number;
  /** Of all the bytes in the profile. */
  fraction: number;
  causedNs: number | null;
}

export interface FileCosts {
  /** The whole GC profile of the selection, against which a line is worth a hint or not. */
  totalGcNs: number;
  lines: LineCost[];
  /** `frame` is at the function's costliest line. */
  functions: { frame: Frame; gcNs: number }[];
  /** From allocation samples or a heap profile. Each stack counts for its first frame of the user's own code. */
  allocations: LineAllocation[];
}
