import type { CauseId, Collection } from '../../../model/collections';
import { toOptional } from '../tables';
import { CollectionView } from '../views';
import { CollectionFlag, type JvmCollectionTable } from './collections';

/** Shared by all collections of one collector, kind and cause. */
export type Description = Pick<Collection, 'kind' | 'cause' | 'causeId' | 'isFull' | 'isYoung'>;

export class JvmCollectionView extends CollectionView<JvmCollectionTable> implements Collection {
  declare private readonly description: Description;

  constructor(table: JvmCollectionTable, row: number, description: Description) {
    super(table, row);
    this.description = description;
  }

  get kind(): string | undefined {
    return this.description.kind;
  }

  get cause(): string | undefined {
    return this.description.cause;
  }

  get causeId(): CauseId | undefined {
    return this.description.causeId;
  }

  get isFull(): boolean | undefined {
    return this.description.isFull;
  }

  get isYoung(): boolean | undefined {
    return this.description.isYoung;
  }

  get evacuationFailed(): true | undefined {
    return (this.table.flags[this.row] & CollectionFlag.EvacuationFailure) !== 0 || undefined;
  }

  get heapBeforeBytes(): number | undefined {
    return toOptional(this.table.beforeBytes[this.row]);
  }

  get heapAfterBytes(): number | undefined {
    return toOptional(this.table.afterBytes[this.row]);
  }

  get humongousRegionCount(): number | undefined {
    return toOptional(this.table.humongousRegionCount[this.row]);
  }

  get copiedBytes(): number | undefined {
    return toOptional(this.table.copiedBytes[this.row]);
  }

  get cpuNs(): number | undefined {
    return toOptional(this.table.cpuNs[this.row]);
  }

  get cpuWallNs(): number | undefined {
    return toOptional(this.table.cpuWallNs[this.row]);
  }
}
