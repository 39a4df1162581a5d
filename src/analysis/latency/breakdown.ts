import { ColorCategory } from '../../api/colorCategory';
import type { BarSegment } from '../../api/page';
import { ABSENT_ATTRIBUTES, type AttributesId } from '../../model/spanAttributes';
import type { SpanId } from '../../model/spans';
import type { StackId } from '../../model/stacks';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { GcCost, isOnCpu, TrackState } from '../../model/trackState';
import type { TrackId } from '../../model/tracks';
import { getColorCategory, getStateName, getTrackStateName } from '../colorCategories';
import type { Coroutine } from '../coroutine';
import { getGcPauseCoverage } from '../indexes/coverage';
import type { TrackIndex } from '../indexes/trackIndex';
import { type Sample, sumSamplesBy } from '../profiles/samples';
import { sumBy } from '../time';
import { mergeSegments } from '../tracks/states';
import { addInterval, forEachSegment, type IntervalCounts } from './intervalCounts';
import { isWaitForWaker, WakerSweep } from './wakerSweep';

/** Some of one track's time. */
export interface TrackInterval {
  track: TrackId;
  fromNs: number;
  toNs: number;
}

/** A part of a track's time that `count` of the added intervals cover. */
interface TrackSegment extends TrackInterval {
  count: number;
}

/** Stands for time in a GC pause among the attribute rows of a breakdown. */
const PAUSED: AttributesId = NONE;
const SPANS_PER_CHUNK = 4096;
/** Entering a track or visiting a waker's span costs about as much as walking this many spans. */
const SEEK_COST = 8;

export const INDIRECT_GC = 'indirect GC';
export const INDIRECT_GC_HINT =
  'The part of waits on locks and channels during which the goroutine that later ended the wait was itself held up by the collector.';

const PART_NAMES: Partial<Record<TrackState, string>> = {
  [TrackState.NotExist]: 'on other goroutines',
  [TrackState.MarkDedicated]: 'running',
  [TrackState.MarkFractional]: 'running',
  [TrackState.MarkIdle]: 'running',
  [TrackState.Syscall]: 'system calls',
  [TrackState.Blocked]: 'other waits',
};

/** Where the time of some intervals went, and how much of their waiting the collector caused on other goroutines. */
export class Breakdown {
  totalNs = 0;
  private readonly directNs = new Map<AttributesId, number>();
  private readonly indirectNs = new Map<AttributesId, number>();
  /** Intervals may overlap, as the tasks that one goroutine began do. Merging them walks each span once. */
  private readonly intervalsByTrack = new Map<TrackId, IntervalCounts>();
  private readonly pendingTracks = this.intervalsByTrack.entries();
  private readonly pendingSegments: TrackSegment[] = [];
  private readonly sweep?: WakerSweep;

  constructor(
    private readonly trace: Trace,
    private readonly index: TrackIndex,
    followsWakers = true,
  ) {
    if (followsWakers)
      this.sweep = new WakerSweep(trace, index, (span, awaited) => this.attributeWakerSpan(span, awaited));
  }

  /** Add every interval before calling `resolve`. */
  add({ track, fromNs, toNs }: TrackInterval): void {
    this.totalNs += toNs - fromNs;
    this.intervalsByTrack.set(track, addInterval(this.intervalsByTrack.get(track), fromNs, toNs, 1));
  }

  /** Adds the direct time of `other`, which is resolved. */
  addResolved(other: Breakdown): void {
    this.totalNs += other.totalNs;
    for (const [attributesId, ns] of other.directNs) addDuration(this.directNs, attributesId, ns);
  }

  *resolve(): Coroutine<this> {
    while (this.advance()) yield;
    return this;
  }

  resolveSync(): this {
    while (this.advance());
    return this;
  }

  get indirectGcNs(): number {
    return sumBy(this.indirectNs.values(), (ns) => ns);
  }

  /** Their own time in the GC's categories and pauses. */
  get directGcNs(): number {
    return sumBy(this.listDirectGcSamples(), ({ value }) => value);
  }

  /** The parts, which add up to `totalNs`, by where in the code. */
  listSamples(): Sample[] {
    return this.toSamples(this.directNs);
  }

  listDirectGcSamples(): Sample[] {
    return this.listSamples().filter(({ colorCategory }) => colorCategory <= ColorCategory.GcPause);
  }

  /** What held the wakers up, and where. */
  listIndirectGcSamples(): Sample[] {
    return this.toSamples(this.indirectNs);
  }

  /** For a stacked bar, with indirect GC time taken out of locks and channels. */
  createSegments(divisor = 1): BarSegment[] {
    const indirectNs = this.indirectGcNs;
    const segments = sumSamplesBy(this.listSamples(), ({ category }) => category).map(
      ({ key, colorCategory, value }) => ({
        label: key,
        colorCategory,
        value: (colorCategory === ColorCategory.Sync ? value - indirectNs : value) / divisor,
      }),
    );
    return mergeSegments([
      ...segments,
      { label: INDIRECT_GC, colorCategory: ColorCategory.IndirectGc, value: indirectNs / divisor },
    ]);
  }

  /** A breakdown sums time only, so `count` and `longest` are 0. */
  private toSamples(totalsNs: Map<AttributesId, number>): Sample[] {
    return [...totalsNs].map(([attributesId, value]) => ({
      ...this.classifyAttributes(attributesId),
      value,
      count: 0,
      longest: 0,
    }));
  }

  private classifyAttributes(attributesId: AttributesId): {
    category: string;
    colorCategory: ColorCategory;
    stack: StackId;
  } {
    if (attributesId === PAUSED)
      return { category: 'stopped by a pause', colorCategory: ColorCategory.GcPause, stack: 0 };
    const { spanAttributes } = this.trace;
    const [trackState, colorCategory]: [TrackState, ColorCategory] = [
      spanAttributes.trackState[attributesId],
      getColorCategory(spanAttributes, attributesId),
    ];
    if (spanAttributes.gcCost[attributesId] !== GcCost.None)
      return {
        category: getStateName(this.trace, attributesId),
        colorCategory,
        stack: spanAttributes.gcStack[attributesId],
      };
    const category = PART_NAMES[trackState] ?? getTrackStateName(trackState);
    return {
      category,
      colorCategory: isOnCpu(trackState) ? ColorCategory.Running : colorCategory,
      stack: spanAttributes.stack[attributesId],
    };
  }

  /** Does a bounded amount of work, and says if there is more. */
  private advance(): boolean {
    for (let budget = SPANS_PER_CHUNK; budget > 0; budget -= SEEK_COST) {
      const segment = this.pendingSegments.pop();
      if (segment) budget -= this.walkSegment(segment);
      else if (!this.listSegmentsOfNextTrack() && !this.sweep?.advance()) return false;
    }
    return true;
  }

  /** Returns false if no track is left. */
  private listSegmentsOfNextTrack(): boolean {
    const { done, value } = this.pendingTracks.next();
    if (done) return false;
    const [track, intervals] = value;
    forEachSegment(intervals, (fromNs, toNs, count) => this.pendingSegments.push({ track, fromNs, toNs, count }));
    this.intervalsByTrack.delete(track);
    return true;
  }

  /** Returns how many spans it took. What is left of a long segment goes back on the list. */
  private walkSegment({ track, fromNs, toNs, count }: TrackSegment): number {
    const { spans } = this.trace;
    let nowNs = fromNs;
    let steps = 0;
    for (
      let span = track === NONE ? NONE : this.index.findSpan(track, fromNs);
      span !== NONE;
      span = spans.next(span)
    ) {
      const startNs = Math.max(nowNs, spans.startNs(span));
      if (startNs >= toNs) break;
      if (++steps > SPANS_PER_CHUNK && nowNs > fromNs) {
        this.pendingSegments.push({ track, fromNs: nowNs, toNs, count });
        return steps;
      }
      addDuration(this.directNs, ABSENT_ATTRIBUTES, (startNs - nowNs) * count);
      nowNs = Math.max(startNs, Math.min(toNs, spans.endNs(span)));
      if (nowNs > startNs) this.attributeOwnSpan(span, startNs, nowNs, count);
    }
    addDuration(this.directNs, ABSENT_ATTRIBUTES, (toNs - nowNs) * count);
    return steps;
  }

  private attributeOwnSpan(span: SpanId, fromNs: number, toNs: number, count: number): void {
    const { trace, sweep } = this;
    const { spans } = trace;
    const pausedNs = isStoppedByPauses(trace, span) ? getGcPauseCoverage(trace).getCoveredNs(fromNs, toNs) : 0;
    addDuration(this.directNs, PAUSED, pausedNs * count);
    addDuration(this.directNs, spans.attributesId[span], (toNs - fromNs - pausedNs) * count);
    if (isWaitForWaker(trace, span) && spans.next(span) !== NONE) sweep?.addWait(spans.next(span), fromNs, toNs, count);
  }

  private attributeWakerSpan(span: SpanId, awaited: IntervalCounts): void {
    const { trace, indirectNs } = this;
    const attributesId = trace.spans.attributesId[span];
    if (trace.spanAttributes.gcCost[attributesId] !== GcCost.None) {
      forEachSegment(awaited, (fromNs, toNs, count) => addDuration(indirectNs, attributesId, (toNs - fromNs) * count));
    } else if (isStoppedByPauses(trace, span)) {
      const pauses = getGcPauseCoverage(trace);
      forEachSegment(awaited, (fromNs, toNs, count) =>
        addDuration(indirectNs, PAUSED, pauses.getCoveredNs(fromNs, toNs) * count),
      );
    }
  }
}

/** A span with a GC cost of its own counts as that cost throughout. */
function isStoppedByPauses({ spans, spanAttributes }: Trace, span: SpanId): boolean {
  const trackState = spans.trackState(span);
  return (
    (isOnCpu(trackState) || trackState === TrackState.Runnable) &&
    spanAttributes.gcCost[spans.attributesId[span]] === GcCost.None
  );
}

function addDuration(totalsNs: Map<AttributesId, number>, attributesId: AttributesId, ns: number): void {
  if (ns > 0) totalsNs.set(attributesId, (totalsNs.get(attributesId) ?? 0) + ns);
}
