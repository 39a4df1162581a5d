import { type KeyActions, runKey } from '../components/keyboard';
import { navigateBack, navigateForward } from '../state/history';
import { clearSelection, fitSelection, selectRange, showAll } from '../state/navigation';
import { togglePanelMaximized } from '../state/panel';
import { pickedDetails } from '../state/selection';
import { info } from '../state/session';
import { view } from '../state/view';
import { startMotion, stopMotion } from '../timeline/motion';
import { showHelp } from './Help';
import { findMatch, focusSearch } from './Search';

const TEXT_INPUT_KEYS: KeyActions = {
  'Ctrl+f': focusSearch,
  F3: () => void findMatch(false),
  'Shift+F3': () => void findMatch(true),
};

const GLOBAL_KEYS: KeyActions = {
  '?': showHelp,
  Escape: clearSelection,
  'Alt+ArrowLeft': navigateBack,
  'Alt+ArrowRight': navigateForward,
};

const TIMELINE_KEYS: KeyActions = {
  ...GLOBAL_KEYS,
  ...TEXT_INPUT_KEYS,
  '/': focusSearch,
  '0': showAll,
  f: fitSelection,
  r: () => selectRange(view.value),
  m: () => pickedDetails.value && selectRange(pickedDetails.value.range),
  q: togglePanelMaximized,
};

function onKeyDown(event: KeyboardEvent): void {
  if ((event.target as Element).closest('input, select, dialog')) {
    runKey(event, TEXT_INPUT_KEYS);
  } else if (info.value?.hasTimeline) {
    runKey(event, TIMELINE_KEYS);
    if (!event.defaultPrevented) startMotion(event);
  } else {
    runKey(event, GLOBAL_KEYS);
  }
}

/** Global key bindings. The editor listens on `window`, so these handlers run first. */
export function listenForKeys(): void {
  document.addEventListener('keydown', onKeyDown);
  document.addEventListener('keyup', ({ code }) => stopMotion(code));
  window.addEventListener('blur', () => stopMotion());
}
