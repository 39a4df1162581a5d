import type { StringId } from '../../model/strings';
import { Table } from '../../model/table';

/** GC phases in any order, for `PhaseWriter`. 28 bytes a row. */
export class StagedPhases extends Table {
  startNs = new Float64Array(0);
  endNs = new Float64Array(0);
  lane = new Int32Array(0);
  name = new Int32Array(0);
  collectionId = new Int32Array(0);

  add(startNs: number, endNs: number, lane: number, name: StringId, collectionId: number): void {
    const row = this.addRow();
    this.startNs[row] = startNs;
    this.endNs[row] = endNs;
    this.lane[row] = lane;
    this.name[row] = name;
    this.collectionId[row] = collectionId;
  }
}
