/** The interface between the shared analyses and a runtime. Each directory of src/runtimes implements it once. */

import type { Metric, MetricChange } from '../api/comparison';
import type { Runtime } from '../api/info';
import type { LabelledLink } from '../api/link';
import type { Finding, Section } from '../api/page';
import type { Selection, TimeRange } from '../api/selection';
import type { GcStatistics, Summary } from '../api/summary';
import type { TuningOptions, TuningReport } from '../api/tuning';
import type { Trace } from '../model/trace';
import { Analysis } from './analysis';
import type { TestRuns } from './compare/testRuns';
import type { Coroutine } from './coroutine';
import type { RuleContext } from './findings/rule';
import type { PageBuilder, TabTitle } from './page';
import type { TableBuilder } from './tables/table';
import type { RuntimeTraits } from './traits';
import { attachTraits } from './traits';

/** A metric without a value is one that the file lacks. */
export type OptionalMetric = Omit<Metric, 'value'> & { value: number | null | undefined };

export interface TabDefinition {
  /** The name of its page. */
  name: string;
  /** Tabs are sorted by this. registry.ts has the shared ones. */
  order: number;
  getTitle: TabTitle;
}

export interface Views {
  tabs: TabDefinition[];
  pages: Record<string, PageBuilder>;
  tables: Record<string, TableBuilder>;
}

export interface RuntimePlugin extends RuntimeTraits {
  /** Added to the shared views. */
  views?: Partial<Views>;
  /** Go before and after the GC tab's table of collections. */
  createGcSections?(trace: Trace, range: TimeRange): { before: Section[]; after: Section[] };
  createSummarySections?(trace: Trace): Section[];
  createPauseLinks?(trace: Trace, pauseRow: number): LabelledLink[];

  /** Absent if the runtime's collector has no model. */
  predictTuning?(analysis: Analysis, selection: Selection, options: TuningOptions): Coroutine<TuningReport>;

  advice: { longPauses: string; missingGcEvents?: string; missingTasks?: string };
  /** A pause this long is a finding, however rare it is. */
  longPauseNs: number;
  /** In rank order. */
  getFindings(context: RuleContext): Coroutine<Finding[]>;
  /** The runtime's own key of the summary, and any shared keys that it overrides. */
  summarize(analysis: Analysis, selection: Selection, gc: GcStatistics): Coroutine<Partial<Summary>>;
  /** If it returns any, they replace the shared GC metrics of a comparison. */
  listMetrics?(trace: Trace): OptionalMetric[];
  /** Finds the runtime's tests and benchmarks, which a comparison divides by. */
  findTestRuns?(trace: Trace): Coroutine<TestRuns>;
  /** The ids of the metrics that a threshold applies to by default. */
  getDefaultGate(metrics: MetricChange[]): string[];
}

export type RuntimePlugins = Record<Runtime, RuntimePlugin>;

const pluginsByTrace = new WeakMap<Trace, RuntimePlugins>();

export function createAnalysis(trace: Trace, plugins: RuntimePlugins): Analysis {
  attachTraits(trace, plugins);
  pluginsByTrace.set(trace, plugins);
  return new Analysis(trace);
}

export function getPlugin(trace: Trace): RuntimePlugin {
  const plugins = pluginsByTrace.get(trace);
  if (!plugins) throw new Error('The trace has no runtime plugins: expected it to come from createAnalysis.');
  return plugins[trace.runtime];
}
