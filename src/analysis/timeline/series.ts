import { ColorCategory } from '../../api/colorCategory';
import type { ItemRef } from '../../api/references';
import type { TimeRange } from '../../api/selection';
import { findFirstIndex } from '../../model/search';
import { getNextSpan } from '../../model/spanLinks';
import type { SpanList } from '../../model/spanList';
import { getStartNs } from '../../model/spans';
import type { Trace } from '../../model/trace';
import { getCategoryLookup, getColorCategory, getStateName } from '../colorCategories';
import type { AttributeLookup } from '../indexes/attributeLookup';
import { clampNs } from '../time';
import { RUN, RUN_ITEMS } from './density';
import type { MipmapSource } from './mipmap';
import { IntervalMipmap } from './mipmap';

/** Items with a length, in order of start. */
export interface IntervalSeries extends MipmapSource {
  readonly mipmap: IntervalMipmap;
  startNs(index: number): number;
  endNs(index: number): number;
  /** Indexes `colorCategories`. */
  slot(index: number): number;
  label(index: number): string;
  item(index: number): ItemRef;
  /** No earlier item lasts until `timeNs`. */
  findFirstOverlapping(timeNs: number): number;
}

/** Items without a length, in order of time. */
export interface MarkerSeries {
  readonly count: number;
  readonly colorCategory: ColorCategory;
  startNs(index: number): number;
  item(index: number): ItemRef;
}

export function findFirstAfter(items: IntervalSeries | MarkerSeries, timeNs: number): number {
  return findFirstIndex(items.count, (index) => items.startNs(index) > timeNs);
}

export function findFirstFrom(items: IntervalSeries | MarkerSeries, timeNs: number): number {
  return findFirstIndex(items.count, (index) => items.startNs(index) >= timeNs);
}

const RUN_SPANS = new Int32Array(RUN_ITEMS);

/** Spans that do not overlap: those of one P, thread or track. */
export class SpanSeries implements IntervalSeries {
  readonly mipmap: IntervalMipmap;
  private readonly slots: Uint8Array;
  private readonly categoryLookup: AttributeLookup;

  constructor(
    private readonly trace: Trace,
    private readonly list: SpanList,
    readonly colorCategories: readonly ColorCategory[],
    private readonly labelledBy: 'track' | 'state',
  ) {
    this.slots = new Uint8Array(ColorCategory.Sample + 1).map((_, colorCategory) =>
      colorCategories.includes(colorCategory) ? colorCategories.indexOf(colorCategory) : colorCategories.length - 1,
    );
    this.categoryLookup = getCategoryLookup(trace);
    this.mipmap = new IntervalMipmap(this);
  }

  get count(): number {
    return this.list.count;
  }

  startNs(index: number): number {
    return this.trace.spans.startNs(this.list.at(index));
  }

  endNs(index: number): number {
    return this.trace.spans.endNs(this.list.at(index));
  }

  slot(index: number): number {
    return this.slots[getColorCategory(this.trace.spanAttributes, this.trace.spans.attributesId[this.list.at(index)])];
  }

  read(from: number, to: number): void {
    const { startNs, endNs, slot } = RUN;
    const { attributesId, link, farLinks, blockStartsNs, offsetNs } = this.trace.spans;
    const openEndNs = +this.trace.spans.openEndNs;
    const { slots } = this;
    this.list.read(from, to, RUN_SPANS);
    const categoryByAttributes = this.categoryLookup.values;
    for (let at = 0, count = to - from; at < count; at++) {
      const span = RUN_SPANS[at];
      const next = getNextSpan(link, farLinks, span);
      startNs[at] = getStartNs(blockStartsNs, offsetNs, span);
      endNs[at] = next < 0 ? openEndNs : getStartNs(blockStartsNs, offsetNs, next);
      slot[at] = slots[categoryByAttributes[attributesId[span]]];
    }
  }

  label(index: number): string {
    const { spans, tracks, strings } = this.trace;
    const span = this.list.at(index);
    const state = getStateName(this.trace, spans.attributesId[span]);
    if (this.labelledBy === 'state') return state;
    const track = spans.track[span];
    const isPlain = this.colorCategories[this.slot(index)] === ColorCategory.Running;
    return `G${tracks.id[track]} ${isPlain ? strings.getText(tracks.name[track]) : state}`;
  }

  item(index: number): ItemRef {
    return { kind: 'span', row: this.list.at(index) };
  }

  findFirstOverlapping(timeNs: number): number {
    return findFirstIndex(this.count, (index) => this.endNs(index) >= timeNs);
  }
}

/** Rows of regions, phases, collections or pauses. */
export interface IntervalSource {
  kind: ItemRef['kind'];
  rows: Int32Array;
  colorCategories: readonly ColorCategory[];
  startNs: Float64Array;
  endNs: Float64Array;
  /** As a young collection does an old one. Regions and phases of one depth do not. */
  mayOverlap?: boolean;
  /** Not needed with one color category. */
  slots?: Uint8Array;
  label(row: number): string;
}

export class NestedIntervalSeries implements IntervalSeries {
  readonly mipmap: IntervalMipmap;
  readonly count: number;
  readonly colorCategories: readonly ColorCategory[];
  /** The latest end up to each item, if they may overlap. */
  private readonly maxEndNs?: Float64Array;

  constructor(
    private readonly source: IntervalSource,
    private readonly bounds: TimeRange,
  ) {
    this.count = source.rows.length;
    this.colorCategories = source.colorCategories;
    if (source.mayOverlap) {
      this.maxEndNs = new Float64Array(this.count);
      for (let index = 0, maxEndNs = 0; index < this.count; index++) {
        maxEndNs = Math.max(maxEndNs, this.endNs(index));
        this.maxEndNs[index] = maxEndNs;
      }
    }
    this.mipmap = new IntervalMipmap(this);
  }

  startNs(index: number): number {
    return clampNs(this.source.startNs[this.source.rows[index]], this.bounds.fromNs, Infinity);
  }

  endNs(index: number): number {
    return clampNs(this.source.endNs[this.source.rows[index]], this.bounds.fromNs, this.bounds.toNs);
  }

  slot(index: number): number {
    return this.source.slots?.[this.source.rows[index]] ?? 0;
  }

  read(from: number, to: number): void {
    const { rows, startNs, endNs, slots } = this.source;
    const fromNs = +this.bounds.fromNs;
    const toNs = +this.bounds.toNs;
    for (let at = 0, count = to - from; at < count; at++) {
      const row = rows[from + at];
      RUN.startNs[at] = clampNs(startNs[row], fromNs, Infinity);
      RUN.endNs[at] = clampNs(endNs[row], fromNs, toNs);
      RUN.slot[at] = slots === undefined ? 0 : slots[row];
    }
  }

  label(index: number): string {
    return this.source.label(this.source.rows[index]);
  }

  item(index: number): ItemRef {
    return { kind: this.source.kind, row: this.source.rows[index] };
  }

  findFirstOverlapping(timeNs: number): number {
    return findFirstIndex(this.count, (index) => (this.maxEndNs?.[index] ?? this.endNs(index)) >= timeNs);
  }
}
