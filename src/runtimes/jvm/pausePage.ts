/** One pause: its workers, their phases, and the allocation that led to it. */

import { classifyStack } from '../../analysis/frames';
import { createItemLink, createPausePageLink } from '../../analysis/links';
import { createStatistics, createTableSection, type PageBuilder } from '../../analysis/page';
import { createListTable, defineField, type TableBuilder } from '../../analysis/tables/table';
import { divideOrZero, sumBy } from '../../analysis/time';
import { ColorCategory } from '../../api/colorCategory';
import type { LabelledLink } from '../../api/link';
import type { Cell, Section, Statistic } from '../../api/page';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { formatDuration } from '../../text/units';
import { buildPhaseTree, listLaneTimes, type PausePhase } from './phaseTotals';
import { getEfficiency, getImbalanceNs, getWorkerLoad, getWorkerTimes, type WorkerLoadStats } from './workerLoads';
import { getWorkerLaneMask, indexPausePhases, type PhasesOfPause } from './workerPhases';
import { createPhaseStatsSection } from './workerStatsPage';

export const HINTS = {
  efficiency:
    'The share of the time from the first worker phase to the last that the mean worker spent working. Nested phases count once, and Termination not at all.',
  termination: 'Time in which workers had run out of work and waited for the rest, summed over workers.',
  straggler: 'The worker that the others waited for, because it started late or finished last.',
  lateStart:
    'How long after the first worker the last one began the main parallel task. A late worker has usually waited for a CPU.',
  imbalance: 'The longest working time less the mean: what an even share of the work would save.',
};

export const WORKER_DATA_NOTE =
  'G1 records phases by worker in young and mixed pauses, and Shenandoah in some. Other pauses and collectors do not.';

export function createPauseLinks(trace: Trace, row: number): LabelledLink[] {
  if (row === NONE) return [];
  return [{ label: 'Phases of the pause', link: createPausePageLink(trace, row) }];
}

function createWorkerLoadStatistics(trace: Trace, workerLoad: WorkerLoadStats): Statistic[] {
  return createStatistics(
    ['Workers', workerLoad.workerCount, 'count'],
    ['Parallel efficiency', getEfficiency([workerLoad]), 'share', HINTS.efficiency],
    ['Straggler', trace.phaseLanes[workerLoad.straggler.lane].title, 'text', HINTS.straggler],
    ['Latest start', workerLoad.lastToStart?.lateStartNs, 'ns', HINTS.lateStart],
    ['Imbalance', getImbalanceNs(workerLoad), 'ns', HINTS.imbalance],
    ['Idle in Termination', workerLoad.terminationNs, 'ns', HINTS.termination],
  );
}

function createWorkerBars(trace: Trace, getPausePhases: PhasesOfPause, pause: number): Section {
  const { phaseLanes } = trace;
  const { workers, parallelNs } = getWorkerTimes(trace, getPausePhases, pause);
  const bars = workers
    .toSorted((a, b) => phaseLanes[a.lane].order - phaseLanes[b.lane].order)
    .map(({ lane, lateStartNs, workingNs, terminationNs }) => ({
      label: phaseLanes[lane].title,
      segments: [
        { label: 'late start', colorCategory: ColorCategory.Runnable, value: lateStartNs },
        { label: 'working', colorCategory: ColorCategory.GcWorker, value: workingNs },
        { label: 'in Termination', colorCategory: ColorCategory.GcIdleWorker, value: terminationNs },
        {
          label: 'in no phase',
          colorCategory: ColorCategory.Blocked,
          value: Math.max(0, parallelNs - lateStartNs - workingNs - terminationNs),
        },
      ],
    }));
  return { type: 'bars', title: 'Workers', unit: 'ns', bars };
}

export const buildPausePage: PageBuilder<{ row: number }> = function* ({ trace }, _selection, { row }) {
  const { pauses } = trace;
  const pause = pauses.get(row);
  const collection = trace.collections.find(({ id }) => id === pause.collectionId);
  const getPausePhases = yield* indexPausePhases(trace);
  const workerLoad = getWorkerLoad(trace, getPausePhases, row);
  const links: LabelledLink[] = [{ label: 'Show on the timeline', link: createItemLink(trace, 'pause', row) }];
  if (row > 0) links.push({ label: 'Previous pause', link: createPausePageLink(trace, row - 1) });
  if (row + 1 < pauses.count) links.push({ label: 'Next pause', link: createPausePageLink(trace, row + 1) });

  const own = createStatistics(['Cause', collection?.cause, 'text'], ['Copied', collection?.copiedBytes, 'bytes']);
  const sections: Section[] = [
    { type: 'statistics', statistics: [...(workerLoad ? createWorkerLoadStatistics(trace, workerLoad) : []), ...own] },
  ];
  if (workerLoad) {
    const hint = 'A phase includes those indented under it. Min, mean and max are over the workers that ran it.';
    sections.push(
      createTableSection('Phases by worker', 'workerPhases', '', { row }, hint),
      createWorkerBars(trace, getPausePhases, row),
    );
  } else {
    const stats = createPhaseStatsSection(trace, row);
    sections.push(stats ?? { type: 'note', text: trace.workerPhasesNote ?? WORKER_DATA_NOTE });
  }
  sections.push(
    createTableSection('Steps', 'pauseSteps', 'The recording does not divide this pause into steps.', { row }),
  );
  if (collection?.triggerStack) {
    sections.push({ type: 'stack', title: 'Forced by', frames: classifyStack(trace, collection.triggerStack) });
  }
  const title = `GC ${pause.collectionId}, ${collection?.kind ?? pause.name}: paused for ${formatDuration(pause.endNs - pause.startNs)}`;
  return { title, links, sections };
};

export const buildWorkerPhasesTable: TableBuilder<{ row: number }> = function* ({ trace }, _selection, { row }) {
  const { phaseLanes } = trace;
  const isWorker = getWorkerLaneMask(trace);
  const phases = buildPhaseTree(trace, (yield* indexPausePhases(trace))(row, 'workers'));
  const longestNs = phases.reduce((ns, phase) => Math.max(ns, ...listLaneTimes(phase)), 0);
  const createLaneCell = ({ byLane }: PausePhase, lane: number): Cell | undefined => {
    const time = byLane.get(lane);
    return (
      time && { value: time.ns, heat: divideOrZero(time.ns, longestNs), link: createItemLink(trace, 'phase', time.row) }
    );
  };
  const lanes = [...phaseLanes.keys()]
    .filter((lane) => isWorker[lane])
    .sort((a, b) => phaseLanes[a].order - phaseLanes[b].order);
  return createListTable<PausePhase>(
    phases,
    [
      defineField('phase', 'Phase', 'text', ({ name }) => name),
      defineField('min', 'Min', 'ns', (phase) => Math.min(...listLaneTimes(phase))),
      defineField('mean', 'Mean', 'ns', (phase) =>
        Math.round(sumBy(listLaneTimes(phase), (ns) => ns) / phase.byLane.size),
      ),
      defineField('max', 'Max', 'ns', (phase) => Math.max(...listLaneTimes(phase))),
      defineField(
        'spread',
        'Spread',
        'ns',
        (phase) => Math.max(...listLaneTimes(phase)) - Math.min(...listLaneTimes(phase)),
        {
          hint: 'The slowest worker less the fastest.',
        },
      ),
      ...lanes.map((lane) =>
        defineField<PausePhase>(`lane${lane}`, phaseLanes[lane].title, 'ns', (phase) => createLaneCell(phase, lane)),
      ),
    ],
    { depth: ({ depth }) => depth },
  );
};

export const buildPauseStepsTable: TableBuilder<{ row: number }> = function* ({ trace }, _selection, { row }) {
  const { startNs, endNs } = trace.pauses.get(row);
  const steps = buildPhaseTree(trace, (yield* indexPausePhases(trace))(row, 'others'));
  return createListTable<PausePhase>(
    steps.filter(({ depth }) => depth > 0),
    [
      defineField('step', 'Step', 'text', ({ name }) => name),
      defineField('time', 'Time', 'ns', (step) => listLaneTimes(step)[0]),
      defineField('share', 'Of the pause', 'share', (step) => divideOrZero(listLaneTimes(step)[0], endNs - startNs)),
    ],
    {
      depth: ({ depth }) => depth - 1,
      link: ({ byLane }) => createItemLink(trace, 'phase', [...byLane.values()][0].row),
    },
  );
};
