import type { StringId } from './strings';
import { type IdColumn, MAX_NARROW_ID, NONE, Table } from './table';

export type TrackId = number;

const MAX_REGION_DEPTH = 0xff;

/** Goroutines or threads, in order of appearance. A reused id is a new track. 15 bytes a row. */
export class TrackTable extends Table {
  /** The runtime's own id. */
  id: Uint32Array | Float64Array = new Uint32Array(0);
  /** The start function or thread name, by which tracks are grouped. Empty while unknown. */
  name: IdColumn = new Uint16Array(0);
  /** NONE only for a thread that has markers but no spans. */
  firstSpan = new Int32Array(0);
  /** Its state is NotExist if the track has ended. */
  lastSpan = new Int32Array(0);
  /** How many rows its nested regions need. */
  regionDepth = new Uint8Array(0);

  add(id: number, name: StringId): TrackId {
    if (this.count === this.capacity) this.grow();
    const track = this.count++;
    if (id > 0xffffffff) this.id = this.widenColumn(this.id, Float64Array);
    this.id[track] = id;
    this.firstSpan[track] = NONE;
    this.lastSpan[track] = NONE;
    this.rename(track, name);
    return track;
  }

  rename(track: TrackId, name: StringId): void {
    if (name > MAX_NARROW_ID) this.name = this.widenColumn(this.name, Uint32Array);
    this.name[track] = name;
  }

  updateRegionDepth(track: TrackId, depth: number): void {
    if (depth >= this.regionDepth[track]) this.regionDepth[track] = Math.min(depth + 1, MAX_REGION_DEPTH);
  }
}
