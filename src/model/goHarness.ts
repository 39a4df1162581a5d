import type { Frame } from '../api/frame';

/** Whether runtime.GC was called to measure the program, before a benchmark's round or for a heap profile. */
export function isHarnessGcStack(leafFirst: Frame[]): boolean {
  const caller = leafFirst[leafFirst.findIndex((frame) => frame.function === 'runtime.GC') + 1];
  return /^(testing|net\/http\/pprof)\./.test(caller?.function ?? '');
}
