import type { Collection } from '../../model/collections';
import { OverviewSeries } from '../../model/overview';
import type { Pause } from '../../model/pauses';
import { FLOAT_ZERO } from '../../model/table';
import type { Trace } from '../../model/trace';
import { classifyHotspotCause } from '../hotspotCauses';
import { StagedInstants } from '../staging/instants';
import type { CurrentEvent } from './currentEvent';
import { Kind, Slot } from './events';
import { type HeapGrowth, HeapSource } from './heapGrowth';
import type { Layout } from './layout';

const KINDS: Record<string, string> = {
  G1New: 'G1 young',
  G1Old: 'G1 concurrent cycle',
  G1Full: 'G1 full',
  DefNew: 'Serial young',
  SerialOld: 'Serial full',
  ParallelScavenge: 'Parallel young',
  ParallelOld: 'Parallel full',
  PSMarkSweep: 'Parallel full',
  ParNew: 'ParNew young',
  ConcurrentMarkSweep: 'CMS concurrent cycle',
  Z: 'ZGC',
  'ZGC Minor': 'ZGC minor',
  'ZGC Major': 'ZGC major',
};

const YOUNG_COLLECTORS = new Set(['G1New', 'DefNew', 'ParallelScavenge', 'ParNew', 'ZGC Minor']);
const FULL_COLLECTORS = new Set(['G1Full', 'SerialOld', 'ParallelOld', 'PSMarkSweep']);

function getKindName(name: string): string {
  return Object.hasOwn(KINDS, name) ? KINDS[name] : name;
}

export function shiftCollectionId(gcId: number, idShift: number): number {
  return (idShift + gcId) & 0x7fffffff;
}

/** `owner` is the `HeapSource`, and `value` the bytes in use. */
class StagedHeapSizes extends StagedInstants {
  committedBytes = new Float64Array(0);
}

interface Draft {
  collection: Collection;
  g1Type: string;
  pauseTotalNs: number;
  longestPauseNs: number;
}

/** Every field is there from the start, so that all collections have one shape in V8 whatever order their events had. */
function createDraft(id: number): Draft {
  const collection: Collection = {
    id,
    startNs: FLOAT_ZERO,
    endNs: FLOAT_ZERO,
    kind: undefined,
    cause: undefined,
    causeId: undefined,
    isFull: undefined,
    isYoung: undefined,
    triggerStack: undefined,
    triggerBytes: undefined,
    heapBeforeBytes: undefined,
    heapAfterBytes: undefined,
    untimedPauses: undefined,
    copiedBytes: undefined,
    evacuationFailed: undefined,
    cpuNs: undefined,
    cpuWallNs: undefined,
    isRecorderInduced: undefined,
  };
  return { collection, g1Type: '', pauseTotalNs: FLOAT_ZERO, longestPauseNs: FLOAT_ZERO };
}

/** Collections, their pauses and the heap. A collection is described by several events, in any order and perhaps in different chunks. */
export class Collections {
  hasHumongousObjects = false;
  hasUntimedPauses = false;
  /** Added to each `gcId` of the current recording. */
  idShift = 0;
  private readonly drafts = new Map<number, Draft>();
  private ended: Draft[] = [];
  private highestId = -1;
  private readonly pauses: Pause[] = [];
  private readonly heap = new StagedHeapSizes();
  private hasPauseEvents = false;

  constructor(
    private readonly trace: Trace,
    private readonly event: CurrentEvent,
    private readonly heapGrowth: HeapGrowth,
  ) {}

  /** Each JVM counts from 0, so a later recording's ids are moved past those before it. */
  beginRecording(): void {
    this.idShift = this.highestId + 1;
    this.drafts.clear();
  }

  getCollectionId(gcId: number): number {
    const id = shiftCollectionId(gcId, this.idShift);
    if (id > this.highestId) this.highestId = id;
    return id;
  }

  private getDraft(id: number): Draft {
    let draft = this.drafts.get(id);
    if (!draft) {
      draft = createDraft(id);
      this.drafts.set(id, draft);
    }
    return draft;
  }

  handle(layout: Layout, id: number): void {
    const { clock, startNs, endNs } = this.event;
    const { values } = layout;
    const name = values[Slot.Name] | 0;
    const a = Math.max(0, values[Slot.A]);
    const b = Math.max(0, values[Slot.B]);
    const c = Math.max(0, values[Slot.C]);
    const draft = this.getDraft(id);
    const { collection } = draft;
    switch (layout.spec.kind) {
      case Kind.Pause:
        this.hasPauseEvents = true;
        this.addPause({ startNs, endNs, name: this.event.getText(name), isGc: true, collectionId: id });
        break;
      case Kind.Collection:
        collection.startNs = startNs;
        collection.endNs = endNs;
        collection.kind = getKindName(this.event.getText(name));
        collection.cause = this.event.getText(a);
        collection.causeId = classifyHotspotCause(collection.cause);
        collection.isFull = FULL_COLLECTORS.has(this.event.getText(name));
        collection.isYoung = YOUNG_COLLECTORS.has(this.event.getText(name));
        this.hasHumongousObjects ||= collection.causeId === 'humongous';
        draft.pauseTotalNs = clock.durationNs(b);
        draft.longestPauseNs = clock.durationNs(c);
        this.ended.push(draft);
        break;
      case Kind.G1Type:
        draft.g1Type = this.event.getText(name);
        break;
      case Kind.Heap: {
        const isBefore = this.event.getText(name).startsWith('Before');
        if (isBefore) collection.heapBeforeBytes ??= a;
        else collection.heapAfterBytes = a;
        this.addHeapMeasurement(a, b, isBefore ? HeapSource.BeforeGc : HeapSource.AfterGc);
        break;
      }
      case Kind.Evacuation:
        collection.copiedBytes = (collection.copiedBytes ?? 0) + a;
        break;
      case Kind.EvacuationFailure:
        collection.evacuationFailed = true;
        break;
      case Kind.CpuTime:
        // The JVM measures these in steps of 10 ms, so a short pause has none.
        if (c === 0) break;
        collection.cpuNs = (collection.cpuNs ?? 0) + a + b;
        collection.cpuWallNs = (collection.cpuWallNs ?? 0) + c;
        break;
      case Kind.ForcedAllocation:
        collection.triggerStack ??= this.event.getStack(layout);
        collection.triggerBytes ??= a;
        break;
    }
  }

  addHeapMeasurement(usedBytes: number, committedBytes: number, source: HeapSource): void {
    const row = this.heap.add(this.event.startNs, source, usedBytes);
    this.heap.committedBytes[row] = committedBytes;
  }

  private addPause(pause: Pause): void {
    this.trace.overview.add(OverviewSeries.Stalled, pause.startNs, pause.endNs, 1);
    if (this.event.overlapsWindow(pause.startNs, pause.endNs)) this.pauses.push(pause);
  }

  /** `inspectsHeap`: jdk.ObjectCount is enabled, for which the recorder forces full collections. */
  endChunk(inspectsHeap: boolean): void {
    this.writeCollections(inspectsHeap);
    for (const pause of this.pauses.splice(0).sort((a, b) => a.startNs - b.startNs)) this.trace.pauses.insert(pause);
    this.writeHeap();
  }

  private writeHeap(): void {
    const { heapBytes, heapLimitBytes } = this.trace;
    const { timeNs: startNs, committedBytes: committed, owner: source, value: used } = this.heap;
    for (const row of this.heap.drain()) {
      this.heapGrowth.addMeasurement(startNs[row], used[row], source[row]);
      if (source[row] === HeapSource.Periodic || startNs[row] > this.event.toNs) continue;
      // Of the samples before a window, only the last is kept.
      if (startNs[row] <= this.event.fromNs) heapBytes.count = heapLimitBytes.count = 0;
      const timeNs = Math.max(startNs[row], this.event.fromNs, heapBytes.timeNs[heapBytes.count - 1] ?? 0);
      heapBytes.add(timeNs, used[row]);
      heapLimitBytes.add(timeNs, committed[row]);
    }
  }

  private writeCollections(inspectsHeap: boolean): void {
    const { collections, overview } = this.trace;
    this.ended.sort((a, b) => a.collection.startNs - b.collection.startNs);
    for (const { collection, g1Type, pauseTotalNs: totalNs, longestPauseNs: maxNs } of this.ended) {
      const { id, startNs, endNs, kind = '' } = collection;
      if (g1Type && g1Type !== 'Normal') collection.kind = `${kind} (${g1Type.toLowerCase()})`;
      if (g1Type === 'Mixed') collection.isYoung = false;
      if (inspectsHeap && collection.cause?.startsWith('Heap Inspection')) collection.isRecorderInduced = true;
      overview.add(OverviewSeries.Collecting, startNs, endNs, 1);
      if (this.event.overlapsWindow(startNs, endNs)) insertInOrder(collections, collection);
      this.drafts.delete(id);
      if (this.hasPauseEvents) continue;
      // Without pause events, a collection that is one pause from end to end still shows when that was.
      if (totalNs === maxNs && totalNs > 0.9 * (endNs - startNs)) {
        this.addPause({ startNs, endNs: Math.min(endNs, startNs + totalNs), name: kind, isGc: true, collectionId: id });
      } else {
        collection.untimedPauses = { totalNs, maxNs };
        this.hasUntimedPauses = true;
      }
    }
    this.ended = [];
  }
}

/** O(1) for items that arrive nearly sorted. */
function insertInOrder(list: Collection[], item: Collection): void {
  if (list.length === 0 || list[list.length - 1].startNs <= item.startNs) list.push(item);
  else list.splice(list.findLastIndex(({ startNs }) => startNs <= item.startNs) + 1, 0, item);
}
