/** Tasks, regions and goroutines as things of a type that take a time. */

import type { Link } from '../../api/link';
import type { TypeRef } from '../../api/records';
import type { Selection } from '../../api/selection';
import type { IntervalTable } from '../../model/intervals';
import type { Trace } from '../../model/trace';
import { type Analysis, clipRange } from '../analysis';
import { type Coroutine, forEachRow, memoizeCoroutine } from '../coroutine';
import { sortByDuration } from '../distribution';
import {
  filterRows,
  findRowsByName,
  type Grouping,
  groupRegionsOfTasks,
  groupRowsByTask,
  selectRows,
  sortByStart,
} from '../indexes/grouping';
import type { IncrementalSort } from '../indexes/incrementalSort';
import { getTrackIndex, type TrackIndex } from '../indexes/trackIndex';
import { createItemLink, createTrackLink } from '../links';
import { createScopeFilter } from '../selection/scope';
import { formatGroupTitle } from '../titles';
import { TrackLifetimes } from '../tracks/lifetimes';
import { Breakdown, type TrackInterval } from './breakdown';
import { BreakdownTree } from './breakdownTree';

export type TypeKind = TypeRef['kind'];

export const TYPE_KINDS = {
  taskType: { table: 'tasks', noun: 'task' },
  request: { table: 'tasks', noun: 'task' },
  regionType: { table: 'regions', noun: 'region' },
  group: { table: 'tracks', noun: 'goroutine' },
} as const;

const INSTANCES_PER_CHUNK = 1024;

export function formatTypeTitle({ kind, name, isInferred }: TypeRef & { isInferred?: boolean }): string {
  if (kind === 'request') return 'any request (inferred)';
  if (isInferred) return name;
  return `${TYPE_KINDS[kind].noun} ${formatGroupTitle(name)}`;
}

export function createInstanceLink(trace: Trace, kind: TypeKind, row: number): Link {
  return kind === 'group' ? createTrackLink(trace, row) : createItemLink(trace, TYPE_KINDS[kind].noun, row);
}

/** In the order of their table. */
export function findTypeRows(trace: Trace, { kind, name }: TypeRef): Coroutine<Int32Array> {
  return kind === 'request'
    ? selectRows(trace.tasks.count, (row) => trace.tasks.isInferred[row] === 1)
    : findRowsByName(trace, TYPE_KINDS[kind].table, name);
}

/** Tests whether a row began and ended in the selection. Call it in order of row. */
export function* createCompleteFilter(
  analysis: Analysis,
  selection: Selection,
  kind: TypeKind,
): Coroutine<(row: number) => boolean> {
  const { trace } = analysis;
  const { fromNs, toNs } = analysis.getRange(selection);
  const inScope = yield* createScopeFilter(trace, selection.scope);
  if (kind === 'group') {
    const trackLifetimes = new TrackLifetimes(trace, { fromNs, toNs });
    if (!selection.scope) return (track) => trackLifetimes.isComplete(track);
    return (track) => trackLifetimes.isComplete(track) && inScope(track, trackLifetimes.startNs(track));
  }
  const { startNs, endNs, owner } = trace[TYPE_KINDS[kind].table];
  if (!selection.scope) return (row) => startNs[row] >= fromNs && endNs[row] <= toNs;
  return (row) => startNs[row] >= fromNs && endNs[row] <= toNs && inScope(owner[row], startNs[row]);
}

/** The type's complete instances, shortest first. */
export const sortCompleteInstances = memoizeCoroutine(
  1,
  function* (analysis: Analysis, selection: Selection, type: TypeRef): Coroutine<IncrementalSort> {
    const { trace } = analysis;
    const { table } = TYPE_KINDS[type.kind];
    const rows = yield* filterRows(
      yield* findTypeRows(trace, type),
      yield* createCompleteFilter(analysis, selection, type.kind),
    );
    if (table === 'tracks') return (yield* new TrackLifetimes(trace, trace.range).sortByLifetime(rows)).order;
    const { startNs, endNs } = trace[table];
    return yield* sortByDuration(rows, (row) => endNs[row] - startNs[row]);
  },
);

/** Makes breakdowns of the instances of one kind. */
class BreakdownBuilder {
  private readonly trackLifetimes: TrackLifetimes;
  private readonly tree: BreakdownTree;

  constructor(
    private readonly trace: Trace,
    private readonly kind: TypeKind,
    private readonly index: TrackIndex,
    private readonly regionsOfTask: Grouping | undefined,
  ) {
    this.trackLifetimes = new TrackLifetimes(trace, trace.range);
    this.tree = new BreakdownTree(trace, index);
  }

  *buildBreakdown(rows: ArrayLike<number>): Coroutine<Breakdown> {
    const breakdown = new Breakdown(this.trace, this.index);
    const add = (interval: TrackInterval): void => breakdown.add(interval);
    yield* forEachRow(rows.length, (index) => this.forEachInterval(rows[index], add), INSTANCES_PER_CHUNK);
    return yield* breakdown.resolve();
  }

  /** Without following wake-ups, for a table's row. */
  buildDirectBreakdown(row: number): Breakdown {
    const breakdown = new Breakdown(this.trace, this.index, false);
    this.forEachInterval(row, (interval) => this.tree.addInterval(breakdown, interval));
    return breakdown.resolveSync();
  }

  /** A task is followed on the goroutine that began it, but on another one while that is in one of its regions. */
  private forEachInterval(row: number, visit: (interval: TrackInterval) => void): void {
    const { trace, trackLifetimes } = this;
    if (this.kind === 'group') {
      visit({
        track: row,
        ...clipRange({ fromNs: trackLifetimes.startNs(row), toNs: trackLifetimes.endNs(row) }, trace.range),
      });
      return;
    }
    const { startNs, endNs, owner }: IntervalTable = trace[TYPE_KINDS[this.kind].table];
    const range = clipRange({ fromNs: startNs[row], toNs: endNs[row] }, trace.range);
    let nowNs = range.fromNs;
    const advanceUntil = (track: number, timeNs: number): void => {
      const toNs = Math.min(timeNs, range.toNs);
      if (toNs > nowNs) visit({ track, fromNs: nowNs, toNs });
      nowNs = Math.max(nowNs, toNs);
    };
    const regions = this.regionsOfTask?.(row);
    if (regions?.some((region) => trace.regions.owner[region] !== owner[row])) {
      for (const region of sortByStart(trace.regions, regions)) {
        advanceUntil(owner[row], trace.regions.startNs[region]);
        advanceUntil(trace.regions.owner[region], trace.regions.endNs[region]);
      }
    }
    advanceUntil(owner[row], range.toNs);
  }
}

/** With `onlyRows`, it can explain only those rows, and is quicker to make. */
export function* createBreakdownBuilder(
  trace: Trace,
  kind: TypeKind,
  onlyRows?: Int32Array,
): Coroutine<BreakdownBuilder> {
  const regionsOfTask =
    TYPE_KINDS[kind].table === 'tasks'
      ? yield* onlyRows ? groupRegionsOfTasks(trace, onlyRows) : groupRowsByTask(trace, 'regions')
      : undefined;
  return new BreakdownBuilder(trace, kind, yield* getTrackIndex(trace), regionsOfTask);
}
