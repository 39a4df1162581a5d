import { findFirstIndex } from './search';
import { RowList, Table } from './table';

enum Page {
  Bits = 16,
}

/** Some spans, in ascending order. 2 bytes a row: each holds only its offset within its page of the spans. */
export class SpanList extends Table {
  private pageOffset = new Uint16Array(0);
  private readonly firstOfPage = new RowList();

  add(span: number): void {
    if (this.count === this.capacity) this.grow();
    while (span >> Page.Bits >= this.firstOfPage.count) this.firstOfPage.add(this.count);
    this.pageOffset[this.count++] = span;
  }

  at(index: number): number {
    return (this.findPage(index) << Page.Bits) | this.pageOffset[index];
  }

  /** Copies rows [from, to) to the front of `spans`. */
  read(from: number, to: number, spans: Int32Array): void {
    const { pageOffset, firstOfPage } = this;
    for (let index = from | 0, page = this.findPage(from); index < to; page++) {
      const end = page + 1 < firstOfPage.count ? Math.min(to, firstOfPage.rows[page + 1]) : to;
      for (; index < end; index++) spans[index - from] = (page << Page.Bits) | pageOffset[index];
    }
  }

  private findPage(index: number): number {
    const { rows, count } = this.firstOfPage;
    return findFirstIndex(count, (page) => rows[page] > index) - 1;
  }
}
