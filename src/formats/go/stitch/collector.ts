import type { Collection } from '../../../model/collections';
import type { Counter } from '../../../model/counter';
import { isHarnessGcStack } from '../../../model/goHarness';
import { AFTER_TRACE } from '../../../model/intervals';
import { OverviewSeries } from '../../../model/overview';
import type { Pause } from '../../../model/pauses';
import type { StackId } from '../../../model/stacks';
import { NONE } from '../../../model/table';
import type { Trace } from '../../../model/trace';
import type { TrackId } from '../../../model/tracks';
import type { SkippedCycles } from '../v2/seekPlan';
import { AllocationAttributor } from './allocations';
import { type Clock, Phase } from './clock';

/** A counter whose last value is known even outside the window. */
class Gauge {
  value = Number.NaN;

  constructor(
    private readonly counter: Counter,
    private readonly clock: Clock,
  ) {}

  get knownValue(): number | undefined {
    return Number.isNaN(this.value) ? undefined : this.value;
  }

  set(value: number): void {
    this.value = value;
    if (this.clock.phase === Phase.Inside) this.counter.add(this.clock.nowNs, value);
  }

  openWindow(fromNs: number): void {
    if (this.knownValue !== undefined) this.counter.add(fromNs, this.value);
  }
}

/** The goal when the collector is off, and Go's own "none" in older traces. */
const NO_GOAL_BYTES = 2 ** 62;

/** GC cycles, stop-the-world pauses, and the heap. */
export class Collector {
  private readonly heap: Gauge;
  private readonly allocations: AllocationAttributor;
  readonly procs: Gauge;
  private readonly goal: Gauge;
  /** The latest cycle, even once it has ended: sweeping belongs to it. */
  private cycle?: Collection;
  private activePause?: Pause;
  /** Its row, if it is in the window. */
  private activePauseRow = NONE;

  constructor(
    private readonly trace: Trace,
    private readonly clock: Clock,
  ) {
    this.heap = new Gauge(trace.heapBytes, clock);
    this.allocations = new AllocationAttributor(trace.heapAllocations, clock);
    this.goal = new Gauge(trace.heapLimitBytes, clock);
    this.procs = new Gauge(trace.procs, clock);
  }

  private get openCycle(): Collection | undefined {
    return this.cycle?.endNs === AFTER_TRACE ? this.cycle : undefined;
  }

  setHeap(track: TrackId, bytes: number): void {
    this.heap.set(bytes);
    this.allocations.addSample(track, bytes, this.activePause !== undefined);
  }

  setGoal(bytes: number): void {
    if (bytes > 0 && bytes < NO_GOAL_BYTES) this.goal.set(bytes);
  }

  beginCycle(stack: StackId, beganBeforeTrace: boolean): void {
    if (this.openCycle) return;
    this.cycle = { id: (this.cycle?.id ?? 0) + 1, startNs: this.clock.nowNs, endNs: AFTER_TRACE };
    if (!beganBeforeTrace) {
      Object.assign(this.cycle, this.getCycleCause(stack));
      this.cycle.triggerStack = stack;
      this.cycle.heapBeforeBytes = this.heap.knownValue;
      this.cycle.heapGoalBytes = this.goal.knownValue;
    }
    if (this.clock.phase === Phase.Inside) this.trace.collections.push(this.cycle);
  }

  private getCycleCause(stack: StackId): Pick<Collection, 'cause' | 'causeId'> {
    const frames = this.trace.describeStack(stack);
    const functions = frames.map((frame) => frame.function);
    if (functions.includes('runtime.GC'))
      return { cause: 'forced', causeId: isHarnessGcStack(frames) ? 'tool' : 'explicit' };
    if (functions.includes('runtime.forcegchelper')) return { cause: 'periodic', causeId: 'periodic' };
    return { cause: functions.length > 0 ? 'allocation' : undefined };
  }

  endCycle(): void {
    this.allocations.beginCycle(this.heap.value);
    const cycle = this.openCycle;
    if (!cycle) return;
    cycle.endNs = this.clock.nowNs;
    cycle.heapAfterBytes = this.heap.knownValue;
    this.trace.overview.add(OverviewSeries.Collecting, cycle.startNs, cycle.endNs, 1);
  }

  /** For a gap before the window. A cycle that begins in one ends before the window, so only its number matters. */
  skipCycles({ beginCount, isCollecting }: SkippedCycles): void {
    const { nowNs } = this.clock;
    if (beginCount > 0) this.cycle = { id: (this.cycle?.id ?? 0) + beginCount, startNs: nowNs, endNs: AFTER_TRACE };
    if (this.openCycle && !isCollecting) this.openCycle.endNs = nowNs;
  }

  addSweptBytes(sweptBytes: number, reclaimedBytes: number): void {
    const { cycle } = this;
    if (!cycle || sweptBytes < 0) return;
    cycle.sweptBytes = (cycle.sweptBytes ?? 0) + sweptBytes;
    cycle.reclaimedBytes = (cycle.reclaimedBytes ?? 0) + reclaimedBytes;
  }

  beginStopTheWorld(name: string, stack: StackId): void {
    // The begin event of a pause can precede the end event of the previous one.
    this.endStopTheWorld();
    const isGc = name.startsWith('GC');
    const collectionId = isGc ? this.openCycle?.id : undefined;
    this.activePause = { startNs: this.clock.nowNs, endNs: AFTER_TRACE, name, isGc, collectionId, stack };
    if (this.clock.phase === Phase.Inside) this.activePauseRow = this.trace.pauses.insert(this.activePause);
  }

  endStopTheWorld(): void {
    if (this.activePauseRow !== NONE) this.trace.pauses.endNs[this.activePauseRow] = this.clock.nowNs;
    this.activePauseRow = NONE;
    this.activePause = undefined;
  }

  openWindow(fromNs: number): void {
    for (const gauge of [this.heap, this.goal, this.procs]) gauge.openWindow(fromNs);
    if (this.heap.knownValue !== undefined) this.trace.heapAllocations.add(NONE, 0);
    if (this.openCycle) this.trace.collections.push(this.openCycle);
    if (this.activePause) this.activePauseRow = this.trace.pauses.insert(this.activePause);
  }

  finish(): void {
    const cycle = this.openCycle;
    if (cycle) this.trace.overview.add(OverviewSeries.Collecting, cycle.startNs, this.clock.nowNs, 1);
  }
}
