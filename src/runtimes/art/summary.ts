/** Android's part of `gclens summary`. */

import { filterOverlapping, getOverlapNs, sumBy } from '../../analysis/time';
import type { TimeRange } from '../../api/selection';
import type { ArtDumpRecord, GcStatistics, Summary } from '../../api/summary';
import { ART_COLLECTOR_KEYS, ART_DUMP_KEYS, ART_PROCESS_KEYS } from '../../api/summary';
import type { ArtDump } from '../../model/art/dump';
import type { ArtFile, ArtProcessTotals } from '../../model/art/file';
import { formatProcessTitle } from '../../model/art/names';
import { getDumpTotals, getOnCpuFraction } from './generations';

/** Null where the dump lists no threads, or where none of a truncated list waits. */
function countWaitingThreads({ hasThreads, missingThreadCount, threadsWaitingForGc }: ArtDump): number | null {
  return threadsWaitingForGc || (hasThreads && !missingThreadCount ? 0 : null);
}

function pickKeys<Source, Key extends keyof Source>(source: Source, keys: readonly Key[]): Pick<Source, Key> {
  return Object.fromEntries(keys.map((key) => [key, source[key]])) as Pick<Source, Key>;
}

function createDumpRecord(dump: ArtDump): ArtDumpRecord {
  const { collectors, counters, histograms } = dump;
  return {
    ...pickKeys(dump, ART_DUMP_KEYS),
    threadsWaitingForGc: countWaitingThreads(dump),
    collectors: collectors.map((collector) => ({
      ...pickKeys(collector, ART_COLLECTOR_KEYS),
      onCpuShare: getOnCpuFraction(collector),
      phaseNs: Object.fromEntries(collector.phaseNs),
    })),
    counters: Object.fromEntries(counters),
    histograms: Object.fromEntries([...histograms].map(([name, { counts }]) => [name, counts])),
    histogramRanges: Object.fromEntries([...histograms].map(([name, { min, max }]) => [name, [min, max]])),
  };
}

type GcSummary = Partial<GcStatistics>;

function summarizeDump(dump: ArtDump): GcSummary {
  const { cycles = null, gcNs = null, pauseNs = null, maxPauseNs = null } = getDumpTotals(dump);
  return { cycles, activeNs: gcNs, pauseNs, maxPauseNs, lostNs: dump.waitingForGcNs ?? null };
}

/** A log's pauses have no times, so they count where their collection begins. */
function summarizeProcesses(art: ArtFile, processes: ArtProcessTotals[], range: TimeRange): GcSummary {
  const details = processes.flatMap((process) => art.details.get(process) ?? []);
  const getDurationsNs = (key: 'collections' | 'pauses' | 'waits'): number[] =>
    details.flatMap((process) =>
      filterOverlapping<{ startNs: number; endNs: number }>(process[key], range).map(({ startNs, endNs }) =>
        getOverlapNs(startNs, endNs, range),
      ),
    );
  const sumNs = (durationsNs: number[]): number => sumBy(durationsNs, (ns) => ns);
  const [collectionsNs, pausesNs] = [getDurationsNs('collections'), getDurationsNs('pauses')];
  const untimed = details.flatMap(({ collections }) =>
    filterOverlapping(collections, range).flatMap(
      ({ startNs, untimedPauses }) => (startNs >= range.fromNs && untimedPauses) || [],
    ),
  );
  return {
    cycles: collectionsNs.length,
    activeNs: sumNs(collectionsNs),
    pauses: pausesNs.length + sumBy(untimed, ({ count = 0 }) => count),
    pauseNs: sumNs(pausesNs) + sumBy(untimed, ({ totalNs }) => totalNs),
    maxPauseNs: [...pausesNs, ...untimed.map(({ maxNs }) => maxNs)].reduce((a, b) => Math.max(a, b), 0),
    lostNs: sumNs(getDurationsNs('waits')),
  };
}

/**
 * The totals of a log or a trace cover all its processes, unless one was requested. `subject` names the part that the
 * profiles and findings describe, and has that part's own totals, which start from `shownGc`.
 */
export function summarizeArt(
  art: ArtFile,
  shownGc: GcStatistics,
  range: TimeRange,
): Pick<Summary, 'gc' | 'subject' | 'art'> {
  const { dump, dumps, source, processes, selectedProcesses } = art;
  const counted = art.isChosen ? selectedProcesses : processes.filter((process) => dump || process.source === source);
  const sumProcesses = (key: Exclude<keyof ArtProcessTotals, 'pid' | 'name' | 'source'>): number =>
    sumBy(counted, (process) => process[key]);
  const events = {
    collectionNs: sumProcesses('collectionNs'),
    waits: sumProcesses('waits'),
    waitNs: sumProcesses('waitNs'),
    heapSamples: sumProcesses('heapSamples'),
  };
  const waitingCounts = dumps.flatMap((each) => countWaitingThreads(each) ?? []);
  const subjectGc = { ...shownGc, ...(dump ? summarizeDump(dump) : summarizeProcesses(art, selectedProcesses, range)) };
  // Figures that are not summed over processes, such as the heap's size, must not be passed off as those of all.
  const unknownGc = Object.fromEntries(Object.keys(shownGc).map((key) => [key, null])) as Record<
    keyof GcStatistics,
    null
  >;
  return {
    gc:
      dump || counted.length === selectedProcesses.length
        ? subjectGc
        : { ...unknownGc, ...summarizeProcesses(art, counted, range) },
    subject: {
      title: selectedProcesses.length > 1 ? 'All processes' : formatProcessTitle(dump ?? selectedProcesses[0]),
      gc: subjectGc,
    },
    art: {
      source,
      dumps: dumps.filter(({ hasGcData }) => hasGcData).map(createDumpRecord),
      threadsWaitingForGc: waitingCounts.length > 0 ? sumBy(waitingCounts, (count) => count) : null,
      ...(counted.length > 0 && events),
      processes: processes.map((process) => pickKeys(process, ART_PROCESS_KEYS)),
    },
  };
}
