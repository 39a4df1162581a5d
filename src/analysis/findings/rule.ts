import type { Severity } from '../../api/findings';
import type { ClassifiedFrame } from '../../api/frame';
import type { LabelledLink } from '../../api/link';
import type { Finding } from '../../api/page';
import type { ProfileKind } from '../../api/profileKinds';
import type { Selection, TimeRange } from '../../api/selection';
import type { Collection } from '../../model/collections';
import type { Trace } from '../../model/trace';
import { GcCost, TrackState } from '../../model/trackState';
import { formatFrame } from '../../text/frames';
import { formatPercent } from '../../text/units';
import type { Analysis } from '../analysis';
import type { Coroutine } from '../coroutine';
import { type GcTotals, getGcTotals, sumTimeWhere } from '../gc/totals';
import { createItemLink, createPageLink } from '../links';
import { sumByUserLine } from '../profiles/profile';
import { getSamples, type Sample } from '../profiles/samples';
import { divideOrZero, getLengthNs, sumBy } from '../time';
import { getLockMask, getLockSamples } from '../tracks/locks';
import { getRuntime } from '../traits';

/** The inputs that most rules need, computed once. */
export interface RuleContext {
  analysis: Analysis;
  trace: Trace;
  selection: Selection;
  range: TimeRange;
  gc: GcTotals;
  /** "goroutines" or "threads". */
  tracks: string;
  gcSamples: Sample[];
  /**
   * Marks the waits for a lock. Other waits on channels and conditions may be idleness, so they never count as lost.
   */
  lockMask: Uint8Array;
  lockNs: number;
  runningNs: number;
  /** The denominator of lost time: running, waiting for locks and in the GC profile, or else the range's length. */
  busyNs: number;
}

/** A finding before it is ranked. */
export interface Diagnosis extends Omit<Finding, 'causeId'> {
  /** The collector's cost is behind it. Any such finding above `info` keeps the collector from being cleared. */
  blamesGc: boolean;
  /** Completes "The GC is not the problem here: … is." */
  topic?: string;
  /** For a symptom that no cause explains. */
  fallbackAdvice?: string;
}

export type FindingRule = (context: RuleContext) => Coroutine<Diagnosis[]>;

/** Says why the file cannot clear the collector, and so stands in for the all-clear. */
export function createInconclusiveNote(headline: string, detail: string): Diagnosis {
  return {
    id: 'inconclusive',
    role: 'note',
    severity: 'info',
    headline,
    detail,
    lostNs: 0,
    evidence: [],
    blamesGc: false,
  };
}

export function sumSamples(samples: Sample[]): number {
  return sumBy(samples, ({ value }) => value);
}

export function* createRuleContext(analysis: Analysis, selection: Selection): Coroutine<RuleContext> {
  const { trace } = analysis;
  const { spanAttributes } = trace;
  const plugin = getRuntime(trace);
  const range = analysis.getRange(selection);
  const isPlain = (attributesId: number, trackState: TrackState): boolean =>
    spanAttributes.trackState[attributesId] === trackState && spanAttributes.gcCost[attributesId] === GcCost.None;
  const lockMask = getLockMask(trace);
  const gcSamples = yield* getSamples(analysis, selection, 'gc');
  const lockNs = sumSamples(yield* getLockSamples(analysis, selection));
  const runningNs = yield* sumTimeWhere(analysis, selection, (attributesId) =>
    isPlain(attributesId, TrackState.Running),
  );
  const busyNs = trace.hasAllTrackStates ? runningNs + lockNs + sumSamples(gcSamples) : getLengthNs(range);
  const gc = yield* getGcTotals(analysis, range);
  const tracks = `${plugin.terms.track}s`;
  return { analysis, trace, selection, range, gc, tracks, gcSamples, lockMask, lockNs, runningNs, busyNs };
}

export const SEVERITY_ORDER: Severity[] = ['high', 'medium', 'info'];

export function getHighestSeverity(...severities: Severity[]): Severity {
  return SEVERITY_ORDER.find((severity) => severities.includes(severity)) ?? 'info';
}

/** `fraction` is of the wall time or of the CPU capacity. */
export function getSeverity(fraction: number): Severity {
  if (fraction >= 0.1) return 'high';
  return fraction >= 0.03 ? 'medium' : 'info';
}

/** A nearly idle program loses a large fraction of very little, so `wholeNs` counts as twice the range at least. */
export function getLossSeverity({ range }: RuleContext, lostNs: number, wholeNs: number): Severity {
  return getSeverity(divideOrZero(lostNs, Math.max(wholeNs, 2 * getLengthNs(range))));
}

export function createCollectionLink(trace: Trace, collection: Collection | undefined): LabelledLink[] {
  return collection
    ? [
        {
          label: `GC ${collection.id}`,
          link: createItemLink(trace, 'collection', trace.collections.indexOf(collection)),
        },
      ]
    : [];
}

/** ", 31% of the time in which they ran or stalled", if the recording has that time. */
export function formatBusyFraction({ trace, busyNs }: RuleContext, lostNs: number): string {
  if (!trace.hasAllTrackStates) return '';
  return `, ${formatPercent(divideOrZero(lostNs, busyNs))} of the time in which they ran or stalled`;
}

export interface HottestLine {
  frame: ClassifiedFrame;
  text: string;
  fraction: string;
  value: number;
}

export function findHottestLine(trace: Trace, samples: Sample[]): HottestLine | undefined {
  const [line] = sumByUserLine(trace, samples);
  return (
    line && {
      frame: line.frame,
      value: line.value,
      text: formatFrame(line.frame),
      fraction: formatPercent(divideOrZero(line.value, sumSamples(samples))),
    }
  );
}

export function createProfileLinks(kind: ProfileKind, label: string, line: HottestLine | undefined): LabelledLink[] {
  const links: LabelledLink[] = [{ label, link: { to: 'profile', kind } }];
  if (!line) return links;
  const { origin: _, ...frame } = line.frame;
  return [...links, { label: 'Worst waits at that line', link: createPageLink('waits', { kind, ...frame }) }];
}
