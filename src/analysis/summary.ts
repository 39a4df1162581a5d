/** The JSON of `gclens summary`. */

import type { FindingRecord } from '../api/findings';
import type { Section } from '../api/page';
import type { ProfileKind } from '../api/profileKinds';
import type { Selection } from '../api/selection';
import type { ProfileTotal, Summary } from '../api/summary';
import { NONE } from '../model/table';
import type { Analysis } from './analysis';
import type { Coroutine } from './coroutine';
import { getFindings } from './findings/findings';
import { createGcStatistics, getGcTabTitle } from './gc/page';
import { getGcStatistics } from './gc/statistics';
import type { PageBuilder } from './page';
import { getPlugin } from './plugin';
import { isProfileRecorded } from './profiles/coverage';
import { getProfileDefinition } from './profiles/kinds';
import { createAttributor, getSamples } from './profiles/samples';
import { createAttributeMask, scanSpans } from './selection/scan';
import { getOverlapNs, sumBy } from './time';
import { getRuntime } from './traits';

const PROFILE_ONLY_NOTE =
  'This is a pprof profile, not an execution trace, so it has no GC figures or findings. See it with gclens profile. To record a trace, use go test -trace trace.out, or fetch /debug/pprof/trace?seconds=5.';

function* getProfileTotal(analysis: Analysis, selection: Selection, kind: ProfileKind): Coroutine<ProfileTotal> {
  const { trace } = analysis;
  const { spans, durationNs } = trace;
  const definition = getProfileDefinition(kind);
  const samples = yield* getSamples(analysis, selection, kind);
  const total = {
    isRecorded: yield* isProfileRecorded(analysis, kind),
    count: sumBy(samples, ({ count }) => count),
    [definition.unit]: sumBy(samples, ({ value }) => value),
  };
  if (!('attribute' in definition)) return total;
  const attribute = createAttributor(trace, selection, kind);
  const range = analysis.getRange(selection);
  const atEnd = { fromNs: range.toNs - 1, toNs: range.toNs };
  let unfinishedNs = 0;
  const attributeMask = createAttributeMask(trace, (attributesId) => attribute(attributesId) !== undefined);
  yield* scanSpans(analysis, { range: atEnd }, attributeMask, (batch, _ns, count) => {
    for (const span of batch.subarray(0, count)) {
      if (spans.next(span) === NONE) unfinishedNs += getOverlapNs(spans.startNs(span), durationNs, range);
    }
  });
  return { ...total, unfinishedNs };
}

export function* buildSummary(analysis: Analysis, selection: Selection): Coroutine<Summary> {
  const { trace } = analysis;
  const { runtime, title, durationNs, warnings: problems, recordingTitles: parts } = trace;
  const range = analysis.getRange(selection);
  const gc = yield* getGcStatistics(analysis, selection);
  const findings = (trace.isProfileOnly ? [] : yield* getFindings(analysis, selection)).map(
    ({ id, role, causeId, severity, headline, detail, advice, lostNs, frame }): FindingRecord => ({
      id,
      role,
      causeId,
      severity,
      headline,
      detail,
      advice,
      lostNs,
      frame,
    }),
  );
  const summary: Summary = { runtime, title, durationNs, range, problems, parts, gc, profiles: {}, findings };
  for (const kind of getRuntime(trace).listProfileKinds(trace))
    summary.profiles[kind] = yield* getProfileTotal(analysis, selection, kind);
  if (trace.isProfileOnly) return { ...summary, problems: [...problems, PROFILE_ONLY_NOTE] };
  return { ...summary, ...(yield* getPlugin(trace).summarize(analysis, selection, gc)) };
}

/** The headline figures, which the CLI prints above the findings. */
export const buildSummaryPage: PageBuilder = function* (analysis, selection) {
  const { trace } = analysis;
  if (trace.isProfileOnly) return { title: 'Summary', sections: [{ type: 'note', text: PROFILE_ONLY_NOTE }] };
  const sections: Section[] = getGcTabTitle(trace, analysis)
    ? [{ type: 'statistics', statistics: yield* createGcStatistics(analysis, selection) }]
    : [];
  return { title: 'Summary', sections: [...sections, ...(getPlugin(trace).createSummarySections?.(trace) ?? [])] };
};
