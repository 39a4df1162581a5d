/** How fast a dumped process's collectors work. */

import { getFindings } from '../../analysis/findings/findings';
import { createPageLink } from '../../analysis/links';
import { createTableSection, type PageBuilder, type TabTitle } from '../../analysis/page';
import type { Section, Statistic } from '../../api/page';
import type { Unit } from '../../api/quantity';
import type { ArtDump } from '../../model/art/dump';
import { formatCount, formatQuantity, MIB } from '../../text/units';
import {
  divideIfKnown,
  GENERATIONS,
  type Generation,
  type GenerationMetrics,
  getDumpTotals,
  getGenerationMetrics,
  scaleIfKnown,
} from './generations';

const RATES_HINT =
  'Tracing throughput is bytes scanned a second; freed throughput is bytes freed a second. Each is given by wall time and by the CPU time of the collecting thread, and their quotient is the share of the time that it had a CPU. All count from the start of the process.';
const REPORT_NOTE =
  "From ART's metrics report. Its rates differ from those of the timings: it rounds time in another way, and leaves large objects out of bytes freed.";
const AVERAGE_HINT = "The mean of each collection's own rate, so it differs from total bytes over total time.";

/** Unlike most, these stay on the page when the file lacks them, as a dash. */
function createNullableStatistics(
  ...list: [label: string, value: number | undefined, unit: Unit, hint?: string][]
): Statistic[] {
  return list.map(([label, value, unit, hint]) => ({ label, value: value ?? null, unit, hint }));
}

export function createDumpStatistics(dump: ArtDump): Statistic[] {
  const { cycles, gcNs, pauseNs } = getDumpTotals(dump);
  const blockingHint = 'Collections that a thread of the program ran itself or had to wait for.';
  return createNullableStatistics(
    ['Collections', cycles, 'count'],
    ['GC time', gcNs, 'ns', 'Most of it runs beside the program.'],
    ['Paused', pauseNs, 'ns', 'The time for which the collector stopped the whole program.'],
    ['Blocking GCs', dump.blockingGcCount, 'count', blockingHint],
    ['Blocking GC time', dump.blockingGcNs, 'ns', blockingHint],
    ['Waited for GC', dump.waitingForGcNs, 'ns', 'Summed over threads, so it can exceed the GC time.'],
    ['Heap in use', dump.heapBytes, 'bytes'],
    ['Heap limit', dump.maxHeapBytes, 'bytes', 'Past this, allocations throw OutOfMemoryError.'],
  );
}

interface HistogramKind {
  /** Follows "YoungGc" or "FullGc". */
  metric: string;
  title: string;
  unit: Unit;
  /** That of its range in the report, and the size of that in `unit`. */
  printedUnit: string;
  size: number;
  statistics(metrics: GenerationMetrics): Statistic[];
}

function createRateStatistics(
  mean: number | undefined,
  label: string,
  bytes: number | undefined,
  timeNs: number | undefined,
): Statistic[] {
  return createNullableStatistics(
    ['Average', mean, 'bytesPerSec', AVERAGE_HINT],
    [label, bytes, 'bytes'],
    [
      'Overall',
      scaleIfKnown(divideIfKnown(bytes, timeNs), 1e9),
      'bytesPerSec',
      'Total bytes over total time, from the exact counters.',
    ],
  );
}

const HISTOGRAMS: HistogramKind[] = [
  {
    metric: 'TracingThroughput',
    title: 'tracing throughput',
    unit: 'bytesPerSec',
    printedUnit: 'MiB/s',
    size: MIB,
    statistics: (it) => createRateStatistics(it.meanTracingBytesPerSec, 'Scanned', it.scannedBytes, it.timeNs),
  },
  {
    metric: 'Throughput',
    title: 'freed throughput',
    unit: 'bytesPerSec',
    printedUnit: 'MiB/s',
    size: MIB,
    statistics: (it) => createRateStatistics(it.meanFreedBytesPerSec, 'Freed', it.freedBytes, it.timeNs),
  },
  {
    metric: 'CollectionTime',
    title: 'collection time',
    unit: 'ns',
    printedUnit: 'ms',
    size: 1e6,
    statistics: ({ count, timeNs }) =>
      createNullableStatistics(
        ['Average', divideIfKnown(timeNs, count), 'ns'],
        ['Collections', count, 'count'],
        ['Total', timeNs, 'ns'],
      ),
  },
];

function createHistogramSection(dump: ArtDump, kind: HistogramKind, generation: Generation): Section {
  const title = `${generation} ${kind.title}`;
  const statistics = kind.statistics(getGenerationMetrics(dump, generation));
  const histogram = dump.histograms.get(`${generation}Gc${kind.metric}`);
  if (!histogram) return { type: 'statistics', title, statistics };
  const { min, max, counts } = histogram;
  const getBucketEdge = (bucket: number): number => (min + ((max - min) * bucket) / counts.length) * kind.size;
  const bins = counts.map((count, bucket) => ({
    from: getBucketEdge(bucket),
    to: bucket + 1 < counts.length ? getBucketEdge(bucket + 1) : null,
    count,
  }));
  const hint = "Collections in each of ART's own buckets. They are so wide that nearly all fall in the first.";
  const range = `${formatCount(min)} to ${formatCount(max)} ${kind.printedUnit}`;
  statistics.push({
    label: 'Range',
    value: range,
    unit: 'text',
    hint: 'The last bucket also holds all that lies above.',
  });
  return { type: 'histogram', title, hint, unit: kind.unit, bins, statistics };
}

function createMetricSections(dump: ArtDump): Section[] {
  if (dump.counters.size + dump.histograms.size === 0) {
    return [
      {
        type: 'note',
        text: 'This dump has no metrics report, which holds the histograms. Android 12 and later write one.',
      },
    ];
  }
  const ran = GENERATIONS.filter((generation) => getGenerationMetrics(dump, generation).count !== 0);
  const sections = HISTOGRAMS.flatMap((kind) =>
    ran.map((generation) => createHistogramSection(dump, kind, generation)),
  );
  return sections.length > 0 ? [{ type: 'note', text: REPORT_NOTE }, ...sections] : [];
}

export const getThroughputTabTitle: TabTitle = ({ art }) => (art?.dump?.hasGcData ? 'Throughput' : undefined);

export const buildThroughputPage: PageBuilder = function* (analysis, selection) {
  const { art } = analysis.trace;
  const title = 'GC throughput';
  if (!art?.dump) return { title, sections: [{ type: 'note', text: 'Only an Android dump has these figures.' }] };
  const { dump, dumps } = art;
  const findings = yield* getFindings(analysis, selection);
  const problems = findings.filter(({ severity }) => severity !== 'info');
  const hasRun = dump.collectors.length > 0;
  const noTimings =
    getDumpTotals(dump).cycles === 0
      ? 'No collection has run in this process yet.'
      : 'This report has no GC timings, so there are no rates by CPU time. An ANR or SIGQUIT dump has them.';
  const sections: (Section | false)[] = [
    { type: 'findings', findings: findings.slice(0, 1).map((it) => ({ ...it, advice: undefined, evidence: [] })) },
    { type: 'statistics', statistics: createDumpStatistics(dump) },
    hasRun ? createTableSection('Young and full', 'throughput', '', {}, RATES_HINT) : { type: 'note', text: noTimings },
    ...createMetricSections(dump),
    hasRun &&
      createTableSection(
        'Time by phase',
        'collectorPhases',
        'The dump lists no phases.',
        {},
        "Each phase's own time, without the phases inside it.",
      ),
    hasRun && createTableSection('Pauses', 'collectorPauses', ''),
    dumps.length > 1 &&
      createTableSection(
        'All processes',
        'allDumps',
        'No collection has run in any of them.',
        {},
        'Choose one at the top of the view to see the rest of its figures.',
      ),
  ];
  return {
    title,
    links:
      problems.length > 0
        ? [{ label: `See ${formatQuantity(problems.length, 'finding')}`, link: createPageLink('findings') }]
        : [],
    sections: sections.filter((section) => section !== false),
  };
};
