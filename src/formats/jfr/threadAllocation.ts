/**
 * The JVM keeps one counter of allocated bytes for each platform thread. ThreadAllocationStatistics reports its value,
 * and an ObjectAllocationSample's weight is its increase since the thread's previous sample, even if that sample, or the
 * thread's start, came long before the recording. A virtual thread's sample reads its carrier's counter.
 */
import type { StagedInstants } from '../staging/instants';
import { ByteHistogram } from './byteHistogram';
import type { JavaThread } from './constants';

/** Samples and statistics are two estimates of one running total, of which the larger is counted. */
class Account {
  sampledBytes = 0;
  reportedBytes = 0;
  countedBytes = 0;

  constructor(public updatedNs: number) {}
}

interface ThreadState {
  account: Account;
  isVirtual: boolean;
  isCarrier: boolean;
  hasSample: boolean;
  /** The thread started during the recording. */
  isNew: boolean;
  /** Its counter in the first statistics that list it. */
  initialBytes?: number;
  /** Its counter in the latest statistics, and their time. */
  latestBytes?: number;
  latestNs: number;
}

/** The statistics of one snapshot have timestamps within this interval. */
const SNAPSHOT_NS = 1e6;

/** Allocation by thread, within one recording after another. */
export class ThreadAllocation {
  readonly histogram = new ByteHistogram();
  /** Whether the statistics alone cover every thread: there are two snapshots, and no thread ended between them. */
  hasCompleteStatistics = true;
  private readonly indexes = new Map<number, number>();
  private threads: ThreadState[] = [];
  private startNs = 0;
  /** Shared by virtual threads and their carriers, since a sample does not name the carrier. */
  private virtualAccount = new Account(0);
  /** The initial counters of carriers whose first sample has not been seen, in descending order. */
  private carrierBaselines: number[] = [];
  private firstSnapshotNs?: number;
  private lastSnapshotNs = 0;

  beginRecording(startNs: number): void {
    this.indexes.clear();
    this.threads = [];
    this.startNs = startNs;
    this.virtualAccount = new Account(startNs);
    this.carrierBaselines = [];
    this.firstSnapshotNs = undefined;
  }

  getIndex({ id, isJava, isVirtual, isCarrier }: JavaThread): number {
    const key = isJava ? id : -id;
    const known = this.indexes.get(key);
    if (known !== undefined) return known;
    const account = isVirtual || isCarrier ? this.virtualAccount : new Account(this.startNs);
    this.indexes.set(key, this.threads.length);
    return this.threads.push({ account, isVirtual, isCarrier, hasSample: false, isNew: false, latestNs: 0 }) - 1;
  }

  markStarted(index: number, timeNs: number): void {
    const thread = this.threads[index];
    thread.isNew = true;
    if (thread.account !== this.virtualAccount && thread.account.countedBytes === 0) thread.account.updatedNs = timeNs;
  }

  /**
   * Counts one chunk. In both tables `owner` is a thread's index and `value` is bytes; the rows are given in order of
   * time. If `areWeights`, each thread's first sample is reduced in place to the bytes allocated during the recording.
   */
  addChunk(samples: StagedInstants, sampleRows: Int32Array, areWeights: boolean, statistics: StagedInstants): void {
    const statisticsRows = statistics.drain();
    this.readBaselines(statistics, statisticsRows);
    if (areWeights) this.correctFirstSamples(samples, sampleRows);
    let next = 0;
    const addStatisticsUntil = (timeNs: number): void => {
      for (; next < statisticsRows.length && statistics.timeNs[statisticsRows[next]] < timeNs; next++) {
        const row = statisticsRows[next];
        this.addStatistics(this.threads[statistics.owner[row]], statistics.timeNs[row], statistics.value[row]);
      }
    };
    for (const row of sampleRows) {
      addStatisticsUntil(samples.timeNs[row]);
      const { account } = this.threads[samples.owner[row]];
      account.sampledBytes += samples.value[row];
      this.updateAccount(account, samples.timeNs[row]);
    }
    addStatisticsUntil(Number.POSITIVE_INFINITY);
  }

  endRecording(): void {
    const { firstSnapshotNs, lastSnapshotNs } = this;
    const hasTwoSnapshots = firstSnapshotNs !== undefined && lastSnapshotNs > firstSnapshotNs + SNAPSHOT_NS;
    const hasEnded = ({ isNew, isVirtual, initialBytes, latestNs }: ThreadState): boolean =>
      !isVirtual && (isNew || Boolean(initialBytes)) && latestNs < lastSnapshotNs - SNAPSHOT_NS;
    if (!hasTwoSnapshots || this.threads.some(hasEnded)) this.hasCompleteStatistics = false;
  }

  private readBaselines({ timeNs, owner, value }: StagedInstants, rows: Int32Array): void {
    for (const row of rows) {
      const thread = this.threads[owner[row]];
      this.firstSnapshotNs ??= timeNs[row];
      this.lastSnapshotNs = timeNs[row];
      if (thread.initialBytes !== undefined) continue;
      thread.initialBytes = value[row];
      thread.isNew = timeNs[row] > this.firstSnapshotNs + SNAPSHOT_NS;
      if (thread.isCarrier && !thread.isNew) this.carrierBaselines.push(value[row]);
    }
    this.carrierBaselines.sort((a, b) => b - a);
  }

  private correctFirstSamples({ timeNs, owner, value }: StagedInstants, rows: Int32Array): void {
    const unknownRows: number[] = [];
    const laterWeights = new Float64Array(rows.length);
    let laterCount = 0;
    for (const row of rows) {
      const thread = this.threads[owner[row]];
      const isFirst = !thread.hasSample;
      thread.hasSample = true;
      if (thread.account === this.virtualAccount && this.firstSnapshotNs !== undefined) {
        value[row] -= this.takeCarrierBaseline(value[row]);
      } else if (!isFirst) {
        laterWeights[laterCount++] = value[row];
      } else if (thread.isNew) {
        // All that it allocated lies within the recording.
      } else if (thread.initialBytes !== undefined) {
        value[row] = Math.max(0, value[row] - thread.initialBytes);
      } else if (this.firstSnapshotNs === undefined || timeNs[row] < this.firstSnapshotNs) {
        unknownRows.push(row);
      }
    }
    if (unknownRows.length === 0) return;
    const medianBytes = laterWeights.subarray(0, laterCount).sort()[laterCount >> 1] ?? 0;
    for (const row of unknownRows) value[row] = Math.min(value[row], medianBytes);
  }

  /** A carrier's first sample weighs at least its baseline, so the largest baseline that fits is taken to be its. */
  private takeCarrierBaseline(weightBytes: number): number {
    const index = this.carrierBaselines.findIndex((bytes) => bytes <= weightBytes);
    return index < 0 ? 0 : this.carrierBaselines.splice(index, 1)[0];
  }

  private addStatistics(thread: ThreadState, timeNs: number, allocatedBytes: number): void {
    const previousBytes = thread.latestBytes ?? (thread.isNew ? 0 : allocatedBytes);
    thread.account.reportedBytes += Math.max(0, allocatedBytes - previousBytes);
    thread.latestBytes = allocatedBytes;
    thread.latestNs = timeNs;
    this.updateAccount(thread.account, timeNs);
  }

  private updateAccount(account: Account, timeNs: number): void {
    const bytes = Math.max(account.sampledBytes, account.reportedBytes);
    this.histogram.add(account.updatedNs, timeNs, bytes - account.countedBytes);
    account.countedBytes = bytes;
    account.updatedNs = Math.max(account.updatedNs, timeNs);
  }
}
