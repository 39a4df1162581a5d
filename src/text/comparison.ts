import type { Assessment, MetricChange, Side } from '../api/comparison';
import { formatPercent, formatValue } from './units';

export const SIGNIFICANCE_LEVEL = 0.05;

const ASSESSMENT_LABELS: Record<Assessment, string | null> = {
  better: 'better',
  worse: 'worse',
  'within-noise': 'within noise',
  'too-few-runs': 'too few runs to tell',
  'too-few-collections': 'too few collections',
  throughput: 'follows the throughput',
  'not-assessed': null,
};

function formatAmount(change: number): string {
  if (change >= 2) return formatValue(1 + change, 'ratio');
  // 99.8% would round to 100%, which reads as a fall to 0.
  return change > -1 && change <= -0.995 ? 'over 99%' : formatPercent(Math.abs(change));
}

/** "Peak heap rose 50%, from 8.00 MiB to 12.0 MiB". */
export function formatMetricChange({ label, unit, before, after, change }: MetricChange): string {
  const verb = (after ?? 0) > (before ?? 0) ? 'rose' : 'fell';
  const amount = change === null ? '' : ` ${formatAmount(change)},`;
  return `${label} ${verb}${amount} from ${formatValue(before, unit)} to ${formatValue(after, unit)}`;
}

/** "1.25 MiB ± 2.0%": the median, and the farther end of its interval. */
export function formatMedian(metric: MetricChange, side: Side): string {
  const [value, interval] = [metric[side], metric.intervals[side]];
  const text = formatValue(value, metric.unit);
  if (!value || !interval) return text;
  return `${text} ± ${formatPercent(Math.max(interval.high - value, value - interval.low) / value)}`;
}

export function formatAssessment({ assessment, pValue }: MetricChange): string | null {
  const label = ASSESSMENT_LABELS[assessment];
  if (label === null || pValue === null) return label;
  // A consistent difference can still be below the metric's floor, or due to load.
  if (assessment === 'within-noise' && pValue < SIGNIFICANCE_LEVEL) return label;
  return `${label} (${pValue < 0.001 ? 'p<0.001' : `p=${pValue.toFixed(3)}`})`;
}
