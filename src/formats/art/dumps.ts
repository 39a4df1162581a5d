/** Sorts the sections of SIGQUIT dumps into processes, with or without the lines that should frame them. */
import type { ArtDump } from '../../model/art/dump';
import { formatProcessTitle } from '../../model/art/names';
import { formatQuantity } from '../../text/units';
import { copyString } from '../text';
import { EVENT_OBJECT_BYTES } from './memory';
import { readTextMetrics, readXmlMetrics } from './metrics';
import { parseSize } from './numbers';
import type { MarkerHandlers, MarkerMatch } from './scanner';
import {
  appendFrames,
  type DumpedThread,
  GC_STATE_BY_SYMBOL,
  GC_STATES,
  isCollectorThread,
  parseThreadAtState,
  parseThreadAtSymbol,
  readMainThread,
  WAITING_FOR_GC,
} from './threads';
import { readTimings } from './timings';

export interface DumpDraft {
  dump: ArtDump;
  /** Those that wait on the GC. */
  threads: DumpedThread[];
  main?: DumpedThread;
  /** The sections that it has, each with whether it is complete. */
  sections: Map<Section, boolean>;
  /** As the heading of the thread list declares it. */
  expectedThreadCount: number;
  threadCount: number;
  /** Its `----- pid` line was read, and its `----- end` line was not. */
  lacksEndLine: boolean;
}

type Section = 'timings' | 'metrics' | 'threads';

const HEADER_CHARACTERS = 1000;
const FRAME_BYTES = 300;
/** Its collectors, phases, counters and histograms. */
const DUMP_BYTES = 40_000;

export function findAndroidVersion(text: string): string | undefined {
  return /Build fingerprint: '[^:\s]{1,100}:(\d\d?(?:\.\d){0,2})\//.exec(text)?.[1];
}

export class DumpReader {
  /** Those with GC data, or with a thread that waits on the GC. */
  readonly drafts: DumpDraft[] = [];
  androidVersion?: string;
  objectBytes = 0;
  private current?: DumpDraft;
  /** The thread whose stack reached the end of the last section. */
  private openThread?: DumpedThread;
  /** The first dump that is truncated before any GC data or waiting thread. */
  private truncatedDraft?: DumpDraft;

  private readonly readers: MarkerHandlers = {
    'Cmd line: ': ({ lineAfter, section }) => {
      this.close();
      this.open().dump.name = copyString(lineAfter.slice('Cmd line: '.length).trim()) || undefined;
      this.androidVersion ??= findAndroidVersion(section.slice(0, HEADER_CHARACTERS));
    },
    'DALVIK THREADS': (markerMatch) => {
      const draft = this.begin('threads');
      draft.dump.hasThreads = true;
      draft.expectedThreadCount = Number(/^DALVIK THREADS \((\d{1,6})\)/.exec(markerMatch.lineAfter)?.[1] ?? 0);
      draft.main = readMainThread(markerMatch);
    },
    'Dumping cumulative Gc timings': (markerMatch) => {
      const { dump, sections } = this.begin('timings');
      readHeap(markerMatch, dump);
      sections.set('timings', readTimings(markerMatch.readLines(), dump));
    },
    'ART internal metrics': (markerMatch) => {
      if (markerMatch.lineBefore.endsWith('Done dumping ')) {
        if (this.current?.sections.has('metrics')) this.current.sections.set('metrics', true);
      } else if (/^ART internal metrics\W*$/.test(markerMatch.lineAfter)) {
        const { dump, sections } = this.begin('metrics');
        readTextMetrics(markerMatch.readLines(), dump);
        sections.set('metrics', false);
      }
    },
    '<art_runtime_metrics': ({ section }) => {
      const { dump, sections } = this.begin('metrics');
      sections.set('metrics', readXmlMetrics(section, dump));
    },
    ...Object.fromEntries(
      GC_STATES.map((state) => [
        state,
        (markerMatch: MarkerMatch) => this.addWaiting(markerMatch, parseThreadAtState(markerMatch, state)),
      ]),
    ),
    ...Object.fromEntries(
      Object.keys(GC_STATE_BY_SYMBOL).map((symbol) => [
        symbol,
        (markerMatch: MarkerMatch) => this.readNativeFrame(markerMatch),
      ]),
    ),
  };

  /** The lines that frame a dump are not markers, since dashes are slow to search for. They are read from nearby. */
  readonly handlers: MarkerHandlers = Object.fromEntries(
    Object.entries(this.readers).map(([marker, read]) => [
      marker,
      (markerMatch: MarkerMatch) => {
        const previous = this.current;
        if (!(marker in GC_STATE_BY_SYMBOL)) this.openThread = undefined;
        read(markerMatch);
        if (this.current && this.current !== previous) readHeader(markerMatch, this.current);
      },
    ]),
  );

  /** Counts thread headers and finds the end line, which may lie far from any marker. */
  readText(text: string): void {
    const draft = this.current;
    if (!draft) return;
    const end = /----- end (\d{1,9}) /.exec(text);
    if (draft.threadCount < draft.expectedThreadCount) {
      draft.threadCount += text.slice(0, end?.index).match(/\stid=\d+\s/g)?.length ?? 0;
    }
    if (!end) return;
    draft.dump.pid ??= Number(end[1]);
    draft.lacksEndLine = false;
    this.close();
  }

  /** Call it at the end of the text too. */
  close(): void {
    const draft = this.current;
    if (!draft) return;
    const { dump, expectedThreadCount, threadCount } = draft;
    const hasTotals = (dump.totalGcCount ?? dump.waitingForGcNs) !== undefined;
    dump.hasGcData = hasTotals || dump.collectors.length + dump.counters.size + dump.histograms.size > 0;
    draft.threads = draft.threads.filter((thread) => !isCollectorThread(thread));
    dump.threadsWaitingForGc = draft.threads.filter(({ state }) => state === WAITING_FOR_GC).length;
    if (threadCount < expectedThreadCount) dump.missingThreadCount = expectedThreadCount - threadCount;
    if (dump.hasGcData || draft.threads.length > 0) {
      this.drafts.push(draft);
      this.objectBytes += DUMP_BYTES;
    } else if (dump.hasThreads && describeTruncation(draft)) this.truncatedDraft ??= draft;
    this.current = undefined;
    this.openThread = undefined;
  }

  get warnings(): string[] {
    const drafts = this.drafts.length === 0 && this.truncatedDraft ? [this.truncatedDraft] : this.drafts;
    const [first, ...others] = drafts.flatMap((draft) => describeTruncation(draft) ?? []);
    if (!first) return [];
    return [
      others.length > 0
        ? `${first} So ${others.length > 1 ? 'are' : 'is'} ${formatQuantity(others.length, 'more dump')}.`
        : first,
    ];
  }

  /** A section that the current process already has begins the next one. */
  private begin(section: Section): DumpDraft {
    if (this.current?.sections.has(section)) this.close();
    const draft = this.open();
    draft.sections.set(section, true);
    return draft;
  }

  private open(): DumpDraft {
    this.current ??= {
      dump: {
        hasGcData: false,
        hasThreads: false,
        collectors: [],
        counters: new Map(),
        histograms: new Map(),
        threadsWaitingForGc: 0,
      },
      threads: [],
      sections: new Map(),
      expectedThreadCount: 0,
      threadCount: 0,
      lacksEndLine: false,
    };
    return this.current;
  }

  /** A stack may hold several GC symbols. The header's state, or else the innermost symbol, determines the state. */
  private readNativeFrame(markerMatch: MarkerMatch): void {
    if (this.openThread) this.readFrames(markerMatch, this.openThread);
    else this.addWaiting(markerMatch, parseThreadAtSymbol(markerMatch));
  }

  private addWaiting(markerMatch: MarkerMatch, thread: DumpedThread | undefined): void {
    if (!thread) return;
    const { dump, threads } = this.open();
    threads.push(thread);
    dump.hasThreads = true;
    this.objectBytes += EVENT_OBJECT_BYTES;
    this.readFrames(markerMatch, thread);
  }

  private readFrames(markerMatch: MarkerMatch, thread: DumpedThread): void {
    const frameCount = thread.frames.length;
    this.openThread = appendFrames(thread, markerMatch) ? thread : undefined;
    this.objectBytes += (thread.frames.length - frameCount) * FRAME_BYTES;
  }
}

function describeTruncation({
  dump,
  sections,
  threadCount,
  expectedThreadCount,
  lacksEndLine,
}: DumpDraft): string | undefined {
  const title = formatProcessTitle(dump);
  if (dump.hasGcData && [...sections.values()].includes(false)) {
    return `The GC data of ${title} is truncated or corrupt, so some figures are missing.`;
  }
  if (dump.missingThreadCount) {
    return `The dump of ${title} is truncated: it lists ${threadCount} of its ${expectedThreadCount} threads, and the others may be waiting on the GC.`;
  }
  return lacksEndLine
    ? `The dump of ${title} is truncated before its end line, so frames or GC figures may be missing.`
    : undefined;
}

/** The heap's line comes before the timings, with at most a list of boot images between. */
function readHeap({ before }: MarkerMatch, dump: ArtDump): void {
  const match = /^Heap: \d+% free, (\d+[KMG]?B)\/(\d+[KMG]?B)/.exec(before.slice(before.lastIndexOf('Heap: ')));
  [dump.heapBytes, dump.heapTargetBytes] = [parseSize(match?.[1]), parseSize(match?.[2])];
}

/** The header is the dump's own if no other line of dashes lies between. */
function readHeader({ before }: MarkerMatch, draft: DumpDraft): void {
  const { dump } = draft;
  const from = before.lastIndexOf('----- pid ');
  const match = /^----- pid (\d{1,9}) at ([\d-]{10} [\d:]{8})?/.exec(before.slice(from));
  if (!match || /----- \w/.test(before.slice(from + 1))) return;
  draft.lacksEndLine = true;
  dump.pid = Number(match[1]);
  dump.takenAt = match[2] && copyString(match[2]);
}
