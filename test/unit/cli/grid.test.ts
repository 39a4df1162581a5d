import { expect, test } from 'vitest';
import { renderGrid } from '../../../src/cli/grid';

const LONG_FRAME = `${'example.com/module/'.repeat(6)}render (page.go:12)`;
const ROWS = [
  ['Function', 'Time', 'Count', 'Longest wait'],
  ['main', '1 s', '2', '3 ms'],
  [LONG_FRAME, '4 s', '5', '6 ms'],
];
const isNumeric = (column) => column > 0;

test('a narrow terminal keeps the file and line, and says which columns it drops', () => {
  expect(renderGrid(ROWS, isNumeric, 40)).toEqual([
    'Function              Time  Count',
    'main                   1 s      2',
    '…render (page.go:12)   4 s      5',
    '… and 1 more column (widen the terminal, or pipe the output)',
  ]);
});

test('a pipe gets every cell whole, and one long cell does not pad the other rows to its length', () => {
  const lines = renderGrid(ROWS, isNumeric);
  expect(lines[2]).toMatch(new RegExp(`^${RegExp.escape(LONG_FRAME)} +4 s +5 +6 ms$`));
  expect(lines[1].length).toBeLessThan(LONG_FRAME.length);
});
