import type { TimeRange } from '../../src/api/selection';
import { getLengthNs } from '../state/ranges';

/** How much more than the view is fetched on each side. */
const PADDING = 0.25;

/** Equal buckets of time, in which the engine aggregates a lane. */
export interface Grid extends TimeRange {
  bucketNs: number;
}

/** A power of two, so that it is stable under a small zoom. A bucket is 1 to 2 pixels wide. */
function getBucketNs(view: TimeRange, widthPx: number): number {
  return Math.max(1, 2 ** Math.ceil(Math.log2(getLengthNs(view) / widthPx)));
}

/** What to fetch for a view: padded and snapped, so that a small pan costs nothing and buckets do not alias. */
export function createGrid(view: TimeRange, widthPx: number, loaded: TimeRange): Grid {
  const bucketNs = getBucketNs(view, widthPx);
  const paddingNs = getLengthNs(view) * PADDING;
  return {
    bucketNs,
    fromNs: Math.floor(Math.max(loaded.fromNs, view.fromNs - paddingNs) / bucketNs) * bucketNs,
    toNs: Math.ceil(Math.min(loaded.toNs, view.toNs + paddingNs) / bucketNs) * bucketNs,
  };
}

export function containsView(grid: Grid, view: TimeRange, widthPx: number): boolean {
  return grid.bucketNs === getBucketNs(view, widthPx) && grid.fromNs <= view.fromNs && grid.toNs >= view.toNs;
}

export function countBuckets(grid: Grid): number {
  return Math.round(getLengthNs(grid) / grid.bucketNs);
}

export function getBucketAt(grid: Grid, timeNs: number): number {
  return Math.floor((timeNs - grid.fromNs) / grid.bucketNs);
}
