import type { Coroutine } from '../../analysis/coroutine';
import type { RuleContext } from '../../analysis/findings/rule';
import { SEVERITY_ORDER } from '../../analysis/findings/rule';
import type { Finding } from '../../api/page';
import { createNoIssueDumpFinding, findDumpIssues } from './dumpFindings';
import { createNoIssueEventFinding, findEventIssues } from './eventFindings';

/**
 * The other runtimes' findings weigh lost time against the length of the recording, which neither a dump nor a log
 * gives. Some of these have no time at all, so they are ranked by severity.
 */
export function* getArtFindings(evidence: RuleContext): Coroutine<Finding[]> {
  const dump = evidence.trace.art?.dump;
  const findings = dump ? findDumpIssues(evidence.trace, dump) : yield* findEventIssues(evidence);
  if (findings.length === 0)
    return [dump ? createNoIssueDumpFinding(evidence.trace, dump) : createNoIssueEventFinding(evidence)];
  findings.sort((a, b) => SEVERITY_ORDER.indexOf(a.severity) - SEVERITY_ORDER.indexOf(b.severity));
  const causes = findings.filter(({ role }) => role === 'cause');
  const symptoms = findings.filter(({ role }) => role !== 'cause');
  // A full heap makes threads wait. Nothing in these files ties a wait to any other cause.
  const causeId = causes.find(({ id }) => id === 'heap-too-small')?.id;
  return causeId ? [...causes, ...symptoms.map((symptom) => ({ ...symptom, causeId, advice: undefined }))] : findings;
}
