// Synthetic traces, written straight into the model.
import { createAnalysis } from '../../../src/analysis/plugin';
import { Engine } from '../../../src/engine/engine';
import { createHandlers } from '../../../src/engine/handlers';
import { NO_PROC } from '../../../src/model/spans';
import { Trace } from '../../../src/model/trace';
import { GcCost, TrackState } from '../../../src/model/trackState';
import { RUNTIME_PLUGINS } from '../../../src/runtimes';

export function runToCompletion(work) {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** `functionNames` are from the root to the leaf. */
export function internStack({ stacks, frames, strings }, ...functionNames) {
  const file = strings.intern('source');
  return functionNames.reduce((prefix, name) => stacks.push(prefix, frames.intern(strings.intern(name), file, 1)), 0);
}

const STATES = {
  run: [TrackState.Running, GcCost.None, ''],
  assist: [TrackState.Running, GcCost.AssistWork, ''],
  created: [TrackState.Runnable, GcCost.None, 'created'],
  woken: [TrackState.Runnable, GcCost.None, 'woken'],
  lock: [TrackState.Sync, GcCost.None, 'sync'],
  gcWait: [TrackState.GcWait, GcCost.AssistWait, 'assist wait'],
  exit: [TrackState.NotExist, GcCost.None, ''],
};

/** Steps are [time, goroutine, state, P, function], in order of time. A wake-up's P is its waker's. */
export function createScenario(durationNs, steps, { cycles = [], pauses = [], regions = [], procs = 2 } = {}) {
  const trace = new Trace();
  const { strings, frames, stacks, spanAttributes, tracks, spans } = trace;
  const trackOf = new Map();
  for (const [timeNs, id, state, proc = NO_PROC, at = 'main.f'] of steps) {
    if (!trackOf.has(id)) trackOf.set(id, tracks.add(id, strings.intern(`main.group${id % 3}`)));
    const [trackState, cost, reason] = STATES[state];
    const stack = stacks.push(0, frames.intern(strings.intern(at), strings.intern('main.go'), 1));
    const attributesId =
      state === 'exit' ? 0 : spanAttributes.intern(trackState, cost, strings.intern(reason), stack, stack, 0);
    spans.begin(trackOf.get(id), timeNs, attributesId, proc);
  }
  for (const [id, [startNs, endNs]] of cycles.entries()) trace.collections.push({ id, startNs, endNs });
  for (const [startNs, endNs] of pauses) trace.pauses.insert({ startNs, endNs, name: 'GC', isGc: true });
  for (const [id, name, startNs, endNs] of regions) {
    const row = trace.regions.add(startNs, strings.intern(name), 0, trackOf.get(id), -1, 0);
    trace.regions.endNs[row] = endNs;
    tracks.updateRegionDepth(trackOf.get(id), 0);
  }
  trace.procs.add(0, procs);
  for (const key of Object.keys(trace.capabilities)) trace.capabilities[key] = 'complete';
  trace.durationNs = durationNs;
  const analysis = createAnalysis(trace, RUNTIME_PLUGINS);
  analysis.finish();
  return analysis;
}

/** Goroutines 0 to 3 are busy, each on its own P; the others change state so rarely that their spans outlast blocks. */
export function createRandomScenario(seed, count) {
  let state = seed;
  const random = (below) => {
    state = (state * 48271) % 0x7fffffff;
    return state % below;
  };
  const steps = [];
  let nowNs = 0;
  while (steps.length < count) {
    nowNs += random(20);
    const id = random(5000) === 0 ? 4 + random(20) : random(4);
    const name = ['lock', 'gcWait', 'woken', 'run', 'assist'][random(id < 4 ? 5 : 3)];
    steps.push([nowNs, id, name, name === 'run' || name === 'assist' ? id : NO_PROC, `main.f${random(6)}`]);
  }
  return createScenario(nowNs + 10, steps, { procs: 4, pauses: [[500, 520]] });
}

export const getFixturePath = (name) => `test/fixtures/go/${name}.trace`;

/** The engine's requests on a recorded trace. */
export const openFixture = (name, options) => openFile(`go/${name}.trace`, options);

export async function openFile(path, options = {}) {
  const engine = new Engine(() => {});
  const { info } = await engine.open(`test/fixtures/${path}`, options);
  const sendRequest = async (method, params) =>
    createHandlers(engine)[method](params, { isCancellationRequested: false });
  return { engine, info, sendRequest };
}
