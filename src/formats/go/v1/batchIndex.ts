import { NO_PROC } from '../../../model/spans';
import { ParseError } from '../../errors';
import type { Source } from '../../format';
import { LIMITS } from '../../limits';
import type { Batch } from '../merge';
import { OutOfBandEvents } from '../outOfBandEvents';
import { Capacity } from '../spans/spanBlock';
import { SymbolCollector } from '../symbolData';
import { subtractUint64, type Uint64Parts, UnexpectedEndError, VarintReader } from '../varints';
import { CreatedGoroutines } from './createdGoroutines';
import { HAS_LENGTH, IS_SCHEDULED, OutOfBandEventType, TYPE_MASK, WireEventType } from './spec';

const CHUNK_BYTES = 4 * 2 ** 20;
/** No event is longer, so a chunk is refilled when less than this is left. */
const MARGIN_BYTES = LIMITS.stringBytes + 64;
/** The runtime's buffers are 64 KiB. */
const MAX_BATCH_BYTES = 2 ** 20;

/**
 * A first pass over an old-format trace. Its batches have no length, and its stacks and clock rate come last, so
 * nothing can be merged until the whole file has been walked.
 */
export class BatchIndex {
  readonly batchesByProc = new Map<number, Batch[]>();
  readonly symbols: SymbolCollector;
  readonly outOfBandEvents = new OutOfBandEvents();
  readonly createdGoroutines = new CreatedGoroutines();
  readonly timerGoroutines = new Set<number>();
  ticksPerSecond = 0;
  hasStacks = false;
  hasFutileWakeups = false;
  /** The last event is incomplete. */
  isTruncated = false;
  parseError?: ParseError;
  /** Where the last complete event ends. */
  end: number;
  private readonly reader = new VarintReader();
  private batch?: Batch;
  /** Ticks are kept relative to the first batch, since they can exceed 2^53. */
  private origin?: Uint64Parts;
  private readonly scratchTicks: Uint64Parts = { high: 0, low: 0 };

  constructor(
    private readonly source: Source,
    start: number,
  ) {
    this.end = start;
    this.symbols = new SymbolCollector(Math.min(source.sizeBytes + 1024, 2 ** 26));
  }

  /** Returns false once there is nothing more to scan. */
  scanChunk(): boolean {
    const { reader, source } = this;
    reader.load(source, this.end, Math.min(CHUNK_BYTES, source.sizeBytes - this.end));
    const isLast = reader.end < CHUNK_BYTES;
    try {
      this.scanEvents(isLast ? reader.end : reader.end - MARGIN_BYTES);
      return !isLast;
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      this.isTruncated = isLast && error instanceof UnexpectedEndError;
      if (!this.isTruncated) this.parseError = new ParseError(error.message, this.end);
      return false;
    }
  }

  private scanEvents(limit: number): void {
    const { reader } = this;
    const { bytes } = reader;
    while (reader.pos < limit) {
      const first = bytes[reader.pos++];
      const type = first & TYPE_MASK;
      // A second trace's header begins with a byte that would be this event with too few arguments.
      if (first === 0x67) throw reader.createParseError('expected 2 arguments for event type 39, got 1');
      if (
        first >> 6 !== HAS_LENGTH &&
        IS_SCHEDULED[type] === 1 &&
        type !== WireEventType.FutileWakeup &&
        type !== WireEventType.Log
      ) {
        reader.skip((first >> 6) + 1);
      } else {
        this.scanEvent(type, first >> 6);
      }
      reader.requireBytes(reader.pos, 'event');
      this.end = reader.fileOffset + reader.pos;
      if (IS_SCHEDULED[type] === 0) continue;
      const { batch } = this;
      if (!batch || this.end - batch.offset > MAX_BATCH_BYTES)
        throw reader.createParseError(`expected a batch header, got event type ${type}`);
      batch.length = this.end - batch.offset;
    }
  }

  private scanEvent(type: WireEventType, count: number): void {
    const { reader } = this;
    if (type === WireEventType.String) {
      this.symbols.readString(reader);
      return;
    }
    const length = count === HAS_LENGTH ? reader.readUint() : 0;
    if (length > Capacity.MessageBytes)
      throw reader.createParseError(`expected an event of at most ${Capacity.MessageBytes} bytes, got ${length}`);
    const start = reader.pos;
    reader.requireBytes(start + length, 'event');
    this.indexEvent(type);
    reader.pos = start + length;
    if (count !== HAS_LENGTH) reader.skip(count + 1);
    if (type === WireEventType.Batch && this.batch) this.batch.offset = reader.offset;
    if (type !== WireEventType.Log) return;
    const messageBytes = reader.readUint();
    if (messageBytes > Capacity.MessageBytes)
      throw reader.createParseError(
        `expected a log message of at most ${Capacity.MessageBytes} bytes, got ${messageBytes}`,
      );
    reader.pos += messageBytes;
  }

  private indexEvent(type: WireEventType): void {
    const { reader } = this;
    switch (type) {
      case WireEventType.Batch:
        this.beginBatch();
        break;
      case WireEventType.Frequency:
        this.ticksPerSecond = reader.readUint();
        if (reader.pos > reader.end) this.ticksPerSecond = 0;
        break;
      case WireEventType.Stack:
        this.symbols.readStack(reader);
        this.hasStacks = true;
        break;
      case WireEventType.GoCreate:
        reader.skip(1);
        this.createdGoroutines.add(reader.readUint());
        break;
      case WireEventType.TimerGoroutine:
        this.timerGoroutines.add(reader.readUint());
        break;
      case WireEventType.FutileWakeup:
        this.hasFutileWakeups = true;
        break;
      case WireEventType.GoSysExit: {
        reader.skip(1);
        const goroutine = reader.readUint();
        const seq = reader.readUint();
        if (reader.bytes[reader.pos] !== 0)
          this.outOfBandEvents.add(this.readTicks(), goroutine, seq, OutOfBandEventType.SyscallExit);
        break;
      }
      case WireEventType.CpuSample: {
        reader.skip(1);
        const ticks = this.readTicks();
        reader.skip(1);
        this.outOfBandEvents.add(ticks, reader.readUint(), reader.readUint(), OutOfBandEventType.Sample);
        break;
      }
      default:
        if (IS_SCHEDULED[type] === 0) throw reader.createParseError(`unknown event type ${type}`);
    }
  }

  private beginBatch(): void {
    const id = this.reader.readUint();
    // The global buffer's id is -1, in 32 or 64 bits.
    const isGlobal = id >= 2 ** 32 - 1;
    if (id >= LIMITS.procs && !isGlobal)
      throw this.reader.createParseError(`expected a P id below the limit of ${LIMITS.procs}, got ${id}`);
    const proc = isGlobal ? NO_PROC : id;
    this.batch = { offset: 0, length: 0, ticks: this.readTicks() };
    const batches = this.batchesByProc.get(proc);
    if (batches) batches.push(this.batch);
    else this.batchesByProc.set(proc, [this.batch]);
  }

  private readTicks(): number {
    const ticks = this.reader.readUint64(this.scratchTicks);
    this.origin ??= { ...ticks };
    return subtractUint64(ticks, this.origin);
  }
}
