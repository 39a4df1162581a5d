import { InvalidInputError } from '../errors';
import type { Source } from '../format';
import { readBytes } from '../source';

export const HEADER_BYTES = 68;
const MAGIC = Buffer.from('FLR\0\0');
const SEARCH_BYTES = 2 ** 20;
const COMPRESSED_INTEGERS = 1;

export interface Chunk {
  offset: number;
  /** As much of it as the file holds. */
  sizeBytes: number;
  /** Its header names more bytes than there are, or no tables: they have to be searched for. */
  isTruncated: boolean;
  /** The JVM was still writing it. */
  isOpen: boolean;
  checkpointOffset: number;
  metadataOffset: number;
  startEpochNs: bigint;
  durationNs: number;
  startTicks: number;
  ticksPerSecond: number;
}

function readChunkHeader(source: Source, offset: number): Chunk | undefined {
  const header = readBytes(source, offset, HEADER_BYTES);
  if (header.length < HEADER_BYTES || header.indexOf(MAGIC) !== 0) return undefined;
  const [sizeBytes, checkpointOffset, metadataOffset, , durationNs, startTicks, ticksPerSecond] = Array.from(
    { length: 7 },
    (_, field) => Number(header.readBigInt64BE(8 + 8 * field)),
  );
  const isKnown = [1, 2].includes(header[5]) && (header[67] & COMPRESSED_INTEGERS) !== 0;
  if (!isKnown || ticksPerSecond <= 0) return undefined;
  const isInside = (at: number): boolean => at >= HEADER_BYTES && at < sizeBytes;
  const isTruncated = offset + sizeBytes > source.sizeBytes || !isInside(checkpointOffset) || !isInside(metadataOffset);
  return {
    offset,
    sizeBytes: isTruncated ? source.sizeBytes - offset : sizeBytes,
    isTruncated,
    isOpen: header[64] !== 0,
    checkpointOffset,
    metadataOffset,
    startEpochNs: header.readBigInt64BE(32),
    durationNs: Math.max(0, durationNs),
    startTicks,
    ticksPerSecond,
  };
}

/** Each flush writes a copy of the chunk's header into the chunk, as an array with its length before it. */
function isCopy(source: Source, chunk: Chunk, original?: Chunk): boolean {
  return chunk.startEpochNs === original?.startEpochNs && readBytes(source, chunk.offset - 1, 1)[0] === HEADER_BYTES;
}

function findNextChunk(source: Source, after?: Chunk): Chunk | undefined {
  for (let base = after ? after.offset + HEADER_BYTES : 0; base < source.sizeBytes; base += SEARCH_BYTES) {
    const bytes = readBytes(source, base, SEARCH_BYTES + MAGIC.length);
    for (let at = bytes.indexOf(MAGIC); at >= 0; at = bytes.indexOf(MAGIC, at + 1)) {
      const chunk = readChunkHeader(source, base + at);
      if (chunk && !isCopy(source, chunk, after)) return chunk;
    }
  }
  return undefined;
}

/** Every chunk that can be found. Bytes between them, such as what a killed JVM had not yet accounted for, are skipped. */
export function findChunks(source: Source): Chunk[] {
  const start = readBytes(source, 0, 8);
  if (start.length === 8 && start.readUInt16BE(4) === 0) {
    throw new InvalidInputError(
      `This recording is in JFR format 0.${start.readUInt16BE(6)}, which Oracle JDK 7 and 8 write and GC Lens does not read. Record it again on OpenJDK 8u262 or later, or open it in JDK Mission Control.`,
    );
  }
  const chunks: Chunk[] = [];
  for (let chunk = findNextChunk(source); chunk;) {
    chunks.push(chunk);
    const end = chunk.offset + chunk.sizeBytes;
    const follower: Chunk | undefined = readChunkHeader(source, end);
    const isLast = end === source.sizeBytes && !chunk.isTruncated;
    // A chunk that was truncated may have had another recording appended to it.
    const next: Chunk | undefined = follower ?? (isLast ? undefined : findNextChunk(source, chunk));
    if (next && next.offset < end) Object.assign(chunk, { sizeBytes: next.offset - chunk.offset, isTruncated: true });
    chunk = next;
  }
  return chunks;
}
