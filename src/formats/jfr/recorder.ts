import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { ParseError } from '../errors';
import { AllocationEvents } from './allocationEvents';
import type { ChunkCursor } from './chunkCursor';
import type { Chunk } from './chunks';
import { Collections } from './collections';
import { writeCapabilities, writeNotes } from './coverage';
import type { CurrentEvent } from './currentEvent';
import { Kind, Slot } from './events';
import { HeapGrowth, HeapSource } from './heapGrowth';
import type { Layout } from './layout';
import { PhaseEvents } from './phaseEvents';
import { Settings } from './settings';
import { ThreadEvents } from './threadEvents';
import { handleVmEvent } from './vmEvents';
import type { WorkerPhaseReader } from './workerPhases/reader';

/** A chunk's events end between the times in its header, but for a few that were written as the JVM rotated it. */
const ROTATION_MARGIN_NS = 1e9;

/** These lie within one safepoint, which no chunk boundary divides, and add nothing to the whole file's figures. */
const SAFEPOINT_DETAIL_KINDS = new Set([
  Kind.PausePhase,
  Kind.Safepoint,
  Kind.Evacuation,
  Kind.EvacuationFailure,
  Kind.G1Type,
]);

/** Passes each event to the parts of the model that it describes. */
export class Recorder {
  /** What the JVM says that it dropped. */
  lostBytes = 0;
  /** Whether the current chunk's worker phases are being decoded. */
  private hasQueuedWorkerPhases = false;
  private recordingStartNs = 0;
  private readonly settings = new Settings();
  private readonly collections: Collections;
  private readonly phases: PhaseEvents;
  private readonly threads: ThreadEvents;
  private readonly allocations: AllocationEvents;

  constructor(
    private readonly trace: Trace,
    private readonly cursor: ChunkCursor,
    private readonly event: CurrentEvent,
    private readonly workerPhases: WorkerPhaseReader,
  ) {
    const heapGrowth = new HeapGrowth();
    this.collections = new Collections(trace, event, heapGrowth);
    this.phases = new PhaseEvents(trace, event);
    this.threads = new ThreadEvents(trace, event);
    this.allocations = new AllocationEvents(trace, event, this.threads, this.settings, heapGrowth);
  }

  beginRecording(): void {
    this.recordingStartNs = this.event.latestNs;
    this.settings.recordsCollections = false;
    this.collections.beginRecording();
    this.threads.beginRecording();
    this.allocations.beginRecording();
  }

  endRecording(): void {
    if (!this.settings.recordsCollections)
      this.trace.hotspot.rangesWithoutGcEvents.push({ fromNs: this.recordingStartNs, toNs: this.event.latestNs });
    this.allocations.endRecording();
  }

  /**
   * A chunk outside the window is still read for the events that may reach into it, since a wait or a collection is
   * written in the chunk where it ends, and for the whole file's overview and allocation totals.
   */
  beginChunk(chunk: Chunk): void {
    const { cursor, event, settings } = this;
    settings.beginChunk(cursor.types);
    const hasExactEnd = !chunk.isOpen && !chunk.isTruncated;
    const { chunkStartNs } = event.clock;
    const isBeforeWindow = hasExactEnd && chunkStartNs + chunk.durationNs + ROTATION_MARGIN_NS < event.fromNs;
    const isAfterWindow = hasExactEnd && chunkStartNs - ROTATION_MARGIN_NS > event.toNs;
    // A concurrent collector's worker phase may have begun in an earlier chunk.
    this.hasQueuedWorkerPhases =
      !isBeforeWindow && (!isAfterWindow || settings.isConcurrentCollector) && this.hasWorkerPhases();
    if (this.hasQueuedWorkerPhases) {
      const window = { fromNs: event.fromNs, toNs: event.toNs };
      this.workerPhases.addChunk({ chunk, clock: event.clock, idShift: this.collections.idShift, window });
    }
    cursor.rewind(
      (kind) => kind !== Kind.WorkerPhase && !((isBeforeWindow || isAfterWindow) && SAFEPOINT_DETAIL_KINDS.has(kind)),
    );
  }

  /** Reads no further than the first of them. */
  private hasWorkerPhases(): boolean {
    const { cursor } = this;
    cursor.rewind((kind) => kind === Kind.WorkerPhase);
    try {
      return cursor.findNextEvent(cursor.eventsEnd) !== NONE;
    } catch (error) {
      // `readEvents` reports it, after the events before it.
      if (error instanceof ParseError) return false;
      throw error;
    }
  }

  /** Handles the events in approximately the next `bytes` of the chunk. */
  readEvents(bytes: number): void {
    const { cursor } = this;
    const limit = Math.min(cursor.eventsEnd, cursor.position + bytes);
    for (let type = cursor.findNextEvent(limit); type !== NONE; type = cursor.findNextEvent(limit)) {
      const layout = cursor.layouts.get(type);
      if (layout === undefined || layout.spec.kind === Kind.WorkerPhase) continue;
      cursor.readFields(layout);
      this.handle(layout);
    }
  }

  private getCollectionId({ values }: Layout): number {
    return this.collections.getCollectionId(values[Slot.GcId] | 0);
  }

  private handle(layout: Layout): void {
    const { collections, event, phases, settings, threads } = this;
    const { values } = layout;
    event.readTimes(layout);
    settings.markObserved(layout.eventName);
    switch (layout.spec.kind) {
      case Kind.Wait:
      case Kind.CpuSample:
      case Kind.CpuTimeSample:
      case Kind.CpuSamplesLost:
        threads.handle(layout);
        return;
      case Kind.AllocationSample:
      case Kind.TlabAllocation:
      case Kind.AllocationStatistics:
      case Kind.ThreadStart:
        this.allocations.handle(layout);
        return;
      case Kind.HeapUsage:
        collections.addHeapMeasurement(Math.max(0, values[Slot.A]), 0, HeapSource.Periodic);
        return;
      case Kind.PausePhase:
        phases.addPausePhase(layout, this.getCollectionId(layout));
        return;
      case Kind.ConcurrentPhase:
        phases.addConcurrentPhase(layout, this.getCollectionId(layout));
        return;
      case Kind.Safepoint:
        phases.addToSafepoint(layout);
        return;
      case Kind.Setting:
        settings.set(
          this.cursor.types.get(values[Slot.A])?.name ?? '',
          event.getText(values[Slot.Name]),
          event.getText(values[Slot.B]),
        );
        return;
      case Kind.Collectors:
        settings.detectCollector(event.getText(values[Slot.Name]));
        handleVmEvent(this.trace, event, layout);
        return;
      case Kind.HeapConfiguration:
      case Kind.PauseTarget:
      case Kind.CpuCount:
      case Kind.NumericFlag:
      case Kind.Metaspace:
      case Kind.OldObject:
      case Kind.SystemGc:
      case Kind.GcLocker:
      case Kind.CpuLoad:
      case Kind.CpuThrottling:
        handleVmEvent(this.trace, event, layout);
        return;
      case Kind.Version:
        settings.setVersion(event.getText(values[Slot.Name]));
        return;
      case Kind.DataLoss:
        this.lostBytes += Math.max(0, values[Slot.A]);
        return;
      // These describe their collection too, as all the rest do.
      case Kind.Pause:
        phases.addPausePhase(layout, this.getCollectionId(layout));
        break;
      case Kind.ForcedAllocation:
        threads.handle(layout);
        break;
      case Kind.Collection:
        settings.recordsCollections = true;
        settings.detectCollector(event.getText(values[Slot.Name]));
        break;
    }
    collections.handle(layout, this.getCollectionId(layout));
  }

  endChunk(): void {
    const { collections, cursor, phases, settings, threads, workerPhases } = this;
    if (cursor.workerPhaseCount > 0) settings.markObserved('GCPhaseParallel');
    if (this.hasQueuedWorkerPhases) workerPhases.countRows(cursor.workerPhaseCount);
    this.hasQueuedWorkerPhases = false;
    phases.endChunk();
    collections.endChunk(settings.isRecorded('ObjectCount'));
    threads.endChunk(settings.sampleNs);
    this.allocations.endChunk();
    writeCapabilities(this.trace, settings, threads.counts, collections.hasUntimedPauses);
    this.trace.stagedBytes = threads.stagedBytes + phases.stagedBytes + workerPhases.stagedBytes;
  }

  async finish(): Promise<void> {
    this.endRecording();
    this.threads.finish();
    this.allocations.finish(this.collections.hasHumongousObjects);
    await this.workerPhases.finish(this.trace);
    this.phases.finish();
    this.trace.stagedBytes = 0;
    this.trace.gcConfig.collector = this.settings.collector;
    writeNotes(this.trace, this.settings, this.threads.counts);
  }
}
