import { fstatSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { STANDARD_STREAM } from '../api/standardStream';
import { isChunkName } from '../formats/compression/repository';

/** Whether `outputPath` is the trace or a chunk of its JFR repository, even through a link or standard input. */
export function isSameFile(outputPath: string, tracePath: string): boolean {
  if (!statSync(outputPath, { throwIfNoEntry: false })?.isFile()) return false;
  const options = { bigint: true, throwIfNoEntry: false } as const;
  const trace = tracePath === STANDARD_STREAM ? fstatSync(0, options) : statSync(tracePath, options);
  const path = realpathSync(outputPath);
  const paths = isChunkName(basename(path)) ? [path, dirname(path), dirname(dirname(path))] : [path];
  return paths
    .map((other) => statSync(other, options))
    .some((stats) => stats?.dev === trace?.dev && stats?.ino === trace?.ino);
}
