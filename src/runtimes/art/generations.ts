/** A dump's figures for young and for full collections, and what follows from them. */

import type { ArtCollector, ArtDump } from '../../model/art/dump';
import { isYoung } from '../../model/art/names';
import { MIB } from '../../text/units';

export const GENERATIONS = ['Young', 'Full'] as const;
export type Generation = (typeof GENERATIONS)[number];

export function getGeneration({ name }: ArtCollector): Generation {
  return isYoung(name) ? 'Young' : 'Full';
}

export function divideIfKnown(part: number | undefined, whole: number | undefined): number | undefined {
  return part === undefined || !whole ? undefined : part / whole;
}

export function scaleIfKnown(value: number | undefined, factor: number | undefined): number | undefined {
  return value === undefined || factor === undefined ? undefined : value * factor;
}

/** The same bytes over wall time and over CPU time. Rates are truncated, so the quotient can come out above 1. */
export function getOnCpuFraction(collector: ArtCollector): number | undefined {
  const fraction =
    divideIfKnown(collector.tracingBytesPerSec, collector.tracingBytesPerCpuSec) ||
    divideIfKnown(collector.freedBytesPerSec, collector.freedBytesPerCpuSec);
  return fraction ? Math.min(1, fraction) : undefined;
}

export interface GenerationMetrics {
  count?: number;
  timeNs?: number;
  scannedBytes?: number;
  freedBytes?: number;
  meanFreedBytesPerSec?: number;
  meanTracingBytesPerSec?: number;
}

/** From the metrics report, where an average of no collections is printed as 0. */
export function getGenerationMetrics({ counters }: ArtDump, generation: Generation): GenerationMetrics {
  const count = counters.get(`${generation}GcCount`);
  const read = (name: string, unit = 1): number | undefined =>
    count === 0 ? undefined : scaleIfKnown(counters.get(`${generation}Gc${name}`), unit);
  return {
    count,
    timeNs: read('Duration', 1e6),
    scannedBytes: read('ScannedBytes'),
    freedBytes: read('FreedBytes'),
    meanFreedBytesPerSec: read('ThroughputAvg', MIB),
    meanTracingBytesPerSec: read('TracingThroughputAvg', MIB),
  };
}

export interface DumpTotals {
  cycles?: number;
  gcNs?: number;
  pauseNs?: number;
  maxPauseNs?: number;
}

/** From the timings, or else from the metrics report. */
export function getDumpTotals(dump: ArtDump): DumpTotals {
  const { counters, collectors } = dump;
  const [young, full] = GENERATIONS.map((generation) => getGenerationMetrics(dump, generation).count);
  const longest = collectors.flatMap(({ maxPauseNs }) => maxPauseNs ?? []);
  return {
    cycles: dump.totalGcCount ?? (young === undefined || full === undefined ? undefined : young + full),
    gcNs: dump.totalGcNs ?? scaleIfKnown(counters.get('TotalGcCollectionTime'), 1e6),
    pauseNs: dump.pausedNs ?? scaleIfKnown(counters.get('GcWorldStopTime'), 1e3),
    maxPauseNs: longest.length > 0 ? Math.max(...longest) : undefined,
  };
}
