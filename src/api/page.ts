/**
 * Every tab but Profile is a page: sections that the engine composes and that both the webview and the CLI render.
 * A runtime adds a view by adding a page, with no new drawing code.
 */

import * as z from 'zod';
import type { ColorCategory } from './colorCategory';
import type { Verdict } from './comparison';
import type { FindingRecord } from './findings';
import type { ClassifiedFrame } from './frame';
import type { LabelledLink, Link } from './link';
import type { FlameGraph } from './profile';
import { profileKindSchema } from './profile';
import type { Unit, Value } from './quantity';
import type { PageRef } from './references';
import { pageRefSchema } from './references';
import type { GcSettings } from './tuning';

/** The arguments of the page "waits": the waits under a function or, with `file` and `line`, under one line. */
export const waitsArgsSchema = z.object({
  kind: profileKindSchema,
  function: z.string(),
  file: z.string().optional(),
  line: z.number().optional(),
  category: z.string().optional(),
});
export type WaitsArgs = z.infer<typeof waitsArgsSchema>;

/** Pages that the view and the editor name themselves. */
export type KnownPage = { name: 'findings' | 'compare' | 'summary' } | { name: 'waits'; args: WaitsArgs };

export type TableRef = PageRef;

export interface Page {
  title: string;
  links?: LabelledLink[];
  sections: Section[];
}

export interface Statistic {
  label: string;
  value: Value;
  unit: Unit;
  /** Explains the term on hover. */
  hint?: string;
  link?: Link;
}

export interface Finding extends FindingRecord {
  /** The collector's cost is behind it. */
  blamesGc?: boolean;
  /** Where a trend is the evidence. */
  chart?: CurveData;
  evidence: LabelledLink[];
}

export interface BarSegment {
  label: string;
  colorCategory: ColorCategory;
  value: number;
}

export interface HistogramBin {
  from: number;
  /** `null` for an open last bin. */
  to: number | null;
  count: number;
  link?: Link;
}

export interface CurvePoint {
  x: number;
  y: number;
  /** Names the point, in place of its series. */
  label?: string;
  link?: Link;
}

export interface CurveData {
  xUnit: Unit;
  yUnit: Unit;
  logX?: boolean;
  series: { label: string; points: CurvePoint[] }[];
}

/** A drop-down list of variants of the current page. */
export interface Control {
  label: string;
  options: (LabelledLink & { chosen: boolean })[];
}

export type SectionBody =
  | { type: 'controls'; controls: Control[] }
  /** Environment variables, to copy or to rerun the recording with. */
  | { type: 'settings'; text: string; settings: GcSettings }
  | { type: 'note'; text: string }
  | { type: 'statistics'; statistics: Statistic[] }
  | ({ type: 'verdict' } & Verdict)
  /** `verdict` says whether the GC is a problem, unless the first finding does. */
  | { type: 'findings'; findings: Finding[]; verdict?: string }
  | { type: 'stack'; frames: ClassifiedFrame[] }
  /** Fetched by the `rows` request. `empty` says why there are none, and what to do. */
  | { type: 'table'; table: TableRef; empty: string }
  /** Stacked bars. With `normalize` each fills the width; without, they share one scale. */
  | { type: 'bars'; unit: Unit; normalize?: boolean; bars: { label: string; segments: BarSegment[]; link?: Link }[] }
  /** `statistics` go with it, for bins too coarse to read them from. */
  | { type: 'histogram'; unit: Unit; bins: HistogramBin[]; statistics?: Statistic[] }
  | ({ type: 'curve' } & CurveData)
  /** Differential: each node has its `before`. */
  | { type: 'flame'; unit: Unit; flame: FlameGraph }
  /** Links of which one is the current page, such as "per second" and "per task". */
  | { type: 'choice'; options: (LabelledLink & { chosen: boolean })[] };

export type Section = SectionBody & { title?: string; hint?: string };

export interface Column {
  id: string;
  title: string;
  /** `bar` cells hold `segments`. */
  unit: Unit | 'bar';
  hint?: string;
  /** Values are differences: shown with their sign, and colored as worse above zero. */
  signed?: boolean;
  unsortable?: boolean;
}

export interface Cell {
  value: Value;
  link?: Link;
  segments?: BarSegment[];
  /** 0 to 1: shades the cell. */
  heat?: number;
  /** Overrides the color that a signed column gives it. */
  tone?: 'better' | 'worse' | 'neutral';
}

export interface Row {
  cells: Cell[];
  /** Where a click on the row leads. */
  link?: Link;
  /** Indents the first cell, in a tree. */
  depth?: number;
}

const sortSchema = z.object({ column: z.string(), descending: z.boolean() });
export type Sort = z.infer<typeof sortSchema>;

export const tableQuerySchema = z.object({
  table: pageRefSchema,
  /** Defaults to the table's own order. */
  sort: sortSchema.optional(),
  /** Keeps rows whose text contains this, ignoring case. */
  filter: z.string().optional(),
});
export type TableQuery = z.infer<typeof tableQuerySchema>;

export interface TablePage {
  columns: Column[];
  sort?: Sort;
  /** After the filter. */
  rowCount: number;
  rows: Row[];
}
