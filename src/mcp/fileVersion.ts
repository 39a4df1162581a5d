import { type BigIntStats, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Companions } from '../api/info';
import { COMPANION_SUFFIXES, getRecordingStem } from '../text/recordingNames';
import { ToolError } from './errors';

/** Undefined if `path` is inaccessible. The engine reports why, if it needs the file. */
function readStats(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** A directory's recordings are its files, or those of the JFR repositories in it. */
const DIRECTORY_DEPTH = 2;

function formatVersion(path: string, stats: BigIntStats | undefined, depth: number): string {
  if (!stats) return 'missing';
  if (!stats.isDirectory() || depth === 0) return [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
  try {
    const children = readdirSync(path).map((name) => join(path, name));
    return children.map((child) => `${child}=${formatVersion(child, readStats(child), depth - 1)}`).join(';');
  } catch {
    return 'unreadable';
  }
}

/**
 * Changes whenever the recording at the absolute `path` or one of its companions does. Throws for a pipe, socket or
 * device, which may block for ever or be the protocol's own standard input.
 */
export function readFileVersion(path: string, companions: Companions = {}): string {
  const adjacentPaths = Object.values(COMPANION_SUFFIXES).map((suffix) => getRecordingStem(path) + suffix);
  const versions = [path, ...adjacentPaths, ...Object.values(companions)].map((filePath) => {
    const stats = readStats(filePath);
    if (stats && !stats.isFile() && !stats.isDirectory())
      throw new ToolError(
        'rejected',
        `${filePath}: Expected a regular file or a directory, got a pipe, socket or device.`,
      );
    return formatVersion(filePath, stats, DIRECTORY_DEPTH);
  });
  return versions.join('\n');
}
