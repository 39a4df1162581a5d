import { ART_TEXT_FORMAT, PERFETTO_FORMAT } from './art';
import type { Format, ReadContext, Source } from './format';
import { GCTRACE_FORMAT } from './gclog/go';
import { JVM_LOG_FORMAT } from './gclog/jvm';
import { GO_TRACE_FORMAT } from './go';
import { JFR_FORMAT } from './jfr';
import { PPROF_FORMAT } from './pprof';
import { decodeHeadText } from './sniff';
import { readTextChunks } from './text';

const FORMATS: Format[] = [
  JFR_FORMAT,
  GO_TRACE_FORMAT,
  PPROF_FORMAT,
  PERFETTO_FORMAT,
  ART_TEXT_FORMAT,
  GCTRACE_FORMAT,
  JVM_LOG_FORMAT,
];

export function detectFormat(head: Buffer): Format | undefined {
  return FORMATS.find((format) => format.recognizes(head));
}

/** The format of a log, however much other output precedes its first GC line. */
export async function findLogFormat(
  source: Source,
  head: Buffer,
  progress: ReadContext['progress'],
): Promise<Format | undefined> {
  // logrotate's copytruncate leaves a hole of zeros at the start of a file that the process keeps open.
  if (decodeHeadText(head) === undefined && head.subarray(0, 16).some(Boolean)) return undefined;
  for (const { text } of readTextChunks(source)) {
    const format = FORMATS.find(({ linePattern }) => linePattern?.test(text));
    if (format) return format;
    await progress(0);
  }
  return undefined;
}

/** For a file that the user means to open, as against one among many in an archive. */
export async function chooseFormat(
  source: Source,
  head: Buffer,
  progress: ReadContext['progress'],
): Promise<Format | undefined> {
  return (
    detectFormat(head) ??
    (await findLogFormat(source, head, progress)) ??
    FORMATS.find((format) => format.mayContain?.(head))
  );
}
