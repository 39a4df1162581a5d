import type { RejectionInfo } from '../api/info';

/** A file that cannot be opened. The message is for the user: it names the cause and, where there is one, the fix. */
export class InvalidInputError extends Error {
  constructor(
    message: string,
    readonly details: Omit<RejectionInfo, 'message'> = {},
  ) {
    super(message);
  }
}

/** Malformed input at byte `offset`. Readers catch this, keep the earlier records, and add a warning. */
export class ParseError extends Error {
  /** `message` is a clause, such as "expected a checkpoint (event type 1), got type 7". */
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}
