import type { Frame } from '../api/frame';
import type { Runtime } from '../api/info';
import type { ProfileKind } from '../api/profileKinds';
import type { TimeRange } from '../api/selection';
import type { ArtFile } from './art/file';
import { Capabilities } from './capabilities';
import type { Collection } from './collections';
import { Counter } from './counter';
import { HeapAllocationTable } from './heapAllocations';
import { HotspotData } from './hotspot';
import { IntervalTable } from './intervals';
import { LogTable, MarkerTable } from './markers';
import { Overview } from './overview';
import { PauseTable } from './pauses';
import { SpanAttributeTable } from './spanAttributes';
import { SpanTable, ThreadChangeTable } from './spans';
import type { PprofFile } from './stackProfiles';
import { FrameTable, type StackId, StackTable } from './stacks';
import { StringTable } from './strings';
import { Table } from './table';
import { TaskTable } from './tasks';
import type { TrackId } from './tracks';
import { TrackTable } from './tracks';
import { WorkerStatsTable } from './workerStats';

/** A lane of `Trace.phases`, such as one GC worker's. */
export interface PhaseLane {
  /** Lanes of one group are shown together under this heading. */
  group: string;
  title: string;
  /** A `worker` lane holds one GC worker's phases. Those of a `concurrent` lane belong to no pause. */
  kind?: 'worker' | 'concurrent';
  /** Lanes are listed from the lowest. */
  order: number;
  /** How many rows its nested phases need. */
  depth: number;
}

/** The collector's settings, as far as the file records them. */
export interface GcConfig {
  /** "G1", "Parallel", "Serial", "ZGC", "Shenandoah" or "CMS". */
  collector?: string;
  maxHeapBytes?: number;
  regionBytes?: number;
  /** The CPUs available to the process. */
  cpuCount?: number;
  /** The threads that work in a pause. */
  gcThreadCount?: number;
  pauseTargetNs?: number;
}

/** An estimate, with the boxed numbers that the object points to. */
const COLLECTION_BYTES = 256;
/** A GC log's collection is a view of 56 bytes. The rest is for the objects that a query builds for each. */
const ROW_VIEW_BYTES = 160;

/** One recording of any runtime. A format fills it; analyses may read it between two steps of the load. */
export class Trace {
  runtime: Runtime = 'go';
  /** Such as "Go 1.26" or "JDK 25 · G1". */
  title = '';
  /** The runtime predates GOMEMLIMIT. */
  ignoresMemoryLimit = false;
  readonly capabilities = new Capabilities();
  readonly gcConfig: GcConfig = {};
  readonly hotspot = new HotspotData();
  /** Milliseconds since 1970 at time 0. */
  wallClockStartMs?: number;
  /** If set, only what overlaps it is kept. Times still count from the start of the file. */
  window?: TimeRange;
  /** The window was truncated to stay within the memory budget. */
  overBudget = false;
  /** Parts of the file were skipped, so `overview` and the tasks and regions that cross the window's edges are incomplete. */
  isPartial = false;
  /** Some task or region was seen, in the window or outside it. */
  hasDeclaredIntervals = false;
  /** Corruption and caveats, each a sentence that names the cause. */
  readonly warnings: string[] = [];
  /** The names of the file's recordings or processes, if it has several, and which of them this is. */
  recordingTitles: string[] = [];
  recordingIndex = 0;
  /** A warning already says which of them is open, and how to choose another. */
  hasRecordingChoiceWarning = false;
  /** Why a profile is empty or partial, and how to record it. */
  readonly profileWarnings: Partial<Record<ProfileKind, string>> = {};
  /** Why there are no phases by GC worker, if the collector could have recorded them. */
  workerPhasesNote?: string;
  /** The statistics of parallel phases, from a log that has no phases by worker. */
  readonly workerStats = new WorkerStatsTable();
  /** Where each process begins, if several are laid end to end. No trend holds across one. */
  processStartsNs: number[] = [];
  /** A log truncates heap sizes to multiples of this. */
  heapResolutionBytes = 1;
  /** False if the file has only the end of each collection. */
  hasCollectionDurations = true;
  /** It is a GC log, which has collections, and no profile but that of any stalls. */
  isGcLog = false;
  /** What the file cannot show, and how to record that. */
  missingDataNote?: string;
  /** What only Android's files tell. */
  art?: ArtFile;
  /** The file itself, if it is a pprof profile, or else an attached heap profile. */
  pprof?: PprofFile;
  /** Memory that the reader holds for rows it has yet to add. */
  stagedBytes = 0;

  readonly strings = new StringTable();
  readonly frames = new FrameTable(this.strings);
  readonly stacks = new StackTable();
  readonly spanAttributes = new SpanAttributeTable();
  readonly tracks = new TrackTable();
  readonly spans = new SpanTable(this.tracks, this.spanAttributes);
  /** Where the reader can tell. */
  readonly mainTracks = new Set<TrackId>();
  readonly threadChanges = new ThreadChangeTable();

  /** `owner` is the track, `parent` the row of the task. */
  readonly regions = new IntervalTable();
  /** `owner` is the track that began it, `parent` the row of the parent task. */
  readonly tasks = new TaskTable();
  private readonly phaseTable = new IntervalTable();
  /** Set by a reader whose phases the findings do not need. The first use of `phases` calls it. */
  addDeferredPhases?: () => void;
  readonly phaseLanes: PhaseLane[] = [];

  /** `name` is the category, `value` the row of the task. */
  readonly logs = new LogTable();
  /** `value` is the nanoseconds of CPU time that the sample stands for. */
  readonly cpuSamples = new MarkerTable();
  /** `name` is the class, `value` the bytes that the sample stands for. */
  readonly allocationSamples = new MarkerTable();
  /** Allocations that found no room and started a collection. `value` is their size. */
  readonly forcedAllocations = new MarkerTable();

  /** Threads that a dump caught waiting on the GC, all at time 0. `name` is the state, `value` 1. */
  readonly waitingThreads = new MarkerTable();

  /** In order of start. */
  readonly collections: Collection[] = [];
  readonly pauses = new PauseTable(this.strings);

  readonly heapBytes = new Counter();
  /** Empty unless the file says which track caused each sample of `heapBytes`. */
  readonly heapAllocations = new HeapAllocationTable();
  /** Whether the heap's rises add up to what was allocated. Not if memory is freed, unseen, between two samples. */
  heapShowsAllocation = true;
  /** Bytes allocated since time 0, linear between samples. If it has samples, it replaces the rises of `heapBytes`. */
  readonly allocatedBytes = new Counter();
  /** Go's heap goal; the committed heap elsewhere. */
  readonly heapLimitBytes = new Counter();
  /** GOMAXPROCS. */
  readonly procs = new Counter();
  overview = new Overview();

  /** `owner` indexes `phaseLanes`, `parent` is the collection's id. Ordered by start within each lane and depth. */
  get phases(): IntervalTable {
    this.completePhases();
    return this.phaseTable;
  }

  completePhases(): void {
    const { addDeferredPhases } = this;
    this.addDeferredPhases = undefined;
    addDeferredPhases?.();
  }

  /** Tracks have a span for every moment of their lifetime, not only for their waits. */
  get hasAllTrackStates(): boolean {
    return this.capabilities.trackStates === 'complete';
  }

  /** The file is a pprof profile: it has stacks, but no events. */
  get isProfileOnly(): boolean {
    return this.pprof?.isAttached === false;
  }

  /** The full length of the recording, or as much as has been read. */
  get durationNs(): number {
    return this.spans.openEndNs;
  }

  set durationNs(ns: number) {
    this.spans.openEndNs = ns;
  }

  /** The time for which the tables are complete. */
  get range(): TimeRange {
    const toNs = Math.min(this.window?.toNs ?? this.durationNs, this.durationNs);
    return { fromNs: Math.min(this.window?.fromNs ?? 0, toNs), toNs };
  }

  get memoryBytes(): number {
    return Object.values(this).reduce(
      (bytes, field) => bytes + (field instanceof Table ? field.memoryBytes : 0),
      this.stagedBytes + this.strings.memoryBytes + this.objectBytes,
    );
  }

  /** The part of `memoryBytes` that is on the JavaScript heap. */
  get objectBytes(): number {
    return this.collections.length * (this.isGcLog ? ROW_VIEW_BYTES : COLLECTION_BYTES);
  }

  /** Leaf first. */
  describeStack(stack: StackId): Frame[] {
    return this.stacks.listFrames(stack).map((frame) => this.frames.describe(frame));
  }
}
