import type { Collection } from '../../../model/collections';
import type { StringId } from '../../../model/strings';
import type { Trace } from '../../../model/trace';
import { InvalidInputError } from '../../errors';
import { copyString } from '../../text';
import { isDigit, TextCursor } from '../cursor';
import type { LogParser } from '../parser';
import { parseSourceName, parseWallClockMs, slicePrefix } from '../prefixes';
import { addSegment, joinSegments, type Run, type Segment } from '../runs';
import { LogTables } from '../tables';
import { Cause, GoCollectionTable, GoCollectionView } from './collections';
import { GctraceLine } from './line';

/** The runtime prints this before a cycle that it starts because none has run for two minutes. */
const PERIODIC_MARKER = 'GC forced';
const MIN_PERIODIC_GAP_NS = 119e9;
/** How many of a source's latest segments a line may continue, as when `go test` runs packages in parallel. */
const MAX_INTERLEAVED_PROCESSES = 64;
const MAX_ID_DIGITS = 9;
/** With GOGC=off and no memory limit, the goal is near 2^63. */
const NO_GOAL_BYTES = 2 ** 50;

const MISSING_DATA_NOTE =
  'A gctrace log has no goroutines or stacks, so it cannot show who waited or who allocates. For that, record an execution trace: go test -trace trace.out, or /debug/pprof/trace?seconds=5.';

export class GctraceParser implements LogParser {
  readonly segments: Segment[] = [];
  readonly tables = new LogTables();
  readonly collections = new GoCollectionTable(this.tables.heap);
  malformedLineCount = 0;
  private readonly cursor = new TextCursor();
  private readonly line = new GctraceLine();
  /** By source name, the most recently continued last. */
  private readonly openSegments = new Map<string, Segment[]>();
  private previousLineOffset = 0;
  private previousChunkTail = '';
  private readonly sweepTerminationName: StringId;
  private readonly markTerminationName: StringId;

  constructor(private readonly trace: Trace) {
    this.sweepTerminationName = trace.strings.intern('GC sweep termination');
    this.markTerminationName = trace.strings.intern('GC mark termination');
  }

  parseChunk(text: string): void {
    const { cursor } = this;
    cursor.setText(text);
    this.previousLineOffset = 0;
    for (let offset = text.indexOf('@'); offset >= 0; offset = text.indexOf('@', offset + 1)) {
      let idStart = offset - 1;
      while (idStart > 0 && isDigit(cursor.bytes[idStart - 1])) idStart--;
      cursor.position = idStart - 'gc '.length;
      if (cursor.position < 0 || offset - idStart > MAX_ID_DIGITS + 1 || !cursor.accept('gc ')) continue;
      const id = cursor.readNumberBefore(' @');
      if (Number.isNaN(id)) continue;
      if (this.line.parse(cursor)) this.addCycle(id, this.getPrefix(text, idStart - 'gc '.length));
      else this.malformedLineCount++;
      this.previousLineOffset = offset;
      this.previousChunkTail = '';
    }
    this.previousChunkTail = text.slice(this.previousLineOffset);
  }

  /** The marker is searched for only after a long enough gap, which spares the program's output a second scan. */
  private getCause({ endNs }: Segment): Cause {
    const { cursor, line } = this;
    if (line.isForced) return Cause.Forced;
    if (line.uptimeNs - endNs < MIN_PERIODIC_GAP_NS) return Cause.Allocation;
    const textBefore = this.previousChunkTail + cursor.text.slice(this.previousLineOffset, cursor.position);
    return textBefore.includes(PERIODIC_MARKER) ? Cause.Periodic : Cause.Allocation;
  }

  private getPrefix(text: string, messageStart: number): string {
    if (messageStart === 0 || text[messageStart - 1] === '\n') return '';
    return slicePrefix(text, text.lastIndexOf('\n', messageStart) + 1, messageStart);
  }

  private findSegment(id: number, prefix: string): Segment {
    const sourceName = prefix && parseSourceName(prefix);
    let open = this.openSegments.get(sourceName);
    if (!open) {
      open = [];
      this.openSegments.set(copyString(sourceName), open);
    }
    const { uptimeNs, sweepTerminationNs, markNs, markTerminationNs } = this.line;
    for (let index = open.length - 1; index >= 0; index--) {
      const segment = open[index];
      // The uptime is truncated to milliseconds, so it may lie a few cycles before the end of the last one.
      if (segment.lastId !== id - 1 || uptimeNs < segment.endNs - 10e6) continue;
      if (index < open.length - 1) open.push(...open.splice(index, 1));
      return segment;
    }
    const segment = addSegment(this.segments, copyString(sourceName));
    segment.isProcessStart = id === 1;
    // The line is printed as the cycle ends.
    segment.firstLineNs = uptimeNs + sweepTerminationNs + markNs + markTerminationNs;
    segment.epochMs = parseWallClockMs(prefix) - segment.firstLineNs / 1e6;
    if (open.push(segment) > MAX_INTERLEAVED_PROCESSES) open.shift();
    return segment;
  }

  private addCycle(id: number, prefix: string): void {
    const { collections, line } = this;
    const { pauses, heap } = this.tables;
    const segment = this.findSegment(id, prefix);
    const cause = this.getCause(segment);
    segment.addCollection(id);
    const startNs = segment.schedulePause(line.uptimeNs, line.sweepTerminationNs);
    const markEndNs = segment.schedulePause(startNs + line.sweepTerminationNs + line.markNs, line.markTerminationNs);
    const endNs = markEndNs + line.markTerminationNs;
    pauses.add(segment.index, startNs, startNs + line.sweepTerminationNs, this.sweepTerminationName, id, 0);
    pauses.add(segment.index, markEndNs, endNs, this.markTerminationName, id, 0);

    const row = collections.addEvent(segment.index, startNs, endNs);
    collections.id[row] = id;
    collections.cause[row] = cause;
    collections.procCount[row] = line.procCount;
    collections.rootBytes[row] = line.rootBytes;
    collections.assistNs[row] = line.assistNs;
    collections.backgroundNs[row] = line.backgroundNs;
    collections.idleNs[row] = line.idleNs;
    heap.setSizes(
      heap.addEvent(segment.index, startNs, endNs),
      line.startBytes,
      line.markEndBytes,
      line.markedBytes,
      line.markEndBytes - line.markedBytes,
      line.goalBytes < NO_GOAL_BYTES ? line.goalBytes : Number.NaN,
    );
  }

  finish(): Run[] {
    if (this.segments.length > 0) return joinSegments(this.segments);
    throw new InvalidInputError(
      'This gctrace log has no complete line: expected one like "gc 1 @0.004s 1%: … 2 P". Its lines were truncated or wrapped. Save the standard error of the program unchanged.',
      { isText: true },
    );
  }

  describe(trace: Trace): void {
    const { capabilities } = trace;
    trace.runtime = 'go';
    // A log names no version, but one that prints no stacks is older than GOMEMLIMIT.
    trace.ignoresMemoryLimit = Number.isNaN(this.collections.rootBytes[this.collections.count - 1]);
    trace.title = 'Go · gctrace log';
    trace.missingDataNote = trace.profileWarnings.gc = MISSING_DATA_NOTE;
    capabilities.timeAxis = capabilities.gcCycles = capabilities.pauses = capabilities.pauseTimes = 'complete';
    capabilities.heapSize = capabilities.allocation = 'sampled';
  }

  createCollection(row: number): Collection {
    const { collections } = this;
    const { procs } = this.trace;
    if (procs.count === 0 || procs.value[procs.count - 1] !== collections.procCount[row])
      procs.add(procs.count === 0 ? 0 : collections.startNs[row], collections.procCount[row]);
    return new GoCollectionView(collections, row);
  }
}
