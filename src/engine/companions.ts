import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import type { Companions } from '../api/info';
import { decodeText } from '../formats/text';
import { type BenchmarkResult, parseBenchmarkOutput } from '../text/benchmarkOutput';
import { COMPANION_SUFFIXES, getRecordingStem } from '../text/recordingNames';
import { formatBytes } from '../text/units';

const MAX_BENCHMARK_OUTPUT_BYTES = 64 * 2 ** 20;

/** The files that share the name of the recording at `path`: `NAME.heap.pprof` beside `NAME.trace.gz`. */
export function findCompanions(path: string): Companions {
  const candidates = Object.entries(COMPANION_SUFFIXES).map(([kind, suffix]) => [
    kind,
    getRecordingStem(path) + suffix,
  ]);
  return Object.fromEntries(candidates.filter(([, candidate]) => existsSync(candidate)));
}

/** The trace is usable without this file, so a failure becomes one of its `warnings`. */
export async function readBenchmarkResults(path: string | undefined, warnings: string[]): Promise<BenchmarkResult[]> {
  if (path === undefined) return [];
  try {
    const stats = await stat(path);
    if (stats.isFile() && stats.size <= MAX_BENCHMARK_OUTPUT_BYTES)
      return parseBenchmarkOutput(decodeText(await readFile(path)));
    warnings.push(`${path} is ignored: expected a file of at most ${formatBytes(MAX_BENCHMARK_OUTPUT_BYTES)}.`);
  } catch (error) {
    warnings.push(`${path} is ignored: ${(error as Error).message}.`);
  }
  return [];
}
