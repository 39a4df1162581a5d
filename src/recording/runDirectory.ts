import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const RECORDING_NAME = /^[^.].*\.(trace|out|jfr|log|txt|pftrace|perfetto-trace)(\.(gz|zst|lz4|zip))?$/i;
const BINARY_RECORDING_NAME = /\.(trace|out|jfr|pftrace|perfetto-trace)(\.\w+)?$/i;
/** The JVM names a repository's chunks by their start time. */
const JFR_CHUNK_NAME = /^\d{4}(_\d\d){5}/;

/** The recordings in a directory of runs, in natural order. Empty for a file or a JFR repository. */
export function listRunPaths(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = readdirSync(path).filter((name) => RECORDING_NAME.test(name));
  if (names.some((name) => JFR_CHUNK_NAME.test(name))) return [];
  // Beside binary recordings, text files are companions and notes.
  const binaryNames = names.filter((name) => BINARY_RECORDING_NAME.test(name));
  const { compare } = new Intl.Collator('en', { numeric: true });
  return (binaryNames.length > 0 ? binaryNames : names).sort(compare).map((name) => join(path, name));
}
