/** The events of a log or a system trace by process, on the file's own clock, until one process is chosen. */

import type { TimeRange } from '../../api/selection';
import type { ArtSource } from '../../model/art/file';
import type { Collection } from '../../model/collections';
import type { Pause } from '../../model/pauses';
import { StringTable } from '../../model/strings';
import { LIMITS } from '../limits';
import { StagedInstants } from '../staging/instants';
import { StagedPhases } from '../staging/phases';

export interface Interval {
  startNs: number;
  endNs: number;
}

interface Wait extends Interval {
  tid?: number;
  category: string;
}

export class ProcessEvents {
  name?: string;
  readonly collections: Collection[] = [];
  readonly pauses: Pause[] = [];
  readonly waits: Wait[] = [];
  /** `name` indexes `Recording.names`. */
  readonly phases = new StagedPhases();
  /** `value` is the bytes in use. */
  readonly heap = new StagedInstants();

  constructor(readonly pid: number | undefined) {}

  addHeapSample(timeNs: number, bytes: number): void {
    this.heap.add(timeNs, 0, bytes);
  }
}

export class Recording {
  readonly processes = new Map<number | string, ProcessEvents>();
  readonly threadNames = new Map<number, string>();
  readonly names = new StringTable();
  startNs = Number.POSITIVE_INFINITY;
  endNs = Number.NEGATIVE_INFINITY;
  /** Milliseconds since 1970 when the clock reads 0. */
  epochMs?: number;
  private lastId = 0;

  constructor(readonly source: ArtSource) {}

  /** By its name only where the file has no process ids. */
  getProcess(pid: number | undefined, name = ''): ProcessEvents {
    const process = this.processes.get(pid ?? name) ?? new ProcessEvents(pid);
    this.processes.set(pid ?? name, process);
    return process;
  }

  /** ART does not number its collections, so they are numbered through the file. */
  allocateId(): number {
    return ++this.lastId;
  }

  extendRange(startNs: number, endNs: number): void {
    if (startNs < this.startNs) this.startNs = startNs;
    if (endNs > this.endNs) this.endNs = endNs;
  }

  /** A device's clock jumps when it is set after booting. Returns whether events were dropped to stay within `LIMITS.durationNs`. */
  clampToDurationLimit(): boolean {
    const earliestNs = this.endNs - LIMITS.durationNs;
    if (this.startNs >= earliestNs) return false;
    this.startNs = this.endNs;
    for (const { collections, pauses, waits, heap } of this.processes.values()) {
      for (const timeNs of heap.timeNs.subarray(0, heap.count))
        if (timeNs >= earliestNs) this.extendRange(timeNs, timeNs);
      for (const { startNs } of [...collections, ...pauses, ...waits])
        if (startNs >= earliestNs) this.extendRange(startNs, startNs);
    }
    return true;
  }

  /** Never 0, which would mean that there is no timeline. */
  get durationNs(): number {
    return Math.max(1, this.endNs - this.startNs);
  }

  /** A copy whose times count from the start. */
  rebaseEvent<T extends Interval>(event: T): T {
    return { ...event, startNs: event.startNs - this.startNs, endNs: event.endNs - this.startNs };
  }
}

/** Whether a rebased event counts in the window. One of no length does; one that only meets an edge does not. */
export function overlapsWindow({ startNs, endNs }: Interval, { fromNs, toNs }: TimeRange): boolean {
  if (startNs < 0) return false;
  return startNs === endNs ? startNs >= fromNs && startNs <= toNs : startNs < toNs && endNs > fromNs;
}
