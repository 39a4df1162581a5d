/** Timestamps on an axis, and ranges of them, with just the digits that tell them apart. */
import type { TimeRange } from '../api/selection';

const UNITS = [
  ['s', 1e9],
  ['ms', 1e6],
  ['µs', 1e3],
  ['ns', 1],
] as const;

function chooseNotation(
  largestNs: number,
  resolutionNs: number,
): { formatDigits: (ns: number) => string; suffix: string } {
  const [suffix, size] = UNITS.find(([, size]) => largestNs >= size) ?? UNITS[3];
  const decimals = Math.max(0, Math.ceil(Math.log10(size / Math.max(1, resolutionNs)) - 1e-9));
  return { formatDigits: (ns) => (ns / size).toFixed(decimals), suffix };
}

/** In the unit that suits `largestNs`, so that the moments of one axis look alike. */
export function formatTimestamp(ns: number, resolutionNs: number, largestNs = ns): string {
  const { formatDigits, suffix } = chooseNotation(largestNs, resolutionNs);
  return `${formatDigits(ns)} ${suffix}`;
}

/** "1.200000034s": `parseDuration` reads it back to the nanosecond. */
export function formatExactTimestamp(ns: number): string {
  return `${(ns / 1e9).toFixed(9).replace(/\.?0+$/, '')}s`;
}

/** "1.200–1.450 s". */
export function formatRange({ fromNs, toNs }: TimeRange): string {
  const { formatDigits, suffix } = chooseNotation(toNs, (toNs - fromNs) / 50);
  return `${formatDigits(fromNs)}–${formatDigits(toNs)} ${suffix}`;
}

/** "14:03:27.512 UTC". In UTC, as the machine that recorded may be anywhere. */
export function formatWallClock(startMs: number, ns: number): string {
  const moment = new Date(startMs + ns / 1e6).toJSON() as string | null;
  return moment ? `${moment.slice(-13, -1)} UTC` : '';
}
