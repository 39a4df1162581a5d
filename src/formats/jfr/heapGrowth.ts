import { ByteHistogram } from './byteHistogram';

export enum HeapSource {
  BeforeGc,
  AfterGc,
  /** jdk.GCHeapMemoryUsage, at each end of a chunk. */
  Periodic,
}

/**
 * Estimates allocation as the sum of the heap's increases. It sees threads that were never sampled, but misses memory
 * that is freed between two measurements, and counts a humongous object as whole regions.
 */
export class HeapGrowth {
  readonly histogram = new ByteHistogram();
  /** Whether some interval between two measurements was observed. */
  hasIntervals = false;
  /** The part of the histogram that is not extrapolated. */
  measuredBytes = 0;
  private first?: { timeNs: number; usedBytes: number };
  private lastNs = 0;
  private lastUsedBytes = 0;
  private sumBytes = 0;
  private maxIncreaseBytes = 0;
  private collectionCount = 0;
  private hasUsageEvent = false;

  /** Measurements must be added in order of time. */
  addMeasurement(timeNs: number, usedBytes: number, source: HeapSource): void {
    const increaseBytes = this.first ? Math.max(0, usedBytes - this.lastUsedBytes) : 0;
    this.histogram.add(this.lastNs, timeNs, increaseBytes);
    this.sumBytes += increaseBytes;
    this.measuredBytes += increaseBytes;
    this.maxIncreaseBytes = Math.max(this.maxIncreaseBytes, increaseBytes);
    this.first ??= { timeNs, usedBytes };
    this.lastNs = Math.max(this.lastNs, timeNs);
    this.lastUsedBytes = usedBytes;
    if (source === HeapSource.BeforeGc) this.collectionCount++;
    if (source === HeapSource.Periodic) this.hasUsageEvent = true;
  }

  /**
   * Extends the mean rate to both ends of the recording. No collection ran there, so neither end can hold more than
   * the largest increase between two collections.
   */
  endRecording(startNs: number, endNs: number): void {
    const { first, lastNs, maxIncreaseBytes } = this;
    if (first && lastNs > first.timeNs && (this.collectionCount > 1 || this.hasUsageEvent)) {
      const bytesPerNs = this.sumBytes / (lastNs - first.timeNs);
      const headBytes = Math.min(bytesPerNs * (first.timeNs - startNs), maxIncreaseBytes, first.usedBytes);
      this.histogram.add(startNs, first.timeNs, headBytes);
      this.histogram.add(lastNs, endNs, Math.min(bytesPerNs * (endNs - lastNs), maxIncreaseBytes));
      this.hasIntervals = true;
    }
    this.first = undefined;
    this.sumBytes = this.maxIncreaseBytes = this.collectionCount = 0;
    this.hasUsageEvent = false;
  }
}
