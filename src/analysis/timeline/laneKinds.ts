/** What each kind of lane is called and what it holds. */

import { ColorCategory } from '../../api/colorCategory';
import type { LaneId } from '../../api/references';
import type { TimeRange } from '../../api/selection';
import type { CounterPeaks, Lane } from '../../api/timeline';
import type { Collection } from '../../model/collections';
import type { IntervalTable } from '../../model/intervals';
import { SpanList } from '../../model/spanList';
import { createRowSequence, NONE, RowList } from '../../model/table';
import type { Trace } from '../../model/trace';
import { TrackState, WakeReason } from '../../model/trackState';
import { capitalizeText } from '../../text/units';
import { createRateCounter } from '../allocations/rateLane';
import type { Analysis } from '../analysis';
import { PROC_CATEGORIES, SPAN_CATEGORIES } from '../colorCategories';
import { type Coroutine, memoizeCoroutine, wrapResult } from '../coroutine';
import { createCollectionColumns } from '../indexes/collectionColumns';
import {
  filterRowsByDepth,
  groupMarkersByTrack,
  groupPhasesByLane,
  groupRegionsByTrack,
  sortByStart,
} from '../indexes/grouping';
import { CountedState } from '../indexes/stateCounts';
import { createTrackScope } from '../links';
import { createAttributeMask, scanSpans } from '../selection/scan';
import { formatTrackTitle } from '../titles';
import { getRuntime } from '../traits';
import { type LaneKindName, parseLaneId } from './laneIds';
import { type IntervalSeries, type MarkerSeries, NestedIntervalSeries, SpanSeries } from './series';
import { groupSpansByThread } from './threads';

export interface LaneContent {
  /** Later ones lie over earlier ones. */
  seriesList?: IntervalSeries[];
  markers?: MarkerSeries[];
  counter?(range: TimeRange, buckets: number): CounterPeaks;
}

interface LaneKind {
  describe(trace: Trace, owner: number, depth: number): Pick<Lane, 'title'> & Partial<Lane>;
  content(analysis: Analysis, owner: number, depth: number): Coroutine<LaneContent>;
  /** It needs no index but those that keep up with the load. */
  whileLoading?: boolean;
}

export const WAKE_LANES = [
  { reason: WakeReason.timer, title: 'Timers' },
  { reason: WakeReason.poller, title: 'Network poller' },
  { reason: WakeReason.syscall, title: 'System call returns' },
];

const SPANS_PER_CHUNK = 2 ** 14;
const TRACK_STEP = 2 ** 15;

export function createWakeMask(trace: Trace, lane: number): Uint8Array {
  const reason = trace.strings.find(WAKE_LANES[lane].reason);
  const { spanAttributes } = trace;
  return createAttributeMask(
    trace,
    (attributesId) =>
      spanAttributes.trackState[attributesId] === TrackState.Runnable && spanAttributes.reason[attributesId] === reason,
  );
}

export function formatCollectionTitle({ id, kind }: Collection): string {
  return kind ? `GC ${id} · ${kind}` : `GC ${id}`;
}

function createGcSeries({ collections, pauses, range }: Trace): IntervalSeries[] {
  const cycles = new NestedIntervalSeries(
    {
      ...createCollectionColumns(collections),
      rows: createRowSequence(collections.length),
      mayOverlap: true,
      kind: 'collection',
      colorCategories: [ColorCategory.GcCycle],
      label: (row) => formatCollectionTitle(collections[row]),
    },
    range,
  );
  const stops = new NestedIntervalSeries(
    {
      startNs: pauses.startNs,
      endNs: pauses.endNs,
      rows: createRowSequence(pauses.count),
      mayOverlap: true,
      kind: 'pause',
      colorCategories: [ColorCategory.GcPause, ColorCategory.OtherPause],
      slots: pauses.isGc.map((isGc) => 1 - isGc),
      label: (row) => pauses.get(row).name,
    },
    range,
  );
  return [cycles, stops];
}

function createNestedSeries(trace: Trace, kind: 'region' | 'phase', owned: Int32Array, depth: number): IntervalSeries {
  const table: IntervalTable = kind === 'region' ? trace.regions : trace.phases;
  const atDepth = filterRowsByDepth(table, owned, depth);
  return new NestedIntervalSeries(
    {
      kind,
      rows: kind === 'region' ? sortByStart(table, atDepth) : atDepth,
      colorCategories: [kind === 'region' ? ColorCategory.Region : ColorCategory.Phase],
      startNs: table.startNs,
      endNs: table.endNs,
      label: (row) => trace.strings.getText(table.name[row]),
    },
    trace.range,
  );
}

/** All of the table's markers, or these rows of it. */
function createMarkerSeries(trace: Trace, table: 'logs' | 'cpuSamples', rows?: Int32Array): MarkerSeries {
  const getRow = (index: number): number => (rows ? rows[index] : index);
  return {
    count: rows?.length ?? trace[table].count,
    colorCategory: table === 'logs' ? ColorCategory.Log : ColorCategory.Sample,
    startNs: (index) => trace[table].timeNs[getRow(index)],
    item: (index) => ({ kind: table === 'logs' ? 'log' : 'sample', row: getRow(index) }),
  };
}

/** Lists a track's spans from `first` up to `end`, and returns the next one. */
function followTrack({ spans }: Trace, list: SpanList, first: number, end: number): number {
  let span = first;
  for (; span >= 0 && span < end; span = spans.next(span))
    if (spans.trackState(span) !== TrackState.NotExist) list.add(span);
  return span;
}

function* buildTrackContent({ trace }: Analysis, track: number): Coroutine<LaneContent> {
  const list = new SpanList();
  const series = new SpanSeries(trace, list, SPAN_CATEGORIES, 'state');
  let span = trace.tracks.firstSpan[track] ?? NONE;
  // Lanes that are built together keep to the same part of the table, which then stays in the processor's cache.
  for (let end = TRACK_STEP; span !== NONE; end += TRACK_STEP) {
    if (span < end) {
      span = followTrack(trace, list, span, end);
      series.mipmap.updateIndex();
    }
    yield;
  }
  const markers: MarkerSeries[] = [];
  for (const table of ['cpuSamples', 'logs'] as const) {
    if (trace[table].count > 0)
      markers.push(createMarkerSeries(trace, table, (yield* groupMarkersByTrack(trace, table))(track)));
  }
  return { seriesList: [series], markers };
}

function* buildWakeContent(analysis: Analysis, lane: number): Coroutine<LaneContent> {
  const list = new RowList();
  yield* scanSpans(analysis, {}, createWakeMask(analysis.trace, lane), (spans, _ns, count) => {
    for (let index = 0; index < count; index++) list.add(spans[index]);
  });
  const wakes: MarkerSeries = {
    count: list.count,
    colorCategory: ColorCategory.Runnable,
    startNs: (index) => analysis.trace.spans.startNs(list.rows[index]),
    item: (index) => ({ kind: 'span', row: list.rows[index] }),
  };
  return { markers: [wakes] };
}

function buildStateCountContent(
  { stateCounts }: Analysis,
  shown: [CountedState, string, ColorCategory][],
): Coroutine<LaneContent> {
  return wrapResult({
    counter(range, buckets) {
      const peaks = stateCounts.getCachedPeaks(range, buckets);
      const series = shown.map(([level, label, colorCategory]) => ({
        label,
        colorCategory,
        style: 'area' as const,
        peak: peaks[level],
      }));
      return { type: 'counter', unit: 'count', series };
    },
  });
}

function buildHeapContent({ trace, heap, heapLimit }: Analysis): Coroutine<LaneContent> {
  const limit = getRuntime(trace).terms.heapLimit;
  return wrapResult({
    counter: (range, buckets) => ({
      type: 'counter',
      unit: 'bytes',
      series: [
        { label: 'allocated', colorCategory: ColorCategory.Heap, style: 'area', peak: heap.getPeaks(range, buckets) },
        {
          label: limit,
          colorCategory: ColorCategory.HeapLimit,
          style: 'line',
          peak: heapLimit.getPeaks(range, buckets),
        },
      ],
    }),
  });
}

const LANE_KINDS: Record<LaneKindName, LaneKind> = {
  gc: {
    describe: () => ({ title: 'GC / STW', hint: 'Collections, and the pauses that stop the whole program.' }),
    content: ({ trace }) => wrapResult({ seriesList: createGcSeries(trace) }),
    whileLoading: true,
  },
  heap: { describe: () => ({ title: 'Heap', kind: 'counter' }), content: buildHeapContent, whileLoading: true },
  allocation: {
    describe: () => ({ title: 'Allocation', kind: 'counter', hint: 'Bytes allocated per second, by the top groups.' }),
    *content(analysis) {
      return { counter: yield* createRateCounter(analysis) };
    },
  },
  levels: {
    describe: (trace) =>
      trace.hasAllTrackStates
        ? { title: `${capitalizeText(getRuntime(trace).terms.track)}s`, kind: 'counter' }
        : {
            title: 'Waiting on GC',
            kind: 'counter',
            hint: 'Threads that are stalled until the collector frees memory.',
          },
    content(analysis) {
      const shown: [CountedState, string, ColorCategory][] = [
        [CountedState.GcWaiting, 'waiting on GC', ColorCategory.AssistWait],
      ];
      if (analysis.trace.hasAllTrackStates) {
        shown.push(
          [CountedState.Running, 'running', ColorCategory.Running],
          [CountedState.Runnable, 'runnable', ColorCategory.Runnable],
        );
      }
      return buildStateCountContent(analysis, shown);
    },
    whileLoading: true,
  },
  syscalls: {
    describe: () => ({ title: 'In system calls', kind: 'counter', hint: 'OS threads that are in a system call.' }),
    content: (analysis) => buildStateCountContent(analysis, [[CountedState.Syscall, 'threads', ColorCategory.Syscall]]),
    whileLoading: true,
  },
  proc: {
    describe: (_, proc) => ({ title: `Proc ${proc}` }),
    content: ({ procSeries }, proc) => wrapResult({ seriesList: procSeries.slice(proc, proc + 1) }),
    whileLoading: true,
  },
  thread: {
    describe: (_, id) => ({ title: `Thread ${id}` }),
    *content({ trace }, id) {
      const list = (yield* groupSpansByThread(trace)).get(id) ?? new SpanList();
      return { seriesList: [new SpanSeries(trace, list, [ColorCategory.Syscall, ...PROC_CATEGORIES], 'track')] };
    },
  },
  track: {
    describe: (trace, track) => ({
      title: formatTrackTitle(trace, track),
      hint: trace.strings.getText(trace.tracks.name[track]),
      scope: createTrackScope(trace, track),
    }),
    content: buildTrackContent,
  },
  regions: {
    describe: (_trace, _track, depth) => ({ title: depth === 0 ? 'regions' : '', indent: 1 }),
    *content({ trace }, track, depth) {
      return { seriesList: [createNestedSeries(trace, 'region', (yield* groupRegionsByTrack(trace))(track), depth)] };
    },
  },
  phases: {
    describe: ({ phaseLanes }, lane, depth) => ({ title: depth === 0 ? (phaseLanes[lane]?.title ?? '') : '' }),
    *content({ trace }, lane, depth) {
      return { seriesList: [createNestedSeries(trace, 'phase', (yield* groupPhasesByLane(trace))(lane), depth)] };
    },
  },
  wakes: { describe: (_, lane) => ({ title: WAKE_LANES[lane].title }), content: buildWakeContent },
  logs: {
    describe: () => ({ title: 'Logs' }),
    content: ({ trace }) => wrapResult({ markers: [createMarkerSeries(trace, 'logs')] }),
  },
  samples: {
    describe: () => ({ title: 'CPU samples' }),
    content: ({ trace }) => wrapResult({ markers: [createMarkerSeries(trace, 'cpuSamples')] }),
  },
};

export function describeLane(trace: Trace, id: LaneId, indent = 0): Lane {
  const { kind, owner, depth } = parseLaneId(id);
  const lane = LANE_KINDS[kind].describe(trace, owner, depth);
  return { id, kind: 'spans', ...lane, indent: indent + (lane.indent ?? 0) };
}

function* buildContent(analysis: Analysis, id: LaneId): Coroutine<LaneContent> {
  const { kind, owner, depth } = parseLaneId(id);
  const laneKind: LaneKind | undefined = LANE_KINDS[kind];
  if (!laneKind || !(analysis.complete || laneKind.whileLoading)) return {};
  const content = yield* laneKind.content(analysis, owner, depth);
  for (const { mipmap } of content.seriesList ?? []) while (!mipmap.updateIndex(SPANS_PER_CHUNK / 32)) yield;
  return content;
}

const getCachedContent = memoizeCoroutine(512, buildContent);

/** A heading has none. */
export function getLaneContent(analysis: Analysis, id: LaneId): Coroutine<LaneContent> {
  return analysis.complete ? getCachedContent(analysis, id) : buildContent(analysis, id);
}
