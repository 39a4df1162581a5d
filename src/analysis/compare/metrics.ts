/** The metrics of one run. */
import type { Metric } from '../../api/comparison';
import type { Selection } from '../../api/selection';
import type { BenchmarkResult } from '../../text/benchmarkOutput';
import type { Analysis } from '../analysis';
import type { Coroutine } from '../coroutine';
import { getGcStatistics } from '../gc/statistics';
import { getCapacityNs } from '../gc/totals';
import { formatTypeTitle } from '../latency/instances';
import { getPlugin, type OptionalMetric } from '../plugin';
import { listTypeRows } from '../tasks/tables';
import { getLengthNs } from '../time';

const TYPES_PER_KIND = 200;

function* listGcMetrics(analysis: Analysis, selection: Selection): Coroutine<OptionalMetric[]> {
  const { trace } = analysis;
  const runtimeMetrics = getPlugin(trace).listMetrics?.(trace) ?? [];
  if (runtimeMetrics.length > 0) return runtimeMetrics;
  const range = analysis.getRange(selection);
  if (getLengthNs(range) === 0) return [];
  const gc = yield* getGcStatistics(analysis, selection);
  const capacityNs = getCapacityNs(trace, range);
  const cpuNs = gc.cpuShare === null || capacityNs === 0 ? null : gc.cpuShare * capacityNs;
  return [
    { id: 'allocation', label: 'Allocated', unit: 'bytes', value: gc.allocatedBytes, isTotal: true },
    { id: 'cycles', label: 'Collections', unit: 'count', value: gc.cycles, isTotal: true },
    { id: 'live-heap', label: 'Live heap', unit: 'bytes', value: gc.liveHeapBytes },
    { id: 'peak-heap', label: 'Peak heap', unit: 'bytes', value: gc.peakHeapBytes },
    { id: 'gc-cpu-time', label: 'GC CPU time', unit: 'ns', value: cpuNs, isTotal: true },
    { id: 'gc-time', label: 'Lost to GC', unit: 'ns', value: gc.lostNs, isTotal: true },
    { id: 'pause-time', label: 'Paused', unit: 'ns', value: gc.pauseNs, isTotal: true },
    { id: 'pause-p99', label: 'p99 pause', unit: 'ns', value: gc.p99PauseNs },
    { id: 'pause-max', label: 'Longest pause', unit: 'ns', value: gc.maxPauseNs },
    { id: 'gc-cpu', label: 'GC share of the CPU', unit: 'share', value: gc.cpuShare },
    { id: 'gc-share', label: 'Share of the time collecting', unit: 'share', value: gc.activeFraction },
  ];
}

function* listLatencyMetrics(analysis: Analysis, selection: Selection): Coroutine<OptionalMetric[]> {
  const kinds = [
    yield* listTypeRows(analysis, selection, 'taskType'),
    yield* listTypeRows(analysis, selection, 'regionType'),
  ];
  return kinds
    .flatMap((types) => types.toSorted((a, b) => b.complete.totalNs - a.complete.totalNs).slice(0, TYPES_PER_KIND))
    .flatMap((type): OptionalMetric[] => {
      const subject = formatTypeTitle(type);
      return [
        { id: 'p50', subject, label: `Median of ${subject}`, unit: 'ns', value: type.complete.p50Ns },
        { id: 'p99', subject, label: `p99 of ${subject}`, unit: 'ns', value: type.complete.p99Ns },
      ];
    });
}

export function* listMetrics(analysis: Analysis, selection: Selection, result?: BenchmarkResult): Coroutine<Metric[]> {
  const metrics: OptionalMetric[] = [
    { id: 'op-time', label: 'Time per op (ns/op)', unit: 'ns', value: result?.nsPerOp },
    { id: 'op-bytes', label: 'Allocated per op (B/op)', unit: 'bytes', value: result?.bytesPerOp },
    { id: 'op-objects', label: 'Objects per op (allocs/op)', unit: 'count', value: result?.allocsPerOp },
    ...(yield* listGcMetrics(analysis, selection)),
    ...(yield* listLatencyMetrics(analysis, selection)),
  ];
  return metrics.flatMap(({ value, ...metric }) => (typeof value === 'number' ? [{ ...metric, value }] : []));
}
