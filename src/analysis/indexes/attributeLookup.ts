import type { AttributesId, SpanAttributeTable } from '../../model/spanAttributes';
import { RowList } from '../../model/table';

/** A function of the attribute row as an array, for hot loops. It keeps up with a trace that is still loading. */
export class AttributeLookup {
  private readonly list = new RowList();

  constructor(
    private readonly spanAttributes: SpanAttributeTable,
    private readonly compute: (attributesId: AttributesId) => number,
  ) {}

  get values(): Int32Array {
    const { list, spanAttributes } = this;
    while (list.count < spanAttributes.count) list.add(this.compute(list.count));
    return list.rows;
  }
}
