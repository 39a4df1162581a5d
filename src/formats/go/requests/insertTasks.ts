import { BEFORE_TRACE } from '../../../model/intervals';
import { createRowSequence, NONE } from '../../../model/table';
import type { TaskTable } from '../../../model/tasks';
import type { Trace } from '../../../model/trace';

/** Merges `added`, which is in any order and has no parents, into `trace.tasks`, and renumbers the references to those. */
export function insertTasks({ tasks, regions, logs }: Trace, added: TaskTable): void {
  const order = createRowSequence(added.count);
  order.sort((a, b) => added.startNs[a] - added.startNs[b] || 0);
  const newRows = new Int32Array(tasks.count);
  let ownRow = tasks.count - 1;
  // This only reserves the rows, in columns that are wide enough.
  for (const row of order) tasks.add(0, added.name[row], added.stack[row], NONE, NONE, 0);

  // From the end, so that no row is overwritten before it has moved.
  for (let target = tasks.count - 1, index = order.length - 1; target >= 0; target--) {
    // A task that began before the trace may be at any row, so it gives no bound for those before it.
    const isOwn =
      index < 0 || tasks.startNs[ownRow] === BEFORE_TRACE || tasks.startNs[ownRow] > added.startNs[order[index]];
    if (isOwn) newRows[ownRow] = target;
    tasks.copyRow(isOwn ? tasks : added, isOwn ? ownRow-- : order[index--], target);
  }

  const references = [
    tasks.parent.subarray(0, tasks.count),
    regions.parent.subarray(0, regions.count),
    logs.value.subarray(0, logs.count),
  ];
  for (const column of references) {
    for (let row = 0; row < column.length; row++) if (column[row] !== NONE) column[row] = newRows[column[row]];
  }
}
