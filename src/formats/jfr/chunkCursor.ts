import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { ParseError } from '../errors';
import type { Source } from '../format';
import { LIMITS } from '../limits';
import { readInto } from '../source';
import { type Chunk, HEADER_BYTES } from './chunks';
import { Constants } from './constants';
import { Kind } from './events';
import { InlineNames } from './inlineNames';
import { Input } from './input';
import { buildLayouts, type Layout } from './layout';
import { readTypes, type Types } from './metadata';
import { CHECKPOINT_TYPE, METADATA_TYPE, Pools } from './pools';

const PADDING = 256;
const TYPE_MASK = 0xfff;

/** Steps through the events of one chunk after another. Pools never carry over: chunks may be of different JVMs. */
export class ChunkCursor {
  types: Types = new Map();
  layouts = new Map<number, Layout>();
  input!: Input;
  /** For a chunk that is truncated: the time of the last checkpoint, up to which it is complete. */
  completeUntilTicks?: number;
  /** Where the next event begins, and the current one ends. */
  position = 0;
  eventsEnd = 0;
  /** How many worker phases lie before `position`, requested or not. */
  workerPhaseCount = 0;
  readonly names: InlineNames;
  private buffer = Buffer.alloc(0);
  /** Most chunks repeat the metadata of the one before. */
  private metadata = Buffer.alloc(0);
  private checkpointOffset = 0;
  private indexedConstants?: Constants;
  /** By the low bits of a type, which saves most events a lookup in `layouts`. */
  private readonly typeFilter = new Uint8Array(TYPE_MASK + 1);
  private workerPhaseType = NONE;

  constructor(
    private readonly source: Source,
    private readonly trace: Trace,
  ) {
    this.names = new InlineNames(trace.strings);
  }

  open({ offset, sizeBytes, isTruncated, metadataOffset, checkpointOffset }: Chunk): void {
    if (sizeBytes > LIMITS.chunkBytes)
      throw new ParseError(`expected a chunk size of at most ${LIMITS.chunkBytes} bytes, got ${sizeBytes}`, offset);
    if (this.buffer.length < sizeBytes + PADDING)
      this.buffer = Buffer.allocUnsafeSlow(Math.ceil(sizeBytes * 1.2) + PADDING);
    const end = readInto(this.source, offset, this.buffer.subarray(0, sizeBytes));
    const input = new Input(this.buffer.fill(0, end, end + PADDING), end, offset);
    this.eventsEnd = end;
    this.completeUntilTicks = undefined;
    const found = isTruncated ? this.findTables(input) : undefined;
    this.readMetadata(input, found?.metadataAt ?? metadataOffset);
    this.input = input;
    this.checkpointOffset = found?.checkpointAt ?? checkpointOffset;
    this.indexedConstants = undefined;
  }

  /** Since JDK 14 the tables are also written once a second, so a chunk is complete up to the last of those. */
  private findTables(input: Input): { metadataAt: number; checkpointAt: number } {
    let metadataAt = 0;
    let checkpointAt = 0;
    for (let at = HEADER_BYTES; at < input.end;) {
      input.pos = at;
      const end = at + input.readLong();
      const type = input.readLong();
      if (!(end >= input.pos && end <= input.end)) break;
      if (type === METADATA_TYPE) metadataAt = at;
      if (type === CHECKPOINT_TYPE) {
        checkpointAt = at;
        this.eventsEnd = end;
        this.completeUntilTicks = input.readLong();
      }
      at = end;
    }
    if (metadataAt === 0 || checkpointAt === 0)
      throw input.createParseError('the chunk is truncated before its metadata and first checkpoint');
    return { metadataAt, checkpointAt };
  }

  private readMetadata(input: Input, at: number): void {
    input.pos = at;
    const end = Math.min(input.end, at + input.readLong());
    const type = input.readLong();
    if (type !== METADATA_TYPE)
      throw input.createParseError(`expected metadata (event type ${METADATA_TYPE}), got type ${type}`);
    for (let field = 0; field < 3; field++) input.readLong();
    const metadata = input.bytes.subarray(input.pos, Math.max(end, input.pos + 1));
    if (metadata.equals(this.metadata)) return;
    this.types = readTypes(input);
    this.layouts = buildLayouts(this.types);
    this.workerPhaseType = [...this.layouts].find(([, { spec }]) => spec.kind === Kind.WorkerPhase)?.[0] ?? NONE;
    this.metadata = Buffer.from(metadata);
  }

  /** The chunk's pools are indexed on the first call, which may throw a ParseError. */
  getConstants(): Constants {
    this.indexedConstants ??= new Constants(this.indexPools(), this.trace);
    return this.indexedConstants;
  }

  private indexPools(): Pools {
    const { input } = this;
    const { pos } = input;
    const pools = new Pools(input, this.types);
    for (let at = this.checkpointOffset, delta = -1; delta !== 0; at += delta) {
      delta = pools.addCheckpoint(at);
      if (delta > 0 || at + delta < HEADER_BYTES)
        throw input.createParseError(`expected a checkpoint delta that points back into the chunk, got ${delta}`);
    }
    input.pos = pos;
    return pools;
  }

  /** Moves to the start of the chunk, and sets the kinds of event that `findNextEvent` stops at. */
  rewind(isRequested: (kind: Kind) => boolean): void {
    this.position = HEADER_BYTES;
    this.workerPhaseCount = 0;
    this.typeFilter.fill(0);
    for (const [type, { spec }] of this.layouts) if (isRequested(spec.kind)) this.typeFilter[type & TYPE_MASK] = 1;
  }

  /**
   * Moves `input` to the fields of the next requested event that begins before `limit`, and returns its type, or NONE.
   * It may also stop at a type that shares its low bits with a requested one.
   */
  findNextEvent(limit: number): number {
    const { typeFilter, input } = this;
    const { bytes } = input;
    // V8 would otherwise compare these as doubles.
    const workerPhaseType = this.workerPhaseType | 0;
    const eventsEnd = this.eventsEnd | 0;
    let workerPhaseCount = this.workerPhaseCount | 0;
    let foundType = NONE;
    let at = this.position | 0;
    for (const stop = limit | 0; at < stop;) {
      let size = bytes[at];
      let type = bytes[at + 1];
      let fieldsOffset = at + 2;
      if ((size | type) >= 0x80) {
        input.pos = at;
        size = input.readLong() | 0;
        type = input.readLong() | 0;
        fieldsOffset = input.pos | 0;
      }
      if (size < fieldsOffset - at || size > eventsEnd - at) throw this.createSizeError(at);
      at += size;
      if (type === workerPhaseType) workerPhaseCount++;
      if (typeFilter[type & TYPE_MASK] === 0) continue;
      input.pos = fieldsOffset;
      foundType = type;
      break;
    }
    this.position = at;
    this.workerPhaseCount = workerPhaseCount;
    return foundType;
  }

  private createSizeError(at: number): ParseError {
    const { input } = this;
    input.pos = at;
    const size = input.readLong();
    input.pos = at;
    return input.createParseError(
      `expected an event size within the remaining ${this.eventsEnd - at} bytes, got ${size}`,
    );
  }

  /** Decodes the current event into `layout.values`. */
  readFields(layout: Layout): void {
    layout.read(this.getConstants(), this.names, this.trace.strings);
    const { input, position } = this;
    if (input.pos > position)
      throw input.createParseError(`a ${layout.eventName} event overruns its size by ${input.pos - position} bytes`);
  }
}
