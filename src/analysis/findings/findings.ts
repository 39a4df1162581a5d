import type { FindingId } from '../../api/findings';
import type { Finding } from '../../api/page';
import type { Selection } from '../../api/selection';
import type { Collection } from '../../model/collections';
import { formatBytes, formatDuration } from '../../text/units';
import type { Analysis } from '../analysis';
import { type Coroutine, memoizeCoroutine } from '../coroutine';
import { getGcStatistics } from '../gc/statistics';
import type { PageBuilder } from '../page';
import { getPlugin } from '../plugin';
import { getLengthNs } from '../time';
import { createLiveHeapChart, detectHeapGrowth, detectNoisyRise, isNotableRise } from './heapGrowth';
import { assessImpact, describeGcCost, GC_TAB_LINK, isPaced } from './impact';
import type { Diagnosis } from './rule';
import {
  createRuleContext,
  type FindingRule,
  getLossSeverity,
  type RuleContext,
  SEVERITY_ORDER,
  sumSamples,
} from './rule';

const MAX_NOTES = 2;
/** Without a collection, a recording this short says nothing of what one would cost. */
const MIN_CONCLUSIVE_NS = 100e6;

function createNote(id: FindingId, headline: string, more: Partial<Finding> = {}): Finding {
  return { id, role: 'note', severity: 'info', headline, lostNs: 0, evidence: [], ...more };
}

/** The median would hide a heap that filled late, or that rose in too few collections to count as growth. */
function* describeLiveHeap({ analysis, selection, gc, range }: RuleContext): Coroutine<string> {
  const { liveHeapBytes } = yield* getGcStatistics(analysis, selection);
  if (!liveHeapBytes) return '';
  const hasSize = ({ heapAfterBytes, endNs }: Collection): boolean =>
    heapAfterBytes !== undefined && endNs <= range.toNs;
  const [firstBytes, lastBytes] = [gc.collections.find(hasSize), gc.collections.findLast(hasSize)].map(
    (collection) => collection?.heapAfterBytes ?? 0,
  );
  return isNotableRise(firstBytes, lastBytes)
    ? ` The live heap went from ${formatBytes(firstBytes)} to ${formatBytes(lastBytes)}.`
    : ` The live heap was ${formatBytes(liveHeapBytes)}.`;
}

/** Rules out the collector, with the figures that justify it. `problem` is what is wrong instead. */
function* createVerdict(context: RuleContext, problem: Diagnosis | undefined): Coroutine<Finding> {
  const { gc, gcSamples, range } = context;
  const hasRun = gc.cycles > 0 || gcSamples.length > 0;
  if (!hasRun && getLengthNs(range) < MIN_CONCLUSIVE_NS) {
    return createNote(
      'inconclusive',
      `No collection ran in these ${formatDuration(getLengthNs(range))}, which is too short to judge the GC.`,
    );
  }
  const lostNs = sumSamples(gcSamples) + gc.pauses.totalNs;
  // In so short a time, even a large fraction is under the least cost that is reported.
  if (getLengthNs(range) < MIN_CONCLUSIVE_NS && getLossSeverity(context, lostNs, 0) !== 'info') {
    const headline = `These ${formatDuration(getLengthNs(range))} are too short to judge the GC.`;
    return createNote('inconclusive', headline, { detail: `${describeGcCost(context)}.` });
  }
  const heap = yield* describeLiveHeap(context);
  const more = {
    detail: hasRun
      ? `${describeGcCost(context)}.${heap}`
      : `No collection ran in ${formatDuration(getLengthNs(range))}.`,
    lostNs,
    evidence: gc.cycles > 0 ? [GC_TAB_LINK] : [],
  };
  if (problem) return createNote('gc-cleared', `The GC is not the problem here: ${problem.topic} is.`, more);
  const rise = detectHeapGrowth(context, detectNoisyRise);
  if (!rise) return createNote('all-clear', 'The GC is not the problem here, and nothing else stands out.', more);
  return createNote('inconclusive', 'The GC costs little here, but the live heap may be growing.', {
    ...more,
    detail: `${more.detail} Its sizes are too few, or scatter too much, to tell a leak from a warm-up: record for several times as long.`,
    chart: createLiveHeapChart(rise.points),
  });
}

function toFinding(diagnosis: Diagnosis): Finding {
  const { id, role, severity, headline, detail, advice, lostNs, frame, chart, evidence, blamesGc } = diagnosis;
  return {
    id,
    role,
    severity,
    headline,
    detail,
    advice: advice || undefined,
    lostNs,
    frame,
    chart,
    evidence,
    blamesGc,
  };
}

/** Causes by severity, then their symptoms, then notes. Of equal severity, an earlier rule's come first. */
export function* applyRules(context: RuleContext, rules: FindingRule[]): Coroutine<Finding[]> {
  const found: Diagnosis[] = [];
  for (const rule of rules) found.push(...(yield* rule(context)));
  found.sort((a, b) => SEVERITY_ORDER.indexOf(a.severity) - SEVERITY_ORDER.indexOf(b.severity));
  const causes = found.filter(({ role }) => role === 'cause');
  const findCause = ({ role, blamesGc }: Diagnosis): Diagnosis | undefined =>
    role === 'symptom'
      ? causes.find((cause) => (blamesGc && cause.blamesGc) || cause.id === 'cpu-starvation')
      : undefined;
  const others = found.filter(({ role }) => role !== 'cause');
  // The cause carries the severity, so that one problem is not counted twice.
  const explained = others
    .filter(findCause)
    .map((symptom): Finding => ({ ...toFinding(symptom), severity: 'info', causeId: findCause(symptom)?.id }));
  const unexplained = others.filter((symptom) => !findCause(symptom) && symptom.severity !== 'info');
  const notes = others.filter((note) => note.role === 'note').slice(0, MAX_NOTES);
  const problems = [...causes, ...unexplained];
  const findings = [
    ...problems.map((problem) => toFinding({ ...problem, advice: problem.advice ?? problem.fallbackAdvice })),
    ...explained,
  ];
  const noteFindings = notes.map((note) => toFinding({ ...note, advice: undefined }));
  const { trace, range } = context;
  if (trace.capabilities.gcCycles !== 'absent' && trace.capabilities.pauses === 'absent') {
    const headline = 'This file records collections but not their pauses, so it cannot say all that they cost.';
    return [...findings, createNote('gc-not-recorded', headline, { advice: trace.missingDataNote }), ...noteFindings];
  }
  if (trace.capabilities.gcCycles === 'absent') {
    const headline = 'This file does not record garbage collections, so it cannot say what they cost.';
    return [
      createNote('gc-not-recorded', headline, { advice: getPlugin(trace).advice.missingGcEvents }),
      ...findings,
      ...noteFindings,
    ];
  }
  const isGcCleared =
    getLengthNs(range) > 0 &&
    !found.some(({ id, blamesGc, severity }) => id === 'inconclusive' || (blamesGc && severity !== 'info')) &&
    assessImpact(context, isPaced).severity === 'info';
  return [
    ...findings,
    ...(isGcCleared
      ? [
          yield* createVerdict(
            context,
            problems.find(({ topic }) => topic),
          ),
        ]
      : []),
    ...noteFindings,
  ];
}

export const getFindings = memoizeCoroutine(4, function* (analysis: Analysis, selection: Selection): Coroutine<
  Finding[]
> {
  return yield* getPlugin(analysis.trace).getFindings(
    yield* createRuleContext(analysis, { ...selection, hideTracer: true }),
  );
});

function describeVerdict(findings: Finding[]): string | undefined {
  const severities = findings.filter(({ blamesGc }) => blamesGc).map(({ severity }) => severity);
  if (severities.includes('high')) return 'The GC is a serious problem here.';
  if (severities.includes('medium')) return 'The GC is a moderate problem here.';
  return findings.findIndex(({ id }) => id === 'gc-cleared') > 0 ? 'The GC is not the problem here.' : undefined;
}

export const buildFindingsPage: PageBuilder = function* (analysis, selection) {
  const findings = yield* getFindings(analysis, selection);
  const nothing = { type: 'note', text: 'Nothing stands out in this selection.' } as const;
  return {
    title: 'Findings',
    sections: [findings.length > 0 ? { type: 'findings', findings, verdict: describeVerdict(findings) } : nothing],
  };
};
