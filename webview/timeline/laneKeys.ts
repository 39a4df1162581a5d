/** The keys that work while the lanes have the focus, and their screen reader announcements. */
import { effect } from '@preact/signals';
import type { TimeRange } from '../../src/api/selection';
import { formatRange } from '../../src/text/timestamps';
import { formatValue } from '../../src/text/units';
import { notifyScreenReader } from '../components/Hover';
import { createRowKeyActions, runKey } from '../components/keyboard';
import { sendUserRequest } from '../host/engine';
import { selectItem, setScope } from '../state/navigation';
import { getMiddleNs, moveRange } from '../state/ranges';
import { pickedDetails, selectedRange } from '../state/selection';
import { setView, toggleLane, view } from '../state/view';
import { cursorRow, getLaneInRow, moveCursorTo, rowWindow } from './lanes';

effect(() => {
  const item = pickedDetails.value;
  if (!item) return;
  const statistics = item.statistics.map(({ label, value, unit }) => `${label} ${formatValue(value, unit)}`);
  notifyScreenReader(`Selected ${[item.title, ...statistics].join(', ')}`);
});

effect(() => {
  if (selectedRange.value) notifyScreenReader(`Selected the range ${formatRange(selectedRange.value)}`);
});

function scrollIntoView(range: TimeRange): void {
  const { fromNs, toNs } = view.value;
  if (range.toNs < fromNs || range.fromNs > toNs)
    setView(moveRange(view.value, range.fromNs - getMiddleNs(view.value)));
}

/** Continues from the selected item, in whichever lane that is, or from the edge of the view. */
async function selectAdjacentItem(backward: boolean): Promise<void> {
  const lane = getLaneInRow(cursorRow.value);
  if (!lane) return;
  const timeNs = pickedDetails.value?.range.fromNs ?? (backward ? view.value.toNs : view.value.fromNs - 1);
  const found = await sendUserRequest('adjacentItem', { lane: lane.id, timeNs, backward });
  if (!found) return notifyScreenReader(`Nothing ${backward ? 'earlier' : 'later'} in this lane`);
  selectItem(found);
  scrollIntoView(found.range);
}

export function onLaneKey(event: KeyboardEvent): void {
  const lane = getLaneInRow(cursorRow.value);
  const setCollapsed = lane?.kind === 'heading' ? (): void => toggleLane('toggled', lane.id) : undefined;
  const isButton = event.target instanceof HTMLButtonElement;
  runKey(event, {
    ...createRowKeyActions(cursorRow.value, rowWindow.value.fitting, moveCursorTo),
    ...(isButton ? {} : { Enter: setCollapsed, ' ': setCollapsed }),
    ArrowLeft: () => void selectAdjacentItem(true),
    ArrowRight: () => void selectAdjacentItem(false),
    p: lane?.pinKey ? (): void => toggleLane('pinned', lane.pinKey ?? '') : undefined,
    l: lane?.scope && ((): void => setScope(lane.scope)),
  });
}
