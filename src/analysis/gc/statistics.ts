import type { Selection, TimeRange } from '../../api/selection';
import type { GcStatistics } from '../../api/summary';
import type { Collection } from '../../model/collections';
import type { Trace } from '../../model/trace';
import type { Analysis } from '../analysis';
import { type Coroutine, memoizeCoroutine } from '../coroutine';
import { getCollectionColumns, listCollectionRows } from '../indexes/collectionColumns';
import { IncrementalSort } from '../indexes/incrementalSort';
import { getPauseNs, listPauseRows } from '../indexes/pauseIndex';
import { getSamples } from '../profiles/samples';
import { divideOrZero, getLengthNs, sumBy } from '../time';
import { getAllocatedBytes, getGcTotals } from './totals';

export function getCollectionPauseNs({ pauses, range }: Trace, { id, untimedPauses }: Collection): number | undefined {
  const rows = listPauseRows(pauses, range, 'gc').filter((row) => pauses.collectionId[row] === id);
  return rows.length > 0 ? sumBy(rows, (row) => getPauseNs(pauses, row, range)) : untimedPauses?.totalNs;
}

/** The sizes after the collections that end in `range`. */
function sortHeapSizes(trace: Trace, range: TimeRange): IncrementalSort {
  const { endNs, heapAfterBytes } = getCollectionColumns(trace);
  const rows = listCollectionRows(trace, range);
  const sizes = new Float64Array(rows.length);
  let count = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (Number.isNaN(heapAfterBytes[row]) || endNs[row] > range.toNs) continue;
    rows[count] = row;
    sizes[count++] = heapAfterBytes[row];
  }
  return new IncrementalSort(sizes.subarray(0, count), rows.subarray(0, count));
}

export function getPeakHeapBytes({ heapBytes }: Trace, { fromNs, toNs }: TimeRange): number | null {
  const lastRow = heapBytes.findSample(toNs);
  let peakBytes = 0;
  for (let row = Math.max(0, heapBytes.findSample(fromNs)); row <= lastRow; row++) {
    if (heapBytes.value[row] > peakBytes) peakBytes = heapBytes.value[row];
  }
  return lastRow < 0 ? null : peakBytes;
}

export const getGcStatistics = memoizeCoroutine(2, computeGcStatistics);

function* computeGcStatistics(analysis: Analysis, selection: Selection): Coroutine<GcStatistics> {
  const { trace } = analysis;
  const { capabilities } = trace;
  const range = analysis.getRange(selection);
  const { cycles, activeNs, pauses, pauseCount, cpuShare } = yield* getGcTotals(analysis, range);
  const lostNs = sumBy(yield* getSamples(analysis, selection, 'gc'), ({ value }) => value);
  const keepIfRecorded = (capability: keyof typeof capabilities, value: number | null | undefined): number | null =>
    capabilities[capability] === 'absent' ? null : (value ?? null);
  const hasEveryCycle =
    capabilities.gcCycles === 'complete' && capabilities.timeAxis !== 'absent' && trace.hasCollectionDurations;
  return {
    cycles: keepIfRecorded('gcCycles', cycles),
    activeNs: keepIfRecorded('gcCycles', trace.hasCollectionDurations ? activeNs : null),
    activeFraction: hasEveryCycle ? divideOrZero(activeNs, getLengthNs(range)) : null,
    pauses: keepIfRecorded('pauses', pauseCount),
    pauseNs: keepIfRecorded('pauses', pauses.totalNs),
    p99PauseNs: keepIfRecorded('pauses', pauses.totalNs === 0 ? 0 : pauses.p99Ns),
    maxPauseNs: keepIfRecorded('pauses', pauses.maxNs ?? 0),
    cpuShare: cpuShare ?? null,
    lostNs: keepIfRecorded('gcWaits', lostNs),
    allocatedBytes: getAllocatedBytes(trace, range) ?? null,
    liveHeapBytes: keepIfRecorded('heapSize', yield* sortHeapSizes(trace, range).getPercentile(0.5)),
    peakHeapBytes: keepIfRecorded('heapSize', getPeakHeapBytes(trace, range)),
  };
}
