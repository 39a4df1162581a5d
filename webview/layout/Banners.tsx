import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { TraceInfo } from '../../src/api/info';
import { formatRange } from '../../src/text/timestamps';
import { formatDuration } from '../../src/text/units';
import { Button, Icon, IconButton } from '../components/controls';
import { lastRequestError } from '../host/engine';
import { reopenTrace, setScope } from '../state/navigation';
import { clampRange, getLengthNs, moveRange } from '../state/ranges';
import { resolvedReferences } from '../state/references';
import { fileName, info, isFileDeleted, isWindowed } from '../state/session';
import { updateLanes } from '../state/view';

interface BannerProps {
  kind: 'info' | 'warning' | 'error';
  lines: string[];
  children?: ComponentChildren;
}

function Banner({ kind, lines, children }: BannerProps): JSX.Element {
  return (
    <div class={`banner ${kind}`} role={kind === 'info' ? undefined : 'alert'}>
      <Icon name={kind} />
      <div class="lines">
        {lines.map((line) => (
          <p key={line}>{line}</p>
        ))}
      </div>
      {children}
    </div>
  );
}

function WindowBanner({ trace }: { trace: TraceInfo }): JSX.Element {
  const { range, durationNs, overBudget, overHeapLimit, hasPendingIntervals } = trace;
  const moveWindow = (windows: number): void =>
    reopenTrace({
      window: clampRange(moveRange(range, windows * getLengthNs(range)), { fromNs: 0, toNs: durationNs }),
    });
  const showing = `${formatRange(range)} of ${formatDuration(durationNs)}`;
  const limit = overHeapLimit ? 'the limit on collections' : 'the memory budget';
  const reason = overBudget ? `Only ${showing} fits ${limit}.` : `Showing ${showing}.`;
  const pending = hasPendingIntervals ? ' Tasks and regions that cross its edges are still being read.' : '';
  return (
    <Banner kind="info" lines={[`${reason} Drag on the overview to move it.${pending}`]}>
      <IconButton
        icon="chevron-left"
        label="Load the part before"
        disabled={range.fromNs <= 0}
        onClick={() => moveWindow(-1)}
      />
      <IconButton
        icon="chevron-right"
        label="Load the part after"
        disabled={range.toNs >= durationNs}
        onClick={() => moveWindow(1)}
      />
      {!overBudget && (
        <Button kind="text" onClick={() => reopenTrace({ window: undefined })}>
          Load all
        </Button>
      )}
    </Banner>
  );
}

/** The scope and the pins are kept, since another window of the file may hold them again. */
function MissingReferenceBanners(): JSX.Element | null {
  if (!resolvedReferences.value) return null;
  const { scope, isScopeMissing, pinned, missingPins } = resolvedReferences.value;
  const where = isWindowed.value ? 'the loaded time range' : 'this recording';
  const unpinMissing = (): void =>
    updateLanes({ pinned: pinned.filter((key) => !missingPins.some((pin) => pin.key === key)) });
  return (
    <>
      {isScopeMissing && (
        <Banner kind="warning" lines={[`The views are limited to ${scope?.title}, which is not in ${where}.`]}>
          <Button kind="text" onClick={() => setScope(undefined)}>
            Remove the limit
          </Button>
        </Banner>
      )}
      {missingPins.length > 0 && (
        <Banner
          kind="info"
          lines={[`Pinned, but not in ${where}: ${missingPins.map(({ title }) => title).join(', ')}.`]}
        >
          <Button kind="text" onClick={unpinMissing}>
            Unpin
          </Button>
        </Banner>
      )}
    </>
  );
}

export function Banners(): JSX.Element {
  const trace = info.value;
  const [dismissed, setDismissed] = useState('');
  const warnings = trace?.warnings ?? [];
  const dismissError = (): void => {
    lastRequestError.value = undefined;
  };
  return (
    <>
      {warnings.length > 0 && warnings.join() !== dismissed && (
        <Banner kind="warning" lines={warnings}>
          <IconButton icon="close" label="Dismiss the problems" onClick={() => setDismissed(warnings.join())} />
        </Banner>
      )}
      {trace && isFileDeleted.value && (
        <Banner
          kind="warning"
          lines={[`${fileName.value} was deleted or moved. This copy in memory is lost when the tab closes.`]}
        />
      )}
      {trace && isWindowed.value && <WindowBanner trace={trace} />}
      <MissingReferenceBanners />
      {lastRequestError.value && (
        <Banner kind="error" lines={[lastRequestError.value]}>
          <IconButton icon="close" label="Dismiss the error" onClick={dismissError} />
        </Banner>
      )}
    </>
  );
}
