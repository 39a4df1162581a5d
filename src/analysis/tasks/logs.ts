/** The table of what the program logged. */

import type { Link } from '../../api/link';
import type { Cell } from '../../api/page';
import type { Selection } from '../../api/selection';
import { NONE } from '../../model/table';
import { capitalizeText } from '../../text/units';
import type { Analysis } from '../analysis';
import { type Coroutine, wrapResult } from '../coroutine';
import { createFrameCell, findUserFrame } from '../frames';
import { groupRowsByTask, selectRows } from '../indexes/grouping';
import { createItemLink, createPageLink } from '../links';
import { findMarkerRows } from '../profiles/samples';
import { createScopeFilter } from '../selection/scope';
import { createLazyTable, defineField, type Field, type TableBuilder } from '../tables/table';
import { findMatchingLogs } from '../timeline/textMatch';
import { formatGroupTitle } from '../titles';
import { rankNames } from '../tracks/tables';
import { getRuntime } from '../traits';
import { createTrackCell, getTrackId } from './tables';

function* selectLogs(analysis: Analysis, selection: Selection): Coroutine<Int32Array> {
  const { logs } = analysis.trace;
  const [from, to] = findMarkerRows(logs, analysis.getRange(selection));
  const inScope = yield* createScopeFilter(analysis.trace, selection.scope);
  return yield* selectRows(to, (row) => row >= from && inScope(logs.track[row], logs.timeNs[row]));
}

/** The selection's logs, or all those of one task. */
export const buildLogsTable: TableBuilder<{ task?: number }> = function* (analysis, selection, { task }) {
  const { trace } = analysis;
  const { logs, tasks, strings } = trace;
  const rows =
    task === undefined ? yield* selectLogs(analysis, selection) : (yield* groupRowsByTask(trace, 'logs'))(task);
  const link = (row: number): Link => createItemLink(trace, 'log', row);
  const createTaskCell = (row: number): Cell =>
    row === NONE
      ? { value: null }
      : { value: formatGroupTitle(strings.getText(tasks.name[row])), link: createPageLink('task', { row }) };
  const fields: Field<number>[] = [
    defineField('time', 'Time', 'time', (row) => ({ value: logs.timeNs[row], link: link(row) })),
    defineField('category', 'Category', 'text', (row) => strings.getText(logs.name[row])),
    defineField('message', 'Message', 'text', (row) => logs.getMessage(row), { unsortable: true }),
    defineField('goroutine', capitalizeText(getRuntime(trace).terms.track), 'id', (row) =>
      createTrackCell(trace, logs.track[row]),
    ),
    defineField('task', 'Task', 'text', (row) => createTaskCell(logs.value[row]), { unsortable: true }),
    defineField('line', 'Line', 'text', (row) => createFrameCell(findUserFrame(trace, logs.stack[row])), {
      unsortable: true,
    }),
  ];
  return createLazyTable(rows.length, (index) => rows[index], fields, {
    link,
    sortKey(column) {
      if (column === 'time') return wrapResult((index) => logs.timeNs[rows[index]]);
      if (column === 'goroutine') return wrapResult((index) => getTrackId(trace, logs.track[rows[index]]));
      const ranks = rankNames(trace, () => true);
      return wrapResult((index) => ranks[logs.name[rows[index]]]);
    },
    *filter(text) {
      const holds = yield* findMatchingLogs(trace, text);
      return (index) => holds[rows[index]] > 0;
    },
  });
};
