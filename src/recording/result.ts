/** A recording that left at least one trace that can be opened. */
export interface RecordingResult {
  /** The trace, or the directory of runs. */
  path: string;
  /** One for each run. */
  tracePaths: string[];
  /** False if the trace covers only part of the requested run, so that it is not comparable with a complete one. */
  isComplete: boolean;
  warnings: string[];
}

export type RecordingErrorCode =
  'cancelled' | 'invalid-destination' | 'go-not-found' | 'test-not-run' | 'test-failed' | 'server-failed';

/** A recording that left no file. The message is for the user; a front end may add the name of its own option. */
export class RecordingError extends Error {
  constructor(
    readonly code: RecordingErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
