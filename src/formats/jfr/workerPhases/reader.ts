import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { INTERVAL_ROW_BYTES } from '../../../model/intervals';
import type { IdColumn } from '../../../model/table';
import type { Trace } from '../../../model/trace';
import type { Source } from '../../format';
import { type ChunkJob, type DecodedPhases, WorkerPhaseDecoder } from './decoder';

/** Below this a thread costs more than it saves. */
const MIN_THREADED_BYTES = 2 ** 23;

/** Runs a `WorkerPhaseDecoder`, on its own thread for a large file, and moves its rows into the trace. */
export class WorkerPhaseReader {
  /** The memory of the rows that `finish` will add. */
  stagedBytes = 0;
  corruptCount = 0;
  private decoder?: WorkerPhaseDecoder;
  private thread?: Worker;
  private reply?: Promise<DecodedPhases[]>;

  constructor(private readonly source: Source) {}

  addChunk(job: ChunkJob): void {
    if (this.source.sizeBytes >= MIN_THREADED_BYTES && availableParallelism() > 1) {
      this.thread ??= this.startThread();
      this.thread.postMessage(job);
    } else {
      this.decoder ??= new WorkerPhaseDecoder(this.source);
      this.decoder.addChunk(job);
    }
  }

  private startThread(): Worker {
    const { fd, sizeBytes } = this.source;
    const thread = new Worker(join(__dirname, 'jfr-decoder.js'), { workerData: { fd, sizeBytes } });
    this.reply = once(thread, 'message');
    // A failure is reported by `finish`, which a cancelled load never calls.
    this.reply.catch(() => {});
    return thread;
  }

  countRows(rowCount: number): void {
    this.stagedBytes += rowCount * INTERVAL_ROW_BYTES;
  }

  /** `trace.phases` must be empty: it takes over the decoder's columns. */
  async finish({ phases, phaseLanes, strings }: Trace): Promise<void> {
    this.thread?.postMessage(null);
    const decoded = this.decoder?.finish() ?? (await this.reply)?.[0];
    if (!decoded) return;
    this.corruptCount = decoded.corruptCount;
    const nameIds = Int32Array.from(decoded.names, (name) => strings.intern(name));
    const laneIds = Int32Array.from(decoded.lanes, (lane) => phaseLanes.push(lane) - 1);
    Object.assign(phases, decoded.phases);
    // It widens the column of names if need be.
    phases.addBlank(0, strings.count);
    remapIds(phases.name, phases.count, nameIds);
    remapIds(phases.owner, phases.count, laneIds);
  }

  /** Await it before closing the file, which the thread reads. */
  async close(): Promise<void> {
    await this.thread?.terminate();
  }
}

function remapIds(column: IdColumn | Int32Array, count: number, newIds: Int32Array): void {
  for (let row = 0; row < count; row++) column[row] = newIds[column[row]];
}
