import { pipeline } from 'node:stream/promises';
import { createZstdDecompress } from 'node:zlib';
import type { Source } from '../format';
import { readBytes, readChunks } from '../source';
import type { Spool } from './spool';

const FRAME_MAGIC = 0xfd2fb528;
/** The low four bits are free. */
const SKIPPABLE_MAGIC = 0x184d2a50;
const CHUNK_BYTES = 2 ** 18;
const BLOCK_HEADER_BYTES = 3;
const RUN_LENGTH_BLOCK = 1;

/** Where the frame that begins at `start` ends (RFC 8878, section 3.1.1). Past the end of `source` if it is truncated. */
function findFrameEnd(source: Source, start: number, descriptor: number): number {
  const isSingleSegment = (descriptor >> 5) & 1;
  const contentSizeBytes = [isSingleSegment, 2, 4, 8][descriptor >> 6];
  const dictionaryIdBytes = [0, 1, 2, 4][descriptor & 3];
  let position = start + 5 + (1 - isSingleSegment) + dictionaryIdBytes + contentSizeBytes;
  while (position + BLOCK_HEADER_BYTES <= source.sizeBytes) {
    const header = readBytes(source, position, BLOCK_HEADER_BYTES).readUIntLE(0, BLOCK_HEADER_BYTES);
    position += BLOCK_HEADER_BYTES + (((header >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : header >> 3);
    const checksumBytes = descriptor & 4;
    if (header & 1) return position + checksumBytes;
  }
  return Number.POSITIVE_INFINITY;
}

/**
 * Decompresses one frame at a time. Node.js 22, which runs the extension, stops after the first frame of a stream and
 * reports no error for a truncated one.
 */
export async function decompressZstd(
  source: Source,
  spool: Spool,
  reportProgress: (chunks: Iterable<Buffer>) => AsyncIterable<Buffer>,
): Promise<void> {
  for (let start = 0, end = 0; start < source.sizeBytes; start = end) {
    const header = readBytes(source, start, 8);
    if (header.length < 8) throw new Error('unexpected end of file');
    const magic = header.readUInt32LE();
    if ((magic & ~0xf) === SKIPPABLE_MAGIC) {
      end = start + 8 + header.readUInt32LE(4);
    } else {
      if (magic !== FRAME_MAGIC) throw new Error(`expected a frame header at offset ${start}`);
      end = findFrameEnd(source, start, header[4]);
      const chunks = reportProgress(readChunks(source, start, end, CHUNK_BYTES));
      await pipeline(chunks, createZstdDecompress({ chunkSize: CHUNK_BYTES }), spool.createSink());
    }
    if (end > source.sizeBytes) throw new Error('unexpected end of file');
  }
}
