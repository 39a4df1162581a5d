import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { formatBytes } from '../../text/units';
import { InvalidInputError } from '../errors';
import type { ReadContext, Source } from '../format';
import type { Signature } from '../sniff';
import { readChunks } from '../source';
import { decodeLz4Blocks } from './lz4';
import type { Spool } from './spool';
import { type EntryRequest, openZipEntry } from './zip';
import { decompressZstd } from './zstd';

export type Compression = Exclude<Signature, 'jfr'>;

const CHUNK_BYTES = 2 ** 18;

/** Decompresses one layer into `spool`. Returns a warning if only a prefix was decompressed. */
export async function decompressLayer(
  compression: Compression,
  source: Source,
  spool: Spool,
  entry: EntryRequest,
  progress: ReadContext['progress'],
): Promise<string | undefined> {
  let cancellation: unknown;
  async function* reportProgress<Chunk>(chunks: Iterable<Chunk> | AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
    for await (const chunk of chunks) {
      yield chunk;
      await progress(0).catch((error) => {
        cancellation = error;
        throw error;
      });
    }
  }

  try {
    if (compression === 'gzip') {
      const chunks = reportProgress(readChunks(source, 0, source.sizeBytes, CHUNK_BYTES));
      await pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), spool.createSink());
    } else if (compression === 'zstd') {
      await decompressZstd(source, spool, reportProgress);
    } else if (compression === 'lz4') {
      await pipeline(reportProgress(decodeLz4Blocks(source)), spool.createSink());
    } else {
      const { stream, sizeBytes } = await openZipEntry(source, entry);
      spool.checkSize(sizeBytes);
      await pipeline(reportProgress(stream), spool.createSink());
    }
    return undefined;
  } catch (error) {
    if (error instanceof InvalidInputError || error === cancellation) throw error;
    const errorText = `The ${compression} data is truncated or corrupt (${(error as Error).message.replace(/\.$/, '')}).`;
    // A checksum that fails says that some byte is wrong, and not which.
    if (spool.sizeBytes === 0 || /data check|checksum/.test(errorText))
      throw new InvalidInputError(`${errorText} Download or copy it again.`);
    return `${errorText} Only the first ${formatBytes(spool.sizeBytes)} could be decompressed.`;
  }
}
