/**
 * Finds the work of `go test` in a trace. For each result, the testing package runs the benchmark once on a `run1`
 * goroutine, then starts a `launch` goroutine. A b.N benchmark runs its further rounds there, each after a runtime.GC,
 * and reports the last. A b.Loop benchmark has only the first round.
 */

import type { TestRuns } from '../../analysis/compare/testRuns';
import type { Coroutine } from '../../analysis/coroutine';
import { findRowsByName, selectRows } from '../../analysis/indexes/grouping';
import { getLengthNs, sumBy } from '../../analysis/time';
import { TrackLifetimes } from '../../analysis/tracks/lifetimes';
import type { TimeRange } from '../../api/selection';
import type { StackId } from '../../model/stacks';
import type { Trace } from '../../model/trace';
import { isBlocked } from '../../model/trackState';

const MAIN_GOROUTINE_ID = 1;
const HARNESS_FUNCTIONS = ['testing.runTests', 'testing.runBenchmarks'];
const TIMER_METHOD = /^testing\.\(\*B\)\.(Start|Stop|Reset)Timer$/;
/** A timed interval with this fraction of the timed total is the benchmark's loop; the others are its setup. */
const MIN_LOOP_FRACTION = 0.95;

function listFunctions(trace: Trace, stack: StackId | undefined): string[] {
  return stack === undefined ? [] : trace.describeStack(stack).map((frame) => frame.function);
}

/** The timer methods call ReadMemStats, which stops the world. From Go 1.22, that pause has a stack. */
function findTimedRange(trace: Trace, round: TimeRange): TimeRange {
  const methodsByStack = new Map<StackId | undefined, string | undefined>();
  let intervals: TimeRange[] = [];
  let fromNs = round.fromNs;
  for (let row = 0; row < trace.pauses.count; row++) {
    const { startNs, endNs, isGc, stack } = trace.pauses.get(row);
    if (isGc || startNs < round.fromNs || startNs > round.toNs) continue;
    if (!methodsByStack.has(stack)) methodsByStack.set(stack, TIMER_METHOD.exec(listFunctions(trace, stack)[1])?.[1]);
    const method = methodsByStack.get(stack);
    if (method === 'Reset') intervals = [];
    if (method === 'Stop') intervals.push({ fromNs, toNs: startNs });
    else if (method) fromNs = endNs;
  }
  if (intervals.length === 0) return round;
  const timedNs = sumBy(intervals, getLengthNs);
  const loop = intervals.find((interval) => getLengthNs(interval) >= MIN_LOOP_FRACTION * timedNs);
  return loop ?? { fromNs: intervals[0].fromNs, toNs: intervals[intervals.length - 1].toNs };
}

/** True if the process was killed or the file is truncated. Otherwise the harness itself stops the trace. */
function* isHarnessWaitingAtEnd(trace: Trace): Coroutine<boolean> {
  const { tracks, spans, spanAttributes } = trace;
  const [main] = yield* selectRows(tracks.count, (track) => tracks.id[track] === MAIN_GOROUTINE_ID);
  if (main === undefined) return true;
  const span = tracks.lastSpan[main];
  const functions = listFunctions(trace, spanAttributes.stack[spans.attributesId[span]]);
  return isBlocked(spans.trackState(span)) && functions.some((name) => HARNESS_FUNCTIONS.includes(name));
}

export function* findTestRuns(trace: Trace): Coroutine<TestRuns> {
  const lifetimes = new TrackLifetimes(trace, trace.range);
  const getLifetime = (track: number): TimeRange => ({
    fromNs: lifetimes.startNs(track),
    toNs: lifetimes.endNs(track),
  });
  const tests = yield* findRowsByName(trace, 'tracks', 'testing.tRunner');
  const firstRounds = [...(yield* findRowsByName(trace, 'tracks', 'testing.(*B).run1.func1'))];
  const launches = [...(yield* findRowsByName(trace, 'tracks', 'testing.(*B).launch'))];
  const roundCollections = trace.collections.filter(
    ({ triggerStack }) => launches.length > 0 && listFunctions(trace, triggerStack)[1] === 'testing.(*B).runN',
  );
  const findLastRound = (track: number | undefined): TimeRange | undefined => {
    if (track === undefined) return undefined;
    const { fromNs, toNs } = getLifetime(track);
    const collection = roundCollections.findLast(({ startNs }) => startNs >= fromNs && startNs <= toNs);
    return collection && { fromNs: collection.endNs + 1, toNs };
  };
  const benchmarkRanges: TimeRange[] = [];
  for (const launch of launches.sort((a, b) => lifetimes.startNs(a) - lifetimes.startNs(b))) {
    const firstRound = firstRounds.findLast((track) => lifetimes.startNs(track) < lifetimes.startNs(launch));
    const round = findLastRound(launch) ?? findLastRound(firstRound);
    if (round) benchmarkRanges.push(findTimedRange(trace, round));
    yield;
  }
  const isComplete = !trace.window && !(yield* isHarnessWaitingAtEnd(trace));
  return {
    isTest: isComplete && tests.some((track) => lifetimes.startNs(track) > trace.range.fromNs),
    benchmarkRanges: firstRounds.length + launches.length === 0 ? undefined : isComplete ? benchmarkRanges : [],
  };
}
