// Usage: npm run fuzz -- [READER...] [--minutes N] [--seed N]
// A failure is a crash, an error other than a rejection, or a case over the time or memory cap. Its file is kept.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';

const CASE_MS = 10_000;
const MEMORY_MB = 1024;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { minutes: { type: 'string', default: '10' }, seed: { type: 'string', default: '1' } },
});
const directory = mkdtempSync(join(tmpdir(), 'gc-lens-fuzz-'));
const entryPoints = ['test/fuzz/cases.ts', 'test/fuzz/readers.ts'];
await build({ entryPoints, bundle: true, platform: 'node', outdir: directory, logLevel: 'error' });
const { READERS } = createRequire(import.meta.url)(join(directory, 'readers.js'));

/** Runs cases until the deadline or a failure. */
async function runFrom(reader, tally, deadlineMs) {
  const path = join(directory, 'case');
  const options = { execArgv: [`--max-old-space-size=${MEMORY_MB}`], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] };
  const child = fork(join(directory, 'cases.js'), [reader, path, tally.seed + 1], options);
  let fault = '';
  let isOver = false;
  const stop = (why) => {
    fault += why;
    child.kill('SIGKILL');
  };
  const watchdog = setTimeout(() => stop('over the time cap'), CASE_MS);
  child.stderr.on('data', (text) => {
    fault += text;
  });
  child.on('message', ({ seed, phase, rssBytes }) => {
    watchdog.refresh();
    if (seed) tally.seed = seed;
    else tally[phase]++;
    if (rssBytes > MEMORY_MB * 2 ** 20) stop('over the memory cap');
    isOver ||= Date.now() > deadlineMs;
    if (isOver) stop('');
  });
  await once(child, 'close');
  clearTimeout(watchdog);
  if (isOver && !fault) return;
  tally.failures++;
  const kept = join(directory, `${reader}-${tally.seed}`);
  copyFileSync(path, kept);
  console.log(`${kept}: ${fault.match(/^\w*Error.*(\n.*){0,3}/m)?.[0] ?? fault}`);
}

for (const reader of positionals.length > 0 ? positionals : Object.keys(READERS)) {
  const tally = { seed: Number(values.seed) - 1, ready: 0, rejected: 0, failures: 0 };
  const deadlineMs = Date.now() + Number(values.minutes) * 60_000;
  while (Date.now() < deadlineMs && tally.failures < 10) await runFrom(reader, tally, deadlineMs);
  console.log(`${reader}: ${tally.ready} opened, ${tally.rejected} rejected, ${tally.failures} failures`);
  if (tally.failures > 0) process.exitCode = 1;
}
