import { decompressBlock } from 'lz4js';
import type { Source } from '../format';
import { readBytes } from '../source';

const FRAME_MAGIC = 0x184d2204;
const IS_STORED = 0x80000000;
/** How far back a block may refer, into the blocks before it. */
const HISTORY_BYTES = 2 ** 16;

enum Flag {
  ContentChecksum = 4,
  ContentSize = 8,
  BlockChecksums = 16,
}

/** Walks LZ4 frames a block at a time, since the library decompresses either one block or a whole file in memory. */
export function* decodeLz4Blocks(source: Source): Generator<Uint8Array> {
  let position = 0;
  const readExactly = (length: number): Buffer => {
    const bytes = readBytes(source, position, length);
    if (bytes.length < length) throw new Error('unexpected end of file');
    position += length;
    return bytes;
  };

  while (position < source.sizeBytes) {
    if (readExactly(4).readUInt32LE() !== FRAME_MAGIC)
      throw new Error(`expected a frame header at offset ${position - 4}`);
    const [flags, sizeCode] = readExactly(2);
    readExactly(flags & Flag.ContentSize ? 9 : 1);
    const maxBlockBytes = 2 ** (8 + 2 * ((sizeCode >> 4) & 7));
    const window = new Uint8Array(HISTORY_BYTES + maxBlockBytes);
    for (let word = readExactly(4).readUInt32LE(); word !== 0; word = readExactly(4).readUInt32LE()) {
      const length = word & ~IS_STORED;
      if (length > maxBlockBytes) throw new Error(`expected a block of at most ${maxBlockBytes} bytes, got ${length}`);
      const compressed = readExactly(length);
      if (word >= IS_STORED) window.set(compressed, HISTORY_BYTES);
      const end =
        word >= IS_STORED ? HISTORY_BYTES + length : decompressBlock(compressed, window, 0, length, HISTORY_BYTES);
      if (!(end <= window.length)) throw new Error(`a block decompresses to over ${maxBlockBytes} bytes`);
      yield window.slice(HISTORY_BYTES, end);
      window.copyWithin(0, end - HISTORY_BYTES, end);
      if (flags & Flag.BlockChecksums) readExactly(4);
    }
    if (flags & Flag.ContentChecksum) readExactly(4);
  }
}
