import { readSync } from 'node:fs';
import type { Source } from './format';

/** Fills `target` from `position` on. Returns how many bytes there were, which is fewer only at the end. */
export function readInto(source: Source, position: number, target: Uint8Array): number {
  const requestedBytes = Math.min(target.length, source.sizeBytes - position);
  let filledBytes = 0;
  while (filledBytes < requestedBytes) {
    const read = readSync(source.fd, target, filledBytes, requestedBytes - filledBytes, position + filledBytes);
    if (read === 0) break;
    filledBytes += read;
  }
  return filledBytes;
}

export function readBytes(source: Source, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, source.sizeBytes - position)));
  return bytes.subarray(0, readInto(source, position, bytes));
}

export function* readChunks(source: Source, start: number, end: number, chunkBytes: number): Generator<Buffer> {
  for (let position = start; position < Math.min(end, source.sizeBytes); position += chunkBytes) {
    yield readBytes(source, position, Math.min(chunkBytes, end - position));
  }
}
