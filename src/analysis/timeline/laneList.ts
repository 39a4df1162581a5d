/** The rows of the timeline. There may be millions, so a section knows its rows by number and never lists them. */

import type { LaneId } from '../../api/references';
import type { Lane, LaneLayout, LanePage, PinKey } from '../../api/timeline';
import { findFirstIndex } from '../../model/search';
import type { Trace } from '../../model/trace';
import { TrackState } from '../../model/trackState';
import { formatCount } from '../../text/units';
import { hasAllocationEvents } from '../allocations/events';
import type { Analysis } from '../analysis';
import { type Coroutine, forEachRow, memoizeCoroutine, wrapResult } from '../coroutine';
import { getGroupSizes, groupRowsByName, selectRows } from '../indexes/grouping';
import { formatGroupTitle } from '../titles';
import { getRuntime } from '../traits';
import { createPinKey, findPinnedLane } from './identities';
import { createLaneId, parseLaneId } from './laneIds';
import { createWakeMask, describeLane, WAKE_LANES } from './laneKinds';
import { createIdFilter, parseIdDigits } from './textMatch';
import { groupSpansByThread } from './threads';

interface Rows {
  count: number;
  at(row: number): LaneId;
  /** Negative if it is not among them. */
  indexOf(lane: LaneId): number;
}

interface Section {
  /** `expanded` is the default state. */
  heading?: Lane;
  holds(lane: LaneId): boolean;
  rows(): Coroutine<Rows>;
}

type SectionSource = (analysis: Analysis, layout: LaneLayout) => Coroutine<Section[]>;

/** Further rows of pinned lanes scroll, so that the fixed ones cannot fill the timeline. */
const MAX_FIXED_PINNED_ROWS = 6;
const NO_ROWS: Rows = { count: 0, at: () => '', indexOf: () => -1 };

function normalizeFilter({ filter }: LaneLayout): string {
  return filter.trim().toLowerCase();
}

function createHeading(key: string, title: string, expanded: boolean): Lane {
  return { id: `heading:${key}`, kind: 'heading', title, indent: 0, expanded };
}

function createListSection(trace: Trace, filter: string, all: LaneId[], heading?: Lane): Section[] {
  const holdsText = (title: string): boolean => title.toLowerCase().includes(filter);
  const getTitle = (id: LaneId): string =>
    describeLane(trace, createLaneId(parseLaneId(id).kind, parseLaneId(id).owner)).title;
  const lanes = holdsText(heading?.title ?? '') ? all : all.filter((id) => holdsText(getTitle(id)));
  const rows: Rows = { count: lanes.length, at: (row) => lanes[row], indexOf: (lane) => lanes.indexOf(lane) };
  return lanes.length > 0 ? [{ heading, holds: (lane) => lanes.includes(lane), rows: () => wrapResult(rows) }] : [];
}

const listProcSections: SectionSource = function* ({ trace, procSeries, complete }, { by, filter }) {
  if (by === 'thread' && complete && trace.threadChanges.count > 0) {
    const ids = [...(yield* groupSpansByThread(trace)).keys()].sort((a, b) => a - b);
    const lanes = ids.map((id) => createLaneId('thread', id));
    return createListSection(trace, filter, lanes, createHeading('threads', `OS threads (${ids.length})`, true));
  }
  const lanes = procSeries.map((_, proc) => createLaneId('proc', proc));
  return createListSection(trace, filter, lanes, createHeading('procs', `Procs (${lanes.length})`, true));
};

const listPhaseSections: SectionSource = ({ trace }, { filter }) => {
  const groups = new Map<string, LaneId[]>();
  // It sets the lanes' depths.
  trace.completePhases();
  for (const [lane, { group, depth }] of [...trace.phaseLanes.entries()].sort(([, a], [, b]) => a.order - b.order)) {
    if (!groups.has(group)) groups.set(group, []);
    for (let level = 0; level < Math.max(1, depth); level++)
      groups.get(group)?.push(createLaneId('phases', lane, level));
  }
  const sections = [...groups].flatMap(([group, lanes]) =>
    createListSection(trace, filter, lanes, group ? createHeading(`phases ${group}`, group, true) : undefined),
  );
  return wrapResult(sections);
};

const listMarkerSections: SectionSource = ({ trace }, { filter }) => {
  const markerLanes = [
    trace.logs.count > 0 && createLaneId('logs'),
    trace.cpuSamples.count > 0 && createLaneId('samples'),
  ];
  const wakes = WAKE_LANES.flatMap((_, lane) =>
    createWakeMask(trace, lane).includes(1) ? [createLaneId('wakes', lane)] : [],
  );
  return wrapResult([
    ...createListSection(
      trace,
      filter,
      markerLanes.filter((lane) => lane !== false),
    ),
    ...createListSection(trace, filter, wakes, createHeading('wakes', 'Wake-ups by the runtime', filter !== '')),
  ]);
};

const findTracksById = memoizeCoroutine(1, function* ({ tracks }: Trace, filter: string): Coroutine<Int32Array> {
  const matches = createIdFilter(filter);
  return matches ? yield* selectRows(tracks.count, (track) => matches(tracks.id[track])) : new Int32Array(0);
});

/** A track's lane is followed by a row for each level of its regions. */
function listWithRegions({ tracks }: Trace, lane: LaneId): LaneId[] {
  const { kind, owner } = parseLaneId(lane);
  const depthCount = kind === 'track' ? tracks.regionDepth[owner] : 0;
  return [lane, ...Array.from({ length: depthCount }, (_, depth) => createLaneId('regions', owner, depth))];
}

function listPinnedLanes(trace: Trace, keys: PinKey[]): LaneId[] {
  const lanes = keys.flatMap((key) => findPinnedLane(trace, key) ?? []);
  return [...new Set(lanes.flatMap((lane) => listWithRegions(trace, lane)))];
}

/** The track whose id is the filter leads those whose id only contains it. */
function* listExactMatchLanes({ trace, complete }: Analysis, layout: LaneLayout): Coroutine<LaneId[]> {
  if (!complete) return [];
  const filter = normalizeFilter(layout);
  const id = Number(parseIdDigits(filter));
  const exact = (yield* findTracksById(trace, filter)).filter((track) => trace.tracks.id[track] === id);
  return Array.from(exact).flatMap((track) => listWithRegions(trace, createLaneId('track', track)));
}

/** Each track, with a row for each level of its regions. An empty filter keeps the whole group. */
const getTrackRows = memoizeCoroutine(64, function* (trace: Trace, name: number, filter: string): Coroutine<Rows> {
  const { tracks } = trace;
  const members = filter
    ? (yield* findTracksById(trace, filter)).filter((track) => tracks.name[track] === name)
    : (yield* groupRowsByName(trace, 'tracks'))(name);
  const firstRows = new Int32Array(members.length + 1);
  yield* forEachRow(members.length, (index) => {
    firstRows[index + 1] = firstRows[index] + 1 + tracks.regionDepth[members[index]];
  });
  return {
    count: firstRows[members.length],
    at(row) {
      const index = findFirstIndex(members.length, (at) => firstRows[at + 1] > row);
      const depth = row - firstRows[index] - 1;
      return depth < 0 ? createLaneId('track', members[index]) : createLaneId('regions', members[index], depth);
    },
    indexOf(lane) {
      const { kind, owner, depth } = parseLaneId(lane);
      const index = members.indexOf(owner);
      return index < 0 ? -1 : firstRows[index] + (kind === 'regions' ? depth + 1 : 0);
    },
  };
});

const listTrackSections: SectionSource = function* ({ trace }, { filter, hideTracer }) {
  const { tracks, strings } = trace;
  const plugin = getRuntime(trace);
  const sizes = yield* getGroupSizes(trace);
  const found = new Int32Array(sizes.length);
  for (const track of yield* findTracksById(trace, filter)) found[tracks.name[track]]++;
  const isRuntime = (name: string): number =>
    Number(plugin.classifyFrame({ function: name, file: '', line: 0 }, trace) === 'runtime');
  return [...sizes.keys()]
    .filter((id) => sizes[id] > 0 && !(hideTracer && getRuntime(trace).isRecorder(strings.getText(id))))
    .map((id) => ({
      id,
      name: strings.getText(id),
      isTitleMatch: formatGroupTitle(strings.getText(id)).toLowerCase().includes(filter),
    }))
    .filter(({ id, isTitleMatch }) => isTitleMatch || found[id] > 0)
    .sort((a, b) => isRuntime(a.name) - isRuntime(b.name) || (a.name < b.name ? -1 : 1))
    .map(({ id, name, isTitleMatch }): Section => {
      const title = formatGroupTitle(name);
      const heading = createHeading(
        `group ${name}`,
        `${title} (${formatCount(isTitleMatch ? sizes[id] : found[id])})`,
        !isTitleMatch,
      );
      const isAlone = plugin.hasNamedTracks && sizes[id] === 1;
      return {
        heading: isAlone ? undefined : { ...heading, scope: { kind: 'group', name, title } },
        holds(lane) {
          const { kind, owner } = parseLaneId(lane);
          return (kind === 'track' || kind === 'regions') && tracks.name[owner] === id;
        },
        rows: () => getTrackRows(trace, id, isTitleMatch ? '' : filter),
      };
    });
};

const SECTION_SOURCES: SectionSource[] = [listProcSections, listPhaseSections, listMarkerSections, listTrackSections];

function* buildSections(analysis: Analysis, layout: LaneLayout): Coroutine<Section[]> {
  let sections: Section[] = [];
  for (const source of analysis.complete ? SECTION_SOURCES : [listProcSections]) {
    sections = sections.concat(yield* source(analysis, { ...layout, filter: normalizeFilter(layout) }));
  }
  return sections;
}

const getCachedSections = memoizeCoroutine(2, buildSections);

function getMatchingSections(analysis: Analysis, { by, filter, hideTracer }: LaneLayout): Coroutine<Section[]> {
  const layout = { by, filter, hideTracer, toggled: [], pinned: [] };
  return (analysis.complete ? getCachedSections : buildSections)(analysis, layout);
}

function* getSections(analysis: Analysis, layout: LaneLayout): Coroutine<Section[]> {
  const { trace } = analysis;
  const { pinned, revealed, filter } = layout;
  const pinnedLanes = listPinnedLanes(trace, pinned);
  const revealedLanes = listPinnedLanes(trace, filter && revealed ? [revealed] : []);
  const exactLanes = (yield* listExactMatchLanes(analysis, layout)).filter((lane) => !pinnedLanes.includes(lane));
  const leading = [...new Set([...pinnedLanes.slice(MAX_FIXED_PINNED_ROWS), ...revealedLanes, ...exactLanes])];
  return [...createListSection(trace, '', leading), ...(yield* getMatchingSections(analysis, layout))];
}

function isOpen({ heading }: Section, { toggled }: LaneLayout): boolean {
  return !heading || heading.expanded !== toggled.includes(heading.id);
}

function listFixedLanes(trace: Trace): Lane[] {
  const has = (trackState: TrackState): boolean => trace.spanAttributes.trackState.includes(trackState);
  const shown = [
    createLaneId('gc'),
    trace.heapBytes.count > 0 && createLaneId('heap'),
    hasAllocationEvents(trace) && createLaneId('allocation'),
    (trace.hasAllTrackStates || has(TrackState.GcWait)) && createLaneId('levels'),
    has(TrackState.Syscall) && createLaneId('syscalls'),
  ];
  return shown.filter((id) => id !== false).map((id) => describeLane(trace, id));
}

export function* getLanePage(
  analysis: Analysis,
  layout: LaneLayout,
  offset: number,
  limit: number,
): Coroutine<LanePage> {
  const { trace } = analysis;
  const pinKeys = new Map(layout.pinned.map((key) => [findPinnedLane(trace, key), key]));
  const describePinnableLane = (id: LaneId, indent: number): Lane => ({
    ...describeLane(trace, id, indent),
    pinKey: pinKeys.get(id) ?? createPinKey(trace, id),
  });
  const pinnedLanes = listPinnedLanes(trace, layout.pinned).slice(0, MAX_FIXED_PINNED_ROWS);
  const page: LanePage = {
    fixed: [...listFixedLanes(trace), ...pinnedLanes.map((id) => describePinnableLane(id, 0))],
    hasMatches:
      (yield* getMatchingSections(analysis, layout)).length + (yield* listExactMatchLanes(analysis, layout)).length > 0,
    rowCount: 0,
    rows: [],
  };
  for (const section of yield* getSections(analysis, layout)) {
    const expanded = isOpen(section, layout);
    if (section.heading) {
      if (page.rowCount >= offset && page.rows.length < limit) page.rows.push({ ...section.heading, expanded });
      page.rowCount++;
    }
    const rows = expanded ? yield* section.rows() : NO_ROWS;
    for (let row = Math.max(0, offset - page.rowCount); row < rows.count && page.rows.length < limit; row++) {
      page.rows.push(describePinnableLane(rows.at(row), section.heading ? 1 : 0));
    }
    page.rowCount += rows.count;
  }
  return page;
}

type Located = { layout: LaneLayout; row: number } | null;

function* locateIn(analysis: Analysis, layout: LaneLayout, lane: LaneId): Coroutine<Located> {
  let row = 0;
  for (const section of yield* getSections(analysis, layout)) {
    const heading = section.heading?.id;
    if (heading === lane) return { layout, row };
    if (heading) row++;
    const index = section.holds(lane) ? (yield* section.rows()).indexOf(lane) : -1;
    if (index >= 0) {
      if (!heading || isOpen(section, layout)) return { layout, row: row + index };
      const others = layout.toggled.filter((id) => id !== heading);
      const toggled = others.length < layout.toggled.length ? others : [...others, heading];
      return { layout: { ...layout, toggled }, row: row + index };
    }
    if (isOpen(section, layout)) row += (yield* section.rows()).count;
  }
  return null;
}

/** Null for a fixed lane, which has no row. */
export function* locateLane(analysis: Analysis, layout: LaneLayout, lane: LaneId): Coroutine<Located> {
  const { trace } = analysis;
  if (listFixedLanes(trace).some(({ id }) => id === lane)) return null;
  const { kind, owner } = parseLaneId(lane);
  const revealed = createPinKey(trace, kind === 'regions' ? createLaneId('track', owner) : lane);
  const widened = layout.filter
    ? { ...layout, revealed }
    : { ...layout, by: kind === 'proc' || kind === 'thread' ? kind : layout.by };
  for (const attempt of [layout, widened, { ...widened, hideTracer: false }]) {
    const located = yield* locateIn(analysis, attempt, lane);
    if (located) return located;
  }
  return null;
}
