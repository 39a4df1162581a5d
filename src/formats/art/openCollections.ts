/**
 * Finds collections whose begin mark precedes the trace. An end mark has no name, so the evidence is a GC phase outside
 * any collection, and the collection ends at an end mark that matches no begin mark.
 */
import { NONE } from '../../model/table';

const TOP_LEVEL_PHASE = /^(?:(?:Initialize|Marking|Copying|Compaction|Reclaim|Finish)Phase|ThreadListFlip)$/;
const NESTED_PHASE =
  /^(?:\(Paused\)\w|Marking thread roots|(?:Process(?:MarkStack|References)|Visit(?:Concurrent|NonThread)Roots|Sweep(?:Array|SystemWeaks|LargeObjects|AllocSpace|MallocSpace)?|ClearFromSpace|SwapBitmaps|CompactMovingSpace|EnqueueFinalizerReferences)$)/;

/** The depth of a GC phase below its collection's slice: 1, 2 for "at least 2", or 0 if `name` is no GC phase. */
export function getPhaseDepth(name: string): number {
  if (TOP_LEVEL_PHASE.test(name)) return 1;
  return NESTED_PHASE.test(name) ? 2 : 0;
}

export interface OpenCollection {
  pid: number;
  /** The row of its end mark, or NONE if the trace has none. */
  endRow: number;
  /** An earlier collection of the process is in the trace, so the begin mark was lost from a ring buffer. */
  followsCollection: boolean;
}

interface ThreadState {
  depth: number;
  /** How many more unmatched end marks belong to the collection. Further ones close the app's own slices. */
  expectedEndCount: number;
  hasBegunCollection: boolean;
}

/** Call its methods for every begin and end mark, in order of time. */
export class OpenCollectionFinder {
  readonly collectionsByTid = new Map<number, OpenCollection>();
  private readonly threads = new Map<number, ThreadState>();
  private readonly collectingPids = new Set<number>();

  constructor(private readonly threadNames: Map<number, string>) {}

  addCollectionBegin(tid: number, pid: number): void {
    this.getThread(tid).hasBegunCollection = true;
    this.collectingPids.add(pid);
  }

  addBegin(tid: number, pid: number, phaseDepth: number): void {
    const thread = this.getThread(tid);
    if (thread.hasBegunCollection || thread.depth++ > 0 || phaseDepth === 0) return;
    // The daemon runs no app code, so its outermost slice is the collection.
    thread.expectedEndCount = this.threadNames.get(tid) === 'HeapTaskDaemon' ? Number.POSITIVE_INFINITY : phaseDepth;
    const followsCollection = this.collectionsByTid.get(tid)?.followsCollection ?? this.collectingPids.has(pid);
    this.collectionsByTid.set(tid, { pid, endRow: NONE, followsCollection });
  }

  addEnd(tid: number, row: number): void {
    const thread = this.getThread(tid);
    if (thread.hasBegunCollection) return;
    if (thread.depth > 0) thread.depth--;
    else if (thread.expectedEndCount-- > 0) (this.collectionsByTid.get(tid) as OpenCollection).endRow = row;
  }

  private getThread(tid: number): ThreadState {
    let thread = this.threads.get(tid);
    if (!thread) {
      thread = { depth: 0, expectedEndCount: 0, hasBegunCollection: false };
      this.threads.set(tid, thread);
    }
    return thread;
  }
}
