import type { JSX } from 'preact';
import type { Verdict } from '../../../src/api/comparison';
import { removeImportPaths } from '../../components/frameNames';
import { Prose } from '../../components/Hover';
import { FrameLink } from '../../components/links';

const ICONS: Record<Verdict['outcome'], string> = {
  better: 'pass',
  worse: 'error',
  'trade-off': 'arrow-swap',
  'no-clear-change': 'dash',
};

/** Laid out as a single finding. */
export function VerdictView({ verdict: { outcome, headline, details, frame } }: { verdict: Verdict }): JSX.Element {
  return (
    <ul class="findings">
      <li>
        <span class={`codicon codicon-${ICONS[outcome]} ${outcome}`} aria-hidden="true" />
        <div>
          <p class="finding-headline">
            <Prose text={removeImportPaths(headline)} />
          </p>
          {details.map((sentence) => (
            <p key={sentence}>
              <Prose text={removeImportPaths(sentence)} />
            </p>
          ))}
          <p class="links">{frame && <FrameLink frame={frame} />}</p>
        </div>
      </li>
    </ul>
  );
}
