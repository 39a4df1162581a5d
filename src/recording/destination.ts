/**
 * A recording is written into a staging directory beside its destination, and moved there once it is known to be
 * usable. The staging directory also reserves the name, so no file is ever overwritten.
 */
import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { COMPANION_SUFFIXES, getRecordingStem, RUNS_SUFFIX } from '../text/recordingNames';
import { renameWithRetry } from './rename';
import { RecordingError } from './result';

/** Windows refuses to delete a file that another process, such as a virus scanner, has open. */
const REMOVE_OPTIONS = { recursive: true, force: true, maxRetries: 5 };

type StagedFile = 'trace' | 'testBinary' | keyof typeof COMPANION_SUFFIXES;

const DIRECTORY_ERRORS: Record<string, string> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
  EEXIST: 'a file has that name',
  ENOTDIR: 'a part of that path is a file',
  ENOENT: 'it cannot be created',
};

function formatLocalTimestamp(now: Date): string {
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
}

export class Destination {
  readonly stagingDirectory: string;

  /** `path` is the trace if `runCount` is 1, else the directory of runs. */
  constructor(
    readonly path: string,
    readonly runCount = 1,
  ) {
    this.stagingDirectory = `${path}.partial`;
  }

  /** Reserves a new name in `directory`, made of `subject` and the time. */
  static async reserveIn(directory: string, subject: string, runCount = 1, now = new Date()): Promise<Destination> {
    const stem = `${subject.replace(/[^\p{L}\p{N}_.-]+/gu, '-').slice(0, 60)}-${formatLocalTimestamp(now)}`;
    for (let attempt = 1; ; attempt++) {
      const name = `${stem}${attempt > 1 ? `-${attempt}` : ''}${runCount > 1 ? RUNS_SUFFIX : '.trace'}`;
      const destination = new Destination(resolve(directory, name), runCount);
      if (await destination.tryReserve()) return destination;
    }
  }

  /** Reserves exactly `path`. */
  static async reserve(path: string, runCount = 1): Promise<Destination> {
    const destination = new Destination(resolve(path), runCount);
    if (await destination.tryReserve()) return destination;
    const existingPath = destination.findExistingPath() ?? destination.stagingDirectory;
    throw new RecordingError('invalid-destination', `${existingPath} exists, and is never overwritten.`);
  }

  getStagedPath(file: StagedFile, runIndex = 0): string {
    return join(this.stagingDirectory, `${file}-${runIndex}`);
  }

  /** Moves the first `runCount` runs and their companions to the destination. Returns the paths of the traces. */
  async commit(runCount = 1): Promise<string[]> {
    if (this.runCount > 1) await mkdir(this.path);
    const tracePaths: string[] = [];
    for (let runIndex = 0; runIndex < runCount; runIndex++) {
      const tracePath = this.runCount > 1 ? join(this.path, `run-${runIndex + 1}.trace`) : this.path;
      for (const [file, suffix] of Object.entries(COMPANION_SUFFIXES)) {
        const stagedPath = this.getStagedPath(file as StagedFile, runIndex);
        if (existsSync(stagedPath)) await renameWithRetry(stagedPath, getRecordingStem(tracePath) + suffix);
      }
      // Last, so that whoever sees the trace also sees its companions.
      await renameWithRetry(this.getStagedPath('trace', runIndex), tracePath);
      tracePaths.push(tracePath);
    }
    return tracePaths;
  }

  discardStaged(file: StagedFile, runIndex = 0): Promise<void> {
    return rm(this.getStagedPath(file, runIndex), REMOVE_OPTIONS);
  }

  /** Deletes whatever was not committed. */
  release(): Promise<void> {
    return rm(this.stagingDirectory, REMOVE_OPTIONS);
  }

  /** A leftover companion counts, since it would be attached to the new trace. */
  private findExistingPath(): string | undefined {
    const companionPaths = Object.values(COMPANION_SUFFIXES).map((suffix) => getRecordingStem(this.path) + suffix);
    return [this.path, ...(this.runCount > 1 ? [] : companionPaths)].find((path) => existsSync(path));
  }

  private async tryReserve(): Promise<boolean> {
    if (this.findExistingPath()) return false;
    const directory = dirname(this.path);
    try {
      await mkdir(directory, { recursive: true });
      // The result is undefined if the directory exists.
      return (await mkdir(this.stagingDirectory, { recursive: true })) !== undefined;
    } catch (cause) {
      const { code = '', message } = cause as NodeJS.ErrnoException;
      const reason = DIRECTORY_ERRORS[code] ?? message;
      throw new RecordingError('invalid-destination', `Cannot save recordings in ${directory}: ${reason}.`, { cause });
    }
  }
}
