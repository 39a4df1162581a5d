/**
 * A span leads to its track's next one by a link of 2 bytes: the distance, or 0 while there is none. Once a block of
 * spans is too far back for that, each of its open spans is given a row here, and its link says which.
 */
import { getAbsentMask } from './spanAttributes';
import { type IdColumn, NONE, RowList } from './table';

/** Enums, since the bundler writes those into hot loops as numbers. */
export enum Block {
  Bits = 10,
  Spans = 1 << Bits,
  Mask = Spans - 1,
}

export enum Link {
  Open = 0,
  /** From here up, a link counts among its block's far rows. */
  Far = 0x10000 - (1 << 10),
}

export class FarLinks {
  /** Whether a track is over once it is absent, so that millions of exits need no row. */
  absenceIsFinal = false;
  private readonly firstRowOfBlock = new RowList();
  private readonly nextSpans = new RowList();

  get memoryBytes(): number {
    return this.firstRowOfBlock.memoryBytes + this.nextSpans.memoryBytes;
  }

  /** Those before it that are open have a far link. */
  get firstNearSpan(): number {
    return this.firstRowOfBlock.count << Block.Bits;
  }

  /** Call it as each block begins, with its first span. */
  makeReachable(span: number, link: Uint16Array, attributesId: IdColumn): void {
    const { nextSpans } = this;
    const [first, firstRow] = [span - Link.Far, nextSpans.count];
    if (first < 0) return;
    this.firstRowOfBlock.add(firstRow);
    const finalMask = this.absenceIsFinal ? -1 : 0;
    for (let old = first; old < first + Block.Spans; old++) {
      if ((link[old] | (getAbsentMask(attributesId[old]) & finalMask)) !== Link.Open) continue;
      link[old] = Link.Far + nextSpans.count - firstRow;
      nextSpans.add(NONE);
    }
  }

  get(span: number, link: number): number {
    return this.nextSpans.rows[this.getRow(span, link)];
  }

  set(span: number, link: number, next: number): void {
    this.nextSpans.rows[this.getRow(span, link)] = next;
  }

  private getRow(span: number, link: number): number {
    return this.firstRowOfBlock.rows[span >> Block.Bits] + link - Link.Far;
  }
}

/** `SpanTable.next`, for loops that hold the column in a local. */
export function getNextSpan(links: Uint16Array, far: FarLinks, span: number): number {
  const link = links[span];
  if (link >= Link.Far) return far.get(span, link);
  return link === Link.Open ? NONE : span + link;
}
