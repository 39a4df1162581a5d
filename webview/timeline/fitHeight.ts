import { effect, untracked } from '@preact/signals';
import { panelFraction } from '../state/panel';
import { createPersistedSignal } from '../state/persistedSignal';
import { isReady } from '../state/session';
import { laneQuery, ROW_PX, rowWindow } from './lanes';

/** Enough of the collapsed headings to show that there are more. */
const SHOWN_HEADINGS = 3.5;
/** Space for an expanded group. Without a heading, there is nothing to expand. */
const MIN_ROWS = { withHeadings: 10.5, without: 5 };

const isFitted = createPersistedSignal('isFitted', false);

/** Collapsed headings draw nothing, so once a file is read, the panel takes the height that only they would fill. */
export function fitTimelineHeight(workspace: HTMLElement): () => void {
  return effect(() => {
    const page = laneQuery.response.value?.result;
    if (isFitted.value || !isReady.value || !page || laneQuery.pending.value) return;
    untracked(() => {
      const drawnRows = page.rows.findLastIndex(({ kind }) => kind !== 'heading') + 1;
      const minRows = page.rows.some(({ kind }) => kind === 'heading') ? MIN_ROWS.withHeadings : MIN_ROWS.without;
      const unusedPx = (rowWindow.value.fitting - Math.max(minRows, drawnRows + SHOWN_HEADINGS)) * ROW_PX;
      if (unusedPx > 0) panelFraction.value += unusedPx / workspace.clientHeight;
      isFitted.value = true;
    });
  });
}
