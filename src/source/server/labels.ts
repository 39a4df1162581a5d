/** The text of hints, lenses and hovers. */
import type { Link } from '../../api/link';
import type { KnownPage } from '../../api/page';
import type { LineAllocation, LineCost } from '../../api/profile';
import { explainTerm } from '../../text/glossary';
import { formatRange } from '../../text/timestamps';
import { formatBytes, formatCount, formatDuration, formatPercent, formatQuantity } from '../../text/units';
import { type DocumentCosts, EXPLAIN_ESCAPE_COMMAND, FOLLOW_COMMAND } from '../hintProtocol';
import { type FunctionCost, isMostlyInCallees } from './annotations';

/** Names from a trace stay text: in Markdown, any punctuation mark can be escaped. */
function escapeMarkdown(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

function formatCommandLink(label: string, command: string, args: unknown[]): string {
  const query = encodeURIComponent(JSON.stringify(args).replaceAll('%', '\\u0025'));
  const safeQuery = query.replace(/[()*!'~]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
  return `[${escapeMarkdown(label)}](command:${command}?${safeQuery})`;
}

function formatMarkdownLink(label: string, link: Link): string {
  return formatCommandLink(label, FOLLOW_COMMAND, [link]);
}

function createWaitsLink(args: { function: string; file?: string; line?: number }): Link {
  const page: KnownPage = { name: 'waits', args: { kind: 'gc', ...args } };
  return { to: 'page', page };
}

export function createLineLink(cost: LineCost): Link {
  return createWaitsLink(cost.frame);
}

export function createFunctionLink(cost: FunctionCost): Link {
  return createWaitsLink({ function: cost.frame.function });
}

function sortCategoriesByTime(cost: LineCost): LineCost['categories'] {
  return cost.categories.toSorted((a, b) => b.ns - a.ns);
}

export function formatHintLabel(cost: LineCost): string {
  const time = `GC ${formatDuration(cost.gcNs)}`;
  if (isMostlyInCallees(cost)) return `${time} in calls`;
  const [{ name, count }] = sortCategoriesByTime(cost);
  // "Assist work" and its like have no plural.
  if (/(wait|stall|sweep|pause)$/.test(name)) return `${time} · ${formatQuantity(count, name)}`;
  const stalls = cost.categories.reduce((sum, category) => sum + category.count, 0);
  return `${time} · ${formatQuantity(stalls, 'stall')}`;
}

export function formatLensTitle(cost: FunctionCost, costs: DocumentCosts): string {
  return `GC ${formatDuration(cost.gcNs)} · ${formatPercent(cost.gcNs / costs.totalGcNs)} of all time lost to GC`;
}

function describeSelection({ traceName, selection: { range, scope } }: DocumentCosts): string {
  return [traceName, range && formatRange(range), scope?.title].filter(Boolean).join(', ');
}

/** A hover shows about ten lines before it scrolls, so the links come before the table. */
export function formatHoverMarkdown(cost: LineCost, costs: DocumentCosts): string {
  const where = isMostlyInCallees(cost) ? 'in calls from this line of' : 'at this line of';
  const fraction = formatPercent(cost.gcNs / costs.totalGcNs);
  const categories = sortCategoriesByTime(cost);
  const rows = categories.map(({ name, ns, count }) => [escapeMarkdown(name), formatDuration(ns), formatCount(count)]);
  const waits = cost.worst.map(({ fromNs, toNs, span, lane }) => {
    const link: Link = { to: 'timeline', range: { fromNs, toNs }, lane, item: { kind: 'span', row: span } };
    return formatMarkdownLink(formatDuration(toNs - fromNs), link);
  });
  const links = [...waits, formatMarkdownLink('Show all', createLineLink(cost))];
  const definition = explainTerm(categories[0].name);
  return [
    [
      `**${formatDuration(cost.gcNs)} lost to GC** ${where} ${escapeMarkdown(cost.frame.function.replace(/^[^([]*\//, ''))}`,
      `${escapeMarkdown(`${fraction} of the total in ${describeSelection(costs)}.`)} ${waits.length > 0 ? 'Longest: ' : ''}${links.join(' · ')}`,
    ].join('  \n'),
    [formatTableRow(['Category', 'Time', 'Count']), '|:--|--:|--:|', ...rows.map(formatTableRow)].join('\n'),
    definition ? `*${escapeMarkdown(categories[0].name)}:* ${escapeMarkdown(definition)}` : '',
  ].join('\n\n');
}

export const ALLOCATION_LINK: Link = { to: 'profile', kind: 'alloc' };

/** VS Code truncates a line's hints at 43 characters, so one that precedes a GC hint has only the size. */
export function formatAllocationLabel({ bytes, fraction }: LineAllocation, precedesGcHint = false): string {
  if (precedesGcHint) return `${formatBytes(bytes)} ·`;
  return `allocates ${formatBytes(bytes)} · ${formatPercent(fraction)}`;
}

function formatAllocationMarkdown({ bytes, fraction, causedNs }: LineAllocation, costs: DocumentCosts): string {
  const source = costs.hasHeapProfile ? 'the heap profile' : describeSelection(costs);
  const caused = causedNs ? `, which caused ${formatDuration(causedNs)} of GC time` : '';
  return `**${formatBytes(bytes)} allocated** ${escapeMarkdown(`here: ${formatPercent(fraction)} of ${source}${caused}.`)}`;
}

/** The whole hover of a line that allocates, loses time to the GC, or both. Undefined if it does neither. */
export function formatLineHover(
  { uri, lineIndex }: { uri: string; lineIndex: number },
  { cost, allocation }: { cost?: LineCost; allocation?: LineAllocation },
  costs: DocumentCosts,
): string | undefined {
  const isAllocating = allocation !== undefined || (cost !== undefined && !isMostlyInCallees(cost));
  const allocationParts = [
    allocation && formatAllocationMarkdown(allocation, costs),
    isAllocating &&
      costs.canExplainEscapes &&
      formatCommandLink('Why does this allocate?', EXPLAIN_ESCAPE_COMMAND, [uri, lineIndex]),
  ];
  const paragraphs = [allocationParts.filter(Boolean).join(' '), cost && formatHoverMarkdown(cost, costs)];
  return paragraphs.filter(Boolean).join('\n\n') || undefined;
}

/** Hovers draw tables without padding. */
function formatTableRow(cells: string[]): string {
  return `| ${cells.join(' | &emsp;')} |`;
}
