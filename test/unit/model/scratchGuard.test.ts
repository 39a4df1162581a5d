import { expect, test } from 'vitest';
import { ScratchGuard } from '../../../src/model/scratchGuard';

test('a second acquire throws and names the buffer', () => {
  const guard = new ScratchGuard('ROWS');
  guard.acquire();
  expect(() => guard.acquire()).toThrow(/ROWS/);
  guard.release();
  expect(() => guard.acquire()).not.toThrow();
});

test('an exception releases the buffer', () => {
  const guard = new ScratchGuard('ROWS');
  expect(() => guard.runExclusive(() => guard.acquire())).toThrow(/second acquire/);
  expect(guard.runExclusive(() => 1)).toBe(1);
});
