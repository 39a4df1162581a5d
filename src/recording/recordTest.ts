/** Records a Go test or benchmark with `go test`. Each run is a new process with its own trace and companions. */
import { closeSync, openSync, statSync, writeSync } from 'node:fs';
import type { Destination } from './destination';
import { buildSelectionFlags, isBenchmark } from './goTests';
import { runProcess } from './process';
import { RecordingError, type RecordingResult } from './result';
import { TestOutputParser } from './testOutput';
import { canOpenTrace } from './traceCheck';

export interface TestOptions {
  /** The package's directory. */
  directory: string;
  /** As `go test -v` prints it. */
  name: string;
  goPath: string;
  /** They follow ours, so that they take precedence and `-args` works. */
  flags?: string[];
  env?: Record<string, string>;
  gogc?: number | 'off';
  /** GOMEMLIMIT. */
  memoryLimitBytes?: number;
}

export interface TestObserver {
  signal: AbortSignal;
  /** Receives each line that `go test` prints. */
  onLine(line: string): void;
}

class TestRecorder {
  private readonly gcEnv: Record<string, string> = {};

  constructor(
    private readonly options: TestOptions,
    private readonly destination: Destination,
    private readonly observer: TestObserver,
  ) {
    if (options.gogc !== undefined) this.gcEnv.GOGC = String(options.gogc === 'off' ? 'off' : Math.round(options.gogc));
    if (options.memoryLimitBytes !== undefined) this.gcEnv.GOMEMLIMIT = String(Math.round(options.memoryLimitBytes));
  }

  async record(): Promise<RecordingResult> {
    const { destination, observer } = this;
    const { name, directory } = this.options;
    if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
      throw new RecordingError('test-not-run', `The package directory ${directory} does not exist.`);
    // The compiler is a Go program too, so it runs first, without the GC settings.
    if (!(await this.runGoTest(['-c'], {}, observer.onLine)))
      throw this.createFailure(`${name} was not recorded: its package does not build.`);

    let passedCount = 0;
    while (passedCount < destination.runCount && (await this.recordRun(passedCount))) passedCount++;
    const commit = async (runCount: number, warnings: string[]): Promise<RecordingResult> => ({
      path: destination.path,
      tracePaths: await destination.commit(runCount),
      isComplete: passedCount > 0,
      warnings,
    });
    if (passedCount === destination.runCount) return commit(passedCount, []);

    const ending = observer.signal.aborted ? 'was cancelled' : 'failed';
    // A partial run would distort the medians of the complete ones.
    if (passedCount > 0) {
      const run = `Run ${passedCount + 1} of ${destination.runCount}`;
      return commit(passedCount, [`${run} of ${name} ${ending}. Only the runs before it are kept.`]);
    }
    if (!(await canOpenTrace(destination.getStagedPath('trace'))))
      throw this.createFailure(`${name} failed before it wrote a readable trace.`);
    return commit(1, [`${name} ${ending}. The trace holds only the part of the run that was written until then.`]);
  }

  /** Returns whether the test passed. Throws if it did not run. */
  private async recordRun(runIndex: number): Promise<boolean> {
    const { destination } = this;
    const { name } = this.options;
    const parser = new TestOutputParser(name);
    const heapPath = destination.getStagedPath('heapProfile', runIndex);
    const tracePath = destination.getStagedPath('trace', runIndex);
    const flags = [...buildSelectionFlags(name), '-v', `-trace=${tracePath}`, `-memprofile=${heapPath}`];
    const outputFd = openSync(destination.getStagedPath('benchmarkOutput', runIndex), 'w');
    const hasPassed = await this.runGoTest(flags, this.gcEnv, (line) => {
      parser.addLine(line);
      if (isBenchmark(name)) writeSync(outputFd, `${line}\n`);
      this.observer.onLine(line);
    }).finally(() => closeSync(outputFd));
    if (!parser.hasBenchmarkResult) await destination.discardStaged('benchmarkOutput', runIndex);
    if (!statSync(heapPath, { throwIfNoEntry: false })?.size) await destination.discardStaged('heapProfile', runIndex);
    if (!hasPassed) return false;

    const status = parser.getStatus();
    if (status === 'skipped') throw new RecordingError('test-not-run', `${name} was skipped, so nothing was recorded.`);
    if (status === 'not-found') {
      throw new RecordingError(
        'test-not-run',
        `go test did not run ${name}, so nothing was recorded. Check the name, and whether its file needs a build tag (-tags).`,
      );
    }
    if (!statSync(tracePath, { throwIfNoEntry: false })?.size)
      throw new RecordingError('test-failed', `${name} wrote no trace. Another -trace flag or tracer may be in use.`);
    return true;
  }

  private runGoTest(flags: string[], gcEnv: Record<string, string>, onLine: (line: string) => void): Promise<boolean> {
    const { goPath, directory, env, flags: userFlags = [] } = this.options;
    // Without -o, a profiled test leaves its binary in the package directory.
    const args = ['test', '.', `-o=${this.destination.getStagedPath('testBinary')}`, ...flags, ...userFlags];
    const options = { cwd: directory, env: { ...process.env, ...env, ...gcEnv }, signal: this.observer.signal, onLine };
    return runProcess(goPath, args, options).catch((cause: NodeJS.ErrnoException) => {
      if (!cause.syscall?.startsWith('spawn')) throw cause;
      throw new RecordingError('go-not-found', `Could not run "${goPath}". Is Go installed?`, { cause });
    });
  }

  private createFailure(message: string): RecordingError {
    return this.observer.signal.aborted
      ? new RecordingError('cancelled', `The recording of ${this.options.name} was cancelled, and left no trace.`)
      : new RecordingError('test-failed', message);
  }
}

/** Runs the test `destination.runCount` times, and releases `destination`. */
export function recordTest(
  options: TestOptions,
  destination: Destination,
  observer: TestObserver,
): Promise<RecordingResult> {
  return new TestRecorder(options, destination, observer).record().finally(() => destination.release());
}
