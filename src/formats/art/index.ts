import type { Trace } from '../../model/trace';
import { InvalidInputError } from '../errors';
import { type Format, HEAD_BYTES, type ReadContext, type Source } from '../format';
import { decodeHeadText } from '../sniff';
import { readBytes } from '../source';
import { decodeText } from '../text';
import { createUnknownContentError } from '../unsupportedFormats';
import { AtraceReader } from './atrace';
import { DumpReader, findAndroidVersion } from './dumps';
import { createFtraceHandlers } from './ftrace';
import { LogReader } from './logcat';
import { enforceMemoryBudget } from './memory';
import { isPerfetto, readPerfetto } from './perfetto';
import { loadRecording } from './recordings';
import { scanText } from './scanner';

/** How Android's files begin, or what only they hold. */
const ANDROID_TEXT =
  /----- pid \d|DALVIK THREADS|Dumping cumulative Gc|ART internal metrics|<art_runtime_metrics|GC freed \d|WaitForGcToComplete blocked|tracing_mark_write: |^# tracer: |Android System Trace|== dumpstate: |--------- beginning of |"logcatMessages"|^"[^"\n]+" tid=\d+ [A-Z]|\):tid=\d+ systid=|^[\w.]*ApplicationNotResponding: /m;

const NO_GC_EVENTS =
  'This system trace has no GC events. Record it again with the atrace category dalvik, for long enough that the app collects.';

async function readText(source: Source, trace: Trace, { recordingIndex, progress }: ReadContext): Promise<void> {
  const [dumps, log, atrace] = [new DumpReader(), new LogReader(), new AtraceReader()];
  const onText = (text: string): void => {
    dumps.readText(text);
    log.prefixes.advanceRelativeClock(text);
  };
  const handlers = { ...dumps.handlers, ...log.handlers, ...createFtraceHandlers(atrace) };
  await scanText(source, handlers, onText, enforceMemoryBudget(trace, [dumps, log, atrace], progress));
  dumps.close();
  atrace.finish();
  const warnings = [...dumps.warnings, ...log.warnings];
  trace.warnings.push(...warnings);
  const head = readBytes(source, 0, HEAD_BYTES);
  trace.title = `Android ${dumps.androidVersion ?? findAndroidVersion(decodeText(head)) ?? ''}`.trim();
  if (loadRecording(trace, dumps.drafts, [log.timed, log.untimed, atrace.recording], recordingIndex)) return;
  if (!atrace.hasMarks && !ANDROID_TEXT.test(decodeText(head))) throw createUnknownContentError(source, head);
  const noData =
    'This Android file has no GC data from ART: no GC timings, no metrics report, no thread that waits on the GC, and no "GC freed" line.';
  throw new InvalidInputError(warnings[0] ?? (atrace.hasMarks ? NO_GC_EVENTS : noData), { isText: true });
}

/** Dumps, logs and system traces as text. A bugreport holds all three. */
export const ART_TEXT_FORMAT: Format = {
  recognizes: (head) => ANDROID_TEXT.test(decodeText(head)),
  mayContain: (head) => decodeHeadText(head) !== undefined,
  read: readText,
};

export const PERFETTO_FORMAT: Format = {
  recognizes: isPerfetto,
  async read(source, trace, { recordingIndex, progress }) {
    const atrace = new AtraceReader();
    const warnings = await readPerfetto(source, atrace, enforceMemoryBudget(trace, [atrace], progress));
    atrace.finish();
    trace.warnings.push(...warnings);
    trace.title = 'Android';
    if (!loadRecording(trace, [], [atrace.recording], recordingIndex))
      throw new InvalidInputError([...warnings, NO_GC_EVENTS].join(' '));
  },
};
