/** What Android's files record beyond the shared model. */

import type { Collection } from '../collections';
import type { Pause } from '../pauses';
import type { StackId } from '../stacks';
import type { ArtDump } from './dump';

/** An `untimed log` has no timestamps, so its events are laid end to end. */
export type ArtSource = 'dump' | 'log' | 'untimed log' | 'system trace';

/** What a log or a system trace says of one process, within the time window. */
export interface ArtProcessTotals {
  pid?: number;
  name?: string;
  source: ArtSource;
  cycles: number;
  collectionNs: number;
  pauses: number;
  pauseNs: number;
  maxPauseNs: number;
  waits: number;
  waitNs: number;
  heapSamples: number;
}

/** The events of a process that overlap the time window, on the trace's clock. */
export interface ArtProcessDetails {
  collections: Collection[];
  /** Empty for a log, which has only each collection's total and maximum. */
  pauses: Pause[];
  waits: { startNs: number; endNs: number }[];
  /** The sum of the heap's rises. Only a system trace has it. */
  allocatedBytes?: number;
}

export interface ArtFile {
  /** Of the part that is shown. */
  source: ArtSource;
  /** The part that is shown, if it is a dump. */
  dump?: ArtDump;
  /** The part that is shown, if it is a process of a log or a system trace, or all of them. */
  selectedProcesses: ArtProcessTotals[];
  /** The user chose the part. */
  isChosen: boolean;
  /** What the dump's main thread was doing. */
  mainThread?: { state: string; stack: StackId };
  /** Those of the whole file, in its order. */
  dumps: ArtDump[];
  processes: ArtProcessTotals[];
  details: Map<ArtProcessTotals, ArtProcessDetails>;
}

export function isLog(art: ArtFile | undefined): boolean {
  return art?.source === 'log' || art?.source === 'untimed log';
}
