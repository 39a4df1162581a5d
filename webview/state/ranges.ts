import type { TimeRange } from '../../src/api/selection';

/** The minimum view length, at which one nanosecond is wide enough to hover over. */
const MIN_VIEW_NS = 10;

export function clampValue(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(highest, value));
}

export function getLengthNs(range: TimeRange): number {
  return range.toNs - range.fromNs;
}

export function getMiddleNs(range: TimeRange): number {
  return (range.fromNs + range.toNs) / 2;
}

export function createRange(oneNs: number, otherNs: number): TimeRange {
  return { fromNs: Math.round(Math.min(oneNs, otherNs)), toNs: Math.round(Math.max(oneNs, otherNs)) };
}

export function moveRange(range: TimeRange, byNs: number): TimeRange {
  return { fromNs: range.fromNs + byNs, toNs: range.toNs + byNs };
}

export function intersectRanges(one: TimeRange, other: TimeRange): TimeRange | undefined {
  const shared = { fromNs: Math.max(one.fromNs, other.fromNs), toNs: Math.min(one.toNs, other.toNs) };
  return getLengthNs(shared) > 0 ? shared : undefined;
}

/** Slides the range into the bounds, and shortens it only if it cannot fit. */
export function clampRange(range: TimeRange, bounds: TimeRange): TimeRange {
  const clampedLengthNs = Math.min(Math.max(getLengthNs(range), MIN_VIEW_NS), getLengthNs(bounds));
  const fromNs = clampValue(range.fromNs, bounds.fromNs, bounds.toNs - clampedLengthNs);
  return { fromNs, toNs: fromNs + clampedLengthNs };
}

/** A factor below 1 zooms in. The anchor stays where it is on screen. */
export function zoomRange(range: TimeRange, factor: number, anchorNs: number): TimeRange {
  const allowed = Math.max(factor, MIN_VIEW_NS / getLengthNs(range));
  return { fromNs: anchorNs - (anchorNs - range.fromNs) * allowed, toNs: anchorNs + (range.toNs - anchorNs) * allowed };
}

/** Adds a margin on each side of a range, including an empty range. */
export function expandWithMargin(range: TimeRange): TimeRange {
  const marginNs = getLengthNs(range) > 0 ? getLengthNs(range) * 0.15 : 50_000;
  return { fromNs: range.fromNs - marginNs, toNs: range.toNs + marginNs };
}

export function convertTimeToPx(timeNs: number, view: TimeRange, widthPx: number): number {
  return ((timeNs - view.fromNs) / getLengthNs(view)) * widthPx;
}

export function convertPxToTime(xPx: number, view: TimeRange, widthPx: number): number {
  return view.fromNs + (xPx / widthPx) * getLengthNs(view);
}
