import type { Page, Section } from '../../api/page';
import type { Selection } from '../../api/selection';
import { NONE } from '../../model/table';
import { formatFrame } from '../../text/frames';
import { capitalizeText, formatCount } from '../../text/units';
import type { Analysis } from '../analysis';
import type { Coroutine } from '../coroutine';
import { classifyStack } from '../frames';
import { INDIRECT_GC_HINT } from '../latency/breakdown';
import { createBreakdownBuilder, TYPE_KINDS } from '../latency/instances';
import { createItemLink, createPageLink } from '../links';
import { createStatistics, createTableSection, type PageBuilder, type TabTitle } from '../page';
import { sumByUserLine } from '../profiles/profile';
import { getScopedProfileLinks } from '../profiles/scopedLinks';
import { formatGroupTitle } from '../titles';
import { findListedTypes } from './listedTypes';
import { getTaskTree, MAX_TREE_ROWS } from './tree';

export const getTasksTabTitle: TabTitle = ({ tasks, regions, logs }) =>
  tasks.count + regions.count + logs.count > 0 ? 'Tasks' : undefined;

export const buildTasksPage: PageBuilder = function* (analysis, selection) {
  const { trace } = analysis;
  const formatEmptyMessage = (what: string): string => `No ${what} is in the selection. Clear it to see them all.`;
  const sections: Section[] = [];
  for (const kind of ['taskType', 'regionType'] as const) {
    const { table, noun } = TYPE_KINDS[kind];
    if (trace[table].count === 0) continue;
    const { count, inputCount } = yield* findListedTypes(analysis, selection, table);
    const limit =
      inputCount > count ? ` (the ${formatCount(count)} of ${formatCount(inputCount)} types with the most time)` : '';
    sections.push(createTableSection(capitalizeText(table) + limit, 'types', formatEmptyMessage(noun), { kind }));
  }
  if (trace.logs.count > 0) sections.push(createTableSection('Logs', 'logs', formatEmptyMessage('log')));
  return { title: 'Tasks and regions', sections };
};

function* buildInstancePage(
  analysis: Analysis,
  selection: Selection,
  kind: 'task' | 'region',
  row: number,
): Coroutine<Page> {
  const { trace } = analysis;
  const table = trace[`${kind}s`];
  const name = trace.strings.getText(table.name[row]);
  const title = `${capitalizeText(kind)} ${formatGroupTitle(name)}`;
  const breakdown = yield* (yield* createBreakdownBuilder(trace, `${kind}Type`)).buildBreakdown([row]);
  const frame = sumByUserLine(trace, breakdown.listIndirectGcSamples())[0]?.frame;
  const shown = createStatistics(
    ['Duration', breakdown.totalNs, 'ns'],
    ['Start', Math.max(0, table.startNs[row]), 'time'],
    ['Own GC time', breakdown.directGcNs, 'ns', 'Its time in the GC blocking profile and in GC pauses.'],
    ['Indirect GC', breakdown.indirectGcNs, 'ns', INDIRECT_GC_HINT],
    ['Waker held up at', frame && formatFrame(frame), 'text', undefined, frame && { to: 'source', frame }],
  );
  const sections: Section[] = [
    { type: 'statistics', statistics: shown },
    {
      type: 'bars',
      title: 'Where its time went',
      unit: 'ns',
      bars: [{ label: formatGroupTitle(name), segments: breakdown.createSegments() }],
    },
  ];
  if (table.stack[row])
    sections.push({ type: 'stack', title: 'Began at', frames: classifyStack(trace, table.stack[row]) });
  const parent = table.parent[row];
  const links = [
    { label: 'Show on the timeline', link: createItemLink(trace, kind, row) },
    ...(parent === NONE
      ? []
      : [{ label: kind === 'task' ? 'Parent task' : 'Its task', link: createPageLink('task', { row: parent }) }]),
    { label: `Every ${formatGroupTitle(name)}`, link: createPageLink('latency', { kind: `${kind}Type`, name }) },
    ...(yield* getScopedProfileLinks(analysis, selection, { kind, row, title })),
  ];
  return { title, links, sections };
}

export const buildRegionPage: PageBuilder<{ row: number }> = (analysis, selection, { row }) =>
  buildInstancePage(analysis, selection, 'region', row);

export const buildTaskPage: PageBuilder<{ row: number }> = function* (analysis, selection, { row }) {
  const page = yield* buildInstancePage(analysis, selection, 'task', row);
  const isTruncated = (yield* getTaskTree(analysis.trace, row)).length === MAX_TREE_ROWS;
  const treeTitle = isTruncated ? `Task tree (its first ${formatCount(MAX_TREE_ROWS)} rows)` : 'Task tree';
  const tables = [
    createTableSection(treeTitle, 'taskTree', '', { row }),
    createTableSection('Logs', 'logs', 'This task logged nothing.', { task: row }),
  ];
  return { ...page, sections: page.sections.toSpliced(2, 0, ...tables) };
};
