import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { HEAD_BYTES, type Source } from './format';
import { readBytes, readInto } from './source';

const CHUNK_BYTES = 2 ** 16;
/** In order of preference. The last two split JSON or XML that is all on one line. */
const CHUNK_TERMINATORS = [...Buffer.from('\n\r,>')];

/** Turns the chunks of a file that begins with `head` into text: UTF-8, or what a byte order mark says. */
function createDecoder(head: Buffer): { write(chunk: Buffer): string } {
  const decoder = new TextDecoder(getBOMEncoding(head) ?? 'utf-8');
  return { write: (chunk) => decoder.decode(chunk, { stream: true }) };
}

export function decodeText(head: Buffer): string {
  return createDecoder(head).write(head);
}

/** A slice keeps its whole chunk alive, so text that is kept is copied: slicing a joined text makes V8 do that. */
export function copyString(text: string): string {
  return ` ${text}`.slice(1);
}

function findChunkEnd(bytes: Buffer): number {
  if (bytes.length < CHUNK_BYTES) return bytes.length;
  for (const terminator of CHUNK_TERMINATORS) {
    const index = bytes.lastIndexOf(terminator);
    if (index >= CHUNK_BYTES / 2) return index + 1;
  }
  return bytes.length;
}

/** The file's text, in chunks of complete lines unless a line is over 32 KiB. `end` is the byte offset reached. */
export function* readTextChunks(source: Source): Generator<{ text: string; end: number }> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const decoder = createDecoder(readBytes(source, 0, HEAD_BYTES));
  for (let end = 0; ;) {
    const bytes = buffer.subarray(0, readInto(source, end, buffer));
    if (bytes.length === 0) return;
    const length = findChunkEnd(bytes);
    end += length;
    // Web pages turn spaces into no-break ones.
    yield { text: decoder.write(bytes.subarray(0, length)).replaceAll('\u00a0', ' '), end };
  }
}
