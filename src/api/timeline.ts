import * as z from 'zod';
import type { ColorCategory } from './colorCategory';
import type { ClassifiedFrame } from './frame';
import type { LabelledLink } from './link';
import type { Statistic } from './page';
import type { Unit } from './quantity';
import type { ItemRef, LaneId } from './references';
import type { Scope, TimeRange } from './selection';

/** Opaque outside the engine. It refers to the same goroutine, thread or worker in every load of the file. */
export type PinKey = string;

export interface ResolvedReferences {
  /** As requested, with identities in place of row indexes. */
  scope?: Scope;
  pinned: PinKey[];
  /** The scope's goroutine, thread, task or region is not in what is loaded. */
  isScopeMissing: boolean;
  missingPins: { key: PinKey; title: string }[];
}

/** One row of the timeline. Rows have one height, so nested regions and phases are rows of their own. */
export interface Lane {
  id: LaneId;
  /** A `heading` folds the rows under it, and may draw their sum. Only `fixed` lanes are counters. */
  kind: 'spans' | 'counter' | 'heading';
  /** Empty for the deeper rows of nested regions and phases. */
  title: string;
  hint?: string;
  indent: number;
  expanded?: boolean;
  /** Offered as "limit the selection to this". */
  scope?: Scope;
  /** Its entry in `LaneLayout.pinned`, or the one to add. Left out if it cannot be pinned. */
  pinKey?: PinKey;
}

export const laneLayoutSchema = z.object({
  by: z.enum(['proc', 'thread']),
  /** Keeps lanes whose title or group contains this, ignoring case. */
  filter: z.string(),
  /** Headings that the user has toggled from their default state. */
  toggled: z.array(z.string()),
  /** `PinKey`s, listed first regardless of the filter. */
  pinned: z.array(z.string()),
  /** The `PinKey` of a lane that a link led to. It is listed although `filter` excludes it. */
  revealed: z.string().optional(),
  hideTracer: z.boolean(),
});
export type LaneLayout = z.infer<typeof laneLayoutSchema>;

export interface LanePage {
  /** Stay above the rows that scroll: collections, heap, goroutines, and the first pinned lanes. */
  fixed: Lane[];
  /** Some lane passes the filter. */
  hasMatches: boolean;
  rowCount: number;
  rows: Lane[];
}

/** Sent when few enough are in view. Later ones are drawn over earlier ones. */
export interface ExactSpans {
  type: 'exact';
  startNs: Float64Array;
  endNs: Float64Array;
  colorCategory: Uint8Array;
  /** Indexes `labels`. */
  label: Uint16Array;
  labels: string[];
}

/**
 * For each color category that occurs, the fraction of each bucket's time that it takes: 0 to 255, and at least 1 if
 * any.
 */
export interface SpanDensity {
  type: 'density';
  layers: { colorCategory: ColorCategory; fraction: Uint8Array }[];
}

/** Each series' peak in each bucket; NaN where it has no value yet. */
export interface CounterPeaks {
  type: 'counter';
  unit: Unit;
  /** The series are means that add up, and each is drawn on top of those before it. */
  isStacked?: boolean;
  /** An `area` is filled from zero, and the lower of two is in front. */
  series: { label: string; colorCategory: ColorCategory; style: 'area' | 'line'; peak: Float32Array }[];
}

export interface LaneData {
  body?: ExactSpans | SpanDensity | CounterPeaks;
  /** The buckets that hold an instant, such as a log or a CPU sample. */
  markers?: { colorCategory: ColorCategory; buckets: Uint16Array }[];
}

export interface Viewport {
  /** In the requested order. */
  lanes: LaneData[];
  /** Collections and pauses, to shade behind every lane. */
  bands: ExactSpans | SpanDensity;
}

/**
 * The file's full length, in equal bins. Each series is a mean: of goroutines or threads, or 0 to 1 for `collecting`.
 */
export interface OverviewData {
  binNs: number;
  busy: Float32Array;
  collecting: Float32Array;
  stalled: Float32Array;
  /** The file is still being read for it: request it again. */
  isGrowing: boolean;
}

export interface ItemLocation {
  item: ItemRef;
  range: TimeRange;
  lane: LaneId;
}

/** A wake-up or a creation. Each end lists the lanes that show it; draw to the first that is on screen. */
export interface Arrow {
  from: { timeNs: number; lanes: LaneId[] };
  to: { timeNs: number; lanes: LaneId[] };
}

/** The tooltip, and the Selection tab. */
export interface ItemDetails extends ItemLocation {
  title: string;
  colorCategory: ColorCategory;
  statistics: Statistic[];
  stacks: { title: string; frames: ClassifiedFrame[] }[];
  links: LabelledLink[];
  arrows: Arrow[];
}
