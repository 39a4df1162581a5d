/** The comparison in words. */
import { median } from 'simple-statistics';
import type { Assessment, Basis, MetricChange, Side, Verdict } from '../../api/comparison';
import { formatMetricChange } from '../../text/comparison';
import { formatBytes, formatCount, formatDuration, formatPercent, formatQuantity } from '../../text/units';
import { divideOrZero, sumBy } from '../time';
import { type Comparison, STABLE_METRIC_IDS } from './comparison';
import { type FunctionChange, hasAllocationSites, MIN_CONTRIBUTION, type SideValues } from './functions';
import { dependsOnLoad, MIN_COLLECTIONS } from './noise';

/** The metrics that decide the verdict, in order of precedence. Among hundreds of latencies, some differ by chance. */
const DECISIVE_IDS = [
  'allocation',
  'cycles',
  'gc-time',
  'pause-time',
  'gc-cpu-time',
  'op-time',
  'peak-heap',
  'live-heap',
];
const MAX_DETAIL_METRICS = 2;
const MIN_NOTABLE_CHANGE = 0.2;
const MIN_NOTABLE_RATE_RATIO = 1.5;
const MIN_NOTABLE_LATENCY_RATIO = 30;

const BASIS_NOTES: Record<Basis, string> = {
  op: 'Totals are per operation.',
  task: 'Totals are per top-level task.',
  request: 'Totals are per request.',
  run: 'Totals are per test run.',
  second: 'Totals are per second, which assumes that both sides ran under equal load.',
  file: 'Totals are per file, which assumes that both sides did equal work.',
};

/** In order of precedence; of several subjects, the largest change first. */
function selectDecisive(metrics: MetricChange[], assessment: Assessment): MetricChange[] {
  const getSize = ({ before, after }: MetricChange): number => Math.abs((after ?? 0) - (before ?? 0));
  return metrics
    .filter((metric) => DECISIVE_IDS.includes(metric.id) && metric.assessment === assessment)
    .sort((a, b) => DECISIVE_IDS.indexOf(a.id) - DECISIVE_IDS.indexOf(b.id) || getSize(b) - getSize(a));
}

/**
 * The function that contributes most to the change of `lead`. Without an allocation profile, a function's fraction of
 * the GC time stands for its fraction of the bytes, since assists are charged to whoever allocates.
 */
function describeFunction(
  comparison: Comparison,
  functions: FunctionChange[],
  lead: MetricChange,
): Pick<Verdict, 'frame' | 'details'> {
  // Fewer collections for the same allocation come from the heap's size or settings, not from a function.
  if (lead.id !== 'allocation' && lead.id !== 'gc-time') return { details: [] };
  const hasBytes = lead.id === 'allocation' && hasAllocationSites(comparison);
  const getValues = (entry: FunctionChange): SideValues => (hasBytes ? entry.allocatedBytes : entry.ownNs);
  const [beforeTotal, afterTotal] = (['before', 'after'] as const).map((side) =>
    sumBy(functions, (entry) => getValues(entry)[side]),
  );
  const getFractions = (entry: FunctionChange): SideValues => ({
    before: divideOrZero(getValues(entry).before, beforeTotal),
    after: divideOrZero(getValues(entry).after, afterTotal),
  });
  const [leadBefore, leadAfter] = [lead.before ?? 0, lead.after ?? 0];
  const getContribution = (entry: FunctionChange): number =>
    (getFractions(entry).after * leadAfter - getFractions(entry).before * leadBefore) / (leadAfter - leadBefore);
  const [top] = functions
    .filter(({ frame }) => frame.origin !== 'runtime')
    .sort((a, b) => getContribution(b) - getContribution(a));
  if (!top || getContribution(top) < MIN_CONTRIBUTION) return { details: [] };

  const { frame } = top;
  if (lead.id === 'allocation' && !hasBytes) {
    const { before, after } = getFractions(top);
    const evidence = `it had ${formatPercent(before)} of the GC time, and now has ${formatPercent(after)}`;
    const remedy = comparison.hasSeveralBenchmarks ? 'Heap profiles of one benchmark at a time' : 'Heap profiles';
    return {
      frame,
      details: [`The largest change is probably in ${frame.function}: ${evidence}. ${remedy} would tell.`],
    };
  }
  const [quantity, format] = hasBytes ? ['allocation', formatBytes] : ['GC time', formatDuration];
  const range = `from ${format(getValues(top).before)} to ${format(getValues(top).after)}${comparison.suffix}`;
  return { frame, details: [`The largest change is in ${frame.function}: its ${quantity} went ${range}.`] };
}

function explainThroughput(metrics: MetricChange[]): string[] {
  return selectDecisive(metrics, 'throughput')
    .slice(0, 1)
    .map((metric) => {
      const amount = (metric.change ?? 0) < 0 ? 'less' : 'more';
      return `${formatMetricChange(metric)}, but the collector's cost did not follow, so the program probably did ${amount} work per second. If both sides did the same job, compare them with --ops 1,1.`;
    });
}

/** Requests come at a rate that the program does not choose, unlike a benchmark's operations. */
function explainUnequalRates({ basis, runs }: Comparison): string[] {
  if (basis !== 'request' && basis !== 'task') return [];
  const [before, after] = [runs.before, runs.after].map((side) =>
    median(side.map(({ work }) => divideOrZero(work[basis] ?? 0, work.second ?? 0))),
  );
  if (Math.max(before, after) <= MIN_NOTABLE_RATE_RATIO * Math.min(before, after)) return [];
  return [
    `The rate went from ${formatCount(before)} to ${formatQuantity(after, basis)} a second. Unless the change caused that, background work or another mix of ${basis}s may explain these figures.`,
  ];
}

function explainLatency(metrics: MetricChange[]): string[] {
  const getRatio = ({ before, after }: MetricChange): number =>
    before && after ? Math.max(before / after, after / before) : 1;
  const [largest] = metrics.filter(({ id }) => id === 'p99').sort((a, b) => getRatio(b) - getRatio(a));
  return largest && getRatio(largest) >= MIN_NOTABLE_LATENCY_RATIO && largest.assessment !== 'within-noise'
    ? [`${formatMetricChange(largest)}. The verdict is of the collector alone.`]
    : [];
}

function explainNoChange({ metrics }: Comparison): Verdict {
  const unclear = selectDecisive(metrics, 'too-few-runs').find(
    ({ change }) => Math.abs(change ?? 1) >= MIN_NOTABLE_CHANGE,
  );
  const hasFewCollections = selectDecisive(metrics, 'too-few-collections').length > 0;
  const isComparable = metrics.some(({ assessment }) => assessment !== 'not-assessed');
  const details = [
    ...explainThroughput(metrics),
    ...explainLatency(metrics),
    !isComparable && 'The two sides have no metric in common.',
    hasFewCollections &&
      `There are too few collections to tell whether their cost changed: record until there are ${MIN_COLLECTIONS}.`,
    unclear && `${formatMetricChange(unclear)}, but runs of the same code can differ by that much.`,
  ];
  return {
    outcome: 'no-clear-change',
    headline: 'No clear change.',
    details: details.filter((text) => typeof text === 'string'),
  };
}

export function createVerdict(comparison: Comparison, functions: FunctionChange[]): Verdict {
  const { metrics } = comparison;
  const [better, worse] = [selectDecisive(metrics, 'better'), selectDecisive(metrics, 'worse')];
  // The price of an improvement is what rose most: a heap four times the size, not 8% more allocation.
  const [price] =
    better.length > 0 ? worse.toSorted((a, b) => Math.abs(b.change ?? 1) - Math.abs(a.change ?? 1)) : worse;
  const leads = [better[0], price].filter((metric) => metric !== undefined);
  if (leads.length === 0) return explainNoChange(comparison);
  const outcome = leads.length > 1 ? 'trade-off' : better.length > 0 ? 'better' : 'worse';
  const title = { better: 'Better', worse: 'Worse', 'trade-off': 'Trade-off' }[outcome];
  const [lead] = leads.toSorted((a, b) => DECISIVE_IDS.indexOf(a.id) - DECISIVE_IDS.indexOf(b.id));
  const { frame, details } = describeFunction(comparison, functions, lead);

  const changed = [...worse, ...better];
  const others = changed.filter((metric) => !leads.includes(metric)).slice(0, MAX_DETAIL_METRICS);
  const throughputNotes = explainThroughput(metrics);
  details.push(
    ...throughputNotes,
    ...explainUnequalRates(comparison),
    ...others.map((metric) => `${formatMetricChange(metric)}.`),
  );
  // Memory is the price of fewer collections, so a rise is stated even if one run cannot confirm it.
  const peak = selectDecisive(metrics, 'too-few-runs').find(
    ({ id, change }) => id === 'peak-heap' && (change ?? 0) > 0,
  );
  if (peak && outcome === 'better')
    details.push(`${formatMetricChange(peak)}, which more runs would confirm or rule out.`);
  const hasStableMetrics = metrics.some(
    ({ id, assessment }) => STABLE_METRIC_IDS.includes(id) && assessment !== 'not-assessed',
  );
  if (hasStableMetrics && throughputNotes.length === 0 && changed.every(dependsOnLoad))
    details.push('Allocation and collections did not clearly change, so check that the machine was equally loaded.');
  return { outcome, headline: `${title}: ${leads.map(formatMetricChange).join('. ')}.`, details, frame };
}

function describeSide(comparison: Comparison, side: Side): string {
  const { basis, hasSeveralBenchmarks } = comparison;
  const [runs, [{ name }, ...otherFiles]] = [comparison.runs[side], comparison.snapshots[side]];
  const names = comparison.listBenchmarkNames(side);
  const getMedian = (key: Basis): number => median(runs.map(({ work }) => work[key] ?? 0));
  const facts = hasSeveralBenchmarks
    ? [formatQuantity(names.length, 'benchmark')]
    : [
        ...names,
        getMedian('second') > 0 && formatDuration(getMedian('second') * 1e9),
        ['op', 'task', 'request'].includes(basis) && formatQuantity(Math.round(getMedian(basis)), basis),
      ];
  const runCount = runs.length > 1 && !hasSeveralBenchmarks ? `${formatCount(runs.length)} runs of ` : '';
  const summary = runCount + facts.filter(Boolean).join(', ');
  return `${name}${otherFiles.length > 0 ? ` and ${otherFiles.length} more` : ''}${summary && ` (${summary})`}`;
}

export function describeMethod(comparison: Comparison): string[] {
  const isRanked = comparison.metrics.some(({ pValue }) => pValue !== null);
  return [
    `Before is ${describeSide(comparison, 'before')}; after is ${describeSide(comparison, 'after')}.`,
    BASIS_NOTES[comparison.basis],
    isRanked
      ? 'Values are medians, and a change must pass a Mann-Whitney test at p < 0.05.'
      : 'With fewer than 4 runs a side, only a change beyond the usual run-to-run variation counts.',
  ];
}
