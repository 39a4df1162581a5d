/** Everything that reaches the terminal passes through here, so that no text from a trace can control it. */

import { pipeline } from 'node:stream/promises';
import type { RejectionInfo } from '../api/info';
import { escapeControlCharacters, escapeJsonControls } from '../text/controlCharacters';

export function formatJson(value: unknown): string {
  return `${escapeJsonControls(JSON.stringify(value, null, 2))}\n`;
}

export function printWarning(message: string): void {
  process.stderr.write(`gclens: ${escapeControlCharacters(message)}\n`);
}

/** Shows how far a load is, on a terminal only. Without a fraction, it clears the line. */
export function showProgress(name: string, fraction?: number): void {
  if (!process.stderr.isTTY) return;
  const text = fraction === undefined ? '' : `Reading ${escapeControlCharacters(name)}: ${Math.floor(fraction * 100)}%`;
  process.stderr.write(`\r\x1b[K${text}`);
}

export type Chunks = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

export async function printChunks(chunks: Chunks): Promise<void> {
  await pipeline(chunks, process.stdout, { end: false });
}

/** A run that ends with a message and this exit status. */
export class CliError extends Error {
  constructor(
    message: string,
    readonly status: ExitStatus,
    readonly rejection?: RejectionInfo,
  ) {
    super(message);
  }
}

export enum ExitStatus {
  Rejected = 1,
  UsageError = 2,
  OverThreshold = 3,
}

/** An array with an item on each line, so that millions of them never have to be in memory at once. */
export async function* streamJsonArray<Item>(batches: AsyncIterable<Item[]>): AsyncGenerator<string> {
  let separator = '[\n';
  for await (const batch of batches) {
    yield separator + escapeJsonControls(batch.map((item) => JSON.stringify(item)).join(',\n'));
    separator = ',\n';
  }
  yield separator === ',\n' ? '\n]\n' : '[]\n';
}
