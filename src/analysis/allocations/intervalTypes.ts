import type { Selection } from '../../api/selection';
import { BEFORE_TRACE, type IntervalTable } from '../../model/intervals';
import { NONE } from '../../model/table';
import { TupleIndex } from '../../model/tupleIndex';
import type { Analysis } from '../analysis';
import { type Coroutine, forEachRow, memoizeCoroutine } from '../coroutine';
import { selectRows } from '../indexes/grouping';
import { getTrackSums } from './events';

function listRowsBeforeTrace({ startNs, count }: IntervalTable): Coroutine<Int32Array> {
  return selectRows(count, (row) => startNs[row] === BEFORE_TRACE);
}

/**
 * The sum of `measure` in each task or region type, by the string id of its name. As in a scope, a task covers the
 * goroutine that began it and its regions on other goroutines, and instances of one type that overlap count once.
 */
export const sumByIntervalType = memoizeCoroutine(
  4,
  function* (
    analysis: Analysis,
    selection: Selection,
    tableName: 'tasks' | 'regions',
    measure: 'bytes' | 'paidNs',
  ): Coroutine<Float64Array> {
    const { trace } = analysis;
    const { tasks, regions } = trace;
    const sums = yield* getTrackSums(analysis, selection, measure);
    const totals = new Float64Array(trace.strings.count);
    // For each pair of a track and a type that has had a non-zero sum, the time up to which it is counted.
    const pairs = new TupleIndex();
    const countedUntilNs: number[] = [];
    const addInterval = ({ owner, startNs, endNs }: IntervalTable, row: number, name: number): void => {
      const track = owner[row];
      const sum = sums.getSum(track, startNs[row], endNs[row]);
      if (sum === 0) return;
      const key = pairs.intern(track, name, 0, 0);
      const untilNs = countedUntilNs[key] ?? Number.NEGATIVE_INFINITY;
      totals[name] += untilNs <= startNs[row] ? sum : sums.getSum(track, untilNs, endNs[row]);
      countedUntilNs[key] = Math.max(untilNs, endNs[row]);
    };
    const table = trace[tableName];
    const addTaskRegion = (row: number): void => {
      const task = regions.parent[row];
      if (task !== NONE && regions.owner[row] !== tasks.owner[task]) addInterval(regions, row, tasks.name[task]);
    };
    const regionCount = tableName === 'tasks' ? regions.count : 0;

    // In order of start: first those that began before the trace, which were added as they ended.
    for (const row of yield* listRowsBeforeTrace(table)) addInterval(table, row, table.name[row]);
    if (regionCount > 0) for (const row of yield* listRowsBeforeTrace(regions)) addTaskRegion(row);
    let [row, regionRow] = [0, 0];
    yield* forEachRow(table.count + regionCount, () => {
      const isRegion =
        row === table.count || (regionRow < regionCount && regions.startNs[regionRow] < table.startNs[row]);
      const startNs = isRegion ? regions.startNs[regionRow++] : table.startNs[row++];
      if (startNs === BEFORE_TRACE) return;
      if (isRegion) addTaskRegion(regionRow - 1);
      else addInterval(table, row - 1, table.name[row - 1]);
    });
    return totals;
  },
);
