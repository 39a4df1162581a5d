import { IntervalTable } from './intervals';

/** 30 bytes a row. */
export class TaskTable extends IntervalTable {
  /** 1 for a server's request that the reader inferred, 0 for a task that the program declared. */
  isInferred = new Uint8Array(0);

  /** Overwrites `targetRow`. The columns must be wide enough for the source's values. */
  copyRow(source: TaskTable, sourceRow: number, targetRow: number): void {
    this.startNs[targetRow] = source.startNs[sourceRow];
    this.endNs[targetRow] = source.endNs[sourceRow];
    this.name[targetRow] = source.name[sourceRow];
    this.stack[targetRow] = source.stack[sourceRow];
    this.owner[targetRow] = source.owner[sourceRow];
    this.parent[targetRow] = source.parent[sourceRow];
    this.depth[targetRow] = source.depth[sourceRow];
    this.isInferred[targetRow] = source.isInferred[sourceRow];
  }
}
