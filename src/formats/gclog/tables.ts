/**
 * A log's events, on the clocks of their segments. They are staged because the order of the segments, and so time 0, is
 * only known at the end of the file. An absent figure is NaN. Sizes are in single precision, since logs print MiB.
 */
import type { StringId } from '../../model/strings';
import { Table } from '../../model/table';
import { WorkerStatsTable } from '../../model/workerStats';

export class EventTable extends Table {
  startNs = new Float64Array(0);
  endNs = new Float64Array(0);
  /** The index of its `Segment`. */
  owner = new Int32Array(0);
  protected override readonly inputBytesPerRow = 64;

  addEvent(segment: number, startNs: number, endNs: number): number {
    const row = this.addRow();
    this.owner[row] = segment;
    this.startNs[row] = startNs;
    this.endNs[row] = endNs;
    return row;
  }
}

/** Each format adds its own columns. */
export class LogCollectionTable extends EventTable {
  id = new Int32Array(0);
}

/** Pauses, phases or stalls. */
export class NamedEventTable extends EventTable {
  name = new Int32Array(0);
  /** NONE for a pause or phase that is not the collector's. */
  collectionId = new Int32Array(0);
  /** The lane of a phase or of a pause's steps, or the name of a stall's thread. */
  lane = new Int32Array(0);

  add(segment: number, startNs: number, endNs: number, name: StringId, collectionId: number, lane: number): number {
    const row = this.addEvent(segment, startNs, endNs);
    this.name[row] = name;
    this.collectionId[row] = collectionId;
    this.lane[row] = lane;
    return row;
  }
}

/** The heap's size at the start and the end of an interval in which memory was freed. */
export class HeapChangeTable extends EventTable {
  beforeBytes = new Float32Array(0);
  afterBytes = new Float32Array(0);
  /** Just before the end. */
  peakBytes = new Float32Array(0);
  /** More than `beforeBytes - afterBytes` if the program allocated meanwhile. */
  freedBytes = new Float32Array(0);
  limitBytes = new Float32Array(0);

  setSizes(row: number, before: number, peak: number, after: number, freed: number, limit: number): void {
    this.beforeBytes[row] = before;
    this.peakBytes[row] = peak;
    this.afterBytes[row] = after;
    this.freedBytes[row] = freed;
    this.limitBytes[row] = limit;
  }
}

/** The serial steps of pauses, in order. The log gives only their durations, in microseconds. 12 bytes a row. */
class PauseStepTable extends Table {
  pause = new Int32Array(0);
  name = new Int32Array(0);
  durationUs = new Uint32Array(0);

  add(pause: number, name: StringId, durationUs: number): void {
    const row = this.addRow();
    this.pause[row] = pause;
    this.name[row] = name;
    this.durationUs[row] = durationUs;
  }
}

class LogWorkerStatsTable extends WorkerStatsTable {
  /** The row of its pause. */
  pause = new Int32Array(0);
}

export class LogTables {
  readonly pauses = new NamedEventTable();
  readonly pauseSteps = new PauseStepTable();
  readonly phases = new NamedEventTable();
  readonly stalls = new NamedEventTable();
  readonly heap = new HeapChangeTable();
  readonly workerStats = new LogWorkerStatsTable();

  get memoryBytes(): number {
    return Object.values(this).reduce((bytes, table) => bytes + table.memoryBytes, 0);
  }
}

export function toOptional(value: number): number | undefined {
  return Number.isNaN(value) ? undefined : value;
}
