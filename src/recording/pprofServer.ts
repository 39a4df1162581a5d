/** The HTTP client for a program that serves net/http/pprof. */
import { open } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { unescape as decodePercent } from 'node:querystring';
import { formatDuration } from '../text/units';
import { RecordingError } from './result';

const TRACE_PATH = '/debug/pprof/trace';
const MAX_QUOTED_BYTES = 400;
const TLS_MISMATCH = 'it does not speak TLS. Use http:// instead of https://';

const CONNECTION_ERRORS: Record<string, string> = {
  ECONNREFUSED: 'nothing listens there',
  ECONNRESET: 'it closed the connection without a response',
  ENOTFOUND: 'the host name is unknown',
  EAI_AGAIN: 'the host name could not be resolved',
  EPROTO: `the TLS handshake failed, probably because ${TLS_MISMATCH}`,
  ERR_SSL_WRONG_VERSION_NUMBER: TLS_MISMATCH,
  ERR_SSL_PACKET_LENGTH_TOO_LONG: TLS_MISMATCH,
};

/** Takes `host:port`, `:port`, the pprof index or the trace's own address. `undefined` if it is none of these. */
export function parseTraceAddress(text: string): URL | undefined {
  const input = text.trim().replace(/^:?(?=\d+$)|^:/, 'localhost:');
  const address = /^[a-z]+:\/\//i.test(input) ? input : `http://${input}`;
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') return undefined;
  const path = url.pathname.replace(/\/+$/, '');
  // Other pprof handlers lead to their sibling. A path that ends in /trace may be mounted anywhere.
  if (path.endsWith('/trace')) url.pathname = path;
  else if (/\/pprof(\/\w+)?$/.test(path)) url.pathname = path.replace(/\/pprof(\/\w+)?$/, '/pprof/trace');
  else url.pathname = path + TRACE_PATH;
  return url;
}

/** The address without a password or a token, safe to display and store. */
export function stripCredentials(url: URL): string {
  return url.origin + url.pathname;
}

export interface DownloadOptions {
  /** The first bytes of the expected content, as Latin-1. */
  signature: RegExp;
  /** The longest time without any data. */
  timeoutMs: number;
  signal: AbortSignal;
  onBytes?(totalBytes: number): void;
}

export type DownloadStatus = 'complete' | 'timeout' | 'disconnected';

function sendRequest(address: URL, signal: AbortSignal): Promise<IncomingMessage> {
  // VS Code's patched `get` sends the URL's user information without decoding it, so the header is built here.
  const credentials = `${decodePercent(address.username)}:${decodePercent(address.password)}`;
  const headers = credentials === ':' ? {} : { authorization: `Basic ${Buffer.from(credentials).toString('base64')}` };
  const url = new URL(stripCredentials(address) + address.search);
  return new Promise((resolve, reject) => {
    // Loaded on first use, which saves every other command of the CLI about 10 ms.
    const client =
      url.protocol === 'https:' ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http');
    const request = client.get(url, { signal, headers }, resolve);
    request.on('error', (cause: NodeJS.ErrnoException) => {
      const reason = signal.aborted
        ? signal.reason
        : (CONNECTION_ERRORS[cause.code ?? ''] ?? (cause.message || cause.code));
      reject(new RecordingError('server-failed', `Could not reach ${stripCredentials(url)}: ${reason}.`, { cause }));
    });
  });
}

function getStatusAdvice(url: URL, statusCode: number | undefined): string {
  if (statusCode === 404) return ' Does the program import net/http/pprof?';
  if (statusCode !== 401) return '';
  return url.username || url.password
    ? ' It rejected the user name or password. Percent-encode any /, ?, # or % in them.'
    : ` Put the credentials in the address: ${url.protocol}//USER:PASSWORD@${url.host}.`;
}

function createResponseError(url: URL, response: IncomingMessage, body: Buffer): RecordingError {
  const { statusCode, statusMessage, headers } = response;
  const status = statusCode === 200 ? 'with something other than a Go trace' : `${statusCode} ${statusMessage}`;
  const text = body.includes(0) ? '' : body.toString('utf8', 0, MAX_QUOTED_BYTES).replace(/\s+/g, ' ').trim();
  // A redirect may repeat the query, which can hold a token.
  const detail = headers.location ? `it redirects to ${headers.location.split('?')[0]}` : text;
  const summary = `${stripCredentials(url)} answered ${status}${detail ? `: ${detail.replace(/\.$/, '')}` : ''}.`;
  return new RecordingError('server-failed', summary + getStatusAdvice(url, statusCode));
}

/** Streams the response into the file at `path`. Throws on an error status or on content without the signature. */
export async function downloadFile(url: URL, path: string, options: DownloadOptions): Promise<DownloadStatus> {
  const { signature, timeoutMs, signal, onBytes } = options;
  const file = await open(path, 'w');
  const timeout = new AbortController();
  const timer = setTimeout(
    () => timeout.abort(`it did not respond within ${formatDuration(timeoutMs * 1e6)}`),
    timeoutMs,
  );
  try {
    const response = await sendRequest(url, AbortSignal.any([signal, timeout.signal]));
    let head = Buffer.alloc(0);
    let totalBytes = 0;
    const isExpected = (): boolean => response.statusCode === 200 && signature.test(head.toString('latin1'));
    try {
      for await (const chunk of response as AsyncIterable<Buffer>) {
        if (head.length < MAX_QUOTED_BYTES) head = Buffer.concat([head, chunk.subarray(0, MAX_QUOTED_BYTES)]);
        if (head.length >= MAX_QUOTED_BYTES && !isExpected()) break;
        await file.appendFile(chunk);
        totalBytes += chunk.length;
        onBytes?.(totalBytes);
        timer.refresh();
      }
    } catch (error) {
      if (signal.aborted || (error as NodeJS.ErrnoException).syscall === 'write') throw error;
    }
    const isInterruptedBeforeBody = response.statusCode === 200 && !response.complete && head.length === 0;
    if (!isExpected() && !isInterruptedBeforeBody) throw createResponseError(url, response, head);
    if (response.complete) return 'complete';
    return timeout.signal.aborted ? 'timeout' : 'disconnected';
  } finally {
    clearTimeout(timer);
    await file.close();
  }
}
