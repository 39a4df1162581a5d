import type { Basis, BasisOptions, ComparisonSnapshot, Metric, MetricChange, Run, Side } from '../../api/comparison';
import { applyOperationCount, chooseBasis, listBases } from './basis';
import { assessMetrics, type MetricSeries } from './noise';

/** The later side first, so that its order and its frames prevail. */
export const SIDES: Side[] = ['after', 'before'];

/** The metrics that do not move with machine load. */
export const STABLE_METRIC_IDS = ['allocation', 'cycles'];

/** Two sides, each of one or more runs, and the change of each metric per unit of work. */
export class Comparison {
  readonly runs: Record<Side, Run[]>;
  readonly bases: Basis[];
  readonly basis: Basis;
  readonly metrics: MetricChange[];
  /** A side holds different benchmarks, so each is a subject of its own. */
  readonly hasSeveralBenchmarks: boolean;

  constructor(
    readonly snapshots: Record<Side, ComparisonSnapshot[]>,
    options: BasisOptions = {},
  ) {
    const before = snapshots.before.map((snapshot) => applyOperationCount(snapshot, options.beforeOps));
    const after = snapshots.after.map((snapshot) => applyOperationCount(snapshot, options.afterOps));
    this.runs = { before: before.flatMap(({ runs }) => runs), after: after.flatMap(({ runs }) => runs) };
    this.bases = listBases(this.allRuns);
    this.basis = chooseBasis([...before, ...after], this.bases, options);
    this.hasSeveralBenchmarks = SIDES.some((side) => this.listBenchmarkNames(side).length > 1);
    this.metrics = assessMetrics(this.collectSeries());
  }

  get allRuns(): Run[] {
    return [...this.runs.before, ...this.runs.after];
  }

  /** " per second". */
  get suffix(): string {
    return this.basis === 'file' ? '' : ` per ${this.basis}`;
  }

  getWork({ work }: Run): number {
    return work[this.basis] as number;
  }

  listBenchmarkNames(side: Side): string[] {
    return [...new Set(this.runs[side].flatMap(({ benchmark }) => benchmark?.name ?? []))];
  }

  private collectSeries(): MetricSeries[] {
    const seriesByKey = new Map<string, MetricSeries>();
    // B/op is exact, and excludes what a benchmark allocates while its timer is stopped.
    const usesReportedBytes =
      this.basis === 'op' && this.allRuns.every(({ metrics }) => metrics.some(({ id }) => id === 'op-bytes'));
    for (const side of SIDES) {
      for (const run of this.runs[side]) {
        const work = this.getWork(run);
        for (const recorded of run.metrics) {
          if (usesReportedBytes && recorded.id === 'allocation') continue;
          const id = usesReportedBytes && recorded.id === 'op-bytes' ? 'allocation' : recorded.id;
          const { value, ...metric } = this.qualifyMetric({ ...recorded, id }, run);
          const key = JSON.stringify([id, metric.subject]);
          const series = seriesByKey.get(key) ?? {
            ...metric,
            values: { before: [], after: [] },
            recordedValues: { before: [], after: [] },
            minWork: work,
            isPerSecond: this.basis === 'second',
          };
          series.values[side].push(metric.isTotal ? value / work : value);
          series.recordedValues[side].push(value);
          series.minWork = Math.min(series.minWork, work);
          seriesByKey.set(key, series);
        }
      }
    }
    return [...seriesByKey.values()];
  }

  /** Adds the basis to the label of a total, and the benchmark to the subject if there are several. */
  private qualifyMetric(metric: Metric, { benchmark }: Run): Metric {
    const label = metric.isTotal ? metric.label + this.suffix : metric.label;
    if (!this.hasSeveralBenchmarks || !benchmark?.name) return { ...metric, label };
    const subject = metric.subject ? `${benchmark.name} · ${metric.subject}` : benchmark.name;
    return { ...metric, subject, label: `${benchmark.name}: ${label}` };
  }
}
