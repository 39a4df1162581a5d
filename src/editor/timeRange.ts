import type { TimeRange } from '../api/selection';
import { formatDuration, parseDuration } from '../text/units';

const EXAMPLE = 'Give a start and an end, such as 1.5s-2s or 1m-1m30s.';

function parseTimestamp(text: string, defaultUnit: string): number | undefined {
  return parseDuration(/^[\d.]+$/.test(text) ? text + defaultUnit : text);
}

/** Reads "1.5s-2s", where either end may be left out. Returns the range, or a validation message. */
export function parseTimeRange(text: string, durationNs = Number.MAX_SAFE_INTEGER): TimeRange | string {
  const bounds = text.split(/-|–|\.\.|to/).map((end) => end.trim());
  if (bounds.length !== 2) return EXAMPLE;
  // As in "100-250ms", a bare start has the end's unit. Otherwise a bare number is seconds.
  const endUnit = /^[\d.\s]+(\D+)$/.exec(bounds[1])?.[1] ?? 's';
  const fromNs = bounds[0] === '' ? 0 : parseTimestamp(bounds[0], endUnit);
  const toNs = bounds[1] === '' ? durationNs : parseTimestamp(bounds[1], 's');
  if (fromNs === undefined || toNs === undefined) return EXAMPLE;
  if (fromNs >= durationNs) return `The trace ends at ${formatDuration(durationNs)}.`;
  if (toNs <= fromNs) return 'The end must come after the start.';
  return { fromNs, toNs: Math.min(toNs, durationNs) };
}
