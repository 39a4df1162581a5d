import { ColorCategory } from '../../api/colorCategory';
import type { Statistic } from '../../api/page';
import type { ItemRef, LaneId } from '../../api/references';
import type { ItemDetails } from '../../api/timeline';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { FILLED_BY_HINT, formatTopAllocators } from '../allocations/collections';
import type { Analysis } from '../analysis';
import type { Coroutine } from '../coroutine';
import { getCollectionPauseNs } from '../gc/statistics';
import { createPageLink, getItemLocation } from '../links';
import { createStatistics } from '../page';
import { getPlugin } from '../plugin';
import { getLengthNs } from '../time';
import { formatCollectionTitle, getLaneContent } from './laneKinds';
import { findFirstAfter, findFirstFrom, type IntervalSeries, type MarkerSeries } from './series';
import { createTitledStack, createTrackStatistic, type Description, describeSpan } from './spanDetails';

function createTaskStatistic({ tasks, strings }: Trace, label: string, task: number): Statistic[] {
  if (task === NONE) return [];
  return [
    { label, value: strings.getText(tasks.name[task]), unit: 'text', link: createPageLink('task', { row: task }) },
  ];
}

function describeInstance(trace: Trace, kind: 'task' | 'region', row: number): Description {
  const table = kind === 'task' ? trace.tasks : trace.regions;
  const name = trace.strings.getText(table.name[row]);
  return {
    title: `${kind === 'task' ? 'Task' : 'Region'} ${name}`,
    colorCategory: ColorCategory.Region,
    statistics: [
      ...createTrackStatistic(trace, table.owner[row]),
      ...createTaskStatistic(trace, kind === 'task' ? 'Parent task' : 'Task', table.parent[row]),
    ],
    stacks: createTitledStack(trace, 'Began at', table.stack[row]),
    links: [
      { label: 'Where its time went', link: createPageLink(kind, { row }) },
      { label: `Why was ${name} slow?`, link: createPageLink('latency', { kind: `${kind}Type`, name }) },
    ],
  };
}

const DESCRIBERS: Record<ItemRef['kind'], (trace: Trace, row: number) => Description> = {
  span: describeSpan,
  region: (trace, row) => describeInstance(trace, 'region', row),
  task: (trace, row) => describeInstance(trace, 'task', row),
  phase: ({ phases, phaseLanes, strings }, row) => ({
    title: strings.getText(phases.name[row]),
    colorCategory: ColorCategory.Phase,
    statistics: createStatistics(
      ['Lane', phaseLanes[phases.owner[row]]?.title, 'text'],
      ['Collection', phases.parent[row] === NONE ? undefined : phases.parent[row], 'id'],
    ),
  }),
  collection(trace, row) {
    const collection = trace.collections[row];
    return {
      title: formatCollectionTitle(collection),
      colorCategory: ColorCategory.GcCycle,
      statistics: createStatistics(
        ['Cause', collection.cause, 'text'],
        ['Filled by', formatTopAllocators(trace, row, 3), 'text', FILLED_BY_HINT],
        ['Process', collection.process, 'text'],
        ['Paused', getCollectionPauseNs(trace, collection), 'ns'],
        ['Freed', collection.freedBytes, 'bytes'],
        ['Heap before', collection.heapBeforeBytes, 'bytes'],
        ['Heap after', collection.heapAfterBytes, 'bytes'],
        ['Heap goal', collection.heapGoalBytes, 'bytes'],
        ['Logged at', collection.loggedAt, 'text'],
      ),
      stacks: createTitledStack(trace, 'Triggered at', collection.triggerStack),
      links:
        getPlugin(trace).createPauseLinks?.(
          trace,
          trace.pauses.collectionId.subarray(0, trace.pauses.count).indexOf(collection.id),
        ) ?? [],
    };
  },
  pause(trace, row) {
    const { name, isGc, collectionId, stack } = trace.pauses.get(row);
    return {
      title: `Stop the world: ${name}`,
      colorCategory: isGc ? ColorCategory.GcPause : ColorCategory.OtherPause,
      statistics: createStatistics(['Collection', collectionId, 'id']),
      stacks: createTitledStack(trace, 'Asked for at', stack),
      links: getPlugin(trace).createPauseLinks?.(trace, row) ?? [],
    };
  },
  log: (trace, row) => ({
    title: 'Log',
    colorCategory: ColorCategory.Log,
    statistics: [
      ...createStatistics(['Category', trace.strings.getText(trace.logs.name[row]), 'text']),
      ...createStatistics(['Message', trace.logs.getMessage(row), 'text']),
      ...createTrackStatistic(trace, trace.logs.track[row]),
      ...createTaskStatistic(trace, 'Task', trace.logs.value[row]),
    ],
    stacks: createTitledStack(trace, 'Stack', trace.logs.stack[row]),
  }),
  sample: (trace, row) => ({
    title: 'CPU sample',
    colorCategory: ColorCategory.Sample,
    statistics: createTrackStatistic(trace, trace.cpuSamples.track[row]),
    stacks: createTitledStack(trace, 'Stack', trace.cpuSamples.stack[row]),
  }),
};

export function getItemDetails(trace: Trace, item: ItemRef, lane?: LaneId): ItemDetails {
  const location = getItemLocation(trace, item);
  const { statistics: own = [], ...description } = DESCRIBERS[item.kind](trace, item.row);
  const { fromNs } = location.range;
  const wallClock = trace.wallClockStartMs === undefined ? undefined : new Date(trace.wallClockStartMs + fromNs / 1e6);
  const times = createStatistics(
    ['Duration', item.kind === 'log' || item.kind === 'sample' ? undefined : getLengthNs(location.range), 'ns'],
    ['Start', fromNs, 'time'],
  );
  const empty = { stacks: [], links: [], arrows: [] };
  return {
    ...location,
    lane: lane ?? location.lane,
    ...empty,
    ...description,
    statistics: [...times, ...own, ...createStatistics(['Wall clock', wallClock?.toJSON(), 'text'])],
  };
}

/** Topmost first. */
function* listLayers(analysis: Analysis, lane: LaneId): Coroutine<(IntervalSeries | MarkerSeries)[]> {
  const { seriesList = [], markers = [] } = yield* getLaneContent(analysis, lane);
  return [...seriesList, ...markers].reverse();
}

export function* findItemAt(
  analysis: Analysis,
  lane: LaneId,
  timeNs: number,
  toleranceNs: number,
): Coroutine<ItemDetails | null> {
  let best: { item: ItemRef; distanceNs: number } | undefined;
  for (const layer of yield* listLayers(analysis, lane)) {
    const after = findFirstAfter(layer, timeNs);
    const isIntervalSeries = 'endNs' in layer;
    // Markers crowd a zoomed-out lane, so one wins over the span beneath it only if it is under the pointer and alone.
    const isCrowded =
      !isIntervalSeries && findFirstAfter(layer, timeNs + toleranceNs) - findFirstFrom(layer, timeNs - toleranceNs) > 1;
    for (const index of isIntervalSeries
      ? [after - 1, layer.findFirstOverlapping(timeNs), after]
      : [after - 1, after]) {
      if (index < 0 || index >= layer.count) continue;
      const startNs = layer.startNs(index);
      const gapNs = Math.max(0, startNs - timeNs, timeNs - (isIntervalSeries ? layer.endNs(index) : startNs));
      if (gapNs > toleranceNs) continue;
      const isOnTop = isIntervalSeries ? layer.item(index).kind === 'pause' : !isCrowded;
      const distanceNs = isOnTop ? gapNs - toleranceNs / 2 : gapNs;
      if (!best || distanceNs < best.distanceNs) best = { item: layer.item(index), distanceNs };
    }
  }
  return best ? getItemDetails(analysis.trace, best.item, lane) : null;
}

export function* findAdjacentItem(
  analysis: Analysis,
  lane: LaneId,
  timeNs: number,
  backward: boolean,
): Coroutine<ItemDetails | null> {
  const [nearest] = (yield* listLayers(analysis, lane))
    .map((layer) => ({ layer, index: backward ? findFirstFrom(layer, timeNs) - 1 : findFirstAfter(layer, timeNs) }))
    .filter(({ layer, index }) => index >= 0 && index < layer.count)
    .map(({ layer, index }) => ({ item: layer.item(index), distanceNs: Math.abs(layer.startNs(index) - timeNs) }))
    .sort((a, b) => a.distanceNs - b.distanceNs);
  return nearest ? getItemDetails(analysis.trace, nearest.item, lane) : null;
}
