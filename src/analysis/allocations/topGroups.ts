import { ColorCategory } from '../../api/colorCategory';
import type { Analysis } from '../analysis';
import { type Coroutine, memoizeCoroutine } from '../coroutine';
import { divideOrZero, sumBy } from '../time';
import { getAllocations } from './allocations';

export const GROUP_COLORS = [ColorCategory.Group1, ColorCategory.Group2, ColorCategory.Group3, ColorCategory.Group4];
export const OTHER_GROUPS = { label: 'others', colorCategory: ColorCategory.OtherGroups };

/** Below this fraction of the bytes and of the time paid, a group would not be visible. */
const MIN_FRACTION = 0.01;

/** The rows that deserve a color: those with the largest fraction of the bytes or of the time paid. In their own order. */
export function selectTopRows<Row extends { bytes: number; paidNs: number | null }>(rows: Row[]): Row[] {
  const totalBytes = sumBy(rows, ({ bytes }) => bytes);
  const totalPaidNs = sumBy(rows, ({ paidNs }) => paidNs ?? 0);
  const getFraction = ({ bytes, paidNs }: Row): number =>
    Math.max(divideOrZero(bytes, totalBytes), divideOrZero(paidNs ?? 0, totalPaidNs));
  const topRows = rows
    .filter((row) => getFraction(row) >= MIN_FRACTION)
    .sort((a, b) => getFraction(b) - getFraction(a))
    .slice(0, GROUP_COLORS.length);
  return rows.filter((row) => topRows.includes(row));
}

/** The names of the whole recording's top groups, which have the same color in every view and selection. */
export const listTopGroups = memoizeCoroutine(1, function* (analysis: Analysis): Coroutine<string[]> {
  const { rows } = yield* getAllocations(analysis, { hideTracer: true }, 'group');
  return selectTopRows(rows).map(({ name }) => name);
});
