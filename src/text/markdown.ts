/** GitHub-flavored Markdown in which text from a trace stays text. */
import type { Frame } from '../api/frame';
import type { LabelledLink } from '../api/link';
import type { CurveData, CurvePoint, Finding } from '../api/page';
import { escapeControlCharacters } from './controlCharacters';
import { formatFullLocation } from './frames';
import { formatTime, formatValue } from './units';

/**
 * A zero-width space defeats mentions, references, emoji and autolinks; `\` does not. The colon of `main.go:99` is
 * none of them, and stays intact.
 */
export function escapeMarkdown(text: string): string {
  return escapeControlCharacters(text)
    .replace(/[\\`*_[\]<>|~&$]/g, '\\$&')
    .replace(/[@#]|:(?=\S)(?!\d+(?![\w:\\]))|www(?=\.)/gi, '$&&#8203;');
}

/** The delimiter is longer than any run of backticks in `text`. */
function formatCodeSpan(text: string): string {
  const runLength = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const [delimiter, padding] = ['`'.repeat(runLength + 1), runLength > 0 ? ' ' : ''];
  return [delimiter, escapeControlCharacters(text), delimiter].join(padding);
}

function formatFrameCode(frame: Frame): string {
  return [frame.function, formatFullLocation(frame)].filter(Boolean).map(formatCodeSpan).join(' at ');
}

/** A link to a tab has no meaning outside the editor, and gives no item. */
function formatEvidenceItems({ label, link }: LabelledLink): string[] {
  if (link.to === 'source') return [`${escapeMarkdown(label)}: ${formatFrameCode(link.frame)}`];
  if (link.to === 'profile' || !link.range) return [];
  return [`${escapeMarkdown(label)}: ${formatTime(link.range.fromNs)} to ${formatTime(link.range.toNs)}`];
}

function formatChartItems({ series, xUnit, yUnit }: CurveData): string[] {
  const formatPoint = ({ x, y }: CurvePoint): string => `${formatValue(y, yUnit)} at ${formatValue(x, xUnit)}`;
  return series
    .filter(({ points }) => points.length > 1)
    .map(
      ({ label, points }) =>
        `${escapeMarkdown(label)}: from ${formatPoint(points[0])} to ${formatPoint(points[points.length - 1])}`,
    );
}

function formatListItems({ frame, evidence, chart }: Finding): string[] {
  return [
    ...(frame ? [`Source: ${formatFrameCode(frame)}`] : []),
    ...evidence.flatMap(formatEvidenceItems),
    ...(chart ? formatChartItems(chart) : []),
  ];
}

function formatBody(finding: Finding): string[] {
  return [
    escapeMarkdown(finding.detail ?? ''),
    finding.advice ? `**Fix:** ${escapeMarkdown(finding.advice)}` : '',
    formatListItems(finding)
      .map((item) => `- ${item}`)
      .join('\n'),
  ];
}

/** `recordingLabels` identify the recording: its file name, runtime and length. */
export function formatFindingMarkdown(finding: Finding, symptoms: Finding[], recordingLabels: string[]): string {
  const paragraphs = [
    `### ${escapeMarkdown(finding.headline)}`,
    ...formatBody(finding),
    ...symptoms.flatMap((symptom) => [`**Symptom:** ${escapeMarkdown(symptom.headline)}`, ...formatBody(symptom)]),
    `GC Lens finding \`${finding.id}\` (${finding.severity}) in ${escapeMarkdown(recordingLabels.join(' · '))}`,
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
