import { type Stats, unwatchFile, watchFile } from 'node:fs';

/** Longer than the one second for which a running Go tracer may buffer events. */
const DEBOUNCE_MS = 1500;

/**
 * Calls `onSettled` once the file has changed and then stayed unchanged for `DEBOUNCE_MS`. It polls, because VS Code's
 * watchers miss excluded directories and network drives.
 */
export function watchChanges(path: string, onSettled: (change: 'rewritten' | 'deleted') => void): { dispose(): void } {
  let timer: NodeJS.Timeout | undefined;
  const onChange = (now: Stats, before: Stats): void => {
    if (now.mtimeMs === before.mtimeMs && now.size === before.size && now.ino === before.ino) return;
    clearTimeout(timer);
    timer = setTimeout(onSettled, DEBOUNCE_MS, now.isFile() ? 'rewritten' : 'deleted');
  };
  watchFile(path, { interval: DEBOUNCE_MS / 5, persistent: false }, onChange);
  return {
    dispose(): void {
      clearTimeout(timer);
      unwatchFile(path, onChange);
    },
  };
}
