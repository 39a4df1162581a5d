import { EventEmitter } from 'node:events';
import { afterEach, expect, test, vi } from 'vitest';
import { watchChanges } from '../../../src/editor/fileWatcher';

const polls = new EventEmitter();
vi.mock('node:fs', () => ({
  watchFile: (path, _, listener) => polls.on(path, listener),
  unwatchFile: (path, listener) => polls.off(path, listener),
}));
afterEach(() => vi.useRealTimers());

test('a rewrite is reported once, after the debounce interval, and so is a deletion', () => {
  vi.useFakeTimers();
  const onSettled = vi.fn();
  const watcher = watchChanges('trace.out', onSettled);
  const createStats = (size) => ({ size, mtimeMs: size, ino: 1, isFile: () => size > 0 });
  for (let size = 2; size < 6; size++) {
    polls.emit('trace.out', createStats(size), createStats(size - 1));
    vi.advanceTimersByTime(1100);
  }
  expect(onSettled).not.toHaveBeenCalled();
  vi.runAllTimers();
  expect(onSettled.mock.calls).toEqual([['rewritten']]);

  polls.emit('trace.out', createStats(0), createStats(5));
  vi.runAllTimers();
  polls.emit('trace.out', createStats(9), createStats(0));
  watcher.dispose();
  vi.runAllTimers();
  expect(onSettled.mock.calls).toEqual([['rewritten'], ['deleted']]);
});
