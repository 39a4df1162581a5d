/** The lines that ART logs when a collection or a wait for one ends. */
import { getWaitCategory } from '../../model/art/names';
import { formatQuantity } from '../../text/units';
import { copyString } from '../text';
import { type ProcessEvents, Recording } from './events';
import { type LogPrefix, PrefixReader } from './logPrefix';
import { EVENT_OBJECT_BYTES } from './memory';
import { parseDuration, parseSize } from './numbers';
import type { MarkerHandlers, MarkerMatch } from './scanner';

const CAUSE_AND_KIND = /\b([A-Z][A-Za-z]{1,40}) ((?:[a-z+]{1,20} ){1,6})(?:\(sampled\) )?$/;
const COLLECTION =
  /^GC freed (?:-?\d+\((-?\w+)\) AllocSpace objects|(-?\w+) AllocSpace bytes), \d+\((\w+)\) LOS objects, \d+% free, (\w+)\/(\w+), paused ((?:[\d.]+[nuµm]?s,? ?|0,? ?){0,8}) total ([\d.]+[nuµm]?s|0(?![\d.]))/;
const WAIT = /^WaitForGcToComplete blocked (?:(\w+) on \w+ )?for ([\d.]+[nuµm]?s)(?: for cause (\w+))?/;
/** A logged collection or wait of over a day is corrupt. */
const MAX_EVENT_NS = 86_400e9;
/** A process's empty tables and its entry in the recording list. */
const PROCESS_BYTES = 8000;

function parseEventDuration(text = ''): number | undefined {
  const ns = parseDuration(text.trim());
  return ns !== undefined && ns <= MAX_EVENT_NS ? ns : undefined;
}

interface EventLocation {
  recording: Recording;
  process: ProcessEvents;
  startNs: number;
  endNs: number;
}

export class LogReader {
  readonly timed = new Recording('log');
  readonly untimed = new Recording('untimed log');
  readonly prefixes = new PrefixReader();
  objectBytes = 0;
  private readonly texts = new Map<string, string>();
  /** A bugreport holds parts of the log more than once. */
  private readonly seenKeys = new Set<string>();
  private firstSeconds?: number;
  private malformedLineCount = 0;

  readonly handlers: MarkerHandlers = {
    'GC freed ': (markerMatch) => this.readCollection(markerMatch),
    'WaitForGcToComplete blocked ': (markerMatch) => this.readWait(markerMatch),
  };

  get warnings(): string[] {
    const [lines, are] = [
      formatQuantity(this.malformedLineCount, 'GC line'),
      this.malformedLineCount === 1 ? 'is' : 'are',
    ];
    return this.malformedLineCount > 0 ? [`${lines} of the log ${are} truncated or corrupt, and left out.`] : [];
  }

  private readCollection(markerMatch: MarkerMatch): void {
    const { lineBefore, lineAfter } = markerMatch;
    const start = CAUSE_AND_KIND.exec(lineBefore);
    const [, withCount, alone, large, used, target, pauses = '', total] =
      COLLECTION.exec(lineAfter.replace(/\s+/g, ' ')) ?? [];
    const totalNs = parseEventDuration(total);
    if (!start || totalNs === undefined) {
      if (start && /^GC freed -?\d/.test(lineAfter)) this.malformedLineCount++;
      return;
    }
    const prefix = this.prefixes.read(markerMatch, lineBefore.slice(0, start.index));
    const location = this.locateEvent(prefix, totalNs);
    if (!location) return;
    const { recording, process, startNs, endNs } = location;
    const pausesNs = pauses.split(',').flatMap((pause) => parseEventDuration(pause) ?? []);
    const [smallBytes, largeBytes, heapAfterBytes] = [withCount ?? alone, large, used].map(parseSize);
    process.collections.push({
      id: recording.allocateId(),
      startNs,
      endNs,
      kind: this.internText(start[2].trimEnd()),
      cause: this.internText(start[1]),
      loggedAt: prefix.stamp && copyString(prefix.stamp),
      freedBytes: smallBytes === undefined || largeBytes === undefined ? undefined : smallBytes + largeBytes,
      heapAfterBytes,
      heapGoalBytes: parseSize(target),
      untimedPauses: {
        count: pausesNs.length,
        totalNs: pausesNs.reduce((sum, ns) => sum + ns, 0),
        maxNs: Math.max(0, ...pausesNs),
      },
    });
    if (heapAfterBytes !== undefined) process.addHeapSample(endNs, heapAfterBytes);
  }

  private readWait(markerMatch: MarkerMatch): void {
    const [, cause, length, olderCause] = WAIT.exec(markerMatch.lineAfter.replace(/\s+/g, ' ')) ?? [];
    const waitNs = parseEventDuration(length);
    if (waitNs === undefined) {
      if (/ (for \d|on )/.test(markerMatch.lineAfter)) this.malformedLineCount++;
      return;
    }
    const prefix = this.prefixes.read(markerMatch, markerMatch.lineBefore);
    const location = this.locateEvent(prefix, waitNs);
    const category = this.internText(getWaitCategory(cause ?? olderCause));
    location?.process.waits.push({ startNs: location.startNs, endNs: location.endNs, tid: prefix.tid, category });
  }

  /** A line is logged as its event ends. Returns nothing for one that was read before. */
  private locateEvent(
    { pid, tid, name, seconds, nanos = 0, isEpoch }: LogPrefix,
    ns: number,
  ): EventLocation | undefined {
    const recording = seconds === undefined ? this.untimed : this.timed;
    let endNs = Math.max(0, recording.endNs) + ns;
    if (seconds !== undefined) {
      if (this.firstSeconds === undefined && isEpoch) recording.epochMs = seconds * 1000;
      this.firstSeconds ??= seconds;
      endNs = (seconds - this.firstSeconds) * 1e9 + nanos;
      const key = [pid, tid, endNs, ns].join();
      if (this.seenKeys.has(key)) return undefined;
      this.seenKeys.add(key);
    }
    recording.extendRange(endNs - ns, endNs);
    const processCount = recording.processes.size;
    const internedName = name && this.internText(name);
    const process = recording.getProcess(pid, internedName);
    process.name = internedName ?? process.name;
    this.objectBytes += EVENT_OBJECT_BYTES + (recording.processes.size - processCount) * PROCESS_BYTES;
    return { recording, process, startNs: endNs - ns, endNs };
  }

  private internText(text: string): string {
    let copy = this.texts.get(text);
    if (copy === undefined) {
      copy = copyString(text);
      this.texts.set(copy, copy);
    }
    return copy;
  }
}
