/** Names who makes the garbage, when the collector costs something. */

import type { ClassifiedFrame } from '../../api/frame';
import type { LabelledLink } from '../../api/link';
import { formatBytes, formatPercent, formatQuantity, formatValue } from '../../text/units';
import { getAllocationEvents } from '../allocations/events';
import { getAllocatedBytes } from '../gc/totals';
import { findMarkerRows } from '../profiles/samples';
import { getLengthNs } from '../time';
import { detectHeapGrowth } from './heapGrowth';
import type { GcImpact } from './impact';
import { describeGcCost, GC_TAB_LINK } from './impact';
import type { Diagnosis, RuleContext } from './rule';

export interface Hotspot {
  /** "main.reindex", or a line. */
  subject: string;
  bytes: number;
  fraction: number;
  frame?: ClassifiedFrame;
  /** An estimate of the fraction of all bytes at `frame`, if that is only a part of the subject. */
  frameFraction?: number;
  /** More about where, as sentences. */
  detail?: string;
  link: LabelledLink;
}

/** One source of this fraction of the bytes is worth fixing by itself. */
export const MIN_HOTSPOT_FRACTION = 0.3;
const MIN_ALLOCATION_EVENTS = 10;

function formatCodeAdvice(
  { subject, bytes, fraction, frame, frameFraction }: Hotspot,
  { collections }: GcImpact,
): string {
  const savedCycles = Math.floor((collections.length * fraction) / 2);
  const action =
    (frameFraction ?? fraction) >= MIN_HOTSPOT_FRACTION
      ? `Reuse or shrink what ${frame?.function ?? subject} allocates`
      : 'No one line stands out, so reuse or shrink what several allocate';
  const halved = frameFraction === undefined ? 'it' : `the ${formatBytes(bytes)}`;
  return savedCycles > 0
    ? `${action}: halving ${halved} would save about ${formatQuantity(savedCycles, 'collection')}.`
    : `${action}.`;
}

/** `settingAdvice` is the runtime's way to trade memory for time. Without a hotspot, the cause is the rate alone. */
export function createAllocationFinding(
  context: RuleContext,
  impact: GcImpact,
  hotspot: Hotspot | undefined,
  settingAdvice: string,
  links: LabelledLink[] = [],
): Diagnosis {
  const { trace, range } = context;
  const allocatedBytes = getAllocatedBytes(trace, range);
  const rate =
    allocatedBytes === undefined ? undefined : formatValue(allocatedBytes / (getLengthNs(range) / 1e9), 'bytesPerSec');
  const common = { role: 'cause', severity: impact.severity, lostNs: impact.lostNs, blamesGc: true } as const;
  if (!hotspot) {
    const events = getAllocationEvents(trace);
    const [from, to] = findMarkerRows(events, range);
    const canAttribute = to - from >= MIN_ALLOCATION_EVENTS && allocatedBytes !== 0;
    return {
      ...common,
      id: 'allocation-rate',
      headline: rate ? `Allocating ${rate} keeps the collector busy.` : 'Allocation keeps the collector busy.',
      detail: `${describeGcCost(context)}. ${canAttribute ? 'The bytes are spread out, so no one fix in the code would save much.' : (trace.missingDataNote ?? 'Too little allocation is recorded in this time to say who causes it.')}`,
      advice: settingAdvice,
      evidence: [GC_TAB_LINK, ...links],
    };
  }
  const { subject, bytes, fraction, frame, detail, link } = hotspot;
  // What a growing heap keeps is not garbage.
  const share = detectHeapGrowth(context)
    ? `allocates ${formatPercent(fraction)} of the bytes`
    : `makes ${formatPercent(fraction)} of the garbage`;
  return {
    ...common,
    id: 'allocation-hotspot',
    headline: `${subject} ${share}: ${formatBytes(bytes)}.`,
    detail: [detail, `${rate && context.gc.cycles > 0 ? `At ${rate} in all, ` : ''}${describeGcCost(context)}.`]
      .filter(Boolean)
      .join(' '),
    advice: `${formatCodeAdvice(hotspot, impact)} ${settingAdvice}`.trimEnd(),
    frame,
    evidence: [link, GC_TAB_LINK, ...links],
  };
}
