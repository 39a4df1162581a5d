/** A log's rotated files, read as one. Their order matters little: `joinSegments` goes by the collection ids. */
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Spool } from '../compression/spool';
import type { Source } from '../format';
import { readChunks } from '../source';

const LOG_NAME = /^[^.].*\.(?:log|txt)(?:$|[.-])|^gc(?:$|[.-])/i;
const CHUNK_BYTES = 2 ** 20;

/** The files of `directory` that are named as logs are. */
export function listLogPaths(directory: string): string[] {
  return readdirSync(directory)
    .filter((name) => LOG_NAME.test(name))
    .map((name) => join(directory, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** Oldest first. The JVM reuses its numbers in a ring, so a name says nothing of a file's age. */
export function sortByAge(paths: string[]): string[] {
  const files = paths.map((path) => ({ path, modifiedMs: statSync(path).mtimeMs }));
  return files.sort((a, b) => a.modifiedMs - b.modifiedMs).map(({ path }) => path);
}

/** A file may end in mid-line, so a line feed follows it. */
export async function appendLog(source: Source, spool: Spool): Promise<void> {
  await pipeline(readChunks(source, 0, source.sizeBytes, CHUNK_BYTES), spool.createSink());
  await pipeline([Buffer.from('\n')], spool.createSink());
}
