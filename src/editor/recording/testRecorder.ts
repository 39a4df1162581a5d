import { dirname, join } from 'node:path';
import { type Disposable, type ExtensionContext, ProgressLocation, Uri, window, workspace } from 'vscode';
import type { GcSettings } from '../../api/tuning';
import { cancelTestJob, startTestJob, type TestJob, waitForTestJob } from '../../recording/job';
import type { TestOptions } from '../../recording/recordTest';
import { RecordingError, type RecordingResult } from '../../recording/result';
import { escapeLinks, showInformation, showWarning } from '../messages';
import { getSetting } from '../settings';
import type { TestReference } from './recordedTests';
import type { Recordings } from './recordings';

const PENDING_KEY = 'pendingTestRecording';

interface PendingRecording {
  job: TestJob;
  test: TestReference;
  baselinePath?: string;
}

function getSubjectKey({ directory, name }: TestReference): string {
  return `${directory}#${name}`;
}

/** Includes the Go extension's build tags and test environment, so that a test that runs there runs here. */
function getTestOptions(test: TestReference): TestOptions {
  const scope = Uri.file(test.directory);
  const go = workspace.getConfiguration('go', scope);
  const tags = go.get<string | null>('testTags') ?? go.get<string>('buildTags');
  return {
    ...test,
    goPath: getSetting('goPath'),
    flags: [...(tags ? [`-tags=${tags}`] : []), ...getSetting('goTestFlags', scope)],
    env: { ...go.get('toolsEnvVars', {}), ...go.get('testEnvVars', {}) },
  };
}

/** Records one test at a time, since two would disturb each other's timing. */
export class TestRecorder implements Disposable {
  private readonly output = window.createOutputChannel('GC Lens: go test');
  private activeTest?: TestReference;

  constructor(
    private readonly context: ExtensionContext,
    private readonly recordings: Recordings,
  ) {}

  recordTest(file: Uri, name: string): Promise<void> {
    return this.start({ directory: dirname(file.fsPath), name }, {});
  }

  /** Records the test behind the trace again with other GC settings, and compares the two. */
  async rerunWithSettings(trace: Uri, { gogc, memoryLimitBytes }: GcSettings): Promise<void> {
    const test = this.recordings.editors.recordedTests.find(trace.fsPath);
    if (!test) throw new Error('Only a trace that was recorded with a Trace lens in this workspace can be rerun.');
    await this.start(test, { gogc, memoryLimitBytes: memoryLimitBytes ?? undefined }, trace.fsPath);
  }

  /** Waits for a recording that was in progress when the window reloaded. */
  async resume(): Promise<void> {
    const pending = this.context.workspaceState.get<PendingRecording>(PENDING_KEY);
    if (pending) await this.runExclusively(pending.test, async () => pending);
  }

  dispose(): void {
    this.output.dispose();
  }

  private async start(
    test: TestReference,
    settings: { gogc?: GcSettings['gogc']; memoryLimitBytes?: number },
    baselinePath?: string,
  ): Promise<void> {
    if (!(await this.recordings.checkTrust())) return;
    await this.runExclusively(test, async () => {
      const scope = Uri.file(test.directory);
      const runCount = Math.max(1, Math.floor(getSetting('testRuns', scope)) || 1);
      const destination = await this.recordings.reserveDestination(test.name, runCount, scope);
      const scriptPath = this.context.asAbsolutePath('dist/recorder.js');
      const jobsDirectory = join(this.context.globalStorageUri.fsPath, 'jobs');
      const options = { ...getTestOptions(test), ...settings };
      const job = await startTestJob(scriptPath, jobsDirectory, options, destination).catch(async (error) => {
        await destination.release();
        throw error;
      });
      const pending = { job, test, baselinePath };
      await this.context.workspaceState.update(PENDING_KEY, pending);
      return pending;
    });
  }

  private async runExclusively(test: TestReference, getPending: () => Promise<PendingRecording>): Promise<void> {
    if (this.activeTest) {
      // The second click of a double click needs no message.
      if (getSubjectKey(this.activeTest) !== getSubjectKey(test))
        void showInformation(`${this.activeTest.name} is still being recorded. Wait for it, or cancel it.`);
      return;
    }
    this.activeTest = test;
    let pending: PendingRecording;
    let result: RecordingResult;
    try {
      pending = await getPending();
      result = await this.waitWithProgress(pending);
    } catch (error) {
      return this.reportFailure(error);
    } finally {
      await this.context.workspaceState.update(PENDING_KEY, undefined);
      this.activeTest = undefined;
    }
    if (result.warnings.length > 0) this.output.show(true);
    await this.recordings.editors.recordedTests.add(
      result.tracePaths.map((path) => Uri.file(path).fsPath),
      test,
    );
    await this.recordings.showResult(result, { subjectKey: getSubjectKey(test), baselinePath: pending.baselinePath });
  }

  private waitWithProgress({ job, test }: PendingRecording): Thenable<RecordingResult> {
    this.output.clear();
    const title = escapeLinks(`Recording ${test.name}`);
    return window.withProgress({ location: ProgressLocation.Notification, title, cancellable: true }, (_, token) => {
      token.onCancellationRequested(() => cancelTestJob(job));
      return waitForTestJob(job, (text) => this.output.append(text));
    });
  }

  private reportFailure(error: unknown): void {
    if (!(error instanceof RecordingError)) throw error;
    if (error.code === 'go-not-found') throw new Error(`${error.message} Give its path in the setting gcLens.goPath.`);
    if (error.code === 'cancelled') return void showInformation(error.message);
    this.output.show(true);
    void showWarning(error.message);
  }
}
