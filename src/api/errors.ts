export type RequestErrorCode =
  /** The parameters do not match the request's schema. */
  | 'invalid-params'
  /** The recording has no page, table, profile, category or type of the requested name. */
  | 'not-found'
  /** The request needs data that the recording does not hold. */
  | 'not-recorded'
  | 'not-comparable';

/** A request that the caller can correct. Front ends branch on `code`, never on the message. */
export class RequestError extends Error {
  constructor(
    readonly code: RequestErrorCode,
    message: string,
  ) {
    super(message);
  }
}
