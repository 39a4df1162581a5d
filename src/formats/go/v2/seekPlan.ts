/**
 * Chooses the generations that a time window needs. Besides its own, those are the few that hold what it inherits: the
 * last event of each goroutine that is still blocked, and the last value of each of the collector's figures. No
 * status restates an open task or region, so those that cross the window's edges need every generation.
 *
 *   generation   0    1    2    3    4    5    6    7    8    9
 *   decoded      ■    ·    ·    ■    ·    ■   [■    ■]   ·    ■
 *                start          a long    before window       duration
 *                               wait began
 */
import type { TimeRange } from '../../../api/selection';
import { ParseError } from '../../errors';
import type { IndexedGeneration } from './generationIndex';
import { WireEventType } from './spec';

export interface SkippedCycles {
  beginCount: number;
  /** As the gap ends. */
  isCollecting: boolean;
}

/** Consecutive generations that are not decoded. */
export interface Gap {
  generations: IndexedGeneration[];
  endOffset: number;
  /** The goroutines that have no event in it, and so keep their state. */
  idleGoroutines: Set<number>;
  /** So that later collections keep their numbers. Undefined after the window. */
  cycles?: SkippedCycles;
  /** By id, of goroutines that last until the window. Their stacks may have another root, as a wrapper is in none. */
  startFunctions: Map<number, string>;
}

/** Yields after each generation that it has read. */
type Steps<Result> = Generator<void, Result, void>;

/** A goroutine that has shown no stack, such as a new callback from C, is named by its next one. */
const LOOKAHEAD_NS = 50e6;
/** The last event of each of these types holds until the next. */
const INHERITED_EVENTS = [
  WireEventType.GcBegin,
  WireEventType.GcEnd,
  WireEventType.HeapAlloc,
  WireEventType.HeapGoal,
  WireEventType.ProcsChange,
];
/** These complete the window's last collection, whose sweeping lasts until the next begins. */
const CYCLE_EVENTS = [WireEventType.GcBegin, WireEventType.GcEnd, WireEventType.SweepEnd];

function* findIdleGoroutines(generations: IndexedGeneration[]): Steps<Set<number>> {
  let idle = generations[0].readIdleGoroutines();
  for (const generation of generations.slice(1)) {
    if (idle.size === 0) break;
    idle = idle.intersection(generation.readIdleGoroutines());
    yield;
  }
  return idle;
}

/** For each of `goroutines`, the first of `generations` in which it has an event. */
function* selectByActivity(generations: IndexedGeneration[], goroutines: Set<number>): Steps<IndexedGeneration[]> {
  const selected: IndexedGeneration[] = [];
  let pending = goroutines;
  for (const generation of generations) {
    if (pending.size === 0) break;
    const stillIdle = pending.intersection(generation.readIdleGoroutines());
    if (stillIdle.size < pending.size) selected.push(generation);
    pending = stillIdle;
    yield;
  }
  return selected;
}

/** For the goroutines that are created in `earlier` and still exist as `generation` begins. */
function* findStartFunctions(earlier: IndexedGeneration[], generation: IndexedGeneration): Steps<Map<number, string>> {
  const startFunctions = new Map<number, string>();
  const [origin, ...others] = earlier;
  const pending = generation.readLiveGoroutines().difference(origin.readLiveGoroutines());
  // Most goroutines are as old as the trace, or very young.
  for (const candidate of [origin, ...others.toReversed()]) {
    if (pending.size === 0) break;
    for (const [id, name] of candidate.readStartFunctions(pending)) {
      startFunctions.set(id, name);
      pending.delete(id);
    }
    yield;
  }
  return startFunctions;
}

function* selectInheritedEvents(latestFirst: IndexedGeneration[]): Steps<IndexedGeneration[]> {
  const selected: IndexedGeneration[] = [];
  const pending = new Set(INHERITED_EVENTS);
  for (const generation of latestFirst) {
    const found = [...pending].filter((type) => generation.countEvents(type) > 0);
    // Allocation counts from the heap's highest size since the last collection, and any pause may have lowered it.
    const hasPause = pending.has(WireEventType.GcEnd) && generation.countEvents(WireEventType.StwBegin) > 0;
    if (found.length > 0 || hasPause) selected.push(generation);
    for (const type of found) pending.delete(type);
    // Both need the heap's size before them.
    if (hasPause || found.includes(WireEventType.GcBegin)) pending.add(WireEventType.HeapAlloc);
    yield;
  }
  return selected;
}

function* selectCycleEvents(later: IndexedGeneration[]): Steps<IndexedGeneration[]> {
  const selected: IndexedGeneration[] = [];
  for (const generation of later) {
    if (CYCLE_EVENTS.some((type) => generation.countEvents(type) > 0)) selected.push(generation);
    if (generation.countEvents(WireEventType.GcBegin) > 0) break;
    yield;
  }
  return selected;
}

function* findGcSequenceNumbers(generations: IndexedGeneration[]): Steps<number[]> {
  for (const generation of generations) {
    const numbers = generation.readGcSequenceNumbers();
    if (numbers.length > 0) return numbers.sort((a, b) => a - b);
    yield;
  }
  return [];
}

/**
 * `next` follows `skipped`. The numbers of the first and last GC event tell how many
 * there are. Each begins or ends a collection, or says that one is under way as a generation begins.
 */
function* countCycles(skipped: IndexedGeneration[], next: IndexedGeneration): Steps<SkippedCycles> {
  const isCollecting = next.beginsInCollection();
  const [firstSeq] = yield* findGcSequenceNumbers(skipped);
  if (firstSeq === undefined) return { beginCount: 0, isCollecting };
  const lastSeq = (yield* findGcSequenceNumbers(skipped.toReversed())).at(-1) ?? firstSeq;
  let changeCount = lastSeq - firstSeq + 1;
  for (const generation of skipped) {
    changeCount -= Number(generation.beginsInCollection());
    yield;
  }
  return {
    beginCount: (changeCount - Number(skipped[0].beginsInCollection()) + Number(isCollecting)) >> 1,
    isCollecting,
  };
}

/** `first` and `last` index the generations that are decoded in any case. */
function* selectGenerations(all: IndexedGeneration[], first: number, last: number): Steps<Set<IndexedGeneration>> {
  const [latestFirst, later] = [all.slice(0, first + 1).toReversed(), all.slice(last + 1)];
  return new Set([
    all[0],
    ...all.slice(first, last + 1),
    // The duration is the time of the last event, in the last generation that turns out to be complete.
    ...all.slice(all.findLastIndex(({ headers }) => headers.isTerminated)),
    ...(yield* selectByActivity(latestFirst.slice(1), all[first].readIdleGoroutines())),
    ...(yield* selectInheritedEvents(latestFirst)),
    ...(yield* selectCycleEvents(later)),
  ]);
}

function* findGaps(all: IndexedGeneration[], window: TimeRange): Steps<Gap[]> {
  const gaps: Gap[] = [];
  const { firstTicks, ticksPerSecond } = all[0].readTables();
  const getStartNs = ({ headers }: IndexedGeneration): number =>
    Math.floor((headers.firstEventTicks - firstTicks) * (1e9 / ticksPerSecond));
  // One generation before the window shows the state of every goroutine that is active.
  const first = Math.max(0, all.findLastIndex((generation) => getStartNs(generation) < window.fromNs) - 1);
  const last = Math.max(
    0,
    all.findLastIndex((generation) => getStartNs(generation) <= window.toNs + LOOKAHEAD_NS),
  );
  if (first < 2 && last + 2 >= all.length) return gaps;
  const selected = yield* selectGenerations(all, first, last);
  const startFunctions = first > 0 ? yield* findStartFunctions(all.slice(0, first), all[first]) : new Map();
  for (let from = 1, to = 1; from < all.length; from = ++to) {
    while (!selected.has(all[to])) to++;
    if (to === from) continue;
    const skipped = all.slice(from, to);
    const cycles = from < first ? yield* countCycles(skipped, all[to]) : undefined;
    const idleGoroutines = yield* findIdleGoroutines(skipped);
    gaps.push({ generations: skipped, endOffset: all[to].headers.start, idleGoroutines, cycles, startFunctions });
  }
  return gaps;
}

export function* planGaps(all: IndexedGeneration[], window: TimeRange): Steps<Gap[]> {
  try {
    return yield* findGaps(all, window);
  } catch (error) {
    // Without gaps, the decoder meets the same error at its proper time, and reports it.
    if (error instanceof ParseError) return [];
    throw error;
  }
}
