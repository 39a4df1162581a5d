/** The entry point of the detached process that job.ts starts. */
import { existsSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { Destination } from './destination';
import { JOB_FILES, type JobOutcome, type JobRequest, POLL_INTERVAL_MS } from './job';
import { recordTest } from './recordTest';
import { renameWithRetry } from './rename';
import { RecordingError } from './result';

async function runJob({ jobDirectory, destinationPath, runCount, options }: JobRequest): Promise<void> {
  const abort = new AbortController();
  const cancelPath = join(jobDirectory, JOB_FILES.cancel);
  setInterval(() => existsSync(cancelPath) && abort.abort(), POLL_INTERVAL_MS).unref();
  process.on('SIGTERM', () => abort.abort());
  const observer = { signal: abort.signal, onLine: (line: string) => writeSync(process.stdout.fd, `${line}\n`) };
  const outcome: JobOutcome = await recordTest(options, new Destination(destinationPath, runCount), observer).then(
    (result) => ({ result }),
    (error) => ({
      error: { code: error instanceof RecordingError ? error.code : 'test-failed', message: error.message },
    }),
  );
  const outcomePath = join(jobDirectory, JOB_FILES.outcome);
  writeFileSync(`${outcomePath}.partial`, JSON.stringify(outcome));
  await renameWithRetry(`${outcomePath}.partial`, outcomePath);
}

// The test must not inherit it.
delete process.env.ELECTRON_RUN_AS_NODE;
void json(process.stdin).then((request) => runJob(request as JobRequest));
