/** A JFR repository: the directory in which a running or killed JVM keeps its recording, one file for each chunk. */
import { closeSync, createReadStream, openSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InvalidInputError } from '../errors';
import type { ReadContext } from '../format';
import { detectSignature } from '../sniff';
import { readBytes } from '../source';
import type { Spool } from './spool';

const START_TIME_OFFSET = 32;
const HEADER_BYTES = START_TIME_OFFSET + 8;

/** Older JDKs give the chunk that is being written the extension `.part`. */
export function isChunkName(name: string): boolean {
  return /^[^.].*\.(jfr|part)$/i.test(name);
}

function listChunkNames(directory: string): string[] {
  return readdirSync(directory).filter((name) => isChunkName(name) && statSync(join(directory, name)).isFile());
}

export function hasChunks(directory: string): boolean {
  return listChunkNames(directory).length > 0;
}

/** `-XX:FlightRecorderOptions:repository=` names a directory in which each JVM creates its own. */
function findRepository(directory: string, entry: string | undefined): string {
  if (entry === undefined && listChunkNames(directory).length > 0) return directory;
  const entries = readdirSync(directory, { withFileTypes: true })
    .filter((child) => child.isDirectory() && listChunkNames(join(directory, child.name)).length > 0)
    .map(({ name }) => name)
    .sort();
  if (entry === undefined ? entries.length === 1 : entries.includes(entry)) return join(directory, entry ?? entries[0]);
  if (entries.length > 0)
    throw new InvalidInputError('Choose one of the JFR repositories in this directory.', { entries });
  if (entry !== undefined) throw new InvalidInputError(`This directory has no JFR repository named "${entry}".`);
  throw new InvalidInputError(
    'This is a directory, and not a JFR repository: it has no .jfr files, and no GC logs. Open a file in it instead.',
  );
}

/** In nanoseconds since 1970. Undefined if the file has no chunk header. */
function readStartTime(path: string): bigint | undefined {
  const fd = openSync(path, 'r');
  try {
    const header = readBytes({ fd, sizeBytes: HEADER_BYTES }, 0, HEADER_BYTES);
    const isChunk = header.length === HEADER_BYTES && detectSignature(header) === 'jfr';
    return isChunk ? header.readBigInt64BE(START_TIME_OFFSET) : undefined;
  } finally {
    closeSync(fd);
  }
}

/** Copies the chunks into `spool` by start time, since their names are in local time. Returns any warnings. */
export async function concatenateRepository(
  directory: string,
  spool: Spool,
  entry: string | undefined,
  progress: ReadContext['progress'],
): Promise<string[]> {
  const repository = findRepository(directory, entry);
  const chunks: { path: string; startNs: bigint }[] = [];
  const skippedNames: string[] = [];
  for (const name of listChunkNames(repository)) {
    const path = join(repository, name);
    const startNs = readStartTime(path);
    if (startNs === undefined) skippedNames.push(name);
    else chunks.push({ path, startNs });
  }
  if (chunks.length === 0)
    throw new InvalidInputError('No file in this directory has a JFR chunk header. Open a file in it instead.');
  for (const { path } of chunks.sort((a, b) => Number(a.startNs - b.startNs))) {
    await pipeline(createReadStream(path, { highWaterMark: 2 ** 20 }), spool.createSink());
    await progress(0);
  }
  return skippedNames.length > 0
    ? [`These files have no JFR chunk header, and are left out: ${skippedNames.join(', ')}.`]
    : [];
}
