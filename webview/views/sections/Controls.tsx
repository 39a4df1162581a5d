import type { JSX } from 'preact';
import type { Section } from '../../../src/api/page';
import { Button, CopyButton } from '../../components/controls';
import { sendUserRequest } from '../../host/engine';
import { replacePage } from '../../state/navigation';
import { canRerun } from '../../state/session';

export function Controls({ section }: { section: Section & { type: 'controls' } }): JSX.Element {
  return (
    <div class="page-controls">
      {section.controls.map(({ label, options }) => (
        <label key={label}>
          <span class="muted">{label}</span>
          <select
            value={options.findIndex(({ chosen }) => chosen)}
            onChange={(event) => replacePage(options[event.currentTarget.selectedIndex].link)}
          >
            {options.map((option, index) => (
              <option key={option.label} value={index}>
                {option.label}
              </option>
            ))}
          </select>
        </label>
      ))}
    </div>
  );
}

export function Settings({ section: { text, settings } }: { section: Section & { type: 'settings' } }): JSX.Element {
  const rerun = (): void => void sendUserRequest('rerunWithSettings', settings);
  return (
    <div class="page-controls">
      <code>{text}</code>
      <CopyButton label="Copy" text={text} />
      {canRerun.value && <Button onClick={rerun}>Rerun with these and compare</Button>}
    </div>
  );
}
