import { FLOAT_ZERO } from '../../model/table';
import type { Chunk } from './chunks';

/** The chunks of one recording follow each other within far less than this. */
const MAX_GAP_NS = 5e9;
const MAX_DRIFT = 0.01;

/** Whether the second chunk continues the first, in one JVM. */
export function isContinuation(before: Chunk, chunk: Chunk): boolean {
  const elapsedNs = Number(chunk.startEpochNs - before.startEpochNs);
  const tickedNs = ((chunk.startTicks - before.startTicks) * 1e9) / before.ticksPerSecond;
  const gapNs = elapsedNs - before.durationNs;
  return (
    elapsedNs > 0 && gapNs > -1e6 && gapNs < MAX_GAP_NS && Math.abs(tickedNs - elapsedNs) < 1e6 + elapsedNs * MAX_DRIFT
  );
}

/**
 * Puts each chunk on the trace's time axis. Recordings that were joined, whose clocks may overlap or lie years apart,
 * are laid end to end.
 */
export class ChunkClock {
  chunkStartNs = FLOAT_ZERO;
  recordingStartNs = 0;
  private startTicks = FLOAT_ZERO;
  private nsPerTick = FLOAT_ZERO;
  private recordingEpochNs = 0n;

  beginRecording(chunk: Chunk, atNs: number): void {
    this.recordingEpochNs = chunk.startEpochNs;
    this.recordingStartNs = atNs;
  }

  beginChunk(chunk: Chunk): void {
    this.chunkStartNs = this.recordingStartNs + Number(chunk.startEpochNs - this.recordingEpochNs);
    this.startTicks = chunk.startTicks;
    this.nsPerTick = 1e9 / chunk.ticksPerSecond;
  }

  timeNs(ticks: number): number {
    return this.chunkStartNs + Math.floor((ticks - this.startTicks) * this.nsPerTick);
  }

  /** An unset duration is the lowest long. */
  durationNs(ticks: number): number {
    return ticks > 0 ? Math.floor(ticks * this.nsPerTick) : 0;
  }
}
