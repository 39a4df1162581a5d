// Opens one trace in the built engine, through the thread and the messages that the editor uses, and prints the time
// of each query as JSON. Each is sent once, in the order in which a user might, so first use is what is timed.
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startEngine } from '../../src/client/engineThread';
import { generateQueries } from './queries.mjs';
import { computePercentile } from './statistics.mjs';

const BUCKETS = 1000;
const PING_MS = 5;

const [path, sourceFile] = process.argv.slice(2);
const { peer, stop } = startEngine(resolve('dist/engine.js'), (cause) => {
  throw cause;
});

async function measureMs(action) {
  const startMs = performance.now();
  await action();
  return performance.now() - startMs;
}

/** Also measures the maximum latency of a concurrent request, such as the timeline's. */
async function measureWithPings(action) {
  let isRunning = true;
  let holdMs = 0;
  const running = measureMs(action).finally(() => {
    isRunning = false;
  });
  while (isRunning) {
    holdMs = Math.max(holdMs, await measureMs(() => peer.sendRequest('overview', { bins: 1 })));
    await sleep(PING_MS);
  }
  return { ms: await running, holdMs };
}

/** The fixed lanes and every P or phase lane, at twelve offsets for each zoom from the whole trace down to 10 µs. */
async function measureViewportTimes({ durationNs }) {
  const layout = { by: 'proc', filter: '', toggled: [], pinned: [], hideTracer: true };
  const { fixed, rows } = await peer.sendRequest('lanes', { layout, offset: 0, limit: 100 });
  const lanes = [...fixed, ...rows.filter(({ id }) => /^(proc|phases):/.test(id))].map(({ id }) => id);
  const times = [];
  for (let widthNs = durationNs; widthNs > 1e4; widthNs /= 2) {
    for (let positionIndex = 0; positionIndex < 12; positionIndex++) {
      const fromNs = ((durationNs - widthNs) * positionIndex) / 11;
      const range = { fromNs, toNs: fromNs + widthNs };
      times.push(await measureMs(() => peer.sendRequest('viewport', { range, buckets: BUCKETS, lanes })));
    }
  }
  return { lanes: lanes.length, p95Ms: computePercentile(times, 0.95), maxMs: Math.max(...times) };
}

async function runProbe() {
  const state = await peer.sendRequest('open', { path, options: { indexesTimeline: true } });
  if (state.phase !== 'ready') throw new Error(`${path} did not open: ${JSON.stringify(state)}`);
  const viewport = await measureViewportTimes(state.info);
  const queries = [];
  for await (const [name, action, kind] of generateQueries(peer, state.info, sourceFile)) {
    queries.push({ name, kind, ...(await measureWithPings(action)) });
  }
  console.log(JSON.stringify({ viewport, queries }));
}

runProbe().finally(stop);
