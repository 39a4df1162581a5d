import { batch, effect } from '@preact/signals';
import type { LoadState, OpenOptions } from '../../src/api/info';
import { host } from '../host/connection';
import { lastRequestError, sendUserRequest } from '../host/engine';
import { getErrorMessage } from '../host/query';
import { clearHistory } from './history';
import { followLink } from './navigation';
import { breadcrumbsByTab, panelFraction } from './panel';
import { createPersistedSignal } from './persistedSignal';
import { chosenRange, pickedItem, scope, selection } from './selection';
import { canRerun, fileName, isFileDeleted, isReady, loadState, openOptions, traceVersion } from './session';
import { updateLanes, zoomedRange } from './view';

/** The profile needs this much of the height to show its table and flame graph under its summary. */
const PROFILE_PANEL_FRACTION = 0.6;

/** Of the file that the saved rows refer to. */
const savedFingerprint = createPersistedSignal<string | undefined>('fingerprint', undefined);

/** Clears all state that holds a row index. Times, names and identities remain valid after a reload. */
function resetRowReferences(): void {
  pickedItem.value = undefined;
  if (scope.value && 'row' in scope.value && !scope.value.identity) scope.value = undefined;
  breadcrumbsByTab.value = {};
  lastRequestError.value = undefined;
  clearHistory();
}

/** A new time window resets the zoom. Another recording also resets the selection and the lanes. */
function resetViewPosition(before: OpenOptions, after: OpenOptions): void {
  const isOtherRecording = before.part !== after.part || before.entry !== after.entry;
  if (isOtherRecording || JSON.stringify(before.window) !== JSON.stringify(after.window)) zoomedRange.value = undefined;
  if (!isOtherRecording) return;
  chosenRange.value = undefined;
  scope.value = undefined;
  updateLanes({ toggled: [], pinned: [] });
}

function applyLoadState(state: LoadState, options: OpenOptions, isNewLoad: boolean): void {
  const { load, revision } = traceVersion.value;
  batch(() => {
    if (isNewLoad) resetRowReferences();
    resetViewPosition(openOptions.value ?? options, options);
    loadState.value = state;
    openOptions.value = options;
    traceVersion.value = { load: isNewLoad ? load + 1 : load, revision: revision + 1 };
  });
}

/** Registers the notification handlers and sends `attach` to the extension host. */
export function attachToEditor(): void {
  let knownLoad: number | undefined;
  host.onNotification('loadState', ({ state, options, load, fingerprint, isDeleted }) => {
    isFileDeleted.value = isDeleted;
    // The file may have been rewritten while the window was closed.
    const isRewritten = fingerprint !== undefined && fingerprint !== (savedFingerprint.value ?? fingerprint);
    applyLoadState(state, options, isRewritten || (knownLoad !== undefined && load !== knownLoad));
    savedFingerprint.value = fingerprint ?? savedFingerprint.value;
    knownLoad = load;
  });
  host.onNotification('follow', (link) => {
    if (link.to === 'profile') panelFraction.value = Math.max(panelFraction.value, PROFILE_PANEL_FRACTION);
    followLink(link);
  });
  host.sendRequest('attach', { options: openOptions.value }).then(
    (attached) => {
      fileName.value = attached.fileName;
      canRerun.value = attached.canRerun;
      if (knownLoad === undefined) applyLoadState(attached.state, attached.options, false);
    },
    (error) => {
      loadState.value = { phase: 'failed', message: getErrorMessage(error) };
    },
  );
  effect(() => {
    if (isReady.value) void sendUserRequest('selectionChanged', { selection: selection.value });
  });
}
