import type { Frame } from '../../api/frame';
import type { ItemRef } from '../../api/references';
import type { ItemLocation } from '../../api/timeline';
import { findFirstIndex } from '../../model/search';
import type { Trace } from '../../model/trace';
import { isOnCpu, TrackState } from '../../model/trackState';
import { getStateName } from '../colorCategories';
import { type Coroutine, forEachChunk, memoizeCoroutine } from '../coroutine';
import { findMatchingStacks } from '../frames';
import { getItemLocation } from '../links';
import { createAttributeMask } from '../selection/scan';
import { findMatchingLogs, findMatchingStrings, parseIdDigits } from './textMatch';

/** The rows of one table, and which of them match. */
interface SearchSource {
  kind: ItemRef['kind'];
  count: number;
  isInTimeOrder: boolean;
  timeNs(row: number): number;
  matches(row: number): boolean;
}

/** Matches are ordered by time, then by source, then by row. */
type Position = [timeNs: number, haystack: number, row: number];

const ROWS_PER_CHUNK = 2 ** 17;

function createSpanSource(trace: Trace, text: string, names: Uint8Array, stacks: Uint8Array): SearchSource {
  const { spans, spanAttributes, tracks } = trace;
  const id = Number(parseIdDigits(text));
  const isAtFunction = (attributesId: number): boolean =>
    spanAttributes.trackState[attributesId] !== TrackState.Runnable &&
    (stacks[spanAttributes.stack[attributesId]] | stacks[spanAttributes.gcStack[attributesId]]) > 0;
  // A state matches from the start of its name, or "run" and "call" would find nearly every span.
  const isInState = (attributesId: number): boolean =>
    text.length > 3 && getStateName(trace, attributesId).toLowerCase().startsWith(text);
  const hits = createAttributeMask(trace, (attributesId) => isAtFunction(attributesId) || isInState(attributesId));
  const seeksTracks = tracks.id.includes(id) || tracks.name.some((name) => names[name]);
  return {
    kind: 'span',
    count: seeksTracks || hits.includes(1) ? spans.count : 0,
    isInTimeOrder: true,
    timeNs: (span) => spans.startNs(span),
    matches(span) {
      if (hits[spans.attributesId[span]]) return true;
      const track = spans.track[span];
      if (!seeksTracks || !(names[tracks.name[track]] || tracks.id[track] === id)) return false;
      return tracks.firstSpan[track] === span || isOnCpu(spans.trackState(span));
    },
  };
}

/** Part of the function's name, or the end of its path from a separator on, with or without the line. */
function isMatchingFrame({ function: name, file, line }: Frame, text: string): boolean {
  const path = `/${file.toLowerCase()}`;
  return name.toLowerCase().includes(text) || path.endsWith(`/${text}`) || `${path}:${line}`.endsWith(`/${text}`);
}

const getSearchSources = memoizeCoroutine(1, function* (trace: Trace, text: string): Coroutine<SearchSource[]> {
  const names = findMatchingStrings(trace, text);
  const stacks = findMatchingStacks(trace, (frame) => isMatchingFrame(frame, text));
  const logs = yield* findMatchingLogs(trace, text);
  const { fromNs } = trace.range;
  const intervals = (['task', 'region', 'phase'] as const).map((kind): SearchSource => {
    const { count, startNs, name } = trace[`${kind}s`];
    const timeNs = (row: number): number => Math.max(fromNs, startNs[row]);
    return { kind, count, isInTimeOrder: false, timeNs, matches: (row) => names[name[row]] > 0 };
  });
  const markers = (kind: 'log' | 'sample', matches: SearchSource['matches']): SearchSource => {
    const { count, timeNs } = kind === 'log' ? trace.logs : trace.cpuSamples;
    return { kind, count, isInTimeOrder: true, timeNs: (row) => timeNs[row], matches };
  };
  return [
    ...intervals,
    createSpanSource(trace, text, names, stacks),
    markers('log', (row) => logs[row] > 0),
    markers('sample', (row) => stacks[trace.cpuSamples.stack[row]] > 0),
  ];
});

function comparePositions(timeNs: number, source: number, row: number, other: Position): number {
  return timeNs - other[0] || source - other[1] || row - other[2];
}

/** The first match past `start`, going forward for a `direction` of 1 and backward for -1. */
function* findNextMatch(sources: SearchSource[], start: Position, direction: number): Coroutine<Position | undefined> {
  let best: Position | undefined;
  for (const [index, { count, isInTimeOrder, timeNs, matches }] of sources.entries()) {
    const isPast = (row: number): boolean => direction * comparePositions(timeNs(row), index, row, start) > 0;
    const getRow = (step: number): number => (direction > 0 ? step : count - 1 - step);
    let step = isInTimeOrder ? findFirstIndex(count, (at) => isPast(getRow(at))) : 0;
    const scan = (): void => {
      for (const end = Math.min(count, step + ROWS_PER_CHUNK); step < end; step++) {
        const row = getRow(step);
        if (!matches(row) || !isPast(row)) continue;
        if (!best || direction * comparePositions(timeNs(row), index, row, best) < 0) best = [timeNs(row), index, row];
        if (isInTimeOrder) step = count;
      }
    };
    yield* forEachChunk(count - step, scan, ROWS_PER_CHUNK);
  }
  return best;
}

export function* searchTimeline(
  trace: Trace,
  query: { text: string; fromNs: number; after?: ItemRef; backward: boolean },
): Coroutine<ItemLocation | null> {
  const text = query.text.trim().toLowerCase();
  if (!text) return null;
  const sources = yield* getSearchSources(trace, text);
  const direction = query.backward ? -1 : 1;
  const { after } = query;
  const source = sources.findIndex(({ kind }) => kind === after?.kind);
  const start: Position =
    after && source >= 0
      ? [sources[source].timeNs(after.row), source, after.row]
      : [query.fromNs, -direction * Infinity, 0];
  const found =
    (yield* findNextMatch(sources, start, direction)) ??
    (yield* findNextMatch(sources, [-direction * Infinity, 0, 0], direction));
  return found ? getItemLocation(trace, { kind: sources[found[1]].kind, row: found[2] }) : null;
}
