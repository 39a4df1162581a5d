/** What two Android files are compared by. Every metric belongs to a process, which is matched by name. */

import { getFreedBytesPerSec } from '../../analysis/gc/totals';
import { getLengthNs, getOverlapNs, sumBy } from '../../analysis/time';
import type { Metric } from '../../api/comparison';
import type { TimeRange } from '../../api/selection';
import type { ArtDump } from '../../model/art/dump';
import type { ArtFile, ArtProcessTotals } from '../../model/art/file';
import { isYoung } from '../../model/art/names';
import type { Trace } from '../../model/trace';
import {
  divideIfKnown,
  GENERATIONS,
  type Generation,
  getDumpTotals,
  getGeneration,
  getGenerationMetrics,
} from './generations';
import { RATES } from './throughputTables';

type MaybeMetric = Omit<Metric, 'value'> & { value: number | undefined };

function createRateMetric(
  id: string,
  label: string,
  value: number | undefined,
  unit: Metric['unit'] = 'bytesPerSec',
): MaybeMetric {
  return { id, label, unit, value, higherIsBetter: true };
}

/** Leaves the metrics that have a subject already as they are. */
function withSubject(subject: string, metrics: MaybeMetric[]): MaybeMetric[] {
  return metrics.map((metric) =>
    metric.subject ? metric : { ...metric, subject, label: `${subject}: ${metric.label}` },
  );
}

/** Of several collectors, the one that ran longest stands for its generation. */
function listGenerationMetrics(dump: ArtDump, generation: Generation, subject: string): MaybeMetric[] {
  const collector = dump.collectors
    .filter((it) => getGeneration(it) === generation)
    .sort((a, b) => (b.totalTimeNs ?? 0) - (a.totalTimeNs ?? 0))
    .at(0);
  const report = getGenerationMetrics(dump, generation);
  const meanNs =
    divideIfKnown(collector?.totalTimeNs, collector?.iterations) ?? divideIfKnown(report.timeNs, report.count);
  const metrics: MaybeMetric[] = [
    ...RATES.map(({ id, title, unit, read }) => createRateMetric(id, title, collector && read(collector), unit)),
    createRateMetric('tracing-average', 'Tracing throughput, average', report.meanTracingBytesPerSec),
    createRateMetric('freed-average', 'Freed throughput, average', report.meanFreedBytesPerSec),
    { id: 'collection-mean', label: 'Mean collection', unit: 'ns', value: meanNs },
  ];
  return withSubject(`${subject} · ${generation}`, metrics);
}

/** A dump's totals are never divided by a time, so their labels differ from those of recordings. */
function listDumpMetrics(dump: ArtDump, subject: string): MaybeMetric[] {
  const { cycles, gcNs, pauseNs, maxPauseNs } = getDumpTotals(dump);
  return withSubject(subject, [
    ...GENERATIONS.flatMap((generation) => listGenerationMetrics(dump, generation, subject)),
    { id: 'gc-time', label: 'Waited for GC since start', unit: 'ns', value: dump.waitingForGcNs },
    { id: 'cycles', label: 'Collections since start', unit: 'count', value: cycles },
    { id: 'collection-time', label: 'GC time since start', unit: 'ns', value: gcNs },
    { id: 'blocking', label: 'Blocking GCs since start', unit: 'count', value: dump.blockingGcCount },
    { id: 'blocking-time', label: 'Blocking GC time since start', unit: 'ns', value: dump.blockingGcNs },
    { id: 'pause-time', label: 'Paused since start', unit: 'ns', value: pauseNs },
    { id: 'pause-max', label: 'Longest pause', unit: 'ns', value: maxPauseNs },
    { id: 'heap', label: 'Heap in use', unit: 'bytes', value: dump.heapBytes },
  ]);
}

/** `processes` share a name: they are one program, restarted. */
function getEventMetrics(
  art: ArtFile,
  processes: ArtProcessTotals[],
  subject: string,
  range: TimeRange,
): MaybeMetric[] {
  const getTotal = (key: 'waitNs' | 'cycles' | 'collectionNs' | 'pauseNs'): number =>
    sumBy(processes, (process) => process[key]);
  const details = processes.flatMap((process) => art.details.get(process) ?? []);
  const pausesNs = Float64Array.from(
    details.flatMap(({ pauses }) => pauses),
    ({ startNs, endNs }) => getOverlapNs(startNs, endNs, range),
  ).sort();
  const allocations = details.flatMap(({ allocatedBytes }) => allocatedBytes ?? []);
  const collections = details.flatMap((process) => process.collections);
  const isComplete = art.source === 'system trace';
  const maxPauseNs = processes.reduce((ns, process) => Math.max(ns, process.maxPauseNs), 0);
  // A log omits fast collections, so one without a collection of this process says nothing of its pauses.
  const hasPauses = isComplete || collections.length > 0;
  return withSubject(subject, [
    { id: 'gc-time', label: 'Waited for GC', unit: 'ns', value: getTotal('waitNs'), isTotal: true },
    {
      id: 'gc-share',
      label: 'Share of the time collecting',
      unit: 'share',
      value: isComplete ? divideIfKnown(getTotal('collectionNs'), getLengthNs(range)) : undefined,
    },
    {
      id: 'cycles',
      label: isComplete ? 'Collections' : 'Logged collections',
      unit: 'count',
      value: getTotal('cycles'),
      isTotal: true,
    },
    {
      id: 'allocation',
      label: 'Allocated',
      unit: 'bytes',
      value: allocations.length > 0 ? sumBy(allocations, (bytes) => bytes) : undefined,
      isTotal: true,
    },
    {
      id: 'pause-time',
      label: 'Paused',
      unit: 'ns',
      value: hasPauses ? getTotal('pauseNs') : undefined,
      isTotal: true,
    },
    {
      id: 'pause-p99',
      label: 'p99 pause',
      unit: 'ns',
      value: isComplete ? (pausesNs.at(Math.ceil(0.99 * pausesNs.length) - 1) ?? 0) : undefined,
    },
    { id: 'pause-max', label: 'Longest pause', unit: 'ns', value: hasPauses ? maxPauseNs : undefined },
    ...GENERATIONS.flatMap((generation) => {
      const own = collections.filter(({ kind = '' }) => isYoung(kind) === (generation === 'Young'));
      return withSubject(`${subject} · ${generation}`, [
        createRateMetric('freed', 'Freed throughput, wall', getFreedBytesPerSec(own)),
      ]);
    }),
  ]);
}

/** Of every process, unless the user chose one. A dump counts from its process's start, so it matches only a dump. */
export function listArtMetrics({ art, range }: Trace): MaybeMetric[] {
  if (!art) return [];
  const dumps = art.isChosen ? [art.dump ?? []].flat() : art.dumps;
  const lastDumps = new Map(
    dumps.filter(({ hasGcData }) => hasGcData).map((dump) => [dump.name ?? 'Unnamed process', dump]),
  );
  const processes = art.isChosen ? art.selectedProcesses : art.processes.filter(({ source }) => source === art.source);
  const groups = Map.groupBy(processes, ({ name }) => name ?? 'Unnamed processes');
  return [
    ...[...groups].flatMap(([name, group]) => getEventMetrics(art, group, name, range)),
    ...[...lastDumps].flatMap(([name, dump]) => listDumpMetrics(dump, `${name} · dump`)),
  ];
}
