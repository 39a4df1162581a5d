/**
 * A log may hold several runs of a process, interleaved processes, and rotated files in any order. Readers split it into
 * segments of consecutive collection ids; those are joined into runs here, and the runs are laid end to end.
 */
import { findFirstIndex } from '../../model/search';
import type { GcConfig } from '../../model/trace';
import { formatCount } from '../../text/units';
import { InvalidInputError } from '../errors';
import { LIMITS } from '../limits';

/** Threads take their timestamps before they get the log's lock. */
const MAX_OVERLAP_NS = 200e6;

const isBefore = (earlier: Segment, later: Segment): boolean =>
  earlier.endNs <= Math.min(later.endNs, later.firstLineNs + MAX_OVERLAP_NS) && earlier.lastId <= later.lastId;

export class Segment {
  /** The range of ids. `lastId` is below `firstId` until there is a collection. */
  firstId = 0;
  lastId = -1;
  collectionCount = 0;
  startNs = Number.POSITIVE_INFINITY;
  endNs = Number.NEGATIVE_INFINITY;
  /** When its first line was logged. A long event on that line began earlier. */
  firstLineNs = 0;
  lastPauseEndNs = Number.NEGATIVE_INFINITY;
  /** It has the process's first collection, or its startup lines. */
  isProcessStart = false;
  /** Its clock reads 0 when the process starts. */
  isUptime = true;
  /** Milliseconds since 1970 when its clock reads 0. */
  epochMs = Number.NaN;
  version?: string;
  readonly config: GcConfig = {};
  /** Undefined if its run is not loaded. */
  run?: Run;

  constructor(
    readonly index: number,
    /** See `parseSourceName`. */
    readonly sourceName: string,
  ) {}

  addCollection(id: number): void {
    if (this.collectionCount++ === 0 || id < this.firstId) this.firstId = id;
    if (id > this.lastId) this.lastId = id;
  }

  extendRange(startNs: number, endNs: number): void {
    if (startNs < this.startNs) this.startNs = startNs;
    if (endNs > this.endNs) this.endNs = endNs;
  }

  /** Timestamps are rounded to milliseconds, so a pause is moved past the one before it. Returns its start. */
  schedulePause(startNs: number, durationNs: number): number {
    const scheduledNs = Math.max(startNs, this.lastPauseEndNs);
    this.lastPauseEndNs = scheduledNs + durationNs;
    this.extendRange(scheduledNs, this.lastPauseEndNs);
    return scheduledNs;
  }
}

export function addSegment(segments: Segment[], sourceName: string): Segment {
  if (segments.length === LIMITS.logSegments) {
    throw new InvalidInputError(
      `The collection numbers in this log jump more often than the limit of ${formatCount(LIMITS.logSegments)}. Save each process's log separately.`,
    );
  }
  segments.push(new Segment(segments.length, sourceName));
  return segments[segments.length - 1];
}

/** One process's lifetime, or the part of it that was logged. */
export class Run {
  /** In order of time. */
  readonly segments: Segment[] = [];
  readonly config: GcConfig = {};
  collectionCount = 0;
  startNs = Number.POSITIVE_INFINITY;
  endNs = Number.NEGATIVE_INFINITY;
  /** Added to its times and ids, to give those of the trace. */
  shiftNs = 0;
  idShift = 0;

  get first(): Segment {
    return this.segments[0];
  }

  get last(): Segment {
    return this.segments[this.segments.length - 1];
  }

  /** Whether time counts from the start of the process, when the heap was empty. */
  get beginsAtProcessStart(): boolean {
    return this.first.isProcessStart && this.first.isUptime;
  }

  get durationNs(): number {
    return Math.max(1, this.endNs - this.startNs);
  }

  get missingCount(): number {
    return Math.max(0, this.last.lastId - this.first.firstId + 1 - this.collectionCount);
  }

  add(segment: Segment): void {
    this.segments.push(segment);
    Object.assign(this.config, segment.config);
    this.collectionCount += segment.collectionCount;
    this.startNs = Math.min(this.startNs, segment.startNs, this.beginsAtProcessStart ? 0 : Number.POSITIVE_INFINITY);
    this.endNs = Math.max(this.endNs, segment.endNs);
  }
}

/** Two readings of one process's start time differ by less than this, unless the system clock was set. */
const MAX_EPOCH_DRIFT_MS = 60_000;

function canContinue(earlier: Segment | undefined, later: Segment): earlier is Segment {
  if (!earlier || later.isProcessStart || !isBefore(earlier, later)) return false;
  // A long run's clock may drift or be suspended, so the epoch decides only across a gap in the ids.
  return later.firstId <= earlier.lastId + 1 || !(Math.abs(later.epochMs - earlier.epochMs) > MAX_EPOCH_DRIFT_MS);
}

/** A segment continues the one whose ids lead up to its own, or else the one before it in the file. */
export function joinSegments(allSegments: Segment[]): Run[] {
  const segments = allSegments.filter(({ endNs }) => Number.isFinite(endNs));
  const getKey = ({ sourceName }: Segment, lastId: number): string => `${lastId} ${sourceName}`;
  const byLastId = Map.groupBy(segments, (segment) => getKey(segment, segment.lastId));
  const successors = new Map<Segment, Segment>();
  const continued = new Set<Segment>();
  const linkSegments = (earlier: Segment | undefined, later: Segment): boolean => {
    if (earlier === later || continued.has(later) || !canContinue(earlier, later) || successors.has(earlier))
      return false;
    // Equal segments could each continue the other.
    if (isBefore(later, earlier) && later.index < earlier.index) return false;
    successors.set(earlier, later);
    continued.add(later);
    return true;
  };
  for (const segment of segments) {
    // A collection whose lines span two rotated files is the last of one and the first of the other.
    for (const lastId of [segment.firstId - 1, segment.firstId]) {
      const candidates = byLastId.get(getKey(segment, lastId)) ?? [];
      const followingIndex = findFirstIndex(candidates.length, (index) => candidates[index].index >= segment.index);
      if (!linkSegments(candidates[followingIndex - 1], segment)) linkSegments(candidates[followingIndex], segment);
    }
  }
  const previousBySource = new Map<string, Segment>();
  for (const segment of segments) {
    linkSegments(previousBySource.get(segment.sourceName), segment);
    previousBySource.set(segment.sourceName, segment);
  }

  const runs = segments
    .filter((segment) => !continued.has(segment))
    .map((first) => {
      const run = new Run();
      for (let segment: Segment | undefined = first; segment; segment = successors.get(segment)) run.add(segment);
      return run;
    });
  if (runs.length > LIMITS.logRuns) {
    throw new InvalidInputError(
      `This log holds ${formatCount(runs.length)} process runs, and the limit is ${formatCount(LIMITS.logRuns)}. Split the file.`,
    );
  }
  const getWallClockMs = ({ first, startNs }: Run): number => first.epochMs + startNs / 1e6;
  const hasWallClock = runs.every((run) => Number.isFinite(getWallClockMs(run)));
  return hasWallClock ? runs.sort((a, b) => getWallClockMs(a) - getWallClockMs(b)) : runs;
}

/** Puts `runs` on one time axis, with ids that do not repeat. Returns their total duration. */
export function layOutRuns(runs: Run[]): number {
  let durationNs = 0;
  let nextId = 0;
  for (const run of runs) {
    for (const segment of run.segments) segment.run = run;
    run.shiftNs = durationNs - run.startNs;
    run.idShift = run === runs[0] ? 0 : nextId - run.first.firstId;
    durationNs += run.durationNs;
    nextId = Math.max(nextId, run.last.lastId + run.idShift + 1);
  }
  return durationNs;
}
