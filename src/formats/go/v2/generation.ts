import { ParseError } from '../../errors';
import type { Source } from '../../format';
import { LIMITS } from '../../limits';
import type { Batch } from '../merge';
import { OutOfBandEvents } from '../outOfBandEvents';
import { SymbolCollector } from '../symbolData';
import { VarintReader } from '../varints';
import { FIRST_FORMAT_WITH_END_MARK, MAX_BATCH_BYTES, WireEventType } from './spec';

/** About a second of trace, with its own tables. Its events stay in the file until they are merged. */
export class Generation {
  readonly batchesByThread = new Map<number, Batch[]>();
  readonly samples = new OutOfBandEvents();
  readonly symbols: SymbolCollector;
  firstTicks = Number.POSITIVE_INFINITY;
  ticksPerSecond = 0;
  wallClock?: { ticks: number; ms: number };
  /** Its tables are written after its events, and without them a wait has no reason and no stack. */
  isComplete = false;
  /** The file shows that it is over. */
  isTerminated = false;
  /** What stopped the scan. A generation before it can still be complete. */
  parseError?: ParseError;
  private skipsTables = false;
  private isScanned = false;
  private hasStacks = false;
  private hasStrings = false;
  private number = 0;
  private readonly header = new VarintReader();
  private readonly table = new VarintReader();
  /** Where the next generation begins. */
  end: number;

  constructor(
    private readonly source: Source,
    private readonly version: number,
    readonly start: number,
    previous?: Generation,
  ) {
    this.end = start;
    this.symbols = new SymbolCollector(Math.min(source.sizeBytes + 1024, 2 ** 26), previous?.symbols);
  }

  /** Lists the batches of the generation at `start`, and leaves its tables unread. */
  static readHeaders(source: Source, version: number, start: number): Generation {
    const generation = new Generation(source, version, start);
    generation.skipsTables = true;
    generation.scan();
    return generation;
  }

  /** Infinity if it has no events. */
  get firstEventTicks(): number {
    return [...this.batchesByThread.values()].reduce((first, [{ ticks }]) => Math.min(first, ticks), Infinity);
  }

  /** When the next generation's first event happened, or infinity if there is none. */
  findNextGenerationTicks(): number {
    return Generation.readHeaders(this.source, this.version, this.end).firstEventTicks;
  }

  /** Lists its batches and reads its tables, for the first `bytes` of it. Only a full scan sets `isComplete`. */
  scan(bytes = Number.POSITIVE_INFINITY): void {
    if (this.isScanned) return;
    try {
      this.isTerminated = this.scanUpTo(this.start + bytes);
      if (!this.isTerminated && this.end >= this.start + bytes) return;
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      this.parseError = error;
    }
    this.isScanned = true;
    const hasTables = this.isTerminated || (this.hasStacks && this.hasStrings && this.symbols.hasAllFrameNames());
    this.isComplete = this.ticksPerSecond > 0 && hasTables;
    if (this.isTerminated && !this.isComplete)
      this.parseError = new ParseError(`expected a frequency event in generation ${this.number}, got none`, this.start);
  }

  /** Returns whether the file shows that the generation is over. */
  private scanUpTo(offset: number): boolean {
    const { header, source } = this;
    const hasEndMark = this.version >= FIRST_FORMAT_WITH_END_MARK;
    while (this.end < Math.min(offset, source.sizeBytes)) {
      header.load(source, this.end, 64);
      const type = header.bytes[header.pos++];
      if (type === WireEventType.EndOfGeneration && hasEndMark) {
        this.end++;
        return true;
      }
      if (type === WireEventType.ExperimentalBatch) header.pos++;
      else if (type !== WireEventType.Batch)
        throw new ParseError(`expected a batch header (type ${WireEventType.Batch}), got type ${type}`, this.end);
      const number = header.readUint();
      const thread = header.readUint();
      const ticks = header.readUint();
      const length = header.readUint();
      if (header.pos > header.end) return false;
      if (length > MAX_BATCH_BYTES)
        throw new ParseError(`expected a batch of at most 64 KiB, got ${length} bytes`, this.end);
      this.number ||= number;
      if (number === this.number + 1 && !hasEndMark) return true;
      if (number !== this.number) throw new ParseError(`expected generation ${this.number}, got ${number}`, this.end);
      if (header.offset + length > source.sizeBytes) return false;
      this.firstTicks = Math.min(this.firstTicks, ticks);
      const batch = { offset: header.offset, length, ticks };
      if (type === WireEventType.Batch && length > 0) this.addBatch(header.bytes[header.pos], thread, batch);
      this.end = batch.offset + length;
    }
    return false;
  }

  private addBatch(firstType: number, thread: number, batch: Batch): void {
    if (firstType > WireEventType.Frequency && firstType !== WireEventType.Sync) {
      const batches = this.batchesByThread.get(thread);
      if (batches) batches.push(batch);
      else this.batchesByThread.set(thread, [batch]);
      if (this.batchesByThread.size > LIMITS.threads)
        throw new ParseError('the thread count exceeds the limit of 100,000', batch.offset);
      return;
    }
    if (this.skipsTables) return;
    const { table } = this;
    table.load(this.source, batch.offset, batch.length);
    while (table.pos < table.end) this.readTableEntry(table, batch.ticks);
  }

  private readTableEntry(table: VarintReader, batchTicks: number): void {
    const type = table.bytes[table.pos++];
    switch (type) {
      case WireEventType.Stacks:
        this.hasStacks = true;
        break;
      case WireEventType.Strings:
        this.hasStrings = true;
        break;
      case WireEventType.CpuSamples:
      case WireEventType.Sync:
        break;
      case WireEventType.Stack:
        this.symbols.readStack(table);
        break;
      case WireEventType.String:
        this.symbols.readString(table);
        break;
      case WireEventType.CpuSample: {
        const ticks = table.readUint();
        table.skip(2);
        this.samples.add(ticks, table.readUint(), table.readUint());
        break;
      }
      case WireEventType.Frequency:
        this.ticksPerSecond = table.readUint();
        break;
      case WireEventType.ClockSnapshot: {
        const ticks = batchTicks + table.readUint();
        table.skip(1);
        this.wallClock = { ticks, ms: table.readUint() * 1e3 + table.readUint() / 1e6 };
        break;
      }
      default:
        throw table.createParseError(`unknown event type ${type}`);
    }
  }
}
