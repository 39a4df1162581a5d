/** Validates a comparison and applies its gate, for every front end. */
import type {
  BasisOptions,
  ComparisonBaseline,
  ComparisonOptions,
  ComparisonReport,
  MetricChange,
} from '../../api/comparison';
import { RequestError } from '../../api/errors';
import { formatAssessment, formatMetricChange } from '../../text/comparison';
import type { Analysis } from '../analysis';
import type { Coroutine } from '../coroutine';
import { getPlugin } from '../plugin';
import { Comparison } from './comparison';
import { compareFunctions, hasAllocationSites, hasGcStacks } from './functions';
import { exceedsThreshold, isRegression } from './noise';
import { createComparisonSnapshot } from './snapshot';
import { createVerdict, describeMethod } from './verdict';

export function setBaseline(analysis: Analysis, baseline: ComparisonBaseline | null): void {
  const { runtime } = analysis.trace;
  const other = [...(baseline?.before ?? []), ...(baseline?.otherRuns ?? [])].find((it) => it.runtime !== runtime);
  if (other) {
    const message = `${other.name} (${other.runtime}) and this recording (${runtime}) come from different runtimes, so they cannot be compared.`;
    throw new RequestError('not-comparable', message);
  }
  analysis.baseline = baseline ?? undefined;
  analysis.comparisons++;
}

export function* createComparison(analysis: Analysis, options: BasisOptions): Coroutine<Comparison> {
  const { baseline } = analysis;
  if (!baseline)
    throw new RequestError('not-comparable', 'No baseline is set. Choose a recording to compare this one with.');
  const own = yield* createComparisonSnapshot(analysis, baseline.afterName ?? 'this recording');
  return new Comparison({ before: baseline.before, after: [own, ...(baseline.otherRuns ?? [])] }, options);
}

/** A threshold on a metric that one side lacks would always pass, so that is an error. */
function selectGatedMetrics(metrics: MetricChange[], ids: string[]): MetricChange[] {
  const comparable = metrics.filter(({ before, after }) => before !== null && after !== null);
  const knownIds = new Set(comparable.map(({ id }) => id));
  const unknownId = ids.find((id) => !knownIds.has(id));
  if (unknownId === undefined) return comparable.filter(({ id }) => ids.includes(id));
  throw new RequestError(
    'not-recorded',
    `The metric "${unknownId}" is not recorded in both files, so it cannot be gated. Both have: ${[...knownIds].join(', ') || 'none'}.`,
  );
}

function getGateWarning(metric: MetricChange, threshold: number): string | undefined {
  const { label, before, after, assessment } = metric;
  if (before === null || after === null) return `"${label}" is not gated, since only one side has it.`;
  if (!exceedsThreshold(metric, threshold) || assessment === 'worse' || assessment === 'not-assessed') return undefined;
  return isRegression(metric, threshold)
    ? `"${label}" depends on machine load. Record 4 or more runs a side to confirm its change.`
    : `${formatMetricChange(metric)}, which does not fail the gate: ${formatAssessment(metric)}.`;
}

export function* buildComparisonReport(analysis: Analysis, options: ComparisonOptions): Coroutine<ComparisonReport> {
  const { threshold, metricIds } = options;
  const comparison = yield* createComparison(analysis, options);
  const { metrics } = comparison;
  const functions = compareFunctions(comparison);
  const [hasTimes, hasBytes] = [hasGcStacks(comparison), hasAllocationSites(comparison)];
  const gated = threshold === undefined ? [] : (metricIds ?? getPlugin(analysis.trace).getDefaultGate(metrics));
  return {
    verdict: createVerdict(comparison, functions),
    per: comparison.basis,
    method: describeMethod(comparison),
    metrics,
    functions: functions.map(({ frame, ownNs, cumNs, allocatedBytes }) => ({
      function: frame.function,
      ownNs: hasTimes ? ownNs : null,
      cumNs: hasTimes ? cumNs : null,
      allocatedBytes: hasBytes ? allocatedBytes : null,
    })),
    gated,
    regressions: selectGatedMetrics(metrics, gated).filter((metric) => isRegression(metric, threshold ?? 0)),
    gateWarnings: metrics
      .filter(({ id }) => gated.includes(id))
      .flatMap((metric) => getGateWarning(metric, threshold ?? 0) ?? []),
  };
}
