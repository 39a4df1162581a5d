// Measures how often the default gate at 20% fails unchanged code, and how often it detects 50% more allocation.
// `node test/bench/gate.mjs ROUNDS` adds that many recordings, then compares every ordered pair of all that there are.
// Run it once on an idle machine and once on a loaded one.
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { gateDirectory, recordRounds } from './gateRecordings.mjs';
import { benchDirectory } from './inputs.mjs';

const THRESHOLD = 0.2;
/** A recording is quiet if other processes used less than this fraction of the CPUs, just before and just after it. */
const MAX_QUIET_FRACTION = 0.25;

await recordRounds(Number(process.argv[2] ?? 0));
const outfile = join(benchDirectory, 'client.cjs');
buildSync({ entryPoints: ['src/engine/client.ts'], bundle: true, platform: 'node', outfile });
// A large trace is decoded on a thread, whose script must be beside the client.
copyFileSync('dist/go-decoder.js', join(benchDirectory, 'go-decoder.js'));
const { createEngineClient } = (await import(pathToFileURL(outfile))).default;

async function openRecording({ path }) {
  const { sendRequest } = createEngineClient();
  const { phase, message } = await sendRequest('open', { path, options: {} });
  if (phase !== 'ready') throw new Error(`Could not open ${path}: ${message}`);
  return sendRequest;
}

const recordings = [];
for (const name of readdirSync(gateDirectory).filter((file) => file.endsWith('.json'))) {
  const recording = JSON.parse(readFileSync(join(gateDirectory, name), 'utf8'));
  recording.path = join(gateDirectory, name.replace(/json$/, 'trace'));
  recording.isQuiet = Math.max(...recording.busyFractions) < MAX_QUIET_FRACTION;
  if (recording.variant === 'unchanged')
    recording.snapshot = await (await openRecording(recording))('snapshot', { name });
  recordings.push(recording);
}

const pairs = [];
for (const after of recordings) {
  const sendRequest = await openRecording(after);
  for (const before of recordings.filter((other) => other.snapshot && other.name === after.name && other !== after)) {
    await sendRequest('compareWith', { baseline: { before: [before.snapshot] } });
    const report = await sendRequest('comparison', { threshold: THRESHOLD });
    const load = ['both loaded', 'one loaded', 'both quiet'][before.isQuiet + after.isQuiet];
    pairs.push({ name: after.name, isChanged: !after.snapshot, load, ...report });
  }
}

const formatRate = (group, test) => `${group.filter(test).length} of ${group.length}`;
const hasFailed = ({ regressions }) => regressions.length > 0;
console.log(
  '| Pairs | Unchanged: gate fails | Unchanged: a verdict of change | +50%: gate fails |\n| --- | --- | --- | --- |',
);
for (const key of ['name', 'load']) {
  for (const [title, group] of Map.groupBy(pairs, (pair) => pair[key])) {
    const { false: unchanged = [], true: changed = [] } = Object.groupBy(group, ({ isChanged }) => isChanged);
    const falseVerdicts = formatRate(unchanged, ({ verdict }) => verdict.outcome !== 'no-clear-change');
    console.log(
      `| ${title} | ${formatRate(unchanged, hasFailed)} | ${falseVerdicts} | ${formatRate(changed, hasFailed)} |`,
    );
  }
}
const loadAverages = recordings.map(({ loadAverage }) => loadAverage);
const loadRange = `${Math.min(...loadAverages).toFixed(1)} to ${Math.max(...loadAverages).toFixed(1)}`;
console.log(`\nQuiet recordings: ${formatRate(recordings, ({ isQuiet }) => isQuiet)}. Load average: ${loadRange}.`);
const unchangedMetrics = pairs.filter(({ isChanged }) => !isChanged).flatMap(({ metrics }) => metrics);
console.log('\nThe largest ratio between two runs of unchanged code:');
for (const [id, metrics] of Map.groupBy(unchangedMetrics, (metric) => metric.id))
  console.log(`${id}: ${Math.max(...metrics.map(({ change }) => 1 + change)).toFixed(2)}`);
