import type { Link } from '../../api/link';
import type { Cell } from '../../api/page';
import type { Distribution } from '../../api/records';
import type { Selection } from '../../api/selection';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { capitalizeText } from '../../text/units';
import { hasAllocationEvents } from '../allocations/events';
import { sumByIntervalType } from '../allocations/intervalTypes';
import type { Analysis } from '../analysis';
import { type Coroutine, memoizeCoroutine, wrapResult } from '../coroutine';
import { getDistribution } from '../distribution';
import { filterRows, sortByStart } from '../indexes/grouping';
import type { Breakdown } from '../latency/breakdown';
import { createBreakdownBuilder, findTypeRows, sortCompleteInstances, TYPE_KINDS } from '../latency/instances';
import { createItemLink, createPageLink } from '../links';
import { createScopeFilter } from '../selection/scope';
import { createLazyTable, createListTable, defineField, type Field, type TableBuilder } from '../tables/table';
import { getOverlapNs, overlapsRange } from '../time';
import { formatGroupTitle } from '../titles';
import { createTrackFilter } from '../tracks/tables';
import { getRuntime } from '../traits';
import { findListedTypes } from './listedTypes';

type IntervalKind = 'taskType' | 'regionType';

export function createTrackCell({ tracks }: Trace, track: number): Cell {
  return track === NONE ? { value: null } : { value: tracks.id[track], link: createPageLink('track', { row: track }) };
}

export function getTrackId({ tracks }: Trace, track: number): number {
  return track === NONE ? Number.NaN : tracks.id[track];
}

/** The type's instances that reach into the selection, complete or not. */
function* listInstances(
  analysis: Analysis,
  selection: Selection,
  kind: IntervalKind | 'request',
  name: string,
): Coroutine<Int32Array> {
  const { trace } = analysis;
  const { table } = TYPE_KINDS[kind];
  const { startNs, endNs, owner } = trace[table];
  const range = analysis.getRange(selection);
  const rows = yield* findTypeRows(trace, { kind, name });
  if (!selection.range && !selection.scope) return rows;
  const inScope = yield* createScopeFilter(trace, selection.scope);
  return yield* filterRows(
    sortByStart(trace[table], rows),
    (row) =>
      overlapsRange(startNs[row], endNs[row], range) && inScope(owner[row], Math.max(range.fromNs, startNs[row])),
  );
}

interface TypeRow {
  kind: IntervalKind;
  name: string;
  count: number;
  complete: Distribution;
}

export const listTypeRows = memoizeCoroutine(
  4,
  function* (analysis: Analysis, selection: Selection, kind: IntervalKind): Coroutine<TypeRow[]> {
    const { trace } = analysis;
    const listed = yield* findListedTypes(analysis, selection, TYPE_KINDS[kind].table);
    const types: TypeRow[] = [];
    for (const id of listed.row.subarray(0, listed.count)) {
      const name = trace.strings.getText(id);
      const count = (yield* listInstances(analysis, selection, kind, name)).length;
      if (count === 0) continue;
      types.push({
        kind,
        name,
        count,
        complete: yield* getDistribution(yield* sortCompleteInstances(analysis, selection, { kind, name })),
      });
    }
    return types;
  },
);

export const buildTypesTable: TableBuilder<{ kind: IntervalKind }> = function* (analysis, selection, { kind }) {
  const link = ({ name }: TypeRow): Link => createPageLink('latency', { kind, name });
  const { trace } = analysis;
  const bytes = hasAllocationEvents(trace)
    ? yield* sumByIntervalType(analysis, selection, TYPE_KINDS[kind].table, 'bytes')
    : undefined;
  return createListTable<TypeRow>(
    yield* listTypeRows(analysis, selection, kind),
    [
      defineField('name', 'Type', 'text', (type) => ({ value: formatGroupTitle(type.name), link: link(type) })),
      defineField('count', 'Count', 'count', ({ count }) => count),
      defineField('complete', 'Complete', 'count', ({ complete }) => complete.count, {
        hint: 'Those that begin and end in the selection. The times are theirs.',
      }),
      defineField('total', 'Total', 'ns', ({ complete }) => complete.totalNs),
      defineField('bytes', 'Allocated', 'bytes', ({ name }) => bytes?.[trace.strings.find(name) ?? NONE]),
      defineField('p50', 'Median', 'ns', ({ complete }) => complete.p50Ns),
      defineField('p90', 'p90', 'ns', ({ complete }) => complete.p90Ns),
      defineField('p99', 'p99', 'ns', ({ complete }) => complete.p99Ns),
      defineField('max', 'Longest', 'ns', ({ complete }) => complete.maxNs),
    ],
    { defaultSortColumn: 'total', link },
  );
};

export const buildInstancesTable: TableBuilder<{ kind: IntervalKind | 'request'; name: string }> = function* (
  analysis,
  selection,
  { kind, name },
) {
  const { trace } = analysis;
  const { noun, table } = TYPE_KINDS[kind];
  const { startNs, endNs, owner } = trace[table];
  const rows = yield* listInstances(analysis, selection, kind, name);
  const breakdowns = yield* createBreakdownBuilder(trace, kind);
  const keys: Record<string, (row: number) => number> = {
    duration: (row) => getOverlapNs(startNs[row], endNs[row], trace.range),
    start: (row) => Math.max(0, startNs[row]),
    goroutine: (row) => getTrackId(trace, owner[row]),
  };
  const isClipped = (row: number): boolean => startNs[row] < trace.range.fromNs || endNs[row] > trace.range.toNs;
  const fields: Field<{ row: number; breakdown: Breakdown }>[] = [
    defineField('duration', 'Duration', 'ns', ({ row }) => ({
      value: keys.duration(row),
      link: createItemLink(trace, noun, row),
    })),
    defineField('start', 'Start', 'time', ({ row }) => keys.start(row)),
    defineField('goroutine', capitalizeText(getRuntime(trace).terms.track), 'id', ({ row }) =>
      createTrackCell(trace, owner[row]),
    ),
    defineField(
      'parts',
      'Time by state',
      'bar',
      ({ breakdown }) => ({ value: breakdown.totalNs, segments: breakdown.createSegments() }),
      { unsortable: true },
    ),
    defineField('gc', 'Own GC time', 'ns', ({ breakdown }) => breakdown.directGcNs, { unsortable: true }),
    defineField('note', 'Note', 'text', ({ row }) => (isClipped(row) ? "cut by the trace's edge" : ''), {
      unsortable: true,
    }),
  ];
  return createLazyTable(
    rows.length,
    (index) => ({ row: rows[index], breakdown: breakdowns.buildDirectBreakdown(rows[index]) }),
    fields,
    {
      defaultSortColumn: 'duration',
      link: ({ row }) => createPageLink(noun, { row }),
      sortKey: (column) => wrapResult((index) => keys[column](rows[index])),
      filter(text) {
        const matches = createTrackFilter(trace, text);
        return wrapResult((index) => owner[rows[index]] !== NONE && matches(owner[rows[index]]));
      },
    },
  );
};
