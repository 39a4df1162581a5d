/** The GC workers tab of a log, which has each parallel phase's minimum, maximum and sum, but no worker's own times. */

import { wrapResult } from '../../analysis/coroutine';
import { listPauseRows } from '../../analysis/indexes/pauseIndex';
import { createPausePageLink } from '../../analysis/links';
import { createStatistics, createTableSection, type PageBuilder, type TabTitle } from '../../analysis/page';
import { createListTable, defineField, type TableBuilder } from '../../analysis/tables/table';
import { divideOrZero, sumBy } from '../../analysis/time';
import type { Link } from '../../api/link';
import type { Section } from '../../api/page';
import type { TimeRange } from '../../api/selection';
import { IdMap } from '../../model/idMap';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { WorkerPhaseRole } from '../../model/workerStats';

const HINTS = {
  efficiency:
    "The workers' time in the evacuation task, less Termination, over what they could have done while the slowest ran.",
  termination: 'Time in which workers had run out of work and waited for the rest, summed over workers.',
  spread: "The slowest worker's time less the fastest one's.",
  taskSpread:
    'How much longer the first worker spent in the evacuation task than the last. They end together, so this is about how late the last one started.',
};
const LIMITS_NOTE =
  "A log has each phase's minimum, maximum and sum over the workers, to 0.1 ms. To see which worker was late or slow, record with Flight Recorder.";

interface PauseStats {
  pause: number;
  workerCount: number;
  /** Summed over workers. */
  workingNs: number;
  terminationNs: number;
  /** The slowest worker's time in the evacuation task, times the number of workers. */
  availableNs: number;
  spreadNs: number;
}

interface PhaseStats {
  name: string;
  count: number;
  sumNs: number;
  /** Each summed over pauses. */
  minNs: number;
  maxNs: number;
  workerCount: number;
}

/** By collection id, the row of its pause. G1 has one pause in each collection that has worker statistics. */
function mapPauses({ pauses }: Trace, range: TimeRange): IdMap {
  const rows = new IdMap();
  for (const row of listPauseRows(pauses, range, 'gc')) rows.set(pauses.collectionId[row], row);
  return rows;
}

export function listPauseStats(trace: Trace, range: TimeRange): PauseStats[] {
  const { collectionId, role, workerCount, minNs, maxNs, sumNs, count } = trace.workerStats;
  const pauseRows = mapPauses(trace, range);
  const byPause = new Map<number, PauseStats>();
  for (let row = 0; row < count; row++) {
    const pause = role[row] === WorkerPhaseRole.Work ? NONE : pauseRows.get(collectionId[row]);
    if (pause === NONE) continue;
    const stats = byPause.get(pause) ?? {
      pause,
      workerCount: 0,
      workingNs: 0,
      terminationNs: 0,
      availableNs: 0,
      spreadNs: 0,
    };
    byPause.set(pause, stats);
    if (role[row] === WorkerPhaseRole.Termination) {
      stats.terminationNs += sumNs[row];
      stats.workingNs -= sumNs[row];
    } else {
      stats.workerCount = workerCount[row];
      stats.workingNs += sumNs[row];
      // Each figure is rounded, so the sum may exceed the product.
      stats.availableNs += Math.max(sumNs[row], maxNs[row] * workerCount[row]);
      stats.spreadNs += Math.round(maxNs[row] - minNs[row]);
    }
  }
  return [...byPause.values()].filter(({ availableNs }) => availableNs > 0);
}

export function getStatsEfficiency(pauses: PauseStats[]): number {
  const workingNs = sumBy(pauses, (stats) => Math.max(0, stats.workingNs));
  return divideOrZero(
    workingNs,
    sumBy(pauses, ({ availableNs }) => availableNs),
  );
}

/** With `onlyId`, those of one collection. */
export function listPhaseStats(trace: Trace, range: TimeRange, onlyId?: number): PhaseStats[] {
  const { collectionId, name, role, workerCount, minNs, maxNs, sumNs, count } = trace.workerStats;
  const pauseRows = mapPauses(trace, range);
  const byName = new Map<number, PhaseStats>();
  for (let row = 0; row < count; row++) {
    const id = collectionId[row];
    if (role[row] === WorkerPhaseRole.Total || id !== (onlyId ?? id) || pauseRows.get(id) === NONE) continue;
    const stats = byName.get(name[row]) ?? {
      name: trace.strings.getText(name[row]),
      count: 0,
      sumNs: 0,
      minNs: 0,
      maxNs: 0,
      workerCount: 0,
    };
    byName.set(name[row], stats);
    stats.count++;
    stats.sumNs += sumNs[row];
    stats.minNs += Math.round(minNs[row]);
    stats.maxNs += Math.round(maxNs[row]);
    stats.workerCount = Math.max(stats.workerCount, workerCount[row]);
  }
  return [...byName.values()];
}

export const getWorkerStatsTabTitle: TabTitle = ({ workerStats }) => (workerStats.count > 0 ? 'GC workers' : undefined);

/** For the page of one pause. Undefined if the log has no statistics of it. */
export function createPhaseStatsSection({ pauses, workerStats }: Trace, row: number): Section | undefined {
  return workerStats.collectionId.subarray(0, workerStats.count).includes(pauses.collectionId[row])
    ? createTableSection('Parallel phases', 'phaseStats', '', { row }, LIMITS_NOTE)
    : undefined;
}

export const buildWorkerStatsPage: PageBuilder = (analysis, selection) => {
  const pauses = listPauseStats(analysis.trace, analysis.getRange(selection));
  const statistics = createStatistics(
    ['Parallel pauses', pauses.length, 'count'],
    ['Parallel efficiency', getStatsEfficiency(pauses), 'share', HINTS.efficiency],
    ['Start spread', sumBy(pauses, ({ spreadNs }) => spreadNs), 'ns', HINTS.taskSpread],
    ['Idle in Termination', sumBy(pauses, ({ terminationNs }) => terminationNs), 'ns', HINTS.termination],
  );
  const empty = 'No young or mixed pause ran in this time. Select a longer one.';
  const sections: Section[] = [
    ...(pauses.length > 0 ? [{ type: 'statistics', statistics } as const] : []),
    { type: 'note', text: LIMITS_NOTE },
    createTableSection('Pauses', 'pauseStats', empty, {}, 'Click one to see its phases.'),
    createTableSection('Phases', 'phaseStats', empty, {}, 'Each time is summed over the pauses.'),
  ];
  return wrapResult({ title: 'GC workers', sections });
};

export const buildPauseStatsTable: TableBuilder = (analysis, selection) => {
  const { trace } = analysis;
  const { pauses } = trace;
  const createLink = ({ pause }: PauseStats): Link => createPausePageLink(trace, pause);
  const table = createListTable<PauseStats>(
    listPauseStats(trace, analysis.getRange(selection)),
    [
      defineField('gc', 'GC', 'id', (stats) => ({
        value: pauses.collectionId[stats.pause],
        link: createLink(stats),
      })),
      defineField('start', 'Start', 'time', ({ pause }) => pauses.startNs[pause]),
      defineField('duration', 'Pause', 'ns', ({ pause }) => pauses.endNs[pause] - pauses.startNs[pause]),
      defineField('workers', 'Workers', 'count', ({ workerCount }) => workerCount),
      defineField('efficiency', 'Efficiency', 'share', (stats) => getStatsEfficiency([stats]), {
        hint: HINTS.efficiency,
      }),
      defineField('spread', 'Start spread', 'ns', ({ spreadNs }) => spreadNs, { hint: HINTS.taskSpread }),
      defineField('termination', 'Termination', 'ns', ({ terminationNs }) => terminationNs, {
        hint: HINTS.termination,
      }),
    ],
    { defaultSortColumn: 'duration', link: createLink },
  );
  return wrapResult(table);
};

/** With the `row` of a pause, its phases alone. */
export const buildPhaseStatsTable: TableBuilder<{ row?: number }> = (analysis, selection, { row }) => {
  const { trace } = analysis;
  const table = createListTable<PhaseStats>(
    row === undefined
      ? listPhaseStats(trace, analysis.getRange(selection))
      : listPhaseStats(trace, trace.range, row < trace.pauses.count ? trace.pauses.collectionId[row] : NONE),
    [
      defineField('phase', 'Phase', 'text', ({ name }) => name),
      defineField('total', 'Total', 'ns', ({ sumNs }) => sumNs, { hint: 'Summed over workers.' }),
      defineField('workers', 'Workers', 'count', ({ workerCount }) => workerCount),
      defineField('min', 'Fastest worker', 'ns', ({ minNs }) => minNs),
      defineField('max', 'Slowest worker', 'ns', ({ maxNs }) => maxNs),
      defineField('spread', 'Spread', 'ns', ({ minNs, maxNs }) => maxNs - minNs, { hint: HINTS.spread }),
    ],
    { defaultSortColumn: 'total' },
  );
  return wrapResult(table);
};
