import * as z from 'zod';
import type { Link } from '../api/link';
import type { Page, Section, Statistic } from '../api/page';
import type { Unit, Value } from '../api/quantity';
import type { PageRef, ViewArgs } from '../api/references';
import type { Selection } from '../api/selection';
import { rowSchema } from '../api/selection';
import { parseParams } from '../api/validation';
import type { Trace } from '../model/trace';
import type { Analysis } from './analysis';
import type { Coroutine } from './coroutine';

export type ViewBuilder<Args, View> = (analysis: Analysis, selection: Selection, args: Args) => Coroutine<View>;
export type PageBuilder<Args = ViewArgs> = ViewBuilder<Args, Page>;

export const rowArgsSchema = z.object({ row: rowSchema });

/** Validates the arguments of a page or table, which come from links and from saved view state. */
export function withArgs<Schema extends z.ZodType, View>(
  schema: Schema,
  build: ViewBuilder<z.output<Schema>, View>,
): ViewBuilder<ViewArgs, View> {
  return (analysis, selection, args) => build(analysis, selection, parseParams(schema, args, 'the view'));
}

/** A page's tab title, or undefined if this trace has nothing for it. */
export type TabTitle = (trace: Trace, analysis: Analysis) => string | undefined;

export function createTableSection(
  title: string,
  name: string,
  empty: string,
  args?: PageRef['args'],
  hint?: string,
): Section {
  return { type: 'table', title, hint, table: { name, args }, empty };
}

/** Leaves out the figures that the file lacks. */
export function createStatistics(
  ...list: [label: string, value: Value | undefined, unit: Unit, hint?: string, link?: Link][]
): Statistic[] {
  return list.flatMap(([label, value, unit, hint, link]) =>
    value === undefined || value === null || value === '' ? [] : { label, value, unit, hint, link },
  );
}
