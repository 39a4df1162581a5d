/** Virtual scrolling in row units, since millions of rows exceed the browser's maximum element height. */
import { clampValue } from '../state/ranges';

export interface RowWindow {
  /** Fractional index of the first visible row. */
  top: number;
  /** Fractional count of visible rows. */
  fitting: number;
  rowCount: number;
}

const FETCH_STEP_ROWS = 32;

export function clampTop({ top, fitting, rowCount }: RowWindow): number {
  return clampValue(top, 0, Math.max(0, rowCount - fitting));
}

/** The nearest scroll position at which the row is fully visible. */
export function getTopForRow({ top, fitting }: RowWindow, row: number): number {
  return Math.min(row, Math.max(top, row + 1 - fitting));
}

export function getVisibleRows({ top, fitting, rowCount }: RowWindow): number[] {
  const first = Math.floor(top);
  return Array.from({ length: Math.min(rowCount, Math.ceil(top + fitting)) - first }, (_, index) => first + index);
}

/** Padded and snapped, so that a short scroll sends no new request. */
export function getRowsToFetch(top: number, fitting: number): { offset: number; limit: number } {
  return {
    offset: Math.max(0, Math.floor(top / FETCH_STEP_ROWS) - 1) * FETCH_STEP_ROWS,
    limit: (Math.ceil(fitting / FETCH_STEP_ROWS) + 3) * FETCH_STEP_ROWS,
  };
}
