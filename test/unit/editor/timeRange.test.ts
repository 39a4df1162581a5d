import { expect, test } from 'vitest';
import { parseTimeRange } from '../../../src/editor/timeRange';
import { formatExactTimestamp } from '../../../src/text/timestamps';
import { parseDuration } from '../../../src/text/units';

test.each([
  ['1.5s-2s', { fromNs: 1.5e9, toNs: 2e9 }],
  ['1.5 – 2', { fromNs: 1.5e9, toNs: 2e9 }],
  ['200ms to 1m30s', { fromNs: 2e8, toNs: 10e9 }],
  ['1.20–1.45 s', { fromNs: 1.2e9, toNs: 1.45e9 }],
  ['100-250ms', { fromNs: 1e8, toNs: 2.5e8 }],
  ['-3s', { fromNs: 0, toNs: 3e9 }],
  ['3s-', { fromNs: 3e9, toNs: 10e9 }],
  ['2s-1s', 'The end must come after the start.'],
  ['11s-12s', 'The trace ends at 10.0 s.'],
  ['soon', expect.stringContaining('such as')],
])('"%s" in a trace of 10 s', (text, expected) => {
  expect(parseTimeRange(text, 10e9)).toEqual(expected);
});

test.each([0, 1, 10e9, 1_200_000_034, 86_399_999_999_999])('an exact timestamp of %d ns reads back', (ns) => {
  expect(parseDuration(formatExactTimestamp(ns))).toBe(ns);
});
