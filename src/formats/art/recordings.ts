/** A file's dumps and processes, of which one is shown. */

import type { TimeRange } from '../../api/selection';
import type { ArtDump } from '../../model/art/dump';
import type { ArtFile, ArtProcessDetails, ArtProcessTotals } from '../../model/art/file';
import { formatProcessTitle, isBlockingCause, isHousekeeping } from '../../model/art/names';
import type { Trace } from '../../model/trace';
import type { DumpDraft } from './dumps';
import { type Interval, overlapsWindow, type ProcessEvents, type Recording } from './events';
import { EventWriter, writeDump } from './writer';

const FULL_RANGE: TimeRange = { fromNs: 0, toNs: Number.POSITIVE_INFINITY };
const CLOCK_JUMP_WARNING =
  'The clock jumps by more than the limit of 52 days, as it does when a device sets it after booting. What came before is left out.';

interface RecordingOption {
  title: string;
  /** Compared in order, to find the recording that lost most to the GC. */
  cost: number[];
  draft?: DumpDraft;
  events?: { recording: Recording; processes: ProcessEvents[] };
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function getDurationsNs(recording: Recording, events: Interval[], window: TimeRange): number[] {
  const toNs = Math.min(window.toNs, recording.durationNs);
  return events
    .map(({ startNs, endNs }) => recording.rebaseEvent({ startNs, endNs }))
    .filter((event) => overlapsWindow(event, window))
    .map(({ startNs, endNs }) => Math.max(0, Math.min(endNs, toNs) - Math.max(startNs, window.fromNs)));
}

function computeTotals(recording: Recording, process: ProcessEvents, window: TimeRange): ArtProcessTotals {
  const { pid, name, heap } = process;
  const [collections, timedPauses, waits] = [
    process.collections,
    process.pauses.filter(({ isGc }) => isGc),
    process.waits,
  ].map((events) => getDurationsNs(recording, events, window));
  const untimed = process.collections
    .map((collection) => recording.rebaseEvent(collection))
    .filter((collection) => overlapsWindow(collection, window) && collection.startNs >= window.fromNs)
    .flatMap(({ untimedPauses }) => untimedPauses ?? []);
  const isInWindow = (clockNs: number): boolean =>
    clockNs - recording.startNs >= window.fromNs && clockNs - recording.startNs <= window.toNs;
  return {
    pid,
    name,
    source: recording.source,
    cycles: collections.length,
    collectionNs: sum(collections),
    pauses: timedPauses.length + sum(untimed.map(({ count = 0 }) => count)),
    pauseNs: sum(timedPauses) + sum(untimed.map(({ totalNs }) => totalNs)),
    maxPauseNs: [...timedPauses, ...untimed.map(({ maxNs }) => maxNs)].reduce((a, b) => Math.max(a, b), 0),
    waits: waits.length,
    waitNs: sum(waits),
    heapSamples: heap.timeNs.subarray(0, heap.count).filter(isInWindow).length,
  };
}

function getProcessDetails(recording: Recording, process: ProcessEvents, window: TimeRange): ArtProcessDetails {
  const { heap, pauses, collections } = process;
  let allocatedBytes: number | undefined;
  for (let row = 1; recording.source === 'system trace' && row < heap.count; row++) {
    const timeNs = heap.timeNs[row] - recording.startNs;
    const isInWindow = timeNs > window.fromNs && timeNs <= window.toNs;
    allocatedBytes = (allocatedBytes ?? 0) + (isInWindow ? Math.max(0, heap.value[row] - heap.value[row - 1]) : 0);
  }
  const selectInWindow = <T extends Interval>(events: T[]): T[] =>
    events.map((event) => recording.rebaseEvent(event)).filter((event) => overlapsWindow(event, window));
  return {
    collections: selectInWindow(collections),
    pauses: selectInWindow(pauses.filter(({ isGc }) => isGc)),
    waits: selectInWindow(process.waits),
    allocatedBytes,
  };
}

function createDumpOption(draft: DumpDraft): RecordingOption {
  const { takenAt, counters, waitingForGcNs = 0, blockingGcNs = 0, pausedNs, totalGcNs = 0 } = draft.dump;
  // A thread that waits for a collection also makes it a blocking one, so the two times overlap.
  const lostNs = Math.max(waitingForGcNs, blockingGcNs) + (pausedNs ?? (counters.get('GcWorldStopTime') ?? 0) * 1e3);
  const title = `${formatProcessTitle(draft.dump)} · dump${takenAt ? ` of ${takenAt}` : ''}`;
  return { title, cost: [lostNs, draft.threads.length, totalGcNs, counters.get('TotalGcCollectionTime') ?? 0], draft };
}

function createProcessOption(recording: Recording, process: ProcessEvents, dump: ArtDump | undefined): RecordingOption {
  const { pauseNs, collectionNs, heapSamples } = computeTotals(recording, process, FULL_RANGE);
  const stalls = [
    ...process.waits.filter(({ category }) => !isHousekeeping(category)),
    ...process.collections.filter(({ cause }) => isBlockingCause(cause)),
  ];
  const lostNs = pauseNs + sum(getDurationsNs(recording, stalls, FULL_RANGE));
  return {
    title: `${formatProcessTitle(process)} · ${recording.source}`,
    // A dump of the same process has more data, and covers its whole lifetime.
    cost: dump?.hasGcData ? [-1] : [lostNs, 0, collectionNs, heapSamples],
    events: { recording, processes: [process] },
  };
}

function createRecordingOptions(recording: Recording, dumps: ArtDump[]): RecordingOption[] {
  const byPid = new Map(dumps.map((dump) => [dump.pid, dump]));
  const processes = [...recording.processes.values()];
  const options = processes.map((process) => {
    // A log's tag is the end of the process's name. If it is not, the id was used again.
    const candidate = (process.pid !== undefined && byPid.get(process.pid)) || byPid.get(undefined);
    const isSame = candidate?.name?.endsWith(process.name ?? '') ?? candidate?.pid !== undefined;
    const dump = isSame && (candidate?.pid ?? process.name) !== undefined ? candidate : undefined;
    process.name = dump?.name ?? process.name;
    return createProcessOption(recording, process, dump);
  });
  const all = { title: `All processes · ${recording.source}`, cost: [-2], events: { recording, processes } };
  return processes.length > 1 ? [...options, all] : options;
}

/** Of equals, the later: a process's last dump. */
function findCostliestIndex(options: RecordingOption[]): number {
  const isBelow = (a: number[], b: number[]): boolean => (a.map((value, at) => value - b[at]).find(Boolean) ?? 0) < 0;
  return options.reduce((best, { cost }, index) => (isBelow(cost, options[best].cost) ? best : index), 0);
}

/** Fills the trace with the requested recording, or else the one that lost most time to the GC. False if there is none. */
export function loadRecording(
  trace: Trace,
  drafts: DumpDraft[],
  recordings: Recording[],
  requestedIndex: number | undefined,
): boolean {
  const dumps = drafts.map(({ dump }) => dump);
  for (const recording of recordings) if (recording.clampToDurationLimit()) trace.warnings.push(CLOCK_JUMP_WARNING);
  const options = [
    ...drafts.map(createDumpOption),
    ...recordings.flatMap((recording) => createRecordingOptions(recording, dumps)),
  ];
  if (options.length === 0) return false;
  const isChosen = requestedIndex !== undefined && requestedIndex in options;
  trace.recordingIndex = isChosen ? requestedIndex : findCostliestIndex(options);
  if (options.length > 1) trace.recordingTitles = options.map(({ title }) => title);
  const { draft, events, title } = options[trace.recordingIndex];
  const totals = new Map<ProcessEvents, ArtProcessTotals>();
  const details: ArtFile['details'] = new Map();
  for (const recording of recordings) {
    for (const process of recording.processes.values()) {
      const processTotals = computeTotals(recording, process, trace.window ?? FULL_RANGE);
      totals.set(process, processTotals);
      details.set(processTotals, getProcessDetails(recording, process, trace.window ?? FULL_RANGE));
    }
  }
  trace.stagedBytes = 0;
  trace.runtime = 'art';
  trace.title += ` · ${title}`;
  trace.art = {
    source: events?.recording.source ?? 'dump',
    dump: draft?.dump,
    selectedProcesses: events?.processes.flatMap((process) => totals.get(process) ?? []) ?? [],
    isChosen,
    dumps,
    processes: [...totals.values()],
    details,
  };
  if (draft) writeDump(trace, draft);
  if (events) new EventWriter(trace, events.recording).write(events.processes);
  return true;
}
