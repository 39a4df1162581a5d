import type { Collection } from '../../model/collections';
import type { Trace } from '../../model/trace';
import type { Run, Segment } from './runs';
import type { LogCollectionTable, LogTables } from './tables';

/** What one log format implements. `readLog` drives it. */
export interface LogParser {
  readonly segments: Segment[];
  readonly collections: LogCollectionTable;
  readonly tables: LogTables;
  /** Lines that begin as GC lines, but are truncated or corrupt. */
  readonly malformedLineCount: number;
  /** Takes the file's text in order, in chunks of complete lines. */
  parseChunk(text: string): void;
  /** Called after the last chunk. Returns the runs; throws an InvalidInputError if there are none. */
  finish(): Run[];
  /** Sets the runtime, title, capabilities and notes, once the tables are on the trace's clock. */
  describe(trace: Trace, runs: Run[]): void;
  /** Called in order of start, for the rows in the window, once they have the trace's ids and times. */
  createCollection(row: number): Collection;
}
