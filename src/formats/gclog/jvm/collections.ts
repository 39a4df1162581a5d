/** Assembles collections from their lines, and decides which segment of the log each line belongs to. */
import { IdMap } from '../../../model/idMap';
import type { StringId, StringTable } from '../../../model/strings';
import { NONE } from '../../../model/table';
import { addSegment, type Run, type Segment } from '../runs';
import { LogCollectionTable } from '../tables';
import type { DecoratorReader } from './decorators';
import { PauseDetails } from './pauseDetails';

/** Nested and concurrent collections log their ids out of order by a few. A larger jump begins a segment. */
const MAX_ID_STEP = 3;
/** Threads take their timestamps before they get the log's lock. A larger step back begins a segment. */
const MAX_CLOCK_STEP_BACK_NS = 1e9;
const MAX_ROUNDING_NS = 2e6;

function isClockReset({ firstLineNs, endNs }: Segment, timeNs: number): boolean {
  return timeNs < endNs - MAX_CLOCK_STEP_BACK_NS || timeNs < firstLineNs - MAX_ROUNDING_NS;
}

export enum CollectionFlag {
  /** Its last line was read. */
  Complete = 1,
  EvacuationFailure = 2,
}

const FIGURE_COLUMNS = [
  'beforeBytes',
  'afterBytes',
  'freedBytes',
  'copiedBytes',
  'humongousRegionCount',
  'cpuNs',
  'cpuWallNs',
] as const;

export class JvmCollectionTable extends LogCollectionTable {
  /** Without the collector's name. */
  kind = new Int32Array(0);
  cause = new Int32Array(0);
  flags = new Uint8Array(0);
  beforeBytes = new Float32Array(0);
  afterBytes = new Float32Array(0);
  freedBytes = new Float32Array(0);
  humongousRegionCount = new Float32Array(0);
  copiedBytes = new Float64Array(0);
  cpuNs = new Float64Array(0);
  cpuWallNs = new Float64Array(0);

  add(segment: number, id: number, timeNs: number): number {
    const row = this.addEvent(segment, timeNs, timeNs);
    this.id[row] = id;
    this.beforeBytes[row] = this.afterBytes[row] = this.freedBytes[row] = this.humongousRegionCount[row] = Number.NaN;
    this.copiedBytes[row] = this.cpuNs[row] = this.cpuWallNs[row] = Number.NaN;
    return row;
  }

  extendRange(row: number, startNs: number, endNs: number): void {
    if (startNs < this.startNs[row]) this.startNs[row] = startNs;
    if (endNs > this.endNs[row]) this.endNs[row] = endNs;
  }

  /** Joins the two parts of a cycle that spans two rotated files, and removes `laterRow`. */
  merge(row: number, laterRow: number): void {
    this.extendRange(row, this.startNs[laterRow], this.endNs[laterRow]);
    this.kind[row] ||= this.kind[laterRow];
    this.cause[row] ||= this.cause[laterRow];
    for (const name of FIGURE_COLUMNS) {
      const isReplaced = name === 'afterBytes' ? !Number.isNaN(this[name][laterRow]) : Number.isNaN(this[name][row]);
      if (isReplaced) this[name][row] = this[name][laterRow];
    }
    this.owner[laterRow] = NONE;
  }
}

/** What one JVM's next lines depend on. */
export class SourceState {
  segment?: Segment;
  rowsById = new IdMap();
  isTimed = true;
  readonly details: PauseDetails;
  /** Shenandoah logs a cycle's cause before the cycle has an id. */
  pendingCause: StringId = 0;
  /** Until JDK 12, a safepoint's operation and its duration are on separate lines. */
  safepointName = '';
  /** A row of `LogTables.pauses`. */
  lastPause = NONE;
  /** By `Lane`, the end of its last phase. */
  private readonly laneEndsNs: number[] = [];

  constructor(
    readonly name: string,
    strings: StringTable,
  ) {
    this.details = new PauseDetails(strings);
  }

  /** Returns the start of a phase. Rounded timestamps make consecutive ones overlap, which would draw them as nested. */
  schedulePhase(lane: number, startNs: number, durationNs: number): number {
    const overlapNs = (this.laneEndsNs[lane] ?? startNs) - startNs;
    const scheduledNs = overlapNs > 0 && overlapNs < MAX_ROUNDING_NS ? startNs + overlapNs : startNs;
    this.laneEndsNs[lane] = scheduledNs + durationNs;
    return scheduledNs;
  }
}

export class CollectionTracker {
  readonly segments: Segment[] = [];
  readonly table = new JvmCollectionTable();
  readonly untimedSegments = new Set<Segment>();
  /** Of the last line that was located. Without timestamps, events are laid end to end. */
  timeNs = Number.NaN;
  private readonly rowsBySegment: IdMap[] = [];

  constructor(private readonly decorators: DecoratorReader) {}

  /** Returns the segment of the current line, which ends an event of `durationNs`, and sets `timeNs`. */
  locateLine(source: SourceState, durationNs: number, beginsSegment: boolean): Segment {
    const timeNs = this.decorators.readTimeNs();
    const isTimed = !Number.isNaN(timeNs);
    let { segment } = source;
    if (!segment || beginsSegment || isTimed !== source.isTimed || isClockReset(segment, timeNs))
      segment = this.beginSegment(source, timeNs);
    this.timeNs = isTimed ? timeNs : Math.max(0, segment.endNs) + durationNs;
    segment.extendRange(this.timeNs - durationNs, this.timeNs);
    return segment;
  }

  private beginSegment(source: SourceState, timeNs: number): Segment {
    const segment = addSegment(this.segments, source.name);
    segment.firstLineNs = timeNs || 0;
    segment.isUptime = this.decorators.isUptime;
    segment.epochMs = this.decorators.readWallClockMs() - timeNs / 1e6;
    source.segment = segment;
    source.rowsById = new IdMap();
    source.isTimed = !Number.isNaN(timeNs);
    source.lastPause = NONE;
    this.rowsBySegment.push(source.rowsById);
    if (!source.isTimed) this.untimedSegments.add(segment);
    return segment;
  }

  /** As `locateLine`, for a line of collection `id`. Returns its row. `isUnique`: a collection has one such line. */
  locateCollection(source: SourceState, id: number, durationNs: number, isUnique: boolean): number {
    const previous = source.segment;
    let row = source.rowsById.get(id);
    let beginsSegment = false;
    if (row !== NONE) {
      beginsSegment = isUnique && (this.table.flags[row] & CollectionFlag.Complete) !== 0;
    } else if (previous && previous.collectionCount > 0) {
      beginsSegment = id > previous.lastId + MAX_ID_STEP;
      // A rotated file may begin with the rest of a cycle that is much older than its first collection.
      const isAfterFragment =
        beginsSegment &&
        source.rowsById.size === 1 &&
        !previous.isProcessStart &&
        !this.isComplete(source, previous.lastId);
      if (isAfterFragment) previous.collectionCount = 0;
      beginsSegment &&= !isAfterFragment;
    }
    const segment = this.locateLine(source, durationNs, beginsSegment);
    if (row === NONE || segment !== previous) {
      row = this.table.add(segment.index, id, this.timeNs);
      source.rowsById.set(id, row);
      this.table.cause[row] = source.pendingCause;
      source.pendingCause = 0;
      if (segment.collectionCount === 0 || id >= segment.firstId - 1) segment.addCollection(id);
      if (id === 0 && segment.firstId === 0) segment.isProcessStart = true;
    }
    return row;
  }

  private isComplete({ rowsById }: SourceState, id: number): boolean {
    return (this.table.flags[rowsById.get(id)] & CollectionFlag.Complete) !== 0;
  }

  mergeSplitCycles({ segments }: Run): void {
    for (let index = 1; index < segments.length; index++) {
      const earlierRows = this.rowsBySegment[segments[index - 1].index];
      const laterRows = this.rowsBySegment[segments[index].index];
      for (const id of laterRows.listIds()) {
        const row = earlierRows.get(id);
        if (row === NONE) continue;
        this.table.merge(row, laterRows.get(id));
        laterRows.set(id, row);
      }
    }
  }
}
