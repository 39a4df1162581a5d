import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { TraceInfo } from '../../src/api/info';
import type { TimeRange } from '../../src/api/selection';
import { formatExactTimestamp, formatRange } from '../../src/text/timestamps';
import { Icon, IconButton } from '../components/controls';
import { sendUserRequest } from '../host/engine';
import { canGoBack, canGoForward, navigateBack, navigateForward } from '../state/history';
import { reopenTrace, selectRange, setScope } from '../state/navigation';
import { hideTracer, scope, selectedRange } from '../state/selection';
import { fileName, isReady, openOptions } from '../state/session';
import { showHelp } from './Help';
import { Search } from './Search';

interface ChipProps {
  icon: string;
  text: string;
  /** For the hint, if `text` is rounded. */
  exactText?: string;
  name: string;
  clear(): void;
  children?: ComponentChildren;
}

function Chip({ icon, text, exactText = text, name, clear, children }: ChipProps): JSX.Element {
  const clearAndMoveFocus = (): void => {
    // The focused button is about to be removed, and the focus would fall back to the document.
    document.querySelector<HTMLElement>('.lanes, [role="tab"][aria-selected="true"]')?.focus();
    clear();
  };
  return (
    <span class="chip" data-hint={`Profiles, tables, findings and source hints are limited to ${exactText}`}>
      <Icon name={icon} />
      <span class="clipped">{text}</span>
      {children}
      <IconButton icon="close" label={`Clear the ${name}`} keys="Esc" onClick={clearAndMoveFocus} />
    </span>
  );
}

function RangeChip({ range }: { range: TimeRange }): JSX.Element {
  const [from, to] = [formatExactTimestamp(range.fromNs), formatExactTimestamp(range.toNs)];
  const options = `--from ${from} --to ${to}`;
  const [copiedOptions, setCopiedOptions] = useState('');
  return (
    <Chip
      icon="arrow-both"
      text={formatRange(range)}
      exactText={`${from}–${to}`}
      name="range"
      clear={() => selectRange(undefined)}
    >
      <IconButton
        icon={copiedOptions === options ? 'check' : 'copy'}
        label={`Copy for gclens: ${options}`}
        onClick={() => void navigator.clipboard.writeText(options).then(() => setCopiedOptions(options))}
      />
    </Chip>
  );
}

function Chips(): JSX.Element {
  const [range, currentScope] = [selectedRange.value, scope.value];
  return (
    <div class="chips">
      {range && <RangeChip range={range} />}
      {currentScope && <Chip icon="filter" text={currentScope.title} name="scope" clear={() => setScope(undefined)} />}
    </div>
  );
}

function PartChoice({ info }: { info: TraceInfo }): JSX.Element {
  return (
    <select
      aria-label="Part of the file"
      value={info.part}
      onChange={({ currentTarget }) => reopenTrace({ part: Number(currentTarget.value), window: undefined })}
    >
      {info.recordingTitles.map((title, part) => (
        <option key={part} value={part}>
          {title}
        </option>
      ))}
    </select>
  );
}

function Actions({ info }: { info: TraceInfo }): JSX.Element {
  const isComparing = info.tabs.some(({ page }) => page.name === 'compare');
  return (
    <div class="header-actions">
      {info.hasAllTrackStates && (
        <IconButton
          icon={hideTracer.value ? 'eye-closed' : 'eye'}
          label="Show the tracer’s own goroutines"
          pressed={!hideTracer.value}
          onClick={() => {
            hideTracer.value = !hideTracer.value;
          }}
        />
      )}
      {info.hasTimeline && (
        <IconButton
          icon="watch"
          label="Open time range…"
          onClick={() => sendUserRequest('runCommand', { command: 'openTimeRange' })}
        />
      )}
      {info.isProfileOnly && (
        <IconButton
          icon="diff"
          label="Subtract base profile…"
          onClick={() => sendUserRequest('runCommand', { command: 'subtractBaseProfile' })}
        />
      )}
      {!info.isProfileOnly && (
        <IconButton
          icon="git-compare"
          label={isComparing ? 'Stop comparing' : 'Compare with another recording…'}
          pressed={isComparing || undefined}
          disabled={!isReady.value}
          onClick={() => sendUserRequest('runCommand', { command: isComparing ? 'stopComparing' : 'compare' })}
        />
      )}
      <IconButton icon="question" label="Keys and colours" keys="?" onClick={showHelp} />
    </div>
  );
}

export function Header({ info }: { info: TraceInfo }): JSX.Element {
  const entry = openOptions.value?.entry;
  return (
    <header class="header">
      <IconButton icon="arrow-left" label="Back" keys="Alt+←" disabled={!canGoBack.value} onClick={navigateBack} />
      <IconButton
        icon="arrow-right"
        label="Forward"
        keys="Alt+→"
        disabled={!canGoForward.value}
        onClick={navigateForward}
      />
      <div class="headline" data-hint={`${entry ?? fileName.value}\n${info.headline.join(' · ')}`}>
        <h1 class="clipped">{entry ?? fileName.value}</h1>
        <span class="muted clipped">{info.headline.join(' · ')}</span>
      </div>
      {entry !== undefined && (
        <IconButton
          icon="file-zip"
          label={`Choose another recording in ${fileName.value}`}
          onClick={() => reopenTrace({ entry: undefined, part: undefined, window: undefined })}
        />
      )}
      {info.recordingTitles.length > 1 && <PartChoice info={info} />}
      <Chips />
      {info.hasTimeline && <Search />}
      <Actions info={info} />
    </header>
  );
}
