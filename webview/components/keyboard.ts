export type KeyActions = Record<string, (() => void) | undefined>;

/** "f", "ArrowUp", "Shift+Enter", "Ctrl+f". Command counts as Ctrl, and Shift is part of a printed character. */
function formatKeyChord(event: KeyboardEvent): string {
  const isPrintable = event.key.length === 1;
  return [
    event.ctrlKey || event.metaKey ? 'Ctrl+' : '',
    event.altKey ? 'Alt+' : '',
    event.shiftKey && !isPrintable ? 'Shift+' : '',
    isPrintable ? event.key.toLowerCase() : event.key,
  ].join('');
}

/** Runs the key's action, if any, and stops the event from propagating to outer views and the editor. */
export function runKey(event: KeyboardEvent, actions: KeyActions): void {
  const action = actions[formatKeyChord(event)];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

/** The keys that move a cursor through rows. `moveTo` may be given a row beyond either end. */
export function createRowKeyActions(row: number, pageRows: number, moveTo: (row: number) => void): KeyActions {
  return {
    ArrowUp: () => moveTo(row - 1),
    ArrowDown: () => moveTo(row + 1),
    PageUp: () => moveTo(row - Math.floor(pageRows)),
    PageDown: () => moveTo(row + Math.floor(pageRows)),
    Home: () => moveTo(Number.NEGATIVE_INFINITY),
    End: () => moveTo(Number.POSITIVE_INFINITY),
  };
}
