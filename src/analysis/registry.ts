/** The pages, tabs and tables that every runtime shares. A plugin adds its own. */

import * as z from 'zod';
import { allocationGroupingSchema } from '../api/allocations';
import { basisOptionsSchema } from '../api/comparison';
import { RequestError } from '../api/errors';
import { waitsArgsSchema } from '../api/page';
import { profileQuerySchema } from '../api/profile';
import { typeRefSchema } from '../api/records';
import { rowSchema } from '../api/selection';
import type { Trace } from '../model/trace';
import { buildAllocationsPage, buildAllocationsTable, getAllocationsTabTitle } from './allocations/page';
import {
  buildCompareFunctionsTable,
  buildCompareMetricsTable,
  buildComparePage,
  getCompareTabTitle,
} from './compare/page';
import { memoizeByOwner } from './coroutine';
import { buildFindingsPage } from './findings/findings';
import { buildGcPage, getGcTabTitle } from './gc/page';
import { buildCyclesTable, buildPausesTable } from './gc/tables';
import { buildIndirectLinesTable, buildLatencyPage, buildLatencyPartsTable, getLatencyTabTitle } from './latency/page';
import { rowArgsSchema, withArgs } from './page';
import type { RuntimePlugin, Views } from './plugin';
import { getPlugin } from './plugin';
import { buildProfileTable } from './profiles/profile';
import { buildSummaryPage } from './summary';
import { buildLogsTable } from './tasks/logs';
import { buildRegionPage, buildTaskPage, buildTasksPage, getTasksTabTitle } from './tasks/pages';
import { buildInstancesTable, buildTypesTable } from './tasks/tables';
import { buildTaskTreeTable } from './tasks/tree';
import { buildBlockedPage, buildBlockedTable, buildBlockedWaitsTable } from './tracks/blocked';
import { buildGroupsTable } from './tracks/groups';
import { buildLockLinesTable, buildLocksPage } from './tracks/locks';
import { buildGroupPage, buildTrackPage, buildTracksPage, getTracksTabTitle } from './tracks/pages';
import { buildTracksTable } from './tracks/tables';
import { buildWaitsPage, buildWaitsTable } from './tracks/waits';

const optionalString = z.string().optional();
const optionalNumber = z.number().optional();
const allocationArgs = z.object({ by: allocationGroupingSchema });
const blockedArgs = z.object({ site: rowSchema });
const compareFunctionArgs = basisOptionsSchema.extend({ by: z.literal('allocation').optional() });
const latencyArgs = typeRefSchema.extend({ slowestCount: optionalNumber });
const intervalKind = z.enum(['taskType', 'regionType']);

const SHARED_VIEWS: Views = {
  tabs: [
    { name: 'findings', order: 10, getTitle: () => 'Findings' },
    { name: 'gc', order: 20, getTitle: getGcTabTitle },
    { name: 'allocations', order: 35, getTitle: getAllocationsTabTitle },
    { name: 'tracks', order: 40, getTitle: getTracksTabTitle },
    { name: 'tasks', order: 50, getTitle: getTasksTabTitle },
    { name: 'latency', order: 60, getTitle: getLatencyTabTitle },
    { name: 'compare', order: 70, getTitle: getCompareTabTitle },
  ],
  pages: {
    summary: buildSummaryPage,
    findings: buildFindingsPage,
    gc: buildGcPage,
    allocations: withArgs(allocationArgs.partial(), buildAllocationsPage),
    tracks: buildTracksPage,
    group: withArgs(z.object({ name: z.string() }), buildGroupPage),
    track: withArgs(rowArgsSchema, buildTrackPage),
    blocked: withArgs(blockedArgs, buildBlockedPage),
    waits: withArgs(waitsArgsSchema, buildWaitsPage),
    locks: buildLocksPage,
    tasks: buildTasksPage,
    task: withArgs(rowArgsSchema, buildTaskPage),
    region: withArgs(rowArgsSchema, buildRegionPage),
    latency: withArgs(latencyArgs.partial(), buildLatencyPage),
    compare: withArgs(basisOptionsSchema, buildComparePage),
  },
  tables: {
    profile: withArgs(profileQuerySchema, buildProfileTable),
    cycles: withArgs(z.object({ function: optionalString, line: optionalNumber }), buildCyclesTable),
    allocations: withArgs(allocationArgs, buildAllocationsTable),
    pauses: buildPausesTable,
    groups: buildGroupsTable,
    tracks: withArgs(z.object({ group: optionalString }), buildTracksTable),
    blocked: buildBlockedTable,
    blockedWaits: withArgs(blockedArgs, buildBlockedWaitsTable),
    waits: withArgs(waitsArgsSchema, buildWaitsTable),
    lockLines: buildLockLinesTable,
    types: withArgs(z.object({ kind: intervalKind }), buildTypesTable),
    instances: withArgs(
      z.object({ kind: intervalKind.or(z.literal('request')), name: z.string() }),
      buildInstancesTable,
    ),
    logs: withArgs(z.object({ task: optionalNumber }), buildLogsTable),
    taskTree: withArgs(rowArgsSchema, buildTaskTreeTable),
    latencyParts: withArgs(latencyArgs, buildLatencyPartsTable),
    indirectLines: withArgs(latencyArgs, buildIndirectLinesTable),
    compareMetrics: withArgs(basisOptionsSchema, buildCompareMetricsTable),
    compareFunctions: withArgs(compareFunctionArgs, buildCompareFunctionsTable),
  },
};

export const getViews = memoizeByOwner(
  (plugin: RuntimePlugin): Views => ({
    tabs: [...SHARED_VIEWS.tabs, ...(plugin.views?.tabs ?? [])].sort((a, b) => a.order - b.order),
    pages: { ...SHARED_VIEWS.pages, ...plugin.views?.pages },
    tables: { ...SHARED_VIEWS.tables, ...plugin.views?.tables },
  }),
);

export function findView<Kind extends 'pages' | 'tables'>(trace: Trace, kind: Kind, name: string): Views[Kind][string] {
  const views = getViews(getPlugin(trace))[kind];
  if (!Object.hasOwn(views, name))
    throw new RequestError('not-found', `Expected one of the ${kind} ${Object.keys(views).join(', ')}; got "${name}".`);
  return views[name] as Views[Kind][string];
}
