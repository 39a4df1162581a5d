import type { MarkerTable } from '../../model/markers';
import { OverviewSeries } from '../../model/overview';
import { EMPTY_STACK, type StackId } from '../../model/stacks';
import { EMPTY_STRING, type StringId } from '../../model/strings';
import type { Trace } from '../../model/trace';
import { GcCost, TrackState } from '../../model/trackState';
import type { TrackId } from '../../model/tracks';
import { StagedSamples } from '../staging/instants';
import { StagedWaits, writeWaits } from '../staging/waits';
import type { EventCounts } from './coverage';
import type { CurrentEvent } from './currentEvent';
import { Kind, Slot } from './events';
import type { Layout } from './layout';

/** Only for the overview's scale: the real period may not be known until the end. */
const NOMINAL_SAMPLE_NS = 20e6;

/** What threads waited for and ran, and the collections that they forced. Samples are added as each chunk ends; waits, which span chunks, last. */
export class ThreadEvents {
  readonly counts: EventCounts = { waits: 0, waitsWithStack: 0, stalls: 0, stallsWithStack: 0, lostCpuSamples: 0 };
  private readonly tracks = new Map<number, TrackId>();
  private readonly waits = new StagedWaits();
  private readonly cpuSamples = new StagedSamples();
  private readonly cpuTimeSamples = new StagedSamples();
  private readonly forcedAllocations = new StagedSamples();
  private chunkHasCpuTimeSamples = false;

  constructor(
    private readonly trace: Trace,
    private readonly event: CurrentEvent,
  ) {}

  beginRecording(): void {
    this.tracks.clear();
  }

  handle(layout: Layout): void {
    const { startNs } = this.event;
    const value = Math.max(0, layout.values[Slot.A]);
    switch (layout.spec.kind) {
      case Kind.Wait:
        this.addWait(layout);
        break;
      case Kind.CpuSample:
        this.trace.overview.add(OverviewSeries.Busy, Math.max(0, startNs - NOMINAL_SAMPLE_NS), startNs, 1);
        this.addMarker(this.cpuSamples, layout, 0);
        break;
      case Kind.CpuTimeSample: {
        const periodNs = this.event.clock.durationNs(value);
        this.chunkHasCpuTimeSamples = true;
        this.trace.overview.add(OverviewSeries.Busy, Math.max(0, startNs - periodNs), startNs, 1);
        this.addMarker(this.cpuTimeSamples, layout, periodNs);
        break;
      }
      case Kind.CpuSamplesLost:
        this.counts.lostCpuSamples += value;
        break;
      case Kind.ForcedAllocation:
        this.addMarker(this.forcedAllocations, layout, value);
        break;
    }
  }

  getTrack(layout: Layout): TrackId {
    const { id, isJava, name } = this.event.getThread(layout);
    const key = isJava ? id : -id;
    let track = this.tracks.get(key);
    if (track === undefined) {
      track = this.trace.tracks.add(id, this.trace.strings.intern(name));
      this.tracks.set(key, track);
    }
    return track;
  }

  private addWait(layout: Layout): void {
    const { trackState, reason } = layout.spec.wait as { trackState: TrackState; reason: string };
    const { overview, spanAttributes, strings } = this.trace;
    const isStall = trackState === TrackState.GcWait;
    const { counts, event } = this;
    const { clock } = event;
    // An event is written when it ends, with its full duration, so it may have begun long before the recording.
    const recordedStartNs = clock.timeNs(layout.values[Slot.Start]);
    const startNs = Math.max(clock.recordingStartNs, recordedStartNs);
    const endNs = recordedStartNs + clock.durationNs(layout.values[Slot.Duration]);
    if (endNs < startNs) return;
    const hasStack = Number(layout.values[Slot.Stack] !== 0);
    counts.waits++;
    counts.waitsWithStack += hasStack;
    if (isStall) {
      counts.stalls++;
      counts.stallsWithStack += hasStack;
      overview.add(OverviewSeries.Stalled, startNs, endNs, 1);
    }
    if (!event.overlapsWindow(startNs, endNs)) return;
    const stack = event.getStack(layout);
    const gcCost = isStall ? GcCost.Stall : GcCost.None;
    const attributesId = spanAttributes.intern(
      trackState,
      gcCost,
      strings.intern(reason),
      stack,
      isStall ? stack : EMPTY_STACK,
      EMPTY_STACK,
      event.getThread(layout).isRecorder,
    );
    this.waits.add(startNs, endNs, this.getTrack(layout), attributesId);
  }

  private addMarker(staged: StagedSamples, layout: Layout, value: number): void {
    const { event } = this;
    if (!event.isInWindow) return;
    const track = this.getTrack(layout);
    staged.addSample(event.startNs, track, value, track, event.getStack(layout), EMPTY_STRING);
  }

  /** `sampleNs` is the period of the chunk's execution samples. */
  endChunk(sampleNs: number): void {
    const { trace, cpuSamples } = this;
    // Both samplers observe the same execution, and the CPU-time one measures it better.
    if (this.chunkHasCpuTimeSamples) cpuSamples.count = 0;
    this.chunkHasCpuTimeSamples = false;
    cpuSamples.value.fill(sampleNs, 0, cpuSamples.count);
    writeMarkers(cpuSamples, trace.cpuSamples);
    writeMarkers(this.cpuTimeSamples, trace.cpuSamples);
    writeMarkers(this.forcedAllocations, trace.forcedAllocations);
  }

  /** With the memory that writing the waits will take. */
  get stagedBytes(): number {
    return this.waits.memoryBytes * 3;
  }

  finish(): void {
    writeWaits(this.trace, this.waits);
  }
}

/** Chunks overlap briefly at a rotation, so `timeNs` is raised to keep the markers in order. */
export function appendMarker(
  markers: MarkerTable,
  timeNs: number,
  track: TrackId,
  stack: StackId,
  name: StringId,
  value: number,
): void {
  markers.add(
    markers.count > 0 ? Math.max(timeNs, markers.timeNs[markers.count - 1]) : timeNs,
    track,
    stack,
    name,
    value,
  );
}

function writeMarkers(staged: StagedSamples, markers: MarkerTable): void {
  const { timeNs, track, stack, name, value } = staged;
  for (const row of staged.drain()) appendMarker(markers, timeNs[row], track[row], stack[row], name[row], value[row]);
}
