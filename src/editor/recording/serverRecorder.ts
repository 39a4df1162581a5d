/** Downloads run in the extension host, so that VS Code's proxy and certificate settings apply. */
import { existsSync } from 'node:fs';
import { ProgressLocation, Uri, window } from 'vscode';
import { Destination } from '../../recording/destination';
import { parseTraceAddress, stripCredentials } from '../../recording/pprofServer';
import { commitTruncatedTrace, parseRecordingSeconds, recordServer } from '../../recording/recordServer';
import { RecordingError, type RecordingResult } from '../../recording/result';
import { formatBytes } from '../../text/units';
import { escapeLinks } from '../messages';
import type { Recordings } from './recordings';

const TITLE = 'Record trace from server';
const ADDRESS_KEY = 'lastServerAddress';
/** The destination paths of the downloads in progress. */
const PENDING_KEY = 'pendingServerRecordings';
const PROGRESS_INTERVAL_MS = 250;

async function promptForValue<Value>(
  step: number,
  prompt: string,
  value: string,
  parse: (text: string) => Value | undefined,
  validationMessage: string,
): Promise<Value | undefined> {
  const text = await window.showInputBox({
    title: `${TITLE} (${step}/2)`,
    prompt,
    value,
    validateInput: (input) => (parse(input) === undefined ? validationMessage : undefined),
    ignoreFocusOut: true,
  });
  return text === undefined ? undefined : parse(text);
}

export class ServerRecorder {
  constructor(private readonly recordings: Recordings) {}

  async promptAndRecord(): Promise<void> {
    const { recordings } = this;
    if (!(await recordings.checkTrust())) return;
    const url = await promptForValue(
      1,
      'The address of a Go program that serves net/http/pprof',
      recordings.workspaceState.get(ADDRESS_KEY, 'http://localhost:6060/debug/pprof/trace'),
      parseTraceAddress,
      'Give an address such as localhost:6060 or https://host/debug/pprof/trace.',
    );
    if (!url) return;
    await recordings.workspaceState.update(ADDRESS_KEY, stripCredentials(url));
    const seconds = await promptForValue(
      2,
      'How long to record. A busy server writes about 10 MB a second.',
      `${url.searchParams.get('seconds') ?? 5}s`,
      parseRecordingSeconds,
      'Give a duration of up to an hour, such as 5s or 1m.',
    );
    if (!seconds) return;

    const destination = await recordings.reserveDestination(url.host, 1);
    await this.setPending(destination.path, true);
    try {
      const result = await this.recordWithProgress(url, seconds, destination);
      await recordings.showResult(result, { subjectKey: stripCredentials(url) });
    } catch (error) {
      if (!(error instanceof RecordingError && error.code === 'cancelled')) throw error;
    } finally {
      await this.setPending(destination.path, false);
    }
  }

  /** Opens what had arrived of each download that a window reload interrupted. */
  async resume(): Promise<void> {
    const cause = 'The window was reloaded or closed during a recording.';
    const recoveries = this.listPending().map(async (path) => {
      await this.setPending(path, false);
      const destination = new Destination(path);
      if (!existsSync(destination.stagingDirectory)) return;
      const result = await commitTruncatedTrace(destination, cause, this.canOpenTrace).finally(() =>
        destination.release(),
      );
      await this.recordings.showResult(result, { subjectKey: path });
    });
    await Promise.all(recoveries);
  }

  private readonly canOpenTrace = async (path: string): Promise<boolean> => {
    const session = this.recordings.editors.loadUnseen(Uri.file(path), { window: { fromNs: 0, toNs: 1 } });
    const { phase } = await session.waitUntilLoaded();
    session.dispose();
    return phase !== 'rejected';
  };

  private listPending(): string[] {
    return this.recordings.workspaceState.get(PENDING_KEY, []);
  }

  private setPending(path: string, isPending: boolean): Thenable<void> {
    const others = this.listPending().filter((other) => other !== path);
    return this.recordings.workspaceState.update(PENDING_KEY, isPending ? [...others, path] : others);
  }

  private recordWithProgress(url: URL, seconds: number, destination: Destination): Thenable<RecordingResult> {
    const title = escapeLinks(`Recording ${url.host}`);
    const options = { location: ProgressLocation.Notification, title, cancellable: true };
    return window.withProgress(options, (progress, token) => {
      const abort = new AbortController();
      token.onCancellationRequested(() => abort.abort());
      let receivedBytes = 0;
      const increment = (100 * PROGRESS_INTERVAL_MS) / (seconds * 1000);
      const report = (): void => progress.report({ increment, message: formatBytes(receivedBytes) });
      const timer = setInterval(report, PROGRESS_INTERVAL_MS);
      const onBytes = (totalBytes: number): void => {
        receivedBytes = totalBytes;
      };
      const serverOptions = { url, seconds, canOpenTrace: this.canOpenTrace, signal: abort.signal, onBytes };
      return recordServer(serverOptions, destination).finally(() => clearInterval(timer));
    });
  }
}
