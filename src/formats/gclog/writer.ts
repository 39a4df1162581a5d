/** Moves a log's staged events into the model, in order of time, and keeps those in the window. */
import type { Counter } from '../../model/counter';
import { OverviewSeries } from '../../model/overview';
import { EMPTY_STACK } from '../../model/stacks';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { GcCost, TrackState } from '../../model/trackState';
import type { TrackId } from '../../model/tracks';
import type { PhaseWriter } from '../phases/writer';
import { StagedPhases } from '../staging/phases';
import { sortByStart } from '../staging/timeOrder';
import { StagedWaits, writeWaits } from '../staging/waits';
import type { LogParser } from './parser';
import type { Run } from './runs';
import type { EventTable, NamedEventTable } from './tables';

const COLLECTIONS_PER_STEP = 4096;

export class LogWriter {
  constructor(
    private readonly trace: Trace,
    private readonly parser: LogParser,
    private readonly durationNs: number,
  ) {}

  async write(phaseWriter: PhaseWriter, progress: (fraction: number) => Promise<void>): Promise<void> {
    const { trace, parser } = this;
    const { pauses, stalls, heap } = parser.tables;
    const collectionRows = this.sortRows(parser.collections);
    const pauseRows = this.sortRows(pauses);
    let pauseIndex = 0;
    const writePausesUntil = (timeNs: number): void => {
      while (pauseIndex < pauseRows.length && pauses.startNs[pauseRows[pauseIndex]] <= timeNs)
        this.writePause(pauseRows[pauseIndex++]);
    };
    for (let from = 0; from < collectionRows.length; from += COLLECTIONS_PER_STEP) {
      const rows = collectionRows.subarray(from, from + COLLECTIONS_PER_STEP);
      rows.forEach((row) => {
        this.writeCollection(row);
      });
      trace.durationNs = parser.collections.startNs[rows[rows.length - 1]];
      writePausesUntil(trace.durationNs);
      await progress(from / collectionRows.length);
    }
    writePausesUntil(Number.POSITIVE_INFINITY);
    trace.durationNs = this.durationNs;
    this.writeHeap(this.sortRows(heap));
    this.writeStalls(this.sortRows(stalls));
    this.writeWorkerStats();
    trace.addDeferredPhases = () => phaseWriter.write(this.stagePhases());
  }

  private getRun({ owner }: EventTable, row: number): Run {
    return this.parser.segments[owner[row]].run as Run;
  }

  private getCollectionId(table: NamedEventTable, row: number): number {
    return table.collectionId[row] === NONE ? NONE : table.collectionId[row] + this.getRun(table, row).idShift;
  }

  /** Puts the rows of the loaded runs on the trace's clock, and returns them. */
  private shiftRows({ startNs, endNs, owner, count }: EventTable): Int32Array {
    const { segments } = this.parser;
    const rows = new Int32Array(count);
    let loadedCount = 0;
    for (let row = 0; row < count; row++) {
      const run = owner[row] === NONE ? undefined : segments[owner[row]].run;
      if (!run) continue;
      startNs[row] += run.shiftNs;
      endNs[row] += run.shiftNs;
      rows[loadedCount++] = row;
    }
    return rows.subarray(0, loadedCount);
  }

  private sortRows(table: EventTable): Int32Array {
    const rows = this.shiftRows(table);
    const { startNs } = table;
    let sortedCount = 1;
    while (sortedCount < rows.length && startNs[rows[sortedCount - 1]] <= startNs[rows[sortedCount]]) sortedCount++;
    if (sortedCount >= rows.length) return rows;
    const isLoaded = new Uint8Array(table.count);
    for (const row of rows) isLoaded[row] = 1;
    return sortByStart(table, table.count, 1).filter((row) => isLoaded[row]);
  }

  private overlapsWindow(startNs: number, endNs: number): boolean {
    const { window } = this.trace;
    return !window || (endNs >= window.fromNs && startNs <= window.toNs);
  }

  private writeCollection(row: number): void {
    const { collections } = this.parser;
    const startNs = collections.startNs[row];
    const endNs = collections.endNs[row];
    this.trace.overview.add(OverviewSeries.Collecting, startNs, endNs, 1);
    if (!this.overlapsWindow(startNs, endNs)) return;
    collections.id[row] += this.getRun(collections, row).idShift;
    this.trace.collections.push(this.parser.createCollection(row));
  }

  private writePause(row: number): void {
    const { trace } = this;
    const { pauses } = this.parser.tables;
    const startNs = pauses.startNs[row];
    const endNs = pauses.endNs[row];
    const isGc = pauses.collectionId[row] !== NONE;
    if (isGc) trace.overview.add(OverviewSeries.Stalled, startNs, endNs, 1);
    if (!this.overlapsWindow(startNs, endNs)) return;
    trace.pauses.append(startNs, endNs, pauses.name[row], isGc, this.getCollectionId(pauses, row));
  }

  /** Keeps the window's samples, and the last one before it. */
  private addSample(counter: Counter, timeNs: number, value: number): void {
    const { window } = this.trace;
    if (Number.isNaN(value) || (window && timeNs > window.toNs)) return;
    if (window && timeNs <= window.fromNs) counter.count = 0;
    const lastNs = counter.count > 0 ? counter.timeNs[counter.count - 1] : (window?.fromNs ?? 0);
    counter.add(Math.max(timeNs, lastNs), value);
  }

  private writeHeap(rows: Int32Array): void {
    const { heapBytes, heapLimitBytes, capabilities } = this.trace;
    const { heap } = this.parser.tables;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      this.addSample(heapBytes, heap.startNs[row], heap.beforeBytes[row]);
      this.addSample(heapBytes, heap.endNs[row], heap.peakBytes[row]);
      this.addSample(heapBytes, heap.endNs[row], heap.afterBytes[row]);
      const isSameLimit =
        heapLimitBytes.count > 0 && heapLimitBytes.value[heapLimitBytes.count - 1] === heap.limitBytes[row];
      if (!isSameLimit) this.addSample(heapLimitBytes, heap.startNs[row], heap.limitBytes[row]);
    }
    if (capabilities.allocation !== 'absent') this.writeAllocation(rows);
  }

  /** What was allocated by any time is the heap's size then, plus all that was freed before. */
  private writeAllocation(rows: Int32Array): void {
    const { allocatedBytes } = this.trace;
    const { heap } = this.parser.tables;
    let run: Run | undefined;
    let totalBytes = 0;
    let offsetBytes = 0;
    let lastNs = 0;
    const addTotal = (timeNs: number, usedBytes: number): void => {
      totalBytes = Math.max(totalBytes, offsetBytes + usedBytes);
      lastNs = Math.max(lastNs, timeNs);
      allocatedBytes.add(lastNs, totalBytes);
    };
    let runStartBytes = 0;
    let lastFreedBytes = 0;
    // A run may go on after its last collection: at its mean rate, but by no more than that collection freed.
    const extendRun = (): void => {
      if (!run || lastNs <= run.startNs + run.shiftNs) return;
      const bytesPerNs = (totalBytes - runStartBytes) / (lastNs - run.startNs - run.shiftNs);
      const endNs = run.endNs + run.shiftNs;
      addTotal(endNs, totalBytes - offsetBytes + Math.min(lastFreedBytes, bytesPerNs * (endNs - lastNs)));
    };
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      if (this.getRun(heap, row) !== run) {
        extendRun();
        run = this.getRun(heap, row);
        offsetBytes = runStartBytes = totalBytes;
        lastFreedBytes = 0;
        addTotal(run.startNs + run.shiftNs, 0);
        if (!run.beginsAtProcessStart) offsetBytes -= heap.beforeBytes[row];
      }
      if (heap.startNs[row] >= lastNs) addTotal(heap.startNs[row], heap.beforeBytes[row]);
      const freedBytes = heap.freedBytes[row] || 0;
      offsetBytes += freedBytes;
      lastFreedBytes = freedBytes;
      addTotal(heap.endNs[row], heap.afterBytes[row]);
    }
    extendRun();
  }

  private writeStalls(rows: Int32Array): void {
    const { overview, spanAttributes, tracks } = this.trace;
    const { stalls } = this.parser.tables;
    const { startNs, endNs, name, lane: threadName } = stalls;
    const tracksByName = new Map<number, TrackId>();
    const waits = new StagedWaits();
    for (const row of rows) {
      overview.add(OverviewSeries.Stalled, startNs[row], endNs[row], 1);
      // A log has no thread ids, so threads are numbered in order of their first stall, in or outside the window.
      const track = tracksByName.get(threadName[row]) ?? tracks.add(tracksByName.size + 1, threadName[row]);
      tracksByName.set(threadName[row], track);
      if (!this.overlapsWindow(startNs[row], endNs[row])) continue;
      const attributesId = spanAttributes.intern(
        TrackState.GcWait,
        GcCost.Stall,
        name[row],
        EMPTY_STACK,
        EMPTY_STACK,
        EMPTY_STACK,
      );
      waits.add(startNs[row], endNs[row], track, attributesId);
    }
    writeWaits(this.trace, waits);
  }

  private stagePhases(): StagedPhases {
    const { phases } = this.parser.tables;
    const { startNs, endNs, lane, name } = phases;
    const staged = new StagedPhases();
    this.stagePauseSteps(staged);
    for (const row of this.shiftRows(phases)) {
      if (this.overlapsWindow(startNs[row], endNs[row]))
        staged.add(startNs[row], endNs[row], lane[row], name[row], this.getCollectionId(phases, row));
    }
    return staged;
  }

  /** The steps of a pause are laid end to end from its start. */
  private stagePauseSteps(staged: StagedPhases): void {
    const { pauses, pauseSteps: steps } = this.parser.tables;
    let endNs = 0;
    for (let row = 0; row < steps.count; row++) {
      const pause = steps.pause[row];
      if (!this.parser.segments[pauses.owner[pause]].run) continue;
      const startNs = row > 0 && steps.pause[row - 1] === pause ? endNs : pauses.startNs[pause];
      endNs = Math.min(startNs + steps.durationUs[row] * 1e3, pauses.endNs[pause]);
      if (this.overlapsWindow(startNs, endNs))
        staged.add(startNs, endNs, pauses.lane[pause], steps.name[row], this.getCollectionId(pauses, pause));
    }
  }

  private writeWorkerStats(): void {
    const { pauses, workerStats: stats } = this.parser.tables;
    for (let row = 0; row < stats.count; row++) {
      const pause = stats.pause[row];
      const run = pause === NONE ? undefined : this.parser.segments[pauses.owner[pause]].run;
      if (!run || !this.overlapsWindow(pauses.startNs[pause], pauses.endNs[pause])) continue;
      this.trace.workerStats.add(
        stats.collectionId[row] + run.idShift,
        stats.name[row],
        stats.role[row],
        stats.workerCount[row],
        stats.minNs[row],
        stats.maxNs[row],
        stats.sumNs[row],
      );
    }
  }
}
