/** A comparison as GitHub-flavored Markdown, for a pull-request comment. */
import type { ComparisonReport, MetricChange } from '../api/comparison';
import { formatAssessment, formatMedian, formatMetricChange } from '../text/comparison';
import { escapeMarkdown } from '../text/markdown';
import { formatPercent, formatValue } from '../text/units';
import { formatOmittedRows, joinParagraphs } from './render';

function formatMetricRow(metric: MetricChange): string {
  const { label, change, assessment } = metric;
  const emphasis = assessment === 'better' || assessment === 'worse' ? '**' : '';
  const changeText = `${emphasis}${(change ?? 0) > 0 ? '+' : ''}${formatValue(change, 'share')}${emphasis}`;
  const [before, after] = [formatMedian(metric, 'before'), formatMedian(metric, 'after')];
  return `| ${[escapeMarkdown(label), before, after, changeText, formatAssessment(metric) ?? ''].join(' | ')} |`;
}

function formatGate({ gated, regressions }: ComparisonReport, threshold: number): string[] {
  const gate = `${formatPercent(threshold)} threshold on ${gated.map((id) => `\`${id}\``).join(', ')}`;
  if (regressions.length === 0) return [`Passed the ${gate}.`];
  return [
    `**Failed** the ${gate}:`,
    '',
    ...regressions.map((metric) => `- ${escapeMarkdown(formatMetricChange(metric))}.`),
  ];
}

export function renderComparisonMarkdown(
  report: ComparisonReport,
  threshold: number | undefined,
  limit: number,
): string {
  const { verdict, metrics, method } = report;
  return joinParagraphs(
    [`### ${escapeMarkdown(verdict.headline)}`],
    verdict.details.map((sentence) => `- ${escapeMarkdown(sentence)}`),
    threshold === undefined ? [] : formatGate(report, threshold),
    report.gateWarnings.map((sentence) => `> ${escapeMarkdown(sentence)}`),
    [
      '| Figure | Before | After | Change | Assessment |',
      '| :-- | --: | --: | --: | :-- |',
      ...metrics.slice(0, limit).map(formatMetricRow),
    ],
    formatOmittedRows(metrics.length - limit),
    [escapeMarkdown(method.join(' '))],
  );
}
