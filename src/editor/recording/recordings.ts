import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { commands, type Memento, Uri, ViewColumn, window, workspace } from 'vscode';
import { Destination } from '../../recording/destination';
import { RecordingError, type RecordingResult } from '../../recording/result';
import { RUNS_SUFFIX } from '../../text/recordingNames';
import { compareWith } from '../compare';
import { runWithErrorReporting, showInformation, showWarning } from '../messages';
import { getSetting } from '../settings';
import type { TraceEditors } from '../traceEditors';

export interface ShowOptions {
  /** Identifies the test or server, to find its previous recording. */
  subjectKey: string;
  /** Compares with this trace at once. The new recording then does not become the subject's last one. */
  baselinePath?: string;
}

/** What recording a test and recording a server have in common. */
export class Recordings {
  constructor(
    readonly editors: TraceEditors,
    readonly workspaceState: Memento,
  ) {}

  /** Returns whether the workspace is trusted, and tells the user if it is not. */
  async checkTrust(): Promise<boolean> {
    if (workspace.isTrusted) return true;
    if (await showWarning('Recording needs a trusted workspace.', 'Manage workspace trust')) {
      await commands.executeCommand('workbench.trust.manage');
    }
    return false;
  }

  /** Reserves a name under the workspace folder that holds `near`. */
  async reserveDestination(subject: string, runCount: number, near?: Uri): Promise<Destination> {
    const root = (near && workspace.getWorkspaceFolder(near)) ?? workspace.workspaceFolders?.[0];
    const configured = getSetting('recordingsFolder', root).replace(/^~(?=$|[\\/])/, homedir());
    try {
      return await Destination.reserveIn(resolve(root?.uri.fsPath ?? homedir(), configured), subject, runCount);
    } catch (cause) {
      if (!(cause instanceof RecordingError)) throw cause;
      throw new Error(`${cause.message} Change the setting gcLens.recordingsFolder.`, { cause });
    }
  }

  /** Opens a finished recording, and offers to compare it with the subject's last one. */
  async showResult(result: RecordingResult, { subjectKey, baselinePath }: ShowOptions): Promise<void> {
    const [path] = result.tracePaths;
    for (const warning of result.warnings) void showWarning(warning);
    const column = this.editors.active?.panel.viewColumn ?? (window.activeTextEditor && ViewColumn.Beside);
    const { uri } = await this.editors.open(Uri.file(path), column);
    // A partial run did less work, so it would look like an improvement.
    if (!result.isComplete) return;
    const compare = async (beforePath: string): Promise<void> =>
      compareWith(this.editors, await this.editors.open(uri), Uri.file(beforePath));
    if (baselinePath) return compare(baselinePath);

    const key = `lastRecording:${subjectKey}`;
    const previous = this.workspaceState.get<string>(key);
    await this.workspaceState.update(key, path);
    if (!previous || !existsSync(previous)) return;
    const previousName = basename(dirname(previous).endsWith(RUNS_SUFFIX) ? dirname(previous) : previous);
    void runWithErrorReporting(async () => {
      if (await showInformation(`Compare this recording with the last one, ${previousName}?`, 'Compare'))
        await compare(previous);
    });
  }
}
