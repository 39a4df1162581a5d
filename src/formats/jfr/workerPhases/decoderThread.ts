// The entry point of the thread that decodes worker phases while the engine's thread reads the other events.
import { parentPort, workerData } from 'node:worker_threads';
import { setReservationBasis } from '../../../model/table';
import type { Source } from '../../format';
import { type ChunkJob, WorkerPhaseDecoder } from './decoder';

const source: Source = workerData;
const decoder = new WorkerPhaseDecoder(source);
setReservationBasis(source.sizeBytes);

// `null` follows the last job. Large columns are in shared memory, so the reply does not copy them.
parentPort?.on('message', (job: ChunkJob | null) => {
  if (job) decoder.addChunk(job);
  else parentPort?.postMessage(decoder.finish());
});
