/** The file name conventions that the recorder writes and the engine reads. */

/** Appended to the stem of a recording's name. */
export const COMPANION_SUFFIXES = {
  heapProfile: '.heap.pprof',
  heapBaseProfile: '.heap-base.pprof',
  benchmarkOutput: '.bench.txt',
} as const;

/** Marks a directory whose traces are repeated runs of the same code. */
export const RUNS_SUFFIX = '.runs';

/** `a/NAME` for `a/NAME.trace.gz`. */
export function getRecordingStem(path: string): string {
  return path.replace(/(\.(trace|out))?(\.(gz|zst|lz4|zip))?$/i, '');
}
