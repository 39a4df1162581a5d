import type { TimeRange } from '../api/selection';

export function getLengthNs(range: TimeRange): number {
  return range.toNs - range.fromNs;
}

export function clampNs(ns: number, lowNs: number, highNs: number): number {
  return Math.max(lowNs, Math.min(highNs, ns));
}

export function getOverlapNs(startNs: number, endNs: number, range: TimeRange): number {
  return Math.max(0, Math.min(endNs, range.toNs) - Math.max(startNs, range.fromNs));
}

/** Whether an interval counts in the range. One of no length does; one that only touches an edge does not. */
export function overlapsRange(startNs: number, endNs: number, range: TimeRange): boolean {
  if (startNs === endNs) return startNs >= range.fromNs && startNs <= range.toNs;
  return startNs < range.toNs && endNs > range.fromNs;
}

export function filterOverlapping<T extends { startNs: number; endNs: number }>(intervals: T[], range: TimeRange): T[] {
  return intervals.filter(({ startNs, endNs }) => overlapsRange(startNs, endNs, range));
}

export interface TimeColumns {
  count: number;
  startNs: Float64Array;
  endNs: Float64Array;
}

/** `filterOverlapping` for columns. With `mask`, only its rows. */
export function listOverlappingRows(
  { count, startNs, endNs }: TimeColumns,
  range: TimeRange,
  mask?: Uint8Array,
): Int32Array {
  const rows = new Int32Array(count);
  let size = 0;
  for (let row = 0; row < count; row++)
    if (mask?.[row] !== 0 && overlapsRange(startNs[row], endNs[row], range)) rows[size++] = row;
  return rows.subarray(0, size);
}

export function sumBy<T>(items: Iterable<T>, amount: (item: T) => number): number {
  // An iterator costs several times as much for each item.
  if (Array.isArray(items)) return items.reduce((sum, item) => sum + amount(item), 0);
  let sum = 0;
  for (const item of items) sum += amount(item);
  return sum;
}

/** Returns 0 if the divisor is 0. */
export function divideOrZero(part: number, whole: number): number {
  return whole > 0 ? part / whole : 0;
}

/** The selected time of a span, or -1 if it does not count. It agrees with `overlapsRange`, and suits hot loops. */
export function clipSpanNs(startNs: number, endNs: number, fromNs: number, toNs: number): number {
  if (startNs > fromNs && endNs < toNs) return endNs - startNs;
  const clippedNs = Math.min(endNs, toNs) - Math.max(startNs, fromNs);
  return clippedNs > 0 || (clippedNs === 0 && startNs === endNs) ? clippedNs : -1;
}
