/** The lines that begin with a collection's id: "GC(12) …". */
import type { StringTable } from '../../../model/strings';
import { NONE } from '../../../model/table';
import { Char, packTag, type TextCursor } from '../cursor';
import type { Segment } from '../runs';
import type { LogTables } from '../tables';
import { CollectionFlag, type CollectionTracker, type SourceState } from './collections';
import { Figures } from './figures';
import { Lane, type LaneCache } from './lanes';
import { type InternedMessage, MessageCache } from './messageCache';
import { type Message, MessageType } from './messages';

/** The last column with a value is the total at the end of relocation. */
const ZGC_RECLAIMED = /Reclaimed:[^\n]* (\d+)M \(/y;

enum Letter {
  A = 65,
  C = 67,
  D = 68,
  F = 70,
  G = 71,
  H = 72,
  M = 77,
  O = 79,
  P = 80,
  R = 82,
  S = 83,
  T = 84,
  U = 85,
}

const INDENT_TAG = packTag('    ');
const EDEN_TAG = packTag('Eden');
const SURVIVOR_TAG = packTag('Survivor');
const OLD_TAG = packTag('Old ');
const METASPACE_TAG = packTag('Metaspace');
const USING_TAG = packTag('Using');

/** Whether `cursor`, after "GC(id) ", is at one of the lines that `gc*` prints for every pause and that add nothing. */
export function isIgnoredLine(cursor: TextCursor): boolean {
  const tag = cursor.peekTag();
  return tag === EDEN_TAG || tag === SURVIVOR_TAG || tag === OLD_TAG || tag === METASPACE_TAG || tag === USING_TAG;
}

export class GcLineParser {
  malformedLineCount = 0;
  private readonly messages: MessageCache;
  private readonly figures = new Figures();

  constructor(
    strings: StringTable,
    private readonly tables: LogTables,
    private readonly tracker: CollectionTracker,
    private readonly lanes: LaneCache,
  ) {
    this.messages = new MessageCache(strings);
  }

  /** `cursor` is after "GC(id) ". Most lines are of no interest, so their first letter decides. */
  parse(source: SourceState, id: number, cursor: TextCursor, lineEnd: number): void {
    let lane = Lane.Concurrent;
    if (cursor.peek(1) === Char.Colon) {
      lane = cursor.peek() === Letter.O ? Lane.Old : Lane.Young;
      cursor.position += 'Y: '.length;
    }
    switch (cursor.peek()) {
      case Char.Space:
        if (cursor.peekTag() === INDENT_TAG) {
          cursor.skipSpaces();
          source.details.select(id).parseWorkerStatistics(cursor, this.tables);
        } else if (cursor.peek(2) !== Char.Space) {
          this.parseMessageLine(source, id, cursor, lineEnd, lane);
        }
        return;
      case Letter.H:
        if (cursor.accept('Humongous regions: '))
          source.details.select(id).humongousRegionCount = cursor.readNumberBefore('-');
        return;
      case Letter.U:
        if (cursor.accept('User=')) this.parseCpuTimes(source, id, cursor);
        return;
      case Letter.T:
        if (cursor.accept('To-space exhausted')) source.details.select(id).isEvacuationFailure = true;
        return;
      case Letter.R:
        this.parseReclaimed(source, id, cursor);
        return;
      case Letter.D:
        if (source.segment && cursor.accept('DefNew:')) source.segment.config.collector ??= 'Serial';
        return;
      case Letter.P:
        if (cursor.accept('PSYoungGen:')) {
          if (source.segment) source.segment.config.collector ??= 'Parallel';
        } else {
          this.parseMessageLine(source, id, cursor, lineEnd, lane);
        }
        return;
      case Letter.A:
      case Letter.C:
      case Letter.F:
      case Letter.G:
      case Letter.M:
      case Letter.S:
        this.parseMessageLine(source, id, cursor, lineEnd, lane);
    }
  }

  private parseMessageLine(source: SourceState, id: number, cursor: TextCursor, lineEnd: number, lane: Lane): void {
    const { figures } = this;
    const message = this.messages.read(cursor, lineEnd);
    const { type } = message;
    if (type === MessageType.Ignored) return;
    const isComplete = figures.parse(cursor);
    const hasDuration = !Number.isNaN(figures.durationNs);
    if (type === MessageType.PausePhase) {
      source.details.select(id).addPhase(message.nameId, figures.durationNs);
    } else if (!isComplete || (type !== MessageType.Cycle && !hasDuration && !Number.isNaN(figures.beforeBytes))) {
      if (type !== MessageType.ConcurrentPhase) this.malformedLineCount++;
    } else if (hasDuration || type === MessageType.Cycle) {
      this.addEvent(source, id, message, lane);
    }
  }

  private addEvent(source: SourceState, id: number, message: InternedMessage, lane: Lane): void {
    const { figures, tracker } = this;
    const { table } = tracker;
    const { type } = message;
    const isStopTheWorld = type === MessageType.StopTheWorld;
    const isPause = isStopTheWorld || type === MessageType.CyclePause;
    const durationNs = figures.durationNs || 0;
    // Without timestamps, only pauses advance the clock, since concurrent phases nest and overlap.
    const isUnique =
      type === MessageType.Cycle || (isStopTheWorld && source.segment?.config.collector !== 'Shenandoah');
    const row = tracker.locateCollection(source, id, isPause || source.isTimed ? durationNs : 0, isUnique);
    const segment = source.segment as Segment;
    let endNs = tracker.timeNs;
    let startNs = endNs - durationNs;
    if (message.collector) segment.config.collector ??= message.collector;
    if (isStopTheWorld || !table.kind[row]) table.kind[row] = message.kindId;
    if (message.causeId) table.cause[row] = message.causeId;
    // G1 prints a concurrent cycle's cause on the pause that starts it.
    else if (type === MessageType.Cycle && source.rowsById.get(id - 1) !== NONE)
      table.cause[row] ||= table.cause[source.rowsById.get(id - 1)];

    if (isPause) {
      const pause = this.addPause(source, id, message, durationNs);
      startNs = this.tables.pauses.startNs[pause];
      endNs = this.tables.pauses.endNs[pause];
      // Only the row of a collection that had earlier lines has a range to extend.
      if (table.startNs[row] === tracker.timeNs) {
        table.startNs[row] = startNs;
        table.endNs[row] = endNs;
      }
      this.applyDetails(source, id, row, pause, message);
    } else if (type === MessageType.ConcurrentPhase) {
      startNs = source.schedulePhase(lane, startNs, durationNs);
      endNs = startNs + durationNs;
      this.tables.phases.add(segment.index, startNs, endNs, message.nameId, id, this.lanes.getIndex(lane));
    }
    segment.extendRange(startNs, endNs);
    table.extendRange(row, startNs, endNs);
    const hasSizes = !Number.isNaN(figures.beforeBytes);
    if (isStopTheWorld || (type === MessageType.Cycle && (hasSizes || durationNs > 0)))
      table.flags[row] |= CollectionFlag.Complete;
    if (!hasSizes) return;
    if (type === MessageType.Cycle) this.addHeapChange(segment, row, table.startNs[row], endNs, table.freedBytes[row]);
    else this.addHeapChange(segment, row, startNs, endNs, Math.max(0, figures.beforeBytes - figures.afterBytes));
  }

  private addPause(source: SourceState, id: number, { nameId, type }: InternedMessage, durationNs: number): number {
    const { pauses } = this.tables;
    const segment = source.segment as Segment;
    const inner = source.lastPause;
    const innerNs = inner === NONE ? 0 : pauses.endNs[inner] - pauses.startNs[inner];
    // A young collection that falls back to a full one logs last, and its duration and sizes include the full one's.
    const isOuter =
      type === MessageType.StopTheWorld &&
      inner !== NONE &&
      pauses.collectionId[inner] > id &&
      innerNs <= durationNs &&
      this.isCompleteWithSizes(source, pauses.collectionId[inner]);
    if (isOuter) {
      const startNs = pauses.startNs[inner] - (durationNs - innerNs);
      segment.extendRange(startNs, startNs);
      this.figures.afterBytes = this.tracker.table.beforeBytes[source.rowsById.get(pauses.collectionId[inner])];
      return pauses.add(segment.index, startNs, pauses.startNs[inner], nameId, id, 0);
    }
    const startNs = segment.schedulePause(this.tracker.timeNs - durationNs, durationNs);
    source.lastPause = pauses.add(segment.index, startNs, startNs + durationNs, nameId, id, 0);
    return source.lastPause;
  }

  private isCompleteWithSizes({ rowsById }: SourceState, id: number): boolean {
    const { flags, beforeBytes } = this.tracker.table;
    const row = rowsById.get(id);
    return (flags[row] & CollectionFlag.Complete) !== 0 && !Number.isNaN(beforeBytes[row]);
  }

  private applyDetails(source: SourceState, id: number, row: number, pause: number, message: Message): void {
    const { table } = this.tracker;
    const details = source.details.select(id);
    if (message.isEvacuationFailure || details.isEvacuationFailure)
      table.flags[row] |= CollectionFlag.EvacuationFailure;
    table.humongousRegionCount[row] = details.humongousRegionCount;
    table.copiedBytes[row] = details.copiedBytes;
    if (details.hasPhases) this.tables.pauses.lane[pause] = this.lanes.getIndex(Lane.Pause);
    details.attachToPause(this.tables, pause);
  }

  private addHeapChange(segment: Segment, row: number, startNs: number, endNs: number, freedBytes: number): void {
    const { beforeBytes, afterBytes, committedBytes } = this.figures;
    const { table } = this.tracker;
    const { heap } = this.tables;
    if (Number.isNaN(table.beforeBytes[row])) table.beforeBytes[row] = beforeBytes;
    table.afterBytes[row] = afterBytes;
    heap.setSizes(
      heap.addEvent(segment.index, startNs, endNs),
      beforeBytes,
      Number.NaN,
      afterBytes,
      freedBytes,
      committedBytes,
    );
  }

  /** "User=0.02s Sys=0.00s Real=0.01s" follows the pause's last line. */
  private parseCpuTimes({ rowsById }: SourceState, id: number, cursor: TextCursor): void {
    const { cpuNs, cpuWallNs } = this.tracker.table;
    const cpuSeconds = cursor.readNumberBefore('s Sys=') + cursor.readNumberBefore('s Real=');
    const wallSeconds = cursor.readNumberBefore('s');
    const row = rowsById.get(id);
    // The JVM measures these in steps of 10 ms, so a short pause has none.
    if (row === NONE || !(wallSeconds > 0 && cpuSeconds >= 0)) return;
    cpuNs[row] = (cpuNs[row] || 0) + Math.round(cpuSeconds * 1e9);
    cpuWallNs[row] = (cpuWallNs[row] || 0) + Math.round(wallSeconds * 1e9);
  }

  private parseReclaimed({ rowsById }: SourceState, id: number, { text, position }: TextCursor): void {
    const { freedBytes } = this.tracker.table;
    ZGC_RECLAIMED.lastIndex = position;
    const mebibytes = ZGC_RECLAIMED.exec(text)?.[1];
    const row = rowsById.get(id);
    if (mebibytes && row !== NONE) freedBytes[row] = (freedBytes[row] || 0) + Number(mebibytes) * 2 ** 20;
  }
}
