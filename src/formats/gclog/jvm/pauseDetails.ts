/** What `gc*` prints between a pause's start and its last line, which alone has its time and duration. */
import type { StringId, StringTable } from '../../../model/strings';
import { NONE } from '../../../model/table';
import { WorkerPhaseRole } from '../../../model/workerStats';
import { copyString } from '../../text';
import type { TextCursor } from '../cursor';
import type { LogTables } from '../tables';

const MAX_PHASES = 64;
const WORKER_STATISTICS = /([A-Z][\w -]{0,60}) \(ms\): +Min: */y;
const COPIED_BYTES = /Copied Bytes:? +Min:[^\n]{0,100}Sum: (\d{1,15}),/y;
const ROLES = new Map([
  ['Termination', WorkerPhaseRole.Termination],
  ['GC Worker Total', WorkerPhaseRole.Total],
]);

function readStatisticNs(cursor: TextCursor, nextLabel: string): number {
  cursor.skipSpaces();
  return Math.round(cursor.readNumberBefore(nextLabel) * 1e6);
}

export class PauseDetails {
  humongousRegionCount = Number.NaN;
  copiedBytes = Number.NaN;
  isEvacuationFailure = false;
  private id = NONE;
  private phaseCount = 0;
  private readonly phaseNames = new Int32Array(MAX_PHASES);
  private readonly phaseDurationsUs = new Uint32Array(MAX_PHASES);
  private firstStatsRow = NONE;

  constructor(private readonly strings: StringTable) {}

  /** Discards the details of any other collection. */
  select(id: number): this {
    if (id === this.id) return this;
    this.id = id;
    this.humongousRegionCount = this.copiedBytes = Number.NaN;
    this.isEvacuationFailure = false;
    this.phaseCount = 0;
    this.firstStatsRow = NONE;
    return this;
  }

  addPhase(name: StringId, durationNs: number): void {
    if (this.phaseCount === MAX_PHASES || !(durationNs > 0)) return;
    this.phaseNames[this.phaseCount] = name;
    this.phaseDurationsUs[this.phaseCount++] = durationNs / 1e3;
  }

  /** "Object Copy (ms):  Min: 0.1, Avg: 0.3, Max: 0.4, Diff: 0.3, Sum: 0.5, Workers: 2", from `gc+phases=debug`. */
  parseWorkerStatistics(cursor: TextCursor, { workerStats }: LogTables): void {
    WORKER_STATISTICS.lastIndex = COPIED_BYTES.lastIndex = cursor.position;
    if (!WORKER_STATISTICS.test(cursor.text)) {
      const bytes = COPIED_BYTES.exec(cursor.text)?.[1];
      if (bytes) this.copiedBytes = Number(bytes);
      return;
    }
    const nameStart = cursor.position;
    cursor.position = WORKER_STATISTICS.lastIndex;
    const minNs = readStatisticNs(cursor, ', Avg:');
    readStatisticNs(cursor, ', Max:');
    const maxNs = readStatisticNs(cursor, ', Diff:');
    readStatisticNs(cursor, ', Sum:');
    const sumNs = readStatisticNs(cursor, ', Workers: ');
    const workerCount = cursor.readNumber();
    // Most phases round to 0.0 ms.
    if (!(sumNs > 0 && workerCount > 0 && minNs <= maxNs)) return;
    const name = cursor.text.slice(nameStart, cursor.text.indexOf(' (', nameStart));
    const nameId = this.strings.find(name) ?? this.strings.intern(copyString(name));
    const row = workerStats.count;
    workerStats.add(this.id, nameId, ROLES.get(name) ?? WorkerPhaseRole.Work, workerCount, minNs, maxNs, sumNs);
    workerStats.pause[row] = NONE;
    if (this.firstStatsRow === NONE) this.firstStatsRow = row;
  }

  attachToPause({ pauseSteps, workerStats }: LogTables, pause: number): void {
    for (let index = 0; index < this.phaseCount; index++)
      pauseSteps.add(pause, this.phaseNames[index], this.phaseDurationsUs[index]);
    for (let row = this.firstStatsRow; row !== NONE && row < workerStats.count; row++) {
      if (workerStats.collectionId[row] === this.id && workerStats.pause[row] === NONE) workerStats.pause[row] = pause;
    }
    this.select(NONE);
  }

  get hasPhases(): boolean {
    return this.phaseCount > 0;
  }
}
