import { GCTRACE_LINE, LEGACY_JVM_LOG_LINE, UNIFIED_LOG_LINE } from './gclog/linePatterns';
import { findHeaders } from './go/header';
import { decodeText } from './text';

const MAGIC_NUMBERS = {
  gzip: /^1f8b08/,
  zip: /^504b0304/,
  lz4: /^04224d18/,
  // pzstd begins with a skippable frame.
  zstd: /^(28b52ffd|5.2a4d18)/,
  jfr: /^464c5200/,
};

export type Signature = keyof typeof MAGIC_NUMBERS;

export function detectSignature(head: Buffer): Signature | undefined {
  const start = head.toString('hex', 0, 4);
  return (Object.keys(MAGIC_NUMBERS) as Signature[]).find((name) => MAGIC_NUMBERS[name].test(start));
}

/** The text that a file begins with, or nothing if it is binary. */
export function decodeHeadText(head: Buffer): string | undefined {
  const text = decodeText(head);
  return text.includes('\0') ? undefined : text;
}

const ART_GC_TEXT =
  /Dumping cumulative Gc timings|\*\*\* ART internal metrics|<art_runtime_metrics|GC freed -?\d|WaitForGcToComplete|tid=\d+ Waiting(?:PerformingGc|ForGcThreadFlip|WeakGcRootRead)/;

/** Whether `text` has a line of a GC log, or the GC data of an Android dump. Loads none of the readers. */
export function hasGcLines(text: string): boolean {
  return [GCTRACE_LINE, UNIFIED_LOG_LINE, LEGACY_JVM_LOG_LINE, ART_GC_TEXT].some((pattern) => pattern.test(text));
}

/** Android's method traces, buffered or streamed, are named *.trace too. */
export function isMethodTrace(head: Buffer): boolean {
  return /^(\*version\r?\n\d|SLOW.\0)/s.test(head.toString('latin1', 0, 12));
}

/** Whether a file that begins so is a binary recording, or an archive that may hold one. Loads none of the readers. */
export function isBinaryRecording(head: Uint8Array): boolean {
  const bytes = Buffer.from(head.buffer, head.byteOffset, head.byteLength);
  return detectSignature(bytes) !== undefined || findHeaders(bytes).length > 0 || isMethodTrace(bytes);
}
