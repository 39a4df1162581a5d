import { Table } from './table';
import type { TrackId } from './tracks';

const MAX_UINT32 = 0xffffffff;

/** For each sample of `Trace.heapBytes`, in the same row: who caused it, and how much they allocated. 8 bytes a row. */
export class HeapAllocationTable extends Table {
  /** NONE if no track was running. */
  track = new Int32Array(0);
  bytes: Uint32Array | Float64Array = new Uint32Array(0);

  add(track: TrackId, bytes: number): number {
    const row = this.addRow();
    if (bytes > MAX_UINT32) this.bytes = this.widenColumn(this.bytes, Float64Array);
    this.track[row] = track;
    this.bytes[row] = bytes;
    return row;
  }
}

/**
 * About the most that one collection adds to the allocation that heap sizes show. A runtime counts a whole span or
 * buffer as it hands it out, and takes back the unused slots at each collection.
 */
export const MAX_UNUSED_BYTES_PER_CYCLE = 512 * 1024;
