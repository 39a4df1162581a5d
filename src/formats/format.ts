import type { Trace } from '../model/trace';

/** The bytes of a recording, decompressed, with random access. */
export interface Source {
  readonly fd: number;
  readonly sizeBytes: number;
}

export interface ReadContext {
  /** Which of the file's recordings or processes to read. Left out, the format chooses. */
  recordingIndex?: number;
  threadCount?: number;
  /** Otherwise a reader may skip parts that are outside `trace.window`, and set `trace.isPartial`. */
  readsWholeFile?: boolean;
  /**
   * Await this every few milliseconds, with the tables consistent up to `trace.durationNs`. It answers queries, throws
   * on cancellation, and may end `trace.window` at `trace.durationNs` to stay within the memory budget.
   */
  progress(fraction: number): Promise<void>;
}

export interface Format {
  /** `head` is the first `HEAD_BYTES` of the file, or all of it. */
  recognizes(head: Buffer): boolean;
  /** For a log that may follow any amount of other output: what to search an unrecognised text file for. */
  linePattern?: RegExp;
  /** For a format whose data may lie anywhere in a file: whether to search one that no format recognises. */
  mayContain?(head: Buffer): boolean;
  /** Fills `trace`, keeping to `trace.window`. Reports corruption in `trace.warnings`; throws an InvalidInputError if no record is complete. */
  read(source: Source, trace: Trace, context: ReadContext): Promise<void>;
}

export const HEAD_BYTES = 64 * 1024;
