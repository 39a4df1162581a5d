import { ErrorCodes, ResponseError } from 'vscode-jsonrpc/node';
import type { RequestErrorCode } from '../api/errors';

type ToolErrorCode = RequestErrorCode | 'rejected' | 'over-budget' | 'failed';

/** Becomes a tool result with `isError`. Its message must not quote a file that is not a recording. */
export class ToolError extends Error {
  constructor(
    readonly code: ToolErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function toToolError(error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  if (error instanceof ResponseError && error.code === ErrorCodes.InvalidParams)
    return new ToolError(error.data, error.message);
  return new ToolError('failed', (error as Error).message);
}
