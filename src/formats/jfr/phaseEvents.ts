import { EMPTY_STRING, type StringId } from '../../model/strings';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { PhaseWriter } from '../phases/writer';
import { StagedPhases } from '../staging/phases';
import type { CurrentEvent } from './currentEvent';
import { Slot } from './events';
import type { Layout } from './layout';

const COLLECTOR_LANES = 'Collector';

/** Workers come before these. */
enum LaneOrder {
  Pause,
  Concurrent,
  Safepoint,
}

/** The lanes of phases, other than the workers'. They are added last, since a concurrent phase may span chunks. */
export class PhaseEvents {
  private pauseLane?: number;
  private readonly writer: PhaseWriter;
  private readonly phases = new StagedPhases();
  private readonly safepoints = new Map<number, { startNs?: number; endNs: number; name: StringId }>();

  constructor(
    private readonly trace: Trace,
    private readonly event: CurrentEvent,
  ) {
    this.writer = new PhaseWriter(trace);
  }

  get stagedBytes(): number {
    return this.phases.memoryBytes;
  }

  addPausePhase(layout: Layout, collection: number): void {
    this.pauseLane ??= this.writer.getLane(COLLECTOR_LANES, 'Pause phases', LaneOrder.Pause);
    this.add(this.pauseLane, layout.values[Slot.Name] | 0, collection);
  }

  addConcurrentPhase(layout: Layout, collection: number): void {
    // ZGC's young and old cycles run at once, each on its own driver thread.
    const generation = /^ZDriver(Minor|Major)/.exec(this.event.getThread(layout).name)?.[1].toLowerCase();
    const title = generation ? `Concurrent (${generation})` : 'Concurrent phases';
    this.add(
      this.writer.getLane(COLLECTOR_LANES, title, LaneOrder.Concurrent, 'concurrent'),
      layout.values[Slot.Name] | 0,
      collection,
    );
  }

  private add(lane: number, name: StringId, collection: number): void {
    const { event } = this;
    if (event.isInWindow) this.phases.add(event.startNs, event.endNs, lane, name, collection);
  }

  /** A safepoint is assembled from its beginning, its operation and its end. */
  addToSafepoint({ spec, values }: Layout): void {
    const safepoint = this.safepoints.get(values[Slot.A]) ?? { endNs: 0, name: EMPTY_STRING };
    if (spec.begins) safepoint.startNs = this.event.startNs;
    safepoint.endNs = Math.max(safepoint.endNs, this.event.endNs);
    safepoint.name ||= values[Slot.Name];
    // An operation that needs no safepoint names safepoint 0.
    if (spec.begins || values[Slot.A] !== 0) this.safepoints.set(values[Slot.A], safepoint);
  }

  endChunk(): void {
    for (const { startNs, endNs, name } of this.safepoints.values()) {
      if (startNs === undefined || endNs < startNs) continue;
      const lane = this.writer.getLane(COLLECTOR_LANES, 'Safepoints', LaneOrder.Safepoint);
      if (this.event.overlapsWindow(startNs, endNs))
        this.phases.add(startNs, endNs, lane, name || this.trace.strings.intern('Safepoint'), NONE);
    }
    this.safepoints.clear();
  }

  finish(): void {
    this.writer.write(this.phases);
  }
}
