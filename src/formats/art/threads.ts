/** Thread headers and stacks, in the layouts of ART, debuggerd, Play Console, Crashlytics and Sentry. */

import type { Frame } from '../../api/frame';
import { MAIN_THREAD } from '../../model/art/names';
import { LIMITS } from '../limits';
import { copyString } from '../text';
import { MarkerMatch, normalizeLine } from './scanner';

export interface DumpedThread {
  name: string;
  /** 0 if the layout has no thread ids. */
  tid: number;
  state: string;
  /** Managed frames, leaf first. */
  frames: Frame[];
}

export const WAITING_FOR_GC = 'WaitingForGcToComplete';
const PERFORMING_GC = 'WaitingPerformingGc';
const WAITING_FOR_FLIP = 'WaitingForGcThreadFlip';
const WAITING_FOR_WEAK_ROOT = 'WaitingWeakGcRootRead';
export const GC_STATES = [WAITING_FOR_GC, PERFORMING_GC, WAITING_FOR_FLIP, WAITING_FOR_WEAK_ROOT];

/** Crash reporters print every one of `GC_STATES` as "Waiting". These parts of libart's symbols imply the state. */
export const GC_STATE_BY_SYMBOL: Record<string, string> = {
  'Heap::WaitForGcToComplete': WAITING_FOR_GC,
  Heap19WaitForGcToComplete: WAITING_FOR_GC,
  Heap25WaitForGcToCompleteLocked: WAITING_FOR_GC,
  CollectGarbageInternal: PERFORMING_GC,
  IncrementDisableThreadFlip: WAITING_FOR_FLIP,
  WaitForFlipFunction: WAITING_FOR_FLIP,
  GetReferent: WAITING_FOR_WEAK_ROOT,
  DecodeWeakGlobal: WAITING_FOR_WEAK_ROOT,
  WaitUntilAccessible: WAITING_FOR_WEAK_ROOT,
};

const COLLECTOR_THREAD = 'HeapTaskDaemon';
const UNNAMED_THREAD = 'Unknown thread';

const HEADERS = [
  // ART and Play Console. Flags such as "daemon" and "in thread flip" precede the id.
  /["“](?<name>.*)["”] (?:[\w=-]+ ){0,8}tid=(?<tid>\d{1,9})\b/,
  // Crashlytics
  /^(?<name>.+?) \([a-z_ ]+\)(?:: ?tid=(?<tid>\d{1,9})\b.*)?$/,
  // debuggerd
  /^["“](?<name>.*)["”] sysTid=(?<tid>\d{1,9})\b/,
  // Sentry
  /^Thread (?<tid>\d{1,9})(?: name:| -|:) (?<name>.+)$/,
];
/** Sentry reports the main thread's stack as that of this exception. */
const ANR_EXCEPTION = /\bApplicationNotResponding\b/;
const MANAGED_FRAME =
  /^(?:at ([^\s(:]+)(?: ?\(([^():]*)(?::(-?\d{1,9}))?\).*)?|([^\s(:]+) ?\(([\w$-]+\.(?:java|kt)|Native [Mm]ethod|SourceFile|[Uu]nknown Source|unavailable)(?::(-?\d{1,9}))?\))$/;
const NATIVE_FRAME =
  /^(?:native: |#\d|(?:\d+ )?(?:at )?(?:\S+ )?0x[\da-f]+\b|at \S*(?:::|\.0x))|\bart::|_ZN3art|\.so\b/;
/** Scheduling figures, locks and captions between a header and its frames. */
const THREAD_DETAIL = /^(?:\||- |kernel: |\(no managed|NOTE: |Main thread$|Thread \d+ Crashed:$)/;

/** Sentry omits packages. Without one, these platform classes would be attributed to the app. */
const PLATFORM_CLASSES = Object.entries({
  'java.lang':
    'AbstractStringBuilder Class Integer Long Object Runtime String StringBuffer StringBuilder StringFactory System Thread',
  'java.lang.ref': 'Reference',
  'java.lang.reflect': 'Array Constructor Method',
  'java.io': 'BufferedReader ByteArrayOutputStream',
  'java.nio': 'ByteBuffer HeapByteBuffer',
  'java.util': 'ArrayList Arrays HashMap HashSet LinkedHashMap',
  'dalvik.system': 'VMRuntime',
  'libcore.util': 'NativeAllocationRegistry',
  'android.app': 'ActivityThread',
  'android.graphics': 'Bitmap BitmapFactory',
  'android.os': 'Handler Looper MessageQueue Parcel',
  'com.android.internal.os': 'RuntimeInit ZygoteInit',
}).flatMap(([packageName, names]) =>
  names.split(' ').map((name) => [`${name}.java`, `${packageName}.${name}`] as const),
);
const PLATFORM_CLASS_BY_FILE = new Map<string, string>(PLATFORM_CLASSES);

function qualifyMethod(method: string, fileName: string): string {
  if (method.includes('.') || !/\.(java|kt)$/.test(fileName)) return method;
  return `${PLATFORM_CLASS_BY_FILE.get(fileName) ?? fileName.replace(/\.\w+$/, '')}.${method}`;
}

/** An obfuscated frame names no file, so its class has to. */
function createFrame(method: string, fileName: string, line: string | undefined): Frame {
  const directories = method.split('.').slice(0, -1);
  const outerClass = (directories.pop() ?? '').replace(/\$.*/, '');
  const file = /\.(java|kt)$/.test(fileName) ? fileName : `${outerClass}.java`;
  return { function: method, file: [...directories, file].join('/'), line: Math.max(0, Number(line ?? 0)) };
}

function parseManagedFrame(line: string): Frame | undefined {
  const match = MANAGED_FRAME.exec(line);
  if (!match || /\.0x[\da-f]+$/.test(match[1] ?? '')) return undefined;
  const [method, fileName = '', lineNumber] = match.slice(match[1] ? 1 : 4);
  return createFrame(qualifyMethod(copyString(method), fileName), copyString(fileName), lineNumber);
}

function parseHeader(line: string, state: string): DumpedThread | undefined {
  const groups = HEADERS.find((header) => header.test(line))?.exec(line)?.groups;
  const name = groups?.name ?? (ANR_EXCEPTION.test(line) ? MAIN_THREAD : undefined);
  return name === undefined ? undefined : { name: copyString(name), tid: Number(groups?.tid ?? 0), state, frames: [] };
}

/** Appends the frames after the marker's line. Returns whether the stack continues past the end of the section. */
export function appendFrames({ frames }: DumpedThread, markerMatch: MarkerMatch): boolean {
  for (const line of markerMatch.readLines()) {
    const frame = parseManagedFrame(line);
    if (frame && frames.length < LIMITS.stackDepth) frames.push(frame);
    const isNextStack = frames.length > 0 && /^(native: )?#0+ /.test(line);
    if (isNextStack || !(frame || THREAD_DETAIL.test(line) || NATIVE_FRAME.test(line))) {
      // The next marker may cut a native frame before the text that identifies it.
      return !isNextStack && markerMatch.section.trimEnd().endsWith(line) && !/[\r\n]\s*$/.test(markerMatch.section);
    }
  }
  return true;
}

/** `markerMatch` is at the state in a thread's header. */
export function parseThreadAtState({ lineBefore }: MarkerMatch, state: string): DumpedThread | undefined {
  return /\stid=\d{1,9}\s+$/.test(lineBefore) ? parseHeader(normalizeLine(lineBefore), state) : undefined;
}

/** `markerMatch` is at a key of `GC_STATE_BY_SYMBOL`. Undefined if that is not in a native frame of a blocked thread. */
export function parseThreadAtSymbol({ before, marker }: MarkerMatch): DumpedThread | undefined {
  const lines = before.split(/[\r\n]+/).map(normalizeLine);
  if (!/(?:\bart::[\w:]*|_ZN3art\w*)$/.test(lines.pop() ?? '')) return undefined;
  const headerIndex = lines.findLastIndex((line) => line && !THREAD_DETAIL.test(line) && !NATIVE_FRAME.test(line));
  const callees = lines.slice(headerIndex + 1).filter((line) => NATIVE_FRAME.test(line));
  const state = GC_STATE_BY_SYMBOL[marker];
  // The functions of the other two states have a fast path that does not block.
  const alwaysBlocks = state === WAITING_FOR_GC || state === PERFORMING_GC;
  if (!alwaysBlocks && !callees.some((line) => line.includes('ConditionVariable'))) return undefined;
  const thread = parseHeader(lines[headerIndex] ?? '', state);
  // A symbol in prose or in an issue's title has neither a header nor a callee above it.
  return thread ?? (callees.length > 0 ? { name: UNNAMED_THREAD, tid: 0, state, frames: [] } : undefined);
}

/** The collector's own thread, unless it waits for a collection that another thread runs. */
export function isCollectorThread({ name, state, frames }: DumpedThread): boolean {
  const isDaemon = name === COLLECTOR_THREAD || frames.some((frame) => frame.function.endsWith('runHeapTasks'));
  return isDaemon && state !== WAITING_FOR_GC;
}

/** `markerMatch` is at the start of the list of threads. */
export function readMainThread({ section }: MarkerMatch): DumpedThread | undefined {
  const match = /("main" (?:[\w=-]+ ){0,8}tid=(\d{1,9}) )(\w{1,40})/.exec(section);
  if (!match) return undefined;
  const thread: DumpedThread = { name: MAIN_THREAD, tid: Number(match[2]), state: copyString(match[3]), frames: [] };
  appendFrames(thread, new MarkerMatch(thread.state, match[1], section.slice(match.index + match[1].length)));
  return thread;
}
