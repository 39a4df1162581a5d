/** Decoders take the generations in turn. Each writes to a ring of its own, and the rings are read in the same turn. */
import { on } from 'node:events';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { createBlockDecoder } from './decode';
import type { DecodeJob } from './decodeJob';
import { BLOCK_BYTES, createBlocks, type SpanBlock, type SpanBlockHeader } from './spans/spanBlock';

/** Below this, starting a thread takes longer than it saves. */
const MIN_BYTES_PER_THREAD = 8 * 2 ** 20;
/** With more, the stitcher could not keep up. */
const MAX_THREADS = 3;
/** A lone thread needs only to even out its pace with the stitcher's. */
export const MIN_RING_BLOCKS = 16;
/** One of several works ahead while the others' generations are stitched. */
const POOL_RING_BLOCKS = 64;
/** A decoder allocates few objects, but V8 would let its young generation grow to tens of megabytes. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 3 };
/** Waking a thread is slow, so it is woken once it has capacity for this many blocks. */
const WAKE_BLOCKS = 4;

export interface DecoderThreadData extends DecodeJob {
  ring: SharedArrayBuffer;
  /** How many blocks have been read, and so may be written again. */
  releasedCount: Int32Array;
}

export interface Decoder {
  /** The block is valid until the next call. Call it no further than the last generation's result. */
  readBlock(): Promise<[SpanBlockHeader, SpanBlock]>;
  close(): Promise<unknown>;
}

function createInlineDecoder(job: DecodeJob): Decoder {
  const decodeBlock = createBlockDecoder(job);
  const [block] = createBlocks(new ArrayBuffer(BLOCK_BYTES));
  return {
    readBlock: async () => [decodeBlock(block) as SpanBlockHeader, block],
    close: async () => {},
  };
}

function createThreadDecoder(job: DecodeJob, ringBlocks: number): Decoder {
  const ring = new SharedArrayBuffer(ringBlocks * BLOCK_BYTES);
  const releasedCount = new Int32Array(new SharedArrayBuffer(4));
  const workerData: DecoderThreadData = { ...job, ring, releasedCount };
  const worker = new Worker(join(__dirname, 'go-decoder.js'), { workerData, resourceLimits: RESOURCE_LIMITS });
  const messages = on(worker, 'message', { close: ['exit'] });
  const blocks = createBlocks(ring);
  let readCount = 0;
  return {
    async readBlock() {
      Atomics.store(releasedCount, 0, readCount);
      if (readCount % WAKE_BLOCKS === 0) Atomics.notify(releasedCount, 0);
      const { done, value } = await messages.next();
      if (done) throw new Error(`The decoder thread exited after ${readCount} blocks, before its last result.`);
      return [value[0], blocks[readCount++ % ringBlocks]];
    },
    close: () => worker.terminate(),
  };
}

/** One core is left to the stitcher. */
export function chooseThreadCount(sizeBytes: number): number {
  return Math.min(MAX_THREADS, availableParallelism() - 1, Math.floor(Math.max(0, sizeBytes) / MIN_BYTES_PER_THREAD));
}

/** Generation `index` of the job goes to decoder `index % length`. With no threads, one decodes on the caller's. */
export function startDecoders(job: DecodeJob, threadCount: number): Decoder[] {
  const length = Math.min(threadCount, job.offsets.length);
  if (length === 0) return [createInlineDecoder(job)];
  return Array.from({ length }, (_, decoder) => {
    const offsets = job.offsets.filter((_, index) => index % length === decoder);
    return createThreadDecoder({ ...job, offsets }, length === 1 ? MIN_RING_BLOCKS : POOL_RING_BLOCKS);
  });
}
