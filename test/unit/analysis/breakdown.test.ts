import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { getTrackIndex } from '../../../src/analysis/indexes/trackIndex';
import { Breakdown } from '../../../src/analysis/latency/breakdown';
import { BreakdownTree } from '../../../src/analysis/latency/breakdownTree';
import { findLargestSegment } from '../../../src/analysis/latency/page';
import { ColorCategory } from '../../../src/api/colorCategory';
import { NONE } from '../../../src/model/table';
import { GcCost, TrackState } from '../../../src/model/trackState';
import { listPauses } from '../formats/load';
import { createScenario, internStack, runToCompletion } from './scenario';

const GOROUTINE_COUNT = 5;
const PAUSED = 'paused';

function buildBreakdown(trace, intervals) {
  const breakdown = new Breakdown(trace, runToCompletion(getTrackIndex(trace)));
  for (const interval of intervals) breakdown.add(interval);
  return runToCompletion(breakdown.resolve());
}

function sumByKey(entries) {
  const totals = {};
  for (const [key, ns] of entries) totals[key] = (totals[key] ?? 0) + ns;
  return totals;
}

/** The GC's time by stack, and the time in its pauses. */
function sumGcSamples(samples) {
  return sumByKey(
    samples.map(({ colorCategory, stack, value }) => [colorCategory === ColorCategory.GcPause ? PAUSED : stack, value]),
  );
}

/** The reference: follows the wakers of one track in one nanosecond. Returns the key of its GC cost, if it has one. */
function findGcCost(trace, track, timeNs, lastWakeUp = Infinity) {
  const { spans, spanAttributes, tracks } = trace;
  let span = tracks.firstSpan[track];
  while (spans.endNs(span) <= timeNs) span = spans.next(span);
  if (spans.startNs(span) > timeNs) return undefined;
  const [attributesId, state, wakeUp] = [spans.attributesId[span], spans.trackState(span), spans.next(span)];
  const isIndirect = lastWakeUp !== Infinity;
  if (spanAttributes.gcCost[attributesId] !== GcCost.None)
    return { key: spanAttributes.gcStack[attributesId], isIndirect };
  if (state === TrackState.Running || state === TrackState.Runnable)
    return listPauses(trace).some(({ startNs, endNs }) => startNs <= timeNs && timeNs < endNs)
      ? { key: PAUSED, isIndirect }
      : undefined;
  if (state !== TrackState.Sync || wakeUp === NONE || wakeUp >= lastWakeUp || spans.findWaker(wakeUp) === NONE)
    return undefined;
  return findGcCost(trace, spans.track[spans.findWaker(wakeUp)], timeNs, wakeUp);
}

/** A goroutine mostly cycles through running, waiting and waking, on its own P. Any goroutine may be its waker. */
function createRandomTrace(transitions) {
  const cycle = ['run', 'lock', 'woken'];
  const positions = new Array(GOROUTINE_COUNT).fill(0);
  let nowNs = 0;
  const steps = transitions.map(([elapsedNs, id, waker, otherState], index) => {
    nowNs += elapsedNs;
    const state = otherState ?? cycle[positions[id]++ % cycle.length];
    return [nowNs, id, state, state === 'woken' ? waker : id, `main.f${index % 4}`];
  });
  const pauses = Array.from({ length: nowNs >> 4 }, (_, index) => [16 * index, 16 * index + 5]);
  return createScenario(nowNs + 5, steps, { pauses, procs: GOROUTINE_COUNT }).trace;
}

test('a breakdown equals following each nanosecond of each interval by itself', async () => {
  const goroutine = fc.nat(GOROUTINE_COUNT - 1);
  const otherState = fc.constantFrom('assist', 'gcWait', 'lock', 'exit', ...new Array(12).fill(undefined));
  const transitions = fc.array(fc.tuple(fc.nat(3), goroutine, goroutine, otherState), {
    minLength: 1,
    maxLength: 900,
    size: 'max',
  });
  const intervals = fc.array(fc.tuple(goroutine, fc.nat(100), fc.nat(100)), { maxLength: 12, size: 'max' });
  let indirectRunCount = 0;
  const check = (transitionList, percentages) => {
    const trace = createRandomTrace(transitionList);
    const trackIntervals = percentages.map(([id, ...bounds]) => {
      const [fromNs, toNs] = bounds
        .map((percent) => Math.floor((trace.durationNs * percent) / 100))
        .sort((a, b) => a - b);
      return { track: id % trace.tracks.count, fromNs, toNs };
    });
    const costs = trackIntervals.flatMap(({ track, fromNs, toNs }) =>
      Array.from({ length: toNs - fromNs }, (_, offsetNs) => findGcCost(trace, track, fromNs + offsetNs)),
    );
    const sumCosts = (isIndirect) =>
      sumByKey(costs.filter((cost) => cost?.isIndirect === isIndirect).map(({ key }) => [key, 1]));
    const breakdown = buildBreakdown(trace, trackIntervals);
    expect(sumGcSamples(breakdown.listIndirectGcSamples())).toEqual(sumCosts(true));
    expect(sumGcSamples(breakdown.listDirectGcSamples())).toEqual(sumCosts(false));
    expect(breakdown.listSamples().reduce((ns, { value }) => ns + value, 0)).toBe(costs.length);
    if (breakdown.indirectGcNs > 0) indirectRunCount++;
  };
  await fc.assert(fc.property(transitions, intervals, check), { seed: 19, numRuns: 150 });
  expect(indirectRunCount).toBeGreaterThan(100);
});

test('each wake-up of a queue on one mutex is followed once', () => {
  const waiterCount = 500;
  const ids = Array.from({ length: waiterCount }, (_, index) => index + 1);
  const handOvers = ids.flatMap((id) => [
    [1000 + id, id, 'woken', 0],
    [1000 + id, id - 1, 'exit'],
    [1000 + id, id, 'run', 0],
  ]);
  const { trace } = createScenario(2000, [[0, 0, 'assist', 0], ...ids.map((id) => [id, id, 'lock']), ...handOvers]);
  const findWaker = vi.spyOn(trace.spans, 'findWaker');
  const breakdown = buildBreakdown(
    trace,
    ids.map((id) => ({ track: id, fromNs: id, toNs: 1000 + id })),
  );
  expect(breakdown.indirectGcNs).toBe(ids.reduce((ns, id) => ns + 1001 - id, 0));
  expect(findWaker).toHaveBeenCalledTimes(waiterCount);
});

test('the tree gives the breakdown of a plain walk, and visits few of the spans', async () => {
  const states = ['run', 'assist', 'lock', 'woken', 'gcWait', 'woken', 'run'];
  const transitions = Array.from({ length: 20_000 }, (_, index) => [index % 3, 0, 0, states[index % states.length]]);
  const trace = createRandomTrace(transitions);
  const index = runToCompletion(getTrackIndex(trace));
  const tree = new BreakdownTree(trace, index);
  const sumSamples = (breakdown) =>
    sumByKey(breakdown.listSamples().map(({ category, stack, value }) => [`${category} ${stack}`, value]));
  const buildFromTree = (interval) => {
    const breakdown = new Breakdown(trace, index, false);
    tree.addInterval(breakdown, interval);
    return breakdown.resolveSync();
  };
  const timeNs = fc.nat(trace.durationNs);
  const check = (aNs, bNs) => {
    const interval = { track: 0, fromNs: Math.min(aNs, bNs), toNs: Math.max(aNs, bNs) };
    const breakdown = buildFromTree(interval);
    expect(breakdown.totalNs).toBe(interval.toNs - interval.fromNs);
    expect(sumSamples(breakdown)).toEqual(sumSamples(buildBreakdown(trace, [interval])));
  };
  await fc.assert(fc.property(timeNs, timeNs, check), { seed: 23, numRuns: 60, examples: [[0, trace.durationNs]] });

  const endNs = vi.spyOn(trace.spans, 'endNs');
  buildFromTree({ track: 0, fromNs: 10, toNs: trace.durationNs - 10 });
  expect(endNs.mock.calls.length).toBeLessThan(trace.spans.count / 10);
});

test.each([
  [
    ['main.fetch', 'net/http.Get', 'runtime.selectgo'],
    ', mostly at main.fetch (source:1), in its call of net/http.Get',
  ],
  [['main.fetch', 'runtime.chanrecv1'], ', mostly at main.fetch (source:1)'],
])('a wait on a channel in %j is located as "%s"', (functionNames, expected) => {
  const { trace } = createScenario(100, [[0, 0, 'lock']]);
  trace.spanAttributes.stack[trace.spans.attributesId[0]] = internStack(trace, ...functionNames);
  const breakdown = buildBreakdown(trace, [{ track: 0, fromNs: 0, toNs: 100 }]);
  expect(findLargestSegment(trace, breakdown).at).toBe(expected);
});
