import type { JSX } from 'preact';
import type { Severity } from '../../../src/api/findings';
import { groupSymptoms } from '../../../src/api/findings';
import type { Finding } from '../../../src/api/page';
import { formatFindingMarkdown } from '../../../src/text/markdown';
import { formatTime } from '../../../src/text/units';
import { CopyButton } from '../../components/controls';
import { removeImportPaths } from '../../components/frameNames';
import { Prose } from '../../components/Hover';
import { FrameLink, LinkList } from '../../components/links';
import { scope, selectedRange } from '../../state/selection';
import { fileName, info, isWindowed, loadedRange } from '../../state/session';
import { Curve } from './Curve';

const SEVERITIES: Record<Severity, { icon: string; label: string }> = {
  high: { icon: 'flame', label: 'Serious' },
  medium: { icon: 'warning', label: 'Worth a look' },
  info: { icon: 'info', label: 'For information' },
};
const ALL_CLEAR = { icon: 'pass', label: 'All clear' };
const SYMPTOM = { icon: 'arrow-small-right', label: 'Symptom' };

/** Findings follow the selection, so a copy names that too. */
function listRecordingLabels(): string[] {
  const range = selectedRange.value ?? (isWindowed.value ? loadedRange.value : undefined);
  return [
    fileName.value,
    ...(info.value?.headline ?? []),
    ...(range ? [`from ${formatTime(range.fromNs)} to ${formatTime(range.toNs)}`] : []),
    ...(scope.value ? [scope.value.title] : []),
  ];
}

function FindingItem({ finding, symptoms = [] }: { finding: Finding; symptoms?: Finding[] }): JSX.Element {
  const { id, severity, headline, detail, advice, frame, chart, evidence, causeId } = finding;
  const { icon, label } = causeId ? SYMPTOM : id === 'all-clear' ? ALL_CLEAR : SEVERITIES[severity];
  return (
    <li>
      <span class={`codicon codicon-${icon}`} role="img" aria-label={label} />
      <div>
        <p class="finding-headline">
          <Prose text={removeImportPaths(headline)} />
        </p>
        {detail && (
          <p>
            <Prose text={removeImportPaths(detail)} />
          </p>
        )}
        {advice && (
          <p>
            <strong>Fix: </strong>
            <Prose text={removeImportPaths(advice)} />
          </p>
        )}
        <p class="links">
          {frame && <FrameLink frame={frame} />}
          <LinkList links={evidence} />
          {!causeId && (
            <CopyButton
              kind="text"
              label="Copy as Markdown"
              text={formatFindingMarkdown(finding, symptoms, listRecordingLabels())}
            />
          )}
        </p>
        {chart && (
          <div class="finding-chart">
            <Curve section={{ type: 'curve', ...chart }} name={chart.series[0].label} />
          </div>
        )}
        {symptoms.length > 0 && (
          <ul class="symptoms" aria-label="Symptoms">
            {symptoms.map((symptom) => (
              <FindingItem key={symptom.headline} finding={symptom} />
            ))}
          </ul>
        )}
      </div>
    </li>
  );
}

export function Findings({ findings }: { findings: Finding[] }): JSX.Element {
  return (
    <ol class="findings">
      {groupSymptoms(findings).map(({ finding, symptoms }) => (
        <FindingItem key={finding.headline} finding={finding} symptoms={symptoms} />
      ))}
    </ol>
  );
}
