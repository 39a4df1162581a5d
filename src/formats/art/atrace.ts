/** Turns the marks that ART writes to a system trace into collections, phases, pauses and waits. */
import { getWaitCategory } from '../../model/art/names';
import type { Collection } from '../../model/collections';
import { AFTER_TRACE } from '../../model/intervals';
import type { Pause } from '../../model/pauses';
import { EMPTY_STRING } from '../../model/strings';
import { StagedInstants } from '../staging/instants';
import { copyString } from '../text';
import { type ProcessEvents, Recording } from './events';
import { EVENT_OBJECT_BYTES } from './memory';
import { getPhaseDepth, type OpenCollection, OpenCollectionFinder } from './openCollections';

const COLLECTION = /^([A-Z]\w+) ((?:[a-z+]+ ){0,4}(?:copying|sweep|compact|semispace)) GC$/;
const WAIT = /^GC: Wait For Completion ?(\w*)/;
const SUSPENSION = 'Mutator threads suspended for ';
const FLIP = 'ThreadListFlip';
/** These lie inside the flip, after the threads have been resumed. */
const AFTER_FLIP_PAUSE = /^(ResumeRunnableThreads|FlipOtherThreads|ResumeOtherThreads|RunningThreadFlips)$/;
const NAME_CHARACTERS = 120;
/** Apps put frame numbers and the like in their slices' names. Past this many, only ART's own are kept. */
const MAX_NAMES = 50_000;
const MAX_DEPTH = 64;
/** A name's text and its entries in the string table. */
const NAME_BYTES = 250;
/** A mark is sorted, and may be staged twice more as a phase before it reaches the model. */
const MARK_COPIES = 3;

/** Sentinel names of marks that begin no slice. */
enum Mark {
  End = -1,
  Heap = -2,
  Freed = -3,
}

enum Role {
  Other,
  Collection,
  Wait,
  Pause,
  AfterPause,
}

function classifySlice(name: string): Role {
  if (name.endsWith(' GC') && COLLECTION.test(name)) return Role.Collection;
  if (WAIT.test(name)) return Role.Wait;
  if (name === FLIP || name.startsWith(SUSPENSION)) return Role.Pause;
  return AFTER_FLIP_PAUSE.test(name) ? Role.AfterPause : Role.Other;
}

/** A thread that is inside one of ART's slices. Slices outside those need no pairing, since all of them nest. */
interface OpenThread {
  process: ProcessEvents;
  /** For each open slice, what its end does. */
  endCallbacks: ((endNs: number) => void)[];
  /** Open slices past MAX_DEPTH. */
  ignoredDepth: number;
  lastSeenNs: number;
  collection?: Collection;
  /** For a collection that began before the trace, the row of its end mark. */
  collectionEndRow?: number;
  pause?: Pause;
}

/** `owner` is the thread, and `value` that of a counter. */
class StagedMarks extends StagedInstants {
  /** An index of `Recording.names`, or a `Mark`. */
  name = new Int32Array(0);
  pid = new Int32Array(0);

  addMark(timeNs: number, tid: number, name: number, pid: number, value: number): void {
    const row = this.add(timeNs, tid, value);
    this.name[row] = name;
    this.pid[row] = pid;
  }
}

const NO_OP = (): void => {};

export class AtraceReader {
  readonly recording = new Recording('system trace');
  readonly processNames = new Map<number, string>();
  hasMarks = false;
  /** Each CPU has its own buffer, so marks are unordered. */
  private readonly marks = new StagedMarks();
  private readonly roles = [Role.Other];
  /** By name: see `getPhaseDepth`. */
  private readonly phaseDepths = [0];
  /** The marks that begin a collection, a pause or a wait. */
  private eventCount = 0;
  private readonly open = new Map<number, OpenThread>();
  /** By thread: a collection whose next heap sample is its result. */
  private readonly endedCollections = new Map<number, Collection>();

  get objectBytes(): number {
    const { names, threadNames } = this.recording;
    return (
      this.eventCount * EVENT_OBJECT_BYTES + (names.count + threadNames.size + this.processNames.size) * NAME_BYTES
    );
  }

  get columnBytes(): number {
    return this.marks.memoryBytes * MARK_COPIES;
  }

  addEnd(timeNs: number, tid: number): void {
    this.marks.addMark(timeNs, tid, Mark.End, 0, 0);
  }

  /** `mark` is as written: "B|pid|name", "E|pid" or "C|pid|name|value". */
  add(timeNs: number, tid: number, mark: string): void {
    this.hasMarks = true;
    const nameAt = mark.indexOf('|', 2) + 1;
    const pid = Number.parseInt(mark.slice(2, nameAt), 10);
    if (mark === 'E' || mark.startsWith('E|')) {
      this.addEnd(timeNs, tid);
    } else if (mark.startsWith('B|')) {
      const name = this.internName(mark.slice(nameAt, nameAt + NAME_CHARACTERS));
      if (this.roles[name] !== Role.Other) this.eventCount++;
      this.marks.addMark(timeNs, tid, name, pid, 0);
    } else if (mark.startsWith('C|')) {
      const isHeap = mark.startsWith('Heap size (KB)|', nameAt);
      if (!isHeap && !mark.startsWith('freed_bytes|', nameAt)) return;
      const value = Number.parseInt(mark.slice(mark.indexOf('|', nameAt) + 1).slice(0, 15), 10);
      if (!(value >= 0)) return;
      this.marks.addMark(timeNs, tid, isHeap ? Mark.Heap : Mark.Freed, pid, isHeap ? value * 1024 : value);
    }
  }

  finish(): void {
    const { recording } = this;
    const { timeNs, owner: tid, name, pid, value } = this.marks;
    const rows = this.marks.drain();
    const openCollections = this.findOpenCollections(rows);
    for (const row of rows) {
      const openCollection = openCollections.size > 0 ? openCollections.get(tid[row]) : undefined;
      if (openCollection && openCollections.delete(tid[row]))
        this.resumeCollection(tid[row], timeNs[row], openCollection);
      if (name[row] === Mark.End) this.end(tid[row], timeNs[row], row);
      else if (name[row] === Mark.Heap) this.sampleHeap(tid[row], pid[row], timeNs[row], value[row]);
      else if (name[row] === Mark.Freed) this.recordFreedBytes(pid[row], value[row]);
      else this.begin(tid[row], pid[row], timeNs[row], name[row]);
    }
    for (const { endCallbacks } of this.open.values()) for (const close of endCallbacks) close(AFTER_TRACE);
    for (const process of recording.processes.values()) {
      const { pid = 0 } = process;
      process.name = this.processNames.get(pid) ?? recording.threadNames.get(pid);
    }
  }

  private findOpenCollections(rows: Int32Array): Map<number, OpenCollection> {
    const { owner: tid, name, pid } = this.marks;
    const finder = new OpenCollectionFinder(this.recording.threadNames);
    for (const row of rows) {
      if (name[row] === Mark.End) finder.addEnd(tid[row], row);
      else if (name[row] < 0) continue;
      else if (this.roles[name[row]] === Role.Collection) finder.addCollectionBegin(tid[row], pid[row]);
      else finder.addBegin(tid[row], pid[row], this.phaseDepths[name[row]]);
    }
    return finder.collectionsByTid;
  }

  /** Its kind, cause and true start were in the missing begin mark, so it counts from the start of the trace. */
  private resumeCollection(tid: number, firstMarkNs: number, { pid, endRow, followsCollection }: OpenCollection): void {
    const startNs = followsCollection ? firstMarkNs : this.recording.startNs;
    const process = this.recording.getProcess(pid);
    const thread: OpenThread = {
      process,
      endCallbacks: [],
      ignoredDepth: 0,
      lastSeenNs: startNs,
      collectionEndRow: endRow,
    };
    thread.endCallbacks.push(this.beginCollection(thread, tid, startNs));
    this.open.set(tid, thread);
  }

  private internName(name: string): number {
    const { names } = this.recording;
    const known = names.find(name);
    if (known !== undefined) return known;
    const role = classifySlice(name);
    if (role === Role.Other && names.count >= MAX_NAMES && /\d/.test(name)) return EMPTY_STRING;
    const id = names.intern(copyString(name));
    this.roles[id] = role;
    this.phaseDepths[id] = getPhaseDepth(name);
    return id;
  }

  private begin(tid: number, pid: number, startNs: number, name: number): void {
    let thread = this.open.get(tid);
    if (!thread) {
      if (this.roles[name] === Role.Other || this.roles[name] === Role.AfterPause) return;
      thread = { process: this.recording.getProcess(pid), endCallbacks: [], ignoredDepth: 0, lastSeenNs: startNs };
      this.open.set(tid, thread);
    }
    if (thread.endCallbacks.length === MAX_DEPTH) {
      thread.ignoredDepth++;
      return;
    }
    // Collections never nest: the end of the one before was lost from the trace's buffer.
    if (thread.collection && this.roles[name] === Role.Collection) {
      while (this.open.has(tid)) this.end(tid, thread.lastSeenNs);
      this.begin(tid, pid, startNs, name);
      return;
    }
    thread.lastSeenNs = startNs;
    thread.endCallbacks.push(this.beginSlice(thread, tid, startNs, name));
  }

  private beginSlice(thread: OpenThread, tid: number, startNs: number, name: number): (endNs: number) => void {
    const { process, collection } = thread;
    const [text, role] = [this.recording.names.getText(name), this.roles[name]];
    if (role === Role.Collection) return this.beginCollection(thread, tid, startNs, text);
    if (role === Role.Wait) {
      const category = getWaitCategory(WAIT.exec(text)?.[1]);
      return (endNs) => process.waits.push({ startNs, endNs, tid, category });
    }
    if (role === Role.AfterPause) endPause(thread, startNs);
    const beginsPause = role === Role.Pause && !thread.pause;
    if (beginsPause) {
      const isGc = collection !== undefined || text === FLIP;
      const reason = text.replace(SUSPENSION, '');
      thread.pause = { startNs, endNs: AFTER_TRACE, name: reason, isGc, collectionId: collection?.id };
      process.pauses.push(thread.pause);
    }
    if (!collection && !beginsPause) return NO_OP;
    return (endNs) => {
      if (beginsPause) endPause(thread, endNs);
      if (collection) process.phases.add(startNs, endNs, 0, name, collection.id);
    };
  }

  private beginCollection(thread: OpenThread, tid: number, startNs: number, text = ''): (endNs: number) => void {
    const [, cause, kind] = COLLECTION.exec(text) ?? [];
    const { heap, collections } = thread.process;
    const heapBeforeBytes = kind && heap.count > 0 ? heap.value[heap.count - 1] : undefined;
    const collection: Collection = {
      id: this.recording.allocateId(),
      startNs,
      endNs: AFTER_TRACE,
      kind,
      cause,
      heapBeforeBytes,
    };
    collections.push(collection);
    thread.collection = collection;
    return (endNs) => {
      collection.endNs = endNs;
      thread.collection = undefined;
      this.endedCollections.set(tid, collection);
    };
  }

  /** `row` is that of the end mark; it is left out for a slice whose end mark was lost. */
  private end(tid: number, endNs: number, row?: number): void {
    const thread = this.open.get(tid);
    if (!thread) return;
    thread.lastSeenNs = endNs;
    // The end of a phase that began before the trace must not close its collection.
    if (thread.endCallbacks.length === 1 && row !== undefined && row !== (thread.collectionEndRow ?? row)) return;
    if (thread.ignoredDepth > 0) thread.ignoredDepth--;
    else thread.endCallbacks.pop()?.(endNs);
    if (thread.endCallbacks.length === 0) this.open.delete(tid);
  }

  private sampleHeap(tid: number, pid: number, timeNs: number, bytes: number): void {
    this.recording.getProcess(pid).addHeapSample(timeNs, bytes);
    const collection = this.endedCollections.get(tid);
    if (collection && this.endedCollections.delete(tid)) collection.heapAfterBytes = bytes;
  }

  /** The counter may be set back to 0 at once, to draw a spike. */
  private recordFreedBytes(pid: number, bytes: number): void {
    const collection = this.recording.processes.get(pid)?.collections.at(-1);
    if (collection) collection.freedBytes ||= bytes;
  }
}

function endPause(thread: OpenThread, endNs: number): void {
  if (thread.pause) thread.pause.endNs = endNs;
  thread.pause = undefined;
}
