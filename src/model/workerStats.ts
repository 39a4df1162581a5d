import type { StringId } from './strings';
import { Table } from './table';

export enum WorkerPhaseRole {
  Work,
  /** Waiting for the other workers to finish. */
  Termination,
  /** The whole evacuation task, which contains phases of the other two roles. */
  Total,
}

/** One parallel phase of one pause, aggregated over its workers. 27 bytes a row. */
export class WorkerStatsTable extends Table {
  /** The collection's id. */
  collectionId = new Int32Array(0);
  name = new Int32Array(0);
  role = new Uint8Array(0);
  workerCount = new Uint16Array(0);
  /** The JVM prints these to 0.1 ms, so single precision is enough. */
  minNs = new Float32Array(0);
  maxNs = new Float32Array(0);
  sumNs = new Float64Array(0);

  add(
    collectionId: number,
    name: StringId,
    role: WorkerPhaseRole,
    workerCount: number,
    minNs: number,
    maxNs: number,
    sumNs: number,
  ): void {
    const row = this.addRow();
    this.collectionId[row] = collectionId;
    this.name[row] = name;
    this.role[row] = role;
    this.workerCount[row] = workerCount;
    this.minNs[row] = minNs;
    this.maxNs[row] = maxNs;
    this.sumNs[row] = sumNs;
  }
}
