/** What can be known of each generation without ordering its events. */

import type { Source } from '../../format';
import type { Batch } from '../merge';
import { VarintReader } from '../varints';
import { Generation } from './generation';
import { readInitialState } from './initialState';
import { ARGUMENT_COUNTS, NO_THREAD, WireEventType } from './spec';
import { createTypeMask, Thread } from './thread';

/** The thread that begins a generation writes its few opening events within this many bytes. */
const OPENING_BYTES = 256;
const GC_EVENTS = [WireEventType.GcActive, WireEventType.GcBegin, WireEventType.GcEnd];

/** Returns the position of the first unknown event type, or one from `end` on. */
function countBatchEvents(bytes: Uint8Array, end: number, counts: Int32Array): number {
  let pos = 0;
  while (pos < end && ARGUMENT_COUNTS[bytes[pos]] >= 0) {
    counts[bytes[pos]]++;
    for (let left = ARGUMENT_COUNTS[bytes[pos++]] + 1; left > 0; pos++) left -= (bytes[pos] >> 7) ^ 1;
  }
  return pos;
}

export class IndexedGeneration {
  private eventCounts?: Int32Array;

  constructor(
    private readonly source: Source,
    private readonly version: number,
    readonly headers: Generation,
    private readonly reader: VarintReader,
  ) {}

  /** The first call passes over all its events, at about a tenth of the cost of decoding them. */
  countEvents(type: WireEventType): number {
    if (!this.eventCounts) {
      const { reader } = this;
      this.eventCounts = new Int32Array(256);
      for (const { offset, length } of [...this.headers.batchesByThread.values()].flat()) {
        reader.load(this.source, offset, length);
        reader.pos = countBatchEvents(reader.bytes, reader.end, this.eventCounts);
        if (reader.pos < reader.end) throw reader.createParseError(`unknown event type ${reader.bytes[reader.pos]}`);
      }
    }
    return this.eventCounts[type];
  }

  /** Whether a collection is under way as it begins. The runtime says so right after it restates GOMAXPROCS. */
  beginsInCollection(): boolean {
    const { reader } = this;
    const counts = new Int32Array(256);
    for (const [{ offset, length }] of this.headers.batchesByThread.values()) {
      reader.load(this.source, offset, Math.min(length, OPENING_BYTES));
      countBatchEvents(reader.bytes, reader.end, counts);
    }
    const isOpeningSeen = counts[WireEventType.ProcsChange] > 0;
    return (isOpeningSeen ? counts[WireEventType.GcActive] : this.countEvents(WireEventType.GcActive)) > 0;
  }

  /** Of the collector's events, which are numbered consecutively through the whole trace. */
  readGcSequenceNumbers(): number[] {
    const numbers: number[] = [];
    for (const batches of this.headers.batchesByThread.values())
      this.forEachEvent(batches, GC_EVENTS, (seq) => numbers.push(seq));
    return numbers;
  }

  /** The ids of the goroutines that had no event. The runtime lists their statuses apart, on no thread. */
  readIdleGoroutines(): Set<number> {
    const ids = new Set<number>();
    for (const [threadId, batches] of this.headers.batchesByThread) {
      if (threadId < NO_THREAD) continue;
      this.forEachEvent(batches, [WireEventType.GoStatus, WireEventType.GoStatusStack], (id) => ids.add(id));
    }
    return ids;
  }

  /** The ids of the goroutines that exist as it begins. */
  readLiveGoroutines(): Set<number> {
    return new Set(readInitialState(this.source, this.headers).goroutines.map(({ id }) => id));
  }

  /** The start function of each of `goroutines` that it creates. */
  readStartFunctions(goroutines: Set<number>): [id: number, name: string][] {
    const startStacks: [id: number, stack: number][] = [];
    for (const batches of this.headers.batchesByThread.values()) {
      this.forEachEvent(batches, [WireEventType.GoCreate, WireEventType.GoCreateBlocked], (id, stack) => {
        if (goroutines.has(id)) startStacks.push([id, stack]);
      });
    }
    if (startStacks.length === 0) return [];
    const { symbols } = this.readTables();
    return startStacks.map(([id, stack]) => [id, symbols.getRootFunctionText(stack)]);
  }

  readTables(): Generation {
    const generation = new Generation(this.source, this.version, this.headers.start);
    generation.scan();
    return generation;
  }

  /** Visits the first two arguments of each event of `types`. A missing second one is 0. */
  private forEachEvent(batches: Batch[], types: WireEventType[], visit: (first: number, second: number) => void): void {
    const mask = createTypeMask(types);
    const thread = new Thread(this.source, { bytes: 0 });
    thread.start(batches);
    for (thread.skipUntil(mask); thread.type !== 0; thread.next(), thread.skipUntil(mask)) {
      const count = ARGUMENT_COUNTS[thread.type];
      visit(thread.readUint(), count > 1 ? thread.readUint() : 0);
      thread.skip(count - 2);
    }
  }
}

/** Lists the generations from `start` on by their batch headers. There is at least one, and the last may be incomplete. Yields after each. */
export function* indexGenerations(
  source: Source,
  version: number,
  start: number,
): Generator<void, IndexedGeneration[], void> {
  const generations: IndexedGeneration[] = [];
  const reader = new VarintReader();
  for (let offset = start; ;) {
    const headers = Generation.readHeaders(source, version, offset);
    generations.push(new IndexedGeneration(source, version, headers, reader));
    if (!headers.isTerminated || headers.end === source.sizeBytes) break;
    offset = headers.end;
    yield;
  }
  return generations;
}
