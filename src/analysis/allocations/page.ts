import type { AllocationGrouping, AllocationRow } from '../../api/allocations';
import type { Link } from '../../api/link';
import type { BarSegment, Section } from '../../api/page';
import type { Selection } from '../../api/selection';
import { MAX_UNUSED_BYTES_PER_CYCLE } from '../../model/heapAllocations';
import type { Trace } from '../../model/trace';
import { formatFileAndLine } from '../../text/frames';
import { capitalizeText, formatPercent } from '../../text/units';
import type { Analysis } from '../analysis';
import type { Coroutine } from '../coroutine';
import { createFrameCell } from '../frames';
import { getGcStatistics } from '../gc/statistics';
import { createPageLink } from '../links';
import { createStatistics, createTableSection, type PageBuilder, type TabTitle } from '../page';
import { getProfileNote } from '../profiles/kinds';
import { createListTable, defineField, type TableBuilder } from '../tables/table';
import { divideOrZero, getLengthNs, sumBy } from '../time';
import { formatGroupTitle } from '../titles';
import { getRuntime } from '../traits';
import { getAllocations, listAllocationGroupings } from './allocations';
import { hasAllocationEvents } from './events';
import { GROUP_COLORS, listTopGroups, OTHER_GROUPS, selectTopRows } from './topGroups';

const CAUSED_HINT = 'Its fraction of the bytes, times all the time that the program lost to the collector.';
const PAID_HINT = 'Its own time in the GC blocking profile.';
const NO_HEAP_PROFILE =
  'A trace says who allocates, but lines need a heap profile. Run "GC Lens: Attach heap profile…", pass --heap, or save one beside the trace as NAME.heap.pprof.';
/** A row is named as the payer only if it pays this many times the fraction that it allocates. */
const MIN_PAYER_RATIO = 2;
const MIN_PAYER_FRACTION = 0.2;

export const getAllocationsTabTitle: TabTitle = (trace) => (hasAllocationEvents(trace) ? 'Allocations' : undefined);

function getGroupingNoun(trace: Trace, by: AllocationGrouping): string {
  return by === 'group' ? getRuntime(trace).terms.track : by;
}

function formatRowTitle({ name, frame }: AllocationRow, by: AllocationGrouping): string {
  return by === 'line' && frame ? `${name} (${formatFileAndLine(frame)})` : formatGroupTitle(name);
}

function formatVerdict(rows: AllocationRow[], by: AllocationGrouping, totalBytes: number): string {
  const totalPaidNs = sumBy(rows, ({ paidNs }) => paidNs ?? 0);
  const getPaidFraction = ({ paidNs }: AllocationRow): number => divideOrZero(paidNs ?? 0, totalPaidNs);
  const describeRow = (row: AllocationRow): string =>
    `${formatRowTitle(row, by)} allocated ${formatPercent(row.bytes / totalBytes)} of the bytes${
      totalPaidNs > 0 ? ` and paid ${formatPercent(getPaidFraction(row))} of the GC time` : ''
    }.`;
  const [payer] = rows
    .slice(1)
    .filter((row) => getPaidFraction(row) >= Math.max(MIN_PAYER_FRACTION, (MIN_PAYER_RATIO * row.bytes) / totalBytes))
    .sort((a, b) => getPaidFraction(b) - getPaidFraction(a));
  return [rows[0], ...(payer ? [payer] : [])].map(describeRow).join(' ');
}

/** Two bars with the same colors in the same order, so that a gap between cause and cost shows as a shift. */
function* createGapSections(analysis: Analysis, selection: Selection, by: AllocationGrouping): Coroutine<Section[]> {
  const { totalBytes, rows } = yield* getAllocations(analysis, selection, by);
  // Tasks and regions nest and need not cover the program, so their rows are not parts of a whole.
  if (!totalBytes || by === 'task' || by === 'region') return [];
  const note: Section = { type: 'note', text: formatVerdict(rows, by, totalBytes) };
  if (!rows.some(({ paidNs }) => paidNs)) return [note];
  const programGroups = by === 'group' ? yield* listTopGroups(analysis) : [];
  const topRows = selectTopRows(rows);
  const freeColors = GROUP_COLORS.filter((_, index) => !topRows.some(({ name }) => name === programGroups[index]));
  const colors = topRows.map(({ name }) => GROUP_COLORS[programGroups.indexOf(name)] ?? freeColors.shift());
  const createSegments = (measure: 'causedNs' | 'paidNs'): BarSegment[] => [
    ...topRows.map((row, index) => ({
      label: formatRowTitle(row, by),
      colorCategory: colors[index],
      value: row[measure] ?? 0,
    })),
    { ...OTHER_GROUPS, value: sumBy(rows, (row) => (topRows.includes(row) ? 0 : (row[measure] ?? 0))) },
  ];
  const bars = [
    { label: 'Caused', segments: createSegments('causedNs') },
    { label: 'Paid', segments: createSegments('paidNs') },
  ];
  const hint = `Caused: ${CAUSED_HINT} Paid: ${PAID_HINT}`;
  return [note, { type: 'bars', title: 'GC time: who caused it, and who paid', hint, unit: 'ns', bars }];
}

function* getOverestimateNote(analysis: Analysis, selection: Selection): Coroutine<string | undefined> {
  const { cycles, allocatedBytes } = yield* getGcStatistics(analysis, selection);
  const unusedBytes = analysis.trace.heapAllocations.count > 0 ? (cycles ?? 0) * MAX_UNUSED_BYTES_PER_CYCLE : 0;
  if (!allocatedBytes || unusedBytes < allocatedBytes / 4) return undefined;
  return 'Collections are so frequent that these figures are too high, by up to several times: each one takes back unused slots that were counted. A heap profile has the true bytes.';
}

export const buildAllocationsPage: PageBuilder<{ by?: AllocationGrouping }> = function* (
  analysis,
  selection,
  { by = 'group' },
) {
  const { trace } = analysis;
  const options = [...new Set([...listAllocationGroupings(trace), 'line' as const])].map((other) => ({
    label: `By ${getGroupingNoun(trace, other)}`,
    link: createPageLink('allocations', other === 'group' ? undefined : { by: other }),
    chosen: other === by,
  }));
  const { totalBytes } = yield* getAllocations(analysis, selection, by);
  const isFromProfile = by === 'line' && trace.pprof !== undefined;
  const seconds = getLengthNs(analysis.getRange(selection)) / 1e9;
  const statistics = createStatistics(
    ['Allocated', totalBytes, 'bytes'],
    ['Rate', totalBytes === null || isFromProfile ? null : divideOrZero(totalBytes, seconds), 'bytesPerSec'],
  );
  const note = isFromProfile ? getProfileNote(trace, 'alloc') : yield* getOverestimateNote(analysis, selection);
  const missing =
    by === 'line' && trace.heapAllocations.count > 0
      ? NO_HEAP_PROFILE
      : `This file does not record allocation by ${getGroupingNoun(trace, by)}.`;
  const sections: Section[] =
    totalBytes === null
      ? [{ type: 'note', text: missing }]
      : [
          { type: 'statistics', statistics },
          ...(note ? [{ type: 'note' as const, text: note }] : []),
          ...(yield* createGapSections(analysis, selection, by)),
          createTableSection(
            `By ${getGroupingNoun(trace, by)}`,
            'allocations',
            `No ${getGroupingNoun(trace, by)} allocated anything in the selection.`,
            { by },
          ),
        ];
  return { title: 'Allocations', sections: [{ type: 'choice', options }, ...sections] };
};

export const buildAllocationsTable: TableBuilder<{ by: AllocationGrouping }> = function* (analysis, selection, { by }) {
  const { trace } = analysis;
  const { totalBytes, rows } = yield* getAllocations(analysis, selection, by);
  const createLink = ({ name, frame }: AllocationRow): Link | undefined => {
    if (by === 'group') return createPageLink('group', { name });
    if (by === 'task' || by === 'region') return createPageLink('latency', { kind: `${by}Type`, name });
    return frame && { to: 'source', frame };
  };
  const getFraction = ({ bytes }: AllocationRow): number => Math.max(0, divideOrZero(bytes, totalBytes ?? 0));
  return createListTable<AllocationRow>(
    rows,
    [
      defineField('name', by === 'group' ? getRuntime(trace).terms.groupKey : capitalizeText(by), 'text', (row) => ({
        value: formatRowTitle(row, by),
        link: createLink(row),
      })),
      defineField('bytes', 'Allocated', 'bytes', (row) => ({ value: row.bytes, heat: getFraction(row) })),
      defineField('share', 'Share', 'share', getFraction),
      defineField('caused', 'GC caused', 'ns', ({ causedNs }) => causedNs, { hint: CAUSED_HINT }),
      defineField('paid', 'GC paid', 'ns', ({ paidNs }) => paidNs, { hint: PAID_HINT }),
      defineField('line', 'Mostly at', 'text', ({ frame }) => createFrameCell(by === 'group' ? frame : undefined), {
        hint: 'From allocation samples or a heap profile. Without those, an estimate from where it assisted, swept and started collections.',
      }),
    ],
    { defaultSortColumn: 'bytes', link: createLink },
  );
};
