import type { Trace } from '../../model/trace';
import { capitalizeText } from '../../text/units';
import { type Coroutine, memoizeCoroutine } from '../coroutine';
import { createFrameCell, findUserFrame } from '../frames';
import { groupRowsByTask } from '../indexes/grouping';
import { createItemLink, createPageLink } from '../links';
import { createListTable, defineField, type Field, type TableBuilder } from '../tables/table';
import { getOverlapNs } from '../time';
import { formatGroupTitle } from '../titles';
import { getRuntime } from '../traits';
import { createTrackCell } from './tables';

interface TreeNode {
  kind: 'task' | 'region';
  row: number;
  depth: number;
}

export const MAX_TREE_ROWS = 20_000;

/** A task, with its regions and the tasks under it in order of start. */
export const getTaskTree = memoizeCoroutine(1, function* (trace: Trace, root: number): Coroutine<TreeNode[]> {
  const [getRegions, getChildren] = [yield* groupRowsByTask(trace, 'regions'), yield* groupRowsByTask(trace, 'tasks')];
  const getStartNs = ({ kind, row }: TreeNode): number => Math.max(0, trace[`${kind}s`].startNs[row]);
  const nodes: TreeNode[] = [];
  const pending: TreeNode[] = [{ kind: 'task', row: root, depth: 0 }];
  for (let node = pending.pop(); node && nodes.length < MAX_TREE_ROWS; node = pending.pop()) {
    nodes.push(node);
    if (node.kind === 'region') continue;
    const depth = node.depth + 1;
    const remainingRows = Math.max(0, MAX_TREE_ROWS - nodes.length);
    const under = [
      ...Array.from(
        getRegions(node.row).subarray(0, remainingRows),
        (row): TreeNode => ({ kind: 'region', row, depth: depth + trace.regions.depth[row] }),
      ),
      ...Array.from(
        getChildren(node.row).subarray(0, remainingRows),
        (row): TreeNode => ({ kind: 'task', row, depth }),
      ),
    ];
    for (const child of under.sort((a, b) => getStartNs(a) - getStartNs(b) || a.depth - b.depth).reverse())
      pending.push(child);
  }
  return nodes;
});

export const buildTaskTreeTable: TableBuilder<{ row: number }> = function* ({ trace }, _selection, { row: root }) {
  const getTable = ({ kind }: TreeNode): Trace['regions'] => trace[`${kind}s`];
  const fields: Field<TreeNode>[] = [
    defineField('name', 'Name', 'text', (node) => ({
      value: formatGroupTitle(trace.strings.getText(getTable(node).name[node.row])),
      link: createPageLink(node.kind, { row: node.row }),
    })),
    defineField('kind', 'Kind', 'text', ({ kind }) => kind),
    defineField('start', 'Start', 'time', (node) => Math.max(0, getTable(node).startNs[node.row])),
    defineField('duration', 'Duration', 'ns', (node) =>
      getOverlapNs(getTable(node).startNs[node.row], getTable(node).endNs[node.row], trace.range),
    ),
    defineField('goroutine', capitalizeText(getRuntime(trace).terms.track), 'id', (node) =>
      createTrackCell(trace, getTable(node).owner[node.row]),
    ),
    defineField('line', 'Began at', 'text', (node) =>
      createFrameCell(findUserFrame(trace, getTable(node).stack[node.row])),
    ),
  ];
  return createListTable(
    yield* getTaskTree(trace, root),
    fields.map((column) => ({ ...column, unsortable: true })),
    {
      link: ({ kind, row }) => createItemLink(trace, kind, row),
      depth: ({ depth }) => depth,
    },
  );
};
