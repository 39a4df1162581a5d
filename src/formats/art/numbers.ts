/** ART's sizes, durations and rates. Each gives undefined for a non-numeric value, such as `inf`, `nan` or an overflow. */

const BYTES_PER_UNIT: Record<string, number> = { B: 1, KB: 2 ** 10, MB: 2 ** 20, GB: 2 ** 30 };
const NS_PER_UNIT: Record<string, number> = { ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9 };
/** ART divides by whole milliseconds, and prints what a division by zero leaves in an integer. */
const MAX_BYTES_PER_SEC = 2 ** 40;

export function parseCount(text = ''): number | undefined {
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

export function parseSize(text = ''): number | undefined {
  const match = /^(\d{1,9})([KMG]?B)$/.exec(text);
  return match ? Number(match[1]) * BYTES_PER_UNIT[match[2]] : undefined;
}

export function parseDuration(text = ''): number | undefined {
  const match = /^(\d{1,12}(?:\.\d{1,9})?)([nuµm]?s)$/.exec(text);
  if (match) return Math.round(Number(match[1]) * NS_PER_UNIT[match[2]]);
  return text === '0' ? 0 : undefined;
}

/** Reads "54MB/s". */
export function parseRate(text = ''): number | undefined {
  const bytes = text.endsWith('/s') ? parseSize(text.slice(0, -2)) : undefined;
  return bytes !== undefined && bytes < MAX_BYTES_PER_SEC ? bytes : undefined;
}
