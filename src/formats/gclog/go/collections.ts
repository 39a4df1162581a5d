import type { CauseId, Collection } from '../../../model/collections';
import { type HeapChangeTable, LogCollectionTable, toOptional } from '../tables';
import { CollectionView } from '../views';

export enum Cause {
  Allocation,
  Forced,
  Periodic,
}

const CAUSES: { cause: string; causeId: CauseId | undefined }[] = [
  { cause: 'allocation', causeId: undefined },
  { cause: 'forced', causeId: 'explicit' },
  { cause: 'periodic', causeId: 'periodic' },
];

export class GoCollectionTable extends LogCollectionTable {
  cause = new Uint8Array(0);
  procCount = new Uint16Array(0);
  rootBytes = new Float32Array(0);
  assistNs = new Float64Array(0);
  backgroundNs = new Float64Array(0);
  idleNs = new Float64Array(0);

  /** `heap` has the same rows as this table. */
  constructor(readonly heap: HeapChangeTable) {
    super();
  }
}

export class GoCollectionView extends CollectionView<GoCollectionTable> implements Collection {
  get cause(): string {
    return CAUSES[this.table.cause[this.row]].cause;
  }

  get causeId(): CauseId | undefined {
    return CAUSES[this.table.cause[this.row]].causeId;
  }

  get heapBeforeBytes(): number {
    return this.table.heap.beforeBytes[this.row];
  }

  get heapAtMarkEndBytes(): number {
    return this.table.heap.peakBytes[this.row];
  }

  get heapAfterBytes(): number {
    return this.table.heap.afterBytes[this.row];
  }

  get heapGoalBytes(): number | undefined {
    return toOptional(this.table.heap.limitBytes[this.row]);
  }

  get rootBytes(): number | undefined {
    return toOptional(this.table.rootBytes[this.row]);
  }

  get markCpuNs(): Collection['markCpuNs'] {
    const { table, row } = this;
    return { assistNs: table.assistNs[row], backgroundNs: table.backgroundNs[row], idleNs: table.idleNs[row] };
  }
}
