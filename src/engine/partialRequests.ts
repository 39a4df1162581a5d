/**
 * A window whose load skipped parts of the file lacks the tasks and regions that cross its edges. These requests do not
 * depend on those, nor return the row of any, so they are answered at once. Any other waits for the rest of the file.
 */
import type { ParamsOf } from '../api/protocol';
import type { ItemRef } from '../api/references';
import type { EngineRequests } from '../api/requests';
import type { Scope, Selection } from '../api/selection';

type Method = keyof EngineRequests;

const PAGES = ['summary', 'findings', 'gc', 'tuning', 'tracks', 'group', 'blocked', 'waits', 'locks'];
const TABLES = [
  'profile',
  'cycles',
  'pauses',
  'tuning',
  'groups',
  'tracks',
  'blocked',
  'blockedWaits',
  'waits',
  'lockLines',
];
const ALLOCATION_GROUPINGS: unknown[] = [undefined, 'group', 'line', 'class'];

/** A log links to its task. */
export function isStableItem({ kind }: ItemRef): boolean {
  return kind !== 'task' && kind !== 'region' && kind !== 'log';
}

function isStableScope(scope: Scope | undefined): boolean {
  return scope === undefined || scope.kind === 'group' || scope.kind === 'track';
}

function hasStableScope({ selection }: { selection: Selection }): boolean {
  return isStableScope(selection.scope);
}

function isStableView({ name, args }: { name: string; args?: Record<string, unknown> }, names: string[]): boolean {
  return name === 'allocations' ? ALLOCATION_GROUPINGS.includes(args?.by) : names.includes(name);
}

const TESTS: { [M in Method]?: true | ((params: ParamsOf<EngineRequests, M>) => boolean) } = {
  open: true,
  overview: true,
  lanes: true,
  locateLane: true,
  viewport: true,
  itemAt: true,
  adjacentItem: true,
  item: ({ item }) => isStableItem(item),
  resolveReferences: ({ scope }) => isStableScope(scope),
  summary: hasStableScope,
  profile: hasStableScope,
  profileCategories: hasStableScope,
  profileRecords: hasStableScope,
  exportProfile: hasStableScope,
  fileCosts: hasStableScope,
  trackRecords: hasStableScope,
  tuning: hasStableScope,
  allocations: (params) => hasStableScope(params) && ALLOCATION_GROUPINGS.includes(params.by),
  page: (params) => hasStableScope(params) && isStableView(params.page, PAGES),
  rows: (params) => hasStableScope(params) && isStableView(params.query.table, TABLES),
};

export function acceptsPartialTrace(method: Method, params: unknown): boolean {
  const test = TESTS[method];
  return test === true || (test?.(params as never) ?? false);
}
