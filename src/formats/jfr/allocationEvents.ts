import { EMPTY_STACK } from '../../model/stacks';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { StagedInstants, StagedSamples } from '../staging/instants';
import type { ByteHistogram } from './byteHistogram';
import type { CurrentEvent } from './currentEvent';
import { Kind, Slot } from './events';
import type { HeapGrowth } from './heapGrowth';
import type { Layout } from './layout';
import type { Settings } from './settings';
import { ThreadAllocation } from './threadAllocation';
import { appendMarker, type ThreadEvents } from './threadEvents';

/** Samples miss short-lived threads. The heap's growth replaces them if it is larger by this factor. */
const HEAP_PREFERENCE_FACTOR = 1.1;

/** Writes `trace.allocationSamples`, and `trace.allocatedBytes` from the best data in the file. */
export class AllocationEvents {
  private readonly threadAllocation = new ThreadAllocation();
  /** `owner` is the thread's index and `name` the class. `track` is NONE outside the window. */
  private readonly samples = new StagedSamples();
  private readonly tlabAllocations = new StagedSamples();
  private readonly statistics = new StagedInstants();
  private hasSampleEvents = false;
  /** Whether some samples add up to their threads' allocation. Those of async-profiler do not. */
  private hasCountedSamples = false;

  constructor(
    private readonly trace: Trace,
    private readonly event: CurrentEvent,
    private readonly threads: ThreadEvents,
    private readonly settings: Settings,
    private readonly heapGrowth: HeapGrowth,
  ) {}

  beginRecording(): void {
    this.threadAllocation.beginRecording(this.event.clock.recordingStartNs);
    this.hasSampleEvents = false;
  }

  handle(layout: Layout): void {
    const { event } = this;
    const { startNs, isInWindow: isKept } = event;
    const { values, spec } = layout;
    const thread = this.threadAllocation.getIndex(event.getThread(layout));
    const bytes = Math.max(0, values[Slot.A]);
    if (spec.kind === Kind.ThreadStart) {
      // The JVM reports the start of its main thread late, after it has initialised itself and the recorder there.
      if (event.getThread(layout).name !== 'main') this.threadAllocation.markStarted(thread, startNs);
    } else if (spec.kind === Kind.AllocationStatistics) {
      this.statistics.add(startNs, thread, bytes);
    } else {
      const staged = spec.kind === Kind.AllocationSample ? this.samples : this.tlabAllocations;
      const track = isKept ? this.threads.getTrack(layout) : NONE;
      staged.addSample(startNs, thread, bytes, track, isKept ? event.getStack(layout) : EMPTY_STACK, values[Slot.Name]);
    }
  }

  endChunk(): void {
    this.hasSampleEvents ||= this.samples.count > 0;
    // Both kinds of event describe the same allocations.
    const staged = this.hasSampleEvents ? this.samples : this.tlabAllocations;
    const rows = staged.drain();
    this.tlabAllocations.count = 0;
    const countedRows = this.settings.isJvmChunk ? rows : rows.subarray(0, 0);
    this.hasCountedSamples ||= countedRows.length > 0;
    this.threadAllocation.addChunk(staged, countedRows, this.hasSampleEvents, this.statistics);
    const { timeNs, track, stack, name, value } = staged;
    for (const row of rows) {
      if (track[row] === NONE) continue;
      appendMarker(this.trace.allocationSamples, timeNs[row], track[row], stack[row], name[row], value[row]);
    }
  }

  endRecording(): void {
    this.threadAllocation.endRecording();
    this.heapGrowth.endRecording(this.event.clock.recordingStartNs, this.event.latestNs);
  }

  finish(hasHumongousObjects: boolean): void {
    const { trace } = this;
    const histogram = this.selectHistogram(hasHumongousObjects);
    histogram?.writeCumulative(trace.allocatedBytes, trace.durationNs);
    trace.capabilities.allocation = histogram ? 'sampled' : 'absent';
  }

  private selectHistogram(hasHumongousObjects: boolean): ByteHistogram | undefined {
    const { histogram: byThread, hasCompleteStatistics } = this.threadAllocation;
    const { histogram: byHeap, hasIntervals, measuredBytes } = this.heapGrowth;
    if (!hasIntervals || this.settings.isConcurrentCollector)
      return this.hasCountedSamples || hasCompleteStatistics ? byThread : undefined;
    if (this.hasCountedSamples)
      return !hasHumongousObjects && measuredBytes > byThread.totalBytes * HEAP_PREFERENCE_FACTOR ? byHeap : byThread;
    // Statistics are written once a chunk, so the heap gives the shape even where they give the larger total.
    byHeap.add(0, this.trace.durationNs, byThread.totalBytes - byHeap.totalBytes);
    return byHeap;
  }
}
