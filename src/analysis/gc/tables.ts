import type { Link } from '../../api/link';
import type { TimeRange } from '../../api/selection';
import type { Trace } from '../../model/trace';
import { TrackState } from '../../model/trackState';
import { FILLED_BY_HINT, formatTopAllocators } from '../allocations/collections';
import { getAllocationEvents } from '../allocations/events';
import { type Analysis, clipRange } from '../analysis';
import { type Coroutine, memoizeCoroutine, wrapResult } from '../coroutine';
import { createFrameCell, findMatchingStacks, findUserFrame } from '../frames';
import { getPauseNs, listPauseRows } from '../indexes/pauseIndex';
import { createItemLink } from '../links';
import { createListTable, defineField, type Field, listItems, type TableBuilder } from '../tables/table';
import { getOverlapNs } from '../time';
import { getRuntime } from '../traits';
import type { CycleRow } from './cycleRows';
import { getCycleExtent, getCycleLostNs, getMarkNsPerLiveMib, listCycleRows } from './cycleRows';
import { getFreedBytesPerSec } from './totals';

function createCycleLink(trace: Trace, { row }: CycleRow): Link & { to: 'timeline' } {
  return createItemLink(trace, 'collection', row);
}

function createCycleFields(trace: Trace, range: TimeRange): Field<CycleRow>[] {
  const tracks = `${getRuntime(trace).terms.track}s`;
  const hasAllocations = getAllocationEvents(trace).count > 0;
  const sweepHint = { hint: `By the program's own ${tracks}, until the next cycle began.` };
  return [
    defineField('id', 'GC', 'id', ({ collection }) => collection.id, {
      createLink: (cycle) => createCycleLink(trace, cycle),
    }),
    defineField('start', 'Start', 'time', ({ collection }) => Math.max(0, collection.startNs)),
    defineField('duration', 'Duration', 'ns', ({ collection }) =>
      trace.hasCollectionDurations ? getOverlapNs(collection.startNs, collection.endNs, range) : undefined,
    ),
    defineField('lost', 'Time lost', 'ns', getCycleLostNs, {
      hint: `Its pauses, plus the time that it took from ${tracks}, summed over them.`,
    }),
    defineField('markRate', 'Mark CPU / MiB', 'ns', getMarkNsPerLiveMib, {
      hint: 'Per MiB of live heap. It grows with the density of pointers.',
    }),
    defineField('logged', 'Logged at', 'text', ({ collection }) => collection.loggedAt),
    defineField('process', 'Process', 'text', ({ collection }) => collection.process),
    defineField('kind', 'Kind', 'text', ({ collection }) => collection.kind),
    defineField('cause', 'Cause', 'text', ({ collection }) => collection.cause),
    defineField('trigger', 'Triggered at', 'text', ({ collection: { triggerStack } }) =>
      triggerStack ? createFrameCell(findUserFrame(trace, triggerStack)) : undefined,
    ),
    defineField(
      'filledBy',
      'Filled by',
      'text',
      ({ row }) => (hasAllocations ? formatTopAllocators(trace, row, 1) : undefined),
      {
        hint: FILLED_BY_HINT,
      },
    ),
    defineField('triggerBytes', 'Allocating', 'bytes', ({ collection }) => collection.triggerBytes, {
      hint: 'The allocation that forced it.',
    }),
    defineField('pauses', 'Pauses', 'ns', ({ pauseNs, collection }) => pauseNs ?? collection.untimedPauses?.totalNs),
    defineField('before', 'Heap before', 'bytes', ({ collection }) => collection.heapBeforeBytes),
    defineField('after', 'Heap after', 'bytes', ({ collection }) => collection.heapAfterBytes),
    defineField('freed', 'Freed', 'bytes', ({ collection }) => collection.freedBytes),
    defineField('freedRate', 'Freed throughput', 'bytesPerSec', ({ collection }) =>
      collection.freedBytes === undefined ? undefined : getFreedBytesPerSec([collection]),
    ),
    defineField('humongous', 'Humongous regions', 'count', ({ collection }) => collection.humongousRegionCount, {
      hint: 'Before the collection.',
    }),
    defineField('copied', 'Copied', 'bytes', ({ collection }) => collection.copiedBytes),
    defineField('cpu', 'Pause CPU', 'ns', ({ collection }) => collection.cpuNs, {
      hint: 'It is measured in steps of 10 ms.',
    }),
    defineField(
      'cpuRatio',
      'CPU / wall',
      'ratio',
      ({ collection: { cpuNs = 0, cpuWallNs } }) => cpuWallNs && cpuNs / cpuWallNs,
      {
        hint: 'How many CPUs the pauses used. Far below the number of workers, they were short of CPU or of work.',
      },
    ),
    defineField('goal', 'Goal', 'bytes', ({ collection }) => collection.heapGoalBytes),
    defineField('dedicated', 'Dedicated', 'ns', ({ cpuNs }) => cpuNs?.[TrackState.MarkDedicated], {
      hint: 'CPU time of workers that had a P to themselves.',
    }),
    defineField('fractional', 'Fractional', 'ns', ({ cpuNs }) => cpuNs?.[TrackState.MarkFractional], {
      hint: 'CPU time of workers that shared a P with the program.',
    }),
    defineField('background', 'Background', 'ns', ({ collection }) => collection.markCpuNs?.backgroundNs, {
      hint: 'CPU time of dedicated and fractional workers.',
    }),
    defineField(
      'idle',
      'Idle',
      'ns',
      ({ cpuNs, collection }) => cpuNs?.[TrackState.MarkIdle] ?? collection.markCpuNs?.idleNs,
      {
        hint: 'CPU time of workers on Ps that had nothing else to run.',
      },
    ),
    defineField(
      'assist',
      'Assist',
      'ns',
      ({ cpuNs, collection }) => cpuNs?.[TrackState.Running] ?? collection.markCpuNs?.assistNs,
      {
        hint: `CPU time that the program's own ${tracks} spent marking.`,
      },
    ),
    defineField('waiting', 'Peak waiting', 'count', ({ peakWaiting }) => peakWaiting, {
      hint: `The most ${tracks} that were waiting on the GC at once.`,
    }),
    defineField('swept', 'Swept', 'bytes', ({ collection }) => collection.sweptBytes, sweepHint),
    defineField('reclaimed', 'Reclaimed', 'bytes', ({ collection }) => collection.reclaimedBytes, sweepHint),
  ];
}

/** Finding a column empty takes a pass over all rows, so it is done once for the recording and not for each range. */
const listRecordedColumnIds = memoizeCoroutine(1, function* (analysis: Analysis): Coroutine<string[]> {
  const { trace } = analysis;
  const cycles = yield* listCycleRows(analysis, trace.range);
  return createListTable(cycles, createCycleFields(trace, trace.range)).columns.map(({ id }) => id);
});

/** With a function, and perhaps a line, only the collections that were triggered under it. */
export const buildCyclesTable: TableBuilder<{ function?: string; line?: number }> = function* (
  analysis,
  selection,
  at,
) {
  const { trace } = analysis;
  const range = analysis.getRange(selection);
  const triggers =
    at.function &&
    findMatchingStacks(trace, ({ function: name, line }) => name === at.function && line === (at.line ?? line));
  const columnIds = yield* listRecordedColumnIds(analysis);
  const cycles = yield* listCycleRows(analysis, range);
  return createListTable<CycleRow>(
    triggers ? listItems(cycles).filter(({ collection }) => triggers[collection.triggerStack ?? 0]) : cycles,
    createCycleFields(trace, range).filter(({ id }) => columnIds.includes(id)),
    {
      defaultSortColumn: 'lost',
      link: (cycle) => ({
        ...createCycleLink(trace, cycle),
        range: clipRange(getCycleExtent(trace, cycle), trace.range),
        select: true,
      }),
    },
  );
};

export const buildPausesTable: TableBuilder = (analysis, selection) => {
  const { trace } = analysis;
  const { pauses } = trace;
  const range = analysis.getRange(selection);
  const link = (row: number): Link => createItemLink(trace, 'pause', row);
  const table = createListTable<number>(
    listPauseRows(pauses, range, 'all'),
    [
      defineField('duration', 'Duration', 'ns', (row) => getPauseNs(pauses, row, range), {
        createLink: link,
      }),
      defineField('start', 'Start', 'time', (row) => Math.max(0, pauses.startNs[row])),
      defineField('name', 'Reason', 'text', (row) => pauses.get(row).name),
      defineField('gc', 'GC', 'id', (row) => pauses.get(row).collectionId),
      defineField('line', 'Asked for at', 'text', (row) => {
        const stack = pauses.stack[row];
        return stack ? createFrameCell(findUserFrame(trace, stack)) : undefined;
      }),
    ],
    { defaultSortColumn: 'duration', link },
  );
  return wrapResult(table);
};
