/** The GC workers tab: how evenly each pause's work was shared, and which phases take the time. */

import type { Coroutine } from '../../analysis/coroutine';
import { listPauseRows } from '../../analysis/indexes/pauseIndex';
import { createItemLink, createPausePageLink } from '../../analysis/links';
import { createStatistics, createTableSection, type PageBuilder, type TabTitle } from '../../analysis/page';
import { createListTable, defineField, type TableBuilder } from '../../analysis/tables/table';
import { getLengthNs, sumBy } from '../../analysis/time';
import type { Link } from '../../api/link';
import type { CurvePoint, Section } from '../../api/page';
import type { TimeRange } from '../../api/selection';
import type { Trace } from '../../model/trace';
import { formatDuration, formatQuantity } from '../../text/units';
import { buildPausePage, HINTS, WORKER_DATA_NOTE } from './pausePage';
import { getPhaseTotals, type PhaseTotal, TREND_POINTS } from './phaseTotals';
import { getEfficiency, getImbalanceNs, listWorkerLoads, type WorkerLoadStats } from './workerLoads';
import { hasWorkerPhases } from './workerPhases';

const TREND_PHASES = 5;
const START_DELAY_HINT =
  'Time in which the work was done, but a worker had yet to start, so that the pause could not end.';

export const getWorkersTabTitle: TabTitle = (trace) => (hasWorkerPhases(trace) ? 'GC workers' : undefined);

interface PauseRow {
  pause: number;
  durationNs: number;
  /** Undefined if the pause has no phases by worker. */
  workerLoad?: WorkerLoadStats;
}

/** Every GC pause that the range touches, each taken whole. */
function* listPauses(trace: Trace, range: TimeRange): Coroutine<PauseRow[]> {
  const workerLoads = new Map(
    (yield* listWorkerLoads(trace, range)).map((workerLoad) => [workerLoad.pause, workerLoad]),
  );
  const { startNs, endNs } = trace.pauses;
  return Array.from(listPauseRows(trace.pauses, range, 'gc'), (pause) => ({
    pause,
    durationNs: endNs[pause] - startNs[pause],
    workerLoad: workerLoads.get(pause),
  }));
}

function describeMissingWorkerData(rows: PauseRow[]): Section[] {
  const missing = rows.filter(({ workerLoad }) => !workerLoad);
  if (missing.length === 0) return [];
  const totalNs = sumBy(missing, ({ durationNs }) => durationNs);
  const maxNs = missing.reduce((ns, { durationNs }) => Math.max(ns, durationNs), 0);
  const text = `The worker figures leave out ${formatQuantity(missing.length, 'pause')} with no worker data: ${formatDuration(totalNs)} in all, and ${formatDuration(maxNs)} at the longest. ${WORKER_DATA_NOTE}`;
  return [{ type: 'note', text }];
}

function createTrendSection(
  trace: Trace,
  range: TimeRange,
  totals: PhaseTotal[],
  workerLoads: WorkerLoadStats[],
): Section {
  const stepNs = (getLengthNs(range) + 1) / TREND_POINTS;
  const pauseCounts = new Float64Array(TREND_POINTS);
  for (const { pause } of workerLoads)
    pauseCounts[Math.floor(Math.max(0, trace.pauses.startNs[pause] - range.fromNs) / stepNs)]++;
  const points = ({ trendNs }: PhaseTotal): CurvePoint[] =>
    [...trendNs].flatMap((ns, point) => {
      const part = { fromNs: range.fromNs + point * stepNs, toNs: range.fromNs + (point + 1) * stepNs };
      const link: Link = { to: 'timeline', range: part };
      return pauseCounts[point] > 0 ? { x: part.fromNs + stepNs / 2, y: ns / pauseCounts[point], link } : [];
    });
  const defaultSortColumn = totals.filter(({ isNested }) => !isNested).slice(0, TREND_PHASES);
  return {
    type: 'curve',
    title: 'Trends',
    hint: 'The time that each of the heaviest phases took in the mean pause, summed over workers.',
    xUnit: 'time',
    yUnit: 'ns',
    series: defaultSortColumn.map((total) => ({ label: total.name, points: points(total) })),
  };
}

export const buildWorkersPage: PageBuilder = function* (analysis, selection) {
  const { trace } = analysis;
  const range = analysis.getRange(selection);
  const rows = yield* listPauses(trace, range);
  if (rows.length === 1) return yield* buildPausePage(analysis, selection, { row: rows[0].pause });
  const workerLoads = yield* listWorkerLoads(trace, range);
  const totals = yield* getPhaseTotals(trace, range);
  const hasStartTimes = workerLoads.some(({ lastToStart }) => lastToStart);
  const summary = createStatistics(
    ['Parallel pauses', workerLoads.length, 'count'],
    ['Parallel efficiency', getEfficiency(workerLoads), 'share', HINTS.efficiency],
    ['Imbalance', sumBy(workerLoads, getImbalanceNs), 'ns', HINTS.imbalance],
    [
      'Lost to late starts',
      hasStartTimes ? sumBy(workerLoads, ({ startDelayNs }) => startDelayNs) : undefined,
      'ns',
      START_DELAY_HINT,
    ],
    ['Idle in Termination', sumBy(workerLoads, ({ terminationNs }) => terminationNs), 'ns', HINTS.termination],
  );
  const none = 'No GC worker ran a phase in this time. Select a longer one.';
  const hasWorkerLoads = workerLoads.length > 0;
  const sections: Section[] = [
    ...(hasWorkerLoads ? [{ type: 'statistics', statistics: summary } as const] : []),
    ...describeMissingWorkerData(rows),
    createTableSection('Pauses', 'balances', none, {}, 'Click one to see its phases, worker by worker.'),
    ...(hasWorkerLoads ? [createTrendSection(trace, range, totals, workerLoads)] : []),
    createTableSection('Phases', 'phaseTotals', none, {}, 'A nested phase is also part of the one around it.'),
  ];
  return { title: 'GC workers', sections };
};

export const buildWorkerLoadTable: TableBuilder = function* (analysis, selection) {
  const { trace } = analysis;
  const { pauses, phaseLanes } = trace;
  const createLink = ({ pause }: PauseRow): Link => createPausePageLink(trace, pause);
  const readFromLoad =
    <T>(read: (workerLoad: WorkerLoadStats) => T) =>
    ({ workerLoad }: PauseRow): T | undefined =>
      workerLoad && read(workerLoad);
  return createListTable<PauseRow>(
    yield* listPauses(trace, analysis.getRange(selection)),
    [
      defineField('gc', 'GC', 'id', (row) => ({
        value: pauses.get(row.pause).collectionId ?? null,
        link: createLink(row),
      })),
      defineField('start', 'Start', 'time', ({ pause }) => pauses.startNs[pause]),
      defineField('duration', 'Pause', 'ns', ({ durationNs }) => durationNs),
      defineField(
        'workers',
        'Workers',
        'count',
        readFromLoad(({ workerCount }) => workerCount),
      ),
      defineField(
        'efficiency',
        'Efficiency',
        'share',
        readFromLoad((workerLoad) => getEfficiency([workerLoad])),
        { hint: HINTS.efficiency },
      ),
      defineField(
        'straggler',
        'Straggler',
        'text',
        readFromLoad(({ straggler }) => phaseLanes[straggler.lane].title),
        {
          hint: HINTS.straggler,
        },
      ),
      defineField(
        'lateStart',
        'Latest start',
        'ns',
        readFromLoad(({ lastToStart }) => lastToStart?.lateStartNs),
        { hint: HINTS.lateStart },
      ),
      defineField('imbalance', 'Imbalance', 'ns', readFromLoad(getImbalanceNs), { hint: HINTS.imbalance }),
      defineField(
        'termination',
        'Termination',
        'ns',
        readFromLoad(({ terminationNs }) => terminationNs),
        { hint: HINTS.termination },
      ),
    ],
    { defaultSortColumn: 'duration', link: createLink },
  );
};

export const buildPhaseTotalsTable: TableBuilder = function* (analysis, selection) {
  const { trace } = analysis;
  return createListTable<PhaseTotal>(
    yield* getPhaseTotals(trace, analysis.getRange(selection)),
    [
      defineField('phase', 'Phase', 'text', ({ name, isNested }) => (isNested ? `${name} (nested)` : name)),
      defineField('total', 'Total', 'ns', ({ ns }) => ns, { hint: 'Summed over workers.' }),
      defineField('count', 'Count', 'count', ({ count }) => count),
      defineField('mean', 'Mean', 'ns', ({ ns, count }) => Math.round(ns / count)),
      defineField('longest', 'Longest', 'ns', (total) => ({
        value: total.longestNs,
        link: createItemLink(trace, 'phase', total.longestRow),
      })),
    ],
    { defaultSortColumn: 'total' },
  );
};
