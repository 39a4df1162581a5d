/** Navigation history. Following a link or selecting a range pushes an entry; pan and zoom modify the current one. */
import { batch, computed, type Signal, signal } from '@preact/signals';
import { breadcrumbsByTab, chosenTab, profileChoice } from './panel';
import { chosenRange, pickedItem, scope } from './selection';
import { laneChoices, topRow, zoomedRange } from './view';

const MAX_ENTRIES = 100;
const TRACKED_SIGNALS: Signal<unknown>[] = [
  zoomedRange,
  topRow,
  laneChoices,
  chosenRange,
  scope,
  pickedItem,
  chosenTab,
  breadcrumbsByTab,
  profileChoice,
];

type HistoryEntry = unknown[];

const backStack = signal<HistoryEntry[]>([]);
const forwardStack = signal<HistoryEntry[]>([]);

export const canGoBack = computed(() => backStack.value.length > 0);
export const canGoForward = computed(() => forwardStack.value.length > 0);

function captureEntry(): HistoryEntry {
  return TRACKED_SIGNALS.map((tracked) => tracked.peek());
}

/** Makes a change that Back undoes. */
export function pushHistory(change: () => void): void {
  const before = captureEntry();
  batch(change);
  if (JSON.stringify(before) === JSON.stringify(captureEntry())) return;
  backStack.value = [...backStack.value.slice(1 - MAX_ENTRIES), before];
  forwardStack.value = [];
}

function moveInHistory(from: Signal<HistoryEntry[]>, to: Signal<HistoryEntry[]>): void {
  const entry = from.value.at(-1);
  if (!entry) return;
  batch(() => {
    to.value = [...to.value, captureEntry()];
    from.value = from.value.slice(0, -1);
    for (const [index, tracked] of TRACKED_SIGNALS.entries()) tracked.value = entry[index];
  });
}

export function navigateBack(): void {
  moveInHistory(backStack, forwardStack);
}

export function navigateForward(): void {
  moveInHistory(forwardStack, backStack);
}

export function clearHistory(): void {
  backStack.value = [];
  forwardStack.value = [];
}
