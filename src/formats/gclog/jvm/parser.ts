import type { Collection } from '../../../model/collections';
import { NONE } from '../../../model/table';
import type { Trace } from '../../../model/trace';
import { InvalidInputError } from '../../errors';
import { classifyHotspotCause } from '../../hotspotCauses';
import type { PhaseWriter } from '../../phases/writer';
import { copyString } from '../../text';
import { Char, TextCursor } from '../cursor';
import { LEGACY_JVM_LOG_LINE } from '../linePatterns';
import { PackedText } from '../packedText';
import type { LogParser } from '../parser';
import { parseSourceName } from '../prefixes';
import { joinSegments, type Run, type Segment } from '../runs';
import { LogTables } from '../tables';
import { CollectionTracker, type JvmCollectionTable, SourceState } from './collections';
import { type Description, JvmCollectionView } from './collectionView';
import { describeJvmLog, LEGACY_LOG_MESSAGE, NO_EVENTS_MESSAGE } from './coverage';
import { DecoratorReader } from './decorators';
import { GcLineParser, isIgnoredLine } from './gcLines';
import { LaneCache } from './lanes';
import { FULL_KIND, YOUNG_KIND } from './messages';
import { VM_LINE_START, VmLineParser } from './vmLines';

const ID_MARKER = 'GC(';
const MAX_MARKER_CHARACTERS = 32;
const MAX_ID = 2 ** 30;
const MAX_MESSAGE_CHARACTERS = 500;

function findLineEnd(text: string, from: number): number {
  const index = text.indexOf('\n', from);
  return index < 0 ? text.length : index;
}

export class JvmLogParser implements LogParser {
  readonly tables = new LogTables();
  readonly segments: Segment[];
  readonly collections: JvmCollectionTable;
  private readonly cursor = new TextCursor();
  private readonly decorators = new DecoratorReader(this.cursor);
  private readonly tracker = new CollectionTracker(this.decorators);
  private readonly gcLines: GcLineParser;
  private readonly vmLines: VmLineParser;
  private readonly bareSource: SourceState;
  private readonly sources = new Map<string, SourceState>();
  /** By collector, kind and cause, so that collections share their strings. */
  private readonly descriptions = new Map<string | undefined, Description[][]>();
  /** The last "GC(12) ". Most lines repeat it, and comparing is faster than parsing. */
  private readonly lastMarker = new PackedText(MAX_MARKER_CHARACTERS);
  private lastId = NONE;
  private hasLegacyLines = false;
  private untimedLineCount = 0;

  constructor(
    private readonly trace: Trace,
    phaseWriter: PhaseWriter,
  ) {
    const lanes = new LaneCache(phaseWriter);
    this.segments = this.tracker.segments;
    this.collections = this.tracker.table;
    this.gcLines = new GcLineParser(trace.strings, this.tables, this.tracker, lanes);
    this.vmLines = new VmLineParser(trace.strings, this.tables, this.tracker, lanes);
    this.bareSource = new SourceState('', trace.strings);
    this.sources.set('', this.bareSource);
  }

  get malformedLineCount(): number {
    return this.gcLines.malformedLineCount + this.untimedLineCount;
  }

  parseChunk(text: string): void {
    const { cursor } = this;
    if (this.collections.count === 0) this.hasLegacyLines ||= LEGACY_JVM_LOG_LINE.test(text);
    cursor.setText(text);
    let lineStart = 0;
    let prefixLength = 0;
    while (lineStart < text.length) {
      let lineEnd = findLineEnd(text, lineStart);
      // Consecutive lines mostly have decorators of one width, which saves a search.
      let offset = lineStart + prefixLength;
      let id = offset < lineEnd ? this.readId(offset) : NONE;
      for (let from = lineStart; id === NONE; from = offset + 1) {
        offset = text.indexOf(ID_MARKER, from);
        if (offset < 0) {
          this.parseOtherLines(lineStart, text.length);
          return;
        }
        id = this.readId(offset);
      }
      if (offset > lineEnd) {
        const { position } = cursor;
        const otherStart = lineStart;
        lineStart = text.lastIndexOf('\n', offset) + 1;
        lineEnd = findLineEnd(text, offset);
        this.parseOtherLines(otherStart, lineStart);
        cursor.position = position;
      }
      if (!isIgnoredLine(cursor)) this.gcLines.parse(this.selectLine(lineStart, offset), id, cursor, lineEnd);
      prefixLength = offset - lineStart;
      lineStart = lineEnd + 1;
    }
  }

  /** Reads "GC(12) " at `offset`. NONE if anything else is there. */
  private readId(offset: number): number {
    const { cursor, lastMarker } = this;
    if (!lastMarker.isAt(cursor, offset)) return this.parseId(offset);
    cursor.position = offset + lastMarker.length;
    return this.lastId;
  }

  private parseId(offset: number): number {
    const { cursor } = this;
    cursor.position = offset;
    const id = cursor.accept(ID_MARKER) ? cursor.readNumber() : Number.NaN;
    if (!(id < MAX_ID && id === (id | 0) && cursor.acceptPair(Char.RightParenthesis, Char.Space))) return NONE;
    this.lastMarker.capture(cursor, offset, cursor.position - offset);
    this.lastId = id | 0;
    return this.lastId;
  }

  private parseOtherLines(start: number, end: number): void {
    const text = this.cursor.text.slice(start, end);
    VM_LINE_START.lastIndex = 0;
    for (let match = VM_LINE_START.exec(text); match; match = VM_LINE_START.exec(text)) {
      const { index } = match;
      const lineStart = text.lastIndexOf('\n', index) + 1;
      const lineEnd = findLineEnd(text, index);
      VM_LINE_START.lastIndex = lineEnd;
      const source = this.selectLine(start + lineStart, start + index);
      // A message follows its decorators, or a log collector's prefix if it has none.
      const isMessageStart =
        index === lineStart || text[index - 2] === ']' || (source.segment && !source.segment.isUptime);
      if (isMessageStart)
        this.vmLines.parse(source, text.slice(index, Math.min(lineEnd, index + MAX_MESSAGE_CHARACTERS)));
    }
  }

  /** Points the decorator reader at the line, and returns the state of the JVM that wrote it. */
  private selectLine(lineStart: number, messageStart: number): SourceState {
    const { decorators } = this;
    decorators.setLine(lineStart, messageStart);
    if (decorators.isBare) return this.bareSource;
    const name = parseSourceName(decorators.prefix);
    let source = this.sources.get(name);
    if (!source) {
      source = new SourceState(copyString(name), this.trace.strings);
      this.sources.set(source.name, source);
    }
    return source;
  }

  finish(): Run[] {
    const { segments, untimedSegments } = this.tracker;
    const hasData = ({ collectionCount, config }: Segment): boolean =>
      collectionCount > 0 || config.collector !== undefined;
    // Among timed lines, one without a timestamp has lost its start.
    const isTimed = segments.some((segment) => hasData(segment) && !untimedSegments.has(segment));
    for (const { collectionCount } of isTimed ? untimedSegments : []) this.untimedLineCount += collectionCount;
    const runs = joinSegments(segments.filter((segment) => untimedSegments.has(segment) !== isTimed)).filter((run) =>
      run.segments.some(hasData),
    );
    if (runs.length === 0)
      throw new InvalidInputError(this.hasLegacyLines ? LEGACY_LOG_MESSAGE : NO_EVENTS_MESSAGE, { isText: true });
    for (const run of runs) this.tracker.mergeSplitCycles(run);
    return runs;
  }

  describe(trace: Trace, runs: Run[]): void {
    describeJvmLog(trace, runs, this.tables, !this.tracker.untimedSegments.has(runs[0].first));
  }

  private getDescription(row: number): Description {
    const { kind: kindIds, cause: causeIds, owner } = this.collections;
    const collector = this.segments[owner[row]].run?.config.collector;
    const byKind = this.descriptions.get(collector) ?? [];
    const known = byKind[kindIds[row]]?.[causeIds[row]];
    if (known) return known;
    const kind = this.trace.strings.getText(kindIds[row]);
    const cause = this.trace.strings.getText(causeIds[row]) || undefined;
    const description: Description = {
      kind: [collector, kind].filter(Boolean).join(' ') || undefined,
      cause,
      causeId: classifyHotspotCause(cause ?? ''),
      isFull: kind === FULL_KIND || undefined,
      isYoung: YOUNG_KIND.test(kind) || undefined,
    };
    byKind[kindIds[row]] ??= [];
    byKind[kindIds[row]][causeIds[row]] = description;
    this.descriptions.set(collector, byKind);
    return description;
  }

  createCollection(row: number): Collection {
    return new JvmCollectionView(this.collections, row, this.getDescription(row));
  }
}
