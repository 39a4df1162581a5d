import type { ComponentChildren, JSX } from 'preact';
import type { RejectionInfo } from '../../src/api/info';
import { formatPercent } from '../../src/text/units';
import { Button, Icon, Progress } from '../components/controls';
import { sendUserRequest } from '../host/engine';
import { reopenTrace } from '../state/navigation';
import { fileName, loadState, openOptions } from '../state/session';

function Screen({ icon, title, children }: { icon: string; title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="load-screen">
      <h1>
        <Icon name={icon} />
        {title}
      </h1>
      {children}
    </div>
  );
}

export function LoadProgress({ fraction }: { fraction: number }): JSX.Element {
  return (
    <div class="load-progress">
      <div class="track">
        <Progress label="Reading the file" fraction={fraction} />
      </div>
      <span class="muted">{formatPercent(Math.floor(fraction * 100) / 100)}</span>
      <Button onClick={() => sendUserRequest('cancelLoad', null)}>Cancel</Button>
    </div>
  );
}

function Retry({ label, children }: { label: string; children?: ComponentChildren }): JSX.Element {
  const { window, part, entry } = openOptions.value ?? {};
  return (
    <div class="actions">
      <Button kind="primary" onClick={() => reopenTrace({})}>
        {label}
      </Button>
      {(window ?? part ?? entry) !== undefined && (
        <Button onClick={() => reopenTrace({ window: undefined, part: undefined, entry: undefined })}>
          Open the whole file
        </Button>
      )}
      {children}
    </div>
  );
}

function Rejected({ rejection }: { rejection: RejectionInfo }): JSX.Element {
  if (rejection.entries) {
    return (
      <Screen icon="file-zip" title={`Choose a recording in ${fileName.value}`}>
        <div class="entries">
          {rejection.entries.map((entry) => (
            <Button key={entry} kind="text" onClick={() => reopenTrace({ entry })}>
              <Icon name="file" />
              {entry}
            </Button>
          ))}
        </div>
      </Screen>
    );
  }
  return (
    <Screen icon="warning" title={`${fileName.value} cannot be opened`}>
      <p role="alert">{rejection.message}</p>
      <Retry label="Try again">
        {rejection.isText && (
          <Button onClick={() => sendUserRequest('runCommand', { command: 'openAsText' })}>Open as text</Button>
        )}
      </Retry>
    </Screen>
  );
}

/** Fills the editor while there is nothing to draw. */
export function LoadScreen(): JSX.Element | null {
  const state = loadState.value;
  const openPart = (
    <Button onClick={() => sendUserRequest('runCommand', { command: 'openTimeRange' })}>Open time range…</Button>
  );
  switch (state.phase) {
    case 'loading':
      return (
        <Screen icon="pulse" title={`Reading ${fileName.value}`}>
          <LoadProgress fraction={state.fraction} />
        </Screen>
      );
    case 'rejected':
      return <Rejected rejection={state.rejection} />;
    case 'cancelled':
      return (
        <Screen icon="debug-stop" title="Loading was cancelled">
          <p>Load {fileName.value} again, or open just a part of its time, which takes less memory.</p>
          <Retry label="Load again">{openPart}</Retry>
        </Screen>
      );
    case 'failed':
      return (
        <Screen icon="error" title={`${fileName.value} stopped loading`}>
          <p role="alert">{state.message}</p>
          <Retry label="Retry">{openPart}</Retry>
        </Screen>
      );
    case 'ready':
      return null;
  }
}
