/**
 * Runs `recordTest` in a detached process that outlives its parent, as the editor needs for a window reload. The two
 * communicate through files in a job directory, so a new parent can resume waiting.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, createReadStream, existsSync, openSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { setTimeout as sleep } from 'node:timers/promises';
import { Destination } from './destination';
import type { TestOptions } from './recordTest';
import { RecordingError, type RecordingErrorCode, type RecordingResult } from './result';

export const POLL_INTERVAL_MS = 100;
/** How long a job may take to exit after it has written its outcome. */
const EXIT_TIMEOUT_MS = 2000;
export const JOB_FILES = { output: 'output.log', outcome: 'outcome.json', cancel: 'cancel' };

/** Plain JSON, so that it can be persisted. */
export interface TestJob {
  jobDirectory: string;
  pid: number;
  destinationPath: string;
}

/** Sent on standard input, since `options.env` may hold secrets. */
export interface JobRequest {
  jobDirectory: string;
  destinationPath: string;
  runCount: number;
  options: TestOptions;
}

export type JobOutcome = { result: RecordingResult } | { error: { code: RecordingErrorCode; message: string } };

/** `scriptPath` is the bundle of jobMain.ts. */
export async function startTestJob(
  scriptPath: string,
  jobsDirectory: string,
  options: TestOptions,
  { path: destinationPath, runCount }: Destination,
): Promise<TestJob> {
  await mkdir(jobsDirectory, { recursive: true });
  const jobDirectory = await mkdtemp(join(jobsDirectory, 'job-'));
  const outputFd = openSync(join(jobDirectory, JOB_FILES.output), 'a');
  const child = spawn(process.execPath, [scriptPath], {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', outputFd, outputFd],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  closeSync(outputFd);
  await once(child, 'spawn');
  child.stdin?.end(JSON.stringify({ jobDirectory, destinationPath, runCount, options } satisfies JobRequest));
  child.unref();
  return { jobDirectory, pid: child.pid as number, destinationPath };
}

export function cancelTestJob({ jobDirectory }: TestJob): Promise<void> {
  return writeFile(join(jobDirectory, JOB_FILES.cancel), '');
}

function isProcessAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Bounded, since after a window reload `pid` can belong to a zombie or to another process. */
async function waitForExit(pid: number): Promise<void> {
  const deadlineMs = Date.now() + EXIT_TIMEOUT_MS;
  while (isProcessAlive(pid) && Date.now() < deadlineMs) await sleep(POLL_INTERVAL_MS);
}

/** Passes all of the job's output to `onOutput`, then deletes the job directory and returns the result. */
export async function waitForTestJob(job: TestJob, onOutput: (text: string) => void): Promise<RecordingResult> {
  const [outputPath, outcomePath] = [JOB_FILES.output, JOB_FILES.outcome].map((name) => join(job.jobDirectory, name));
  const decoder = new StringDecoder();
  let offset = 0;
  for (let isRunning = true; isRunning && existsSync(outputPath);) {
    await sleep(POLL_INTERVAL_MS);
    isRunning = isProcessAlive(job.pid) && !existsSync(outcomePath);
    for await (const chunk of createReadStream(outputPath, { start: offset })) {
      offset += chunk.length;
      onOutput(decoder.write(chunk));
    }
  }
  const outcome: JobOutcome = existsSync(outcomePath)
    ? JSON.parse(await readFile(outcomePath, 'utf8'))
    : { error: { code: 'test-failed', message: 'The recorder process ended before the test did, and left no trace.' } };
  // The job has its output file open until it exits. A directory that cannot be deleted must not lose the result.
  await waitForExit(job.pid);
  await rm(job.jobDirectory, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
  if ('result' in outcome) return outcome.result;
  await new Destination(job.destinationPath).release();
  throw new RecordingError(outcome.error.code, outcome.error.message);
}
