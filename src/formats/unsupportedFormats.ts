import { InvalidInputError } from './errors';
import type { Source } from './format';
import { findHeaders } from './go/header';
import { decodeHeadText, isMethodTrace } from './sniff';
import { readBytes } from './source';

const SUPPORTED_FORMATS_TEXT =
  'GC Lens opens Go execution traces, gctrace logs and pprof profiles, Java Flight Recorder files and GC logs, and Android GC dumps, logs and traces.';
const NO_GC_DATA_TEXT = 'This is text, with no recording or GC data in it';
const QUOTED_CHARACTERS = 200;
const PPROF_TAIL_BYTES = 4 * 2 ** 20;

const OTHER_ARCHIVES = [
  { name: 'tar', offset: 257, magic: '7573746172' },
  { name: 'xz', offset: 0, magic: 'fd377a585a00' },
  { name: 'bzip2', offset: 4, magic: '314159265359' },
  { name: '7-Zip', offset: 0, magic: '377abcaf271c' },
];

/** Nearly every real batch holds bytes that UTF-8 forbids. If there are none, something has re-encoded them. */
function isReencodedGoTrace(head: Buffer): boolean {
  if (head.toString('utf16le', 0, 12) === '\ufeffgo 1.') return true;
  const start = head.subarray(0, 4096);
  if (findHeaders(start).length === 0) return false;
  const text = new TextDecoder().decode(start, { stream: true });
  return Buffer.byteLength(text) > text.length + 16 && start.includes(Buffer.from(text));
}

/** Rejects files that a reader might misidentify. */
export function rejectUnsupportedFormat(head: Buffer): void {
  if (head.length === 0) {
    throw new InvalidInputError(
      'The file is empty. The program may still be running, or it ended before it wrote anything: call trace.Stop, or stop the recording, before it exits. A JVM that runs out of memory may write no recording, but still writes -Xlog:gc*:file=gc.log.',
    );
  }
  if (isReencodedGoTrace(head)) {
    throw new InvalidInputError(
      "This Go trace was saved as text, which destroys its bytes: PowerShell's > does that, as UTF-16 or UTF-8. It cannot be repaired. Record it again with curl.exe -o trace.out, or Invoke-WebRequest -OutFile trace.out.",
    );
  }
  if (isMethodTrace(head)) {
    throw new InvalidInputError(
      "This is an Android method trace, which has no GC data: open it in Android Studio's profiler. For the GC, record a system trace with the category dalvik, or save an ANR dump or logcat.",
    );
  }
  if (/^(capturing trace\.\.\. done\s+)?TRACE:\s+x\x9c/.test(head.toString('latin1', 0, 64))) {
    throw new InvalidInputError(
      'This system trace was compressed by atrace -z. Record it again without -z, or with Perfetto.',
    );
  }
  const archive = OTHER_ARCHIVES.find(({ offset, magic }) =>
    head.toString('hex', offset, offset + 8).startsWith(magic),
  );
  if (archive) {
    throw new InvalidInputError(
      `This is a ${archive.name} archive. Extract it first; gzip, Zstandard, zip and LZ4 files open as they are.`,
    );
  }
}

/** A profile's string table comes last, and holds its units. */
function isPprof(source: Source): boolean {
  const tail = readBytes(source, Math.max(0, source.sizeBytes - PPROF_TAIL_BYTES), PPROF_TAIL_BYTES);
  return ['2\x05count', '2\x0bnanoseconds', '2\x05bytes'].some((unit) => tail.includes(unit, 0, 'latin1'));
}

/** Says what a file is instead of a recording. */
export function createUnknownContentError(source: Source, head: Buffer): InvalidInputError {
  const text = decodeHeadText(head);
  if (text !== undefined) {
    const line = text
      .slice(0, 4 * QUOTED_CHARACTERS)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim();
    const quote = line.length > QUOTED_CHARACTERS ? `${line.slice(0, QUOTED_CHARACTERS)}…` : line;
    return new InvalidInputError(
      `${NO_GC_DATA_TEXT}: "${quote}". If it came from a server, that is the server's answer: deal with it, and download the trace again.`,
      { isText: true, redactedMessage: `${NO_GC_DATA_TEXT}. ${SUPPORTED_FORMATS_TEXT}` },
    );
  }
  if (isPprof(source)) {
    return new InvalidInputError(
      'This is a corrupt pprof profile, or its start is missing. Download or copy it again as binary.',
    );
  }
  return new InvalidInputError(`This is not a recording, or its start is missing. ${SUPPORTED_FORMATS_TEXT}`);
}
