import * as z from 'zod';
import type { Frame } from './frame';

export const allocationGroupingSchema = z.enum(['group', 'task', 'region', 'line', 'class']);
export type AllocationGrouping = z.infer<typeof allocationGroupingSchema>;

export interface AllocationRow {
  /** A group's start function or thread name, a task or region type, a line's function, or a class. */
  name: string;
  bytes: number;
  /** Its fraction of the bytes, times all the time that was lost to the collector. Null if that is not recorded. */
  causedNs: number | null;
  /** Its time in the GC blocking profile. Null if that is not recorded, and for a class. */
  paidNs: number | null;
  /** The line itself; for a group, the user's line that best locates its allocation, if the file shows one. */
  frame?: Frame;
}

/** The keys are public: see docs/cli.md. */
export interface Allocations {
  /** Null if the file does not record allocation in this way. Nested tasks and regions each count their bytes. */
  totalBytes: number | null;
  /** Largest first. */
  rows: AllocationRow[];
}
