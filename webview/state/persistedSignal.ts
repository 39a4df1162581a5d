import { type Signal, signal } from '@preact/signals';
import { webviewApi } from '../host/connection';

const SAVE_INTERVAL_MS = 100;

const saved = webviewApi.getState() ?? {};
let isThrottled = false;
let changed = false;

/** Throttled with a leading call: a hidden tab is destroyed without warning, and a pan changes state every frame. */
function save(): void {
  changed = isThrottled;
  if (isThrottled) return;
  webviewApi.setState(saved);
  isThrottled = true;
  setTimeout(() => {
    isThrottled = false;
    if (changed) save();
  }, SAVE_INTERVAL_MS);
}

/** A signal that survives hiding the tab and reloading the window. Its values must be plain JSON. */
export function createPersistedSignal<T>(key: string, initial: T): Signal<T> {
  const state = signal((saved[key] as T | undefined) ?? initial);
  state.subscribe((value) => {
    if (value === (saved[key] ?? initial)) return;
    saved[key] = value;
    save();
  });
  return state;
}
