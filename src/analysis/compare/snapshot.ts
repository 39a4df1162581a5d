import type { ComparisonSnapshot, Run } from '../../api/comparison';
import { RequestError } from '../../api/errors';
import type { Selection, TimeRange } from '../../api/selection';
import type { StackId } from '../../model/stacks';
import { NONE } from '../../model/table';
import type { BenchmarkResult } from '../../text/benchmarkOutput';
import { formatQuantity } from '../../text/units';
import type { Analysis } from '../analysis';
import { type Coroutine, forEachRow, memoizeCoroutine } from '../coroutine';
import { classifyFrame, findUserFrameId } from '../frames';
import { selectRows } from '../indexes/grouping';
import { createCompleteFilter } from '../latency/instances';
import { getPlugin } from '../plugin';
import { getSamples, sumSamplesBy } from '../profiles/samples';
import { getLengthNs, sumBy } from '../time';
import { STACKS_PER_CHUNK } from './functions';
import { listMetrics } from './metrics';
import type { TestRuns } from './testRuns';

function* countWork(analysis: Analysis, selection: Selection): Coroutine<Run['work']> {
  const { tasks, capabilities } = analysis.trace;
  const isComplete = yield* createCompleteFilter(analysis, selection, 'taskType');
  const rows = yield* selectRows(tasks.count, (row) => tasks.parent[row] === NONE && isComplete(row));
  const requestCount = rows.reduce((count, row) => count + tasks.isInferred[row], 0);
  const seconds = capabilities.timeAxis === 'absent' ? 0 : getLengthNs(analysis.getRange(selection)) / 1e9;
  return {
    task: rows.length - requestCount || undefined,
    request: requestCount || undefined,
    second: seconds || undefined,
    file: 1,
  };
}

function* createRun(analysis: Analysis, range?: TimeRange, result?: BenchmarkResult): Coroutine<Run> {
  const { trace } = analysis;
  const { capabilities } = trace;
  const selection = { hideTracer: true, range };
  const frameIndexes = new Map<number, number>();
  const getIndex = (frame: number): number =>
    frameIndexes.get(frame) ?? frameIndexes.set(frame, frameIndexes.size).size - 1;
  const getUserFrame = (stack: StackId): number | undefined =>
    stack ? getIndex(findUserFrameId(trace, stack)) : undefined;

  const gcTotals = sumSamplesBy(yield* getSamples(analysis, selection, 'gc'), ({ stack }) => stack);
  const hasGcStacks = capabilities.gcWaits !== 'absent' && capabilities.stacks !== 'absent';
  const gcStacks: NonNullable<Run['gcStacks']> = [];
  const addGcStack = (row: number): void => {
    const { key, value } = gcTotals[row];
    gcStacks.push({ stack: trace.stacks.listFrames(key).map(getIndex), userFrame: getUserFrame(key), ns: value });
  };
  yield* forEachRow(hasGcStacks ? gcTotals.length : 0, addGcStack, STACKS_PER_CHUNK);
  // A heap profile has no times, so only its proportions apply to a range.
  const allocationSamples = yield* getSamples(analysis, { hideTracer: true }, 'alloc');
  const allocationTotals = sumSamplesBy(allocationSamples, ({ stack }) => getUserFrame(stack) ?? NONE);
  const sampledBytes = sumBy(allocationTotals, ({ value }) => value);
  const allocationSites = allocationTotals.map(({ key, value }) => ({
    userFrame: key === NONE ? undefined : key,
    fraction: value / sampledBytes,
  }));
  return {
    work: { ...(yield* countWork(analysis, selection)), op: result?.iterations },
    metrics: yield* listMetrics(analysis, selection, result),
    frames: [...frameIndexes.keys()].map((frame) => classifyFrame(trace, frame)),
    gcStacks: hasGcStacks ? gcStacks : undefined,
    allocationSites: sampledBytes > 0 ? allocationSites : undefined,
  };
}

function explainMissingCount(rangeCount: number, resultCount: number): string {
  if (rangeCount === 0) return 'It is truncated or only partly loaded, so the reported count does not apply.';
  if (resultCount === 0) return 'It has no benchmark output beside it.';
  return `It holds ${formatQuantity(rangeCount, 'benchmark result')}, but the output beside it has ${resultCount}.`;
}

function* listRuns(analysis: Analysis): Coroutine<Run[]> {
  const { trace, benchmarkResults: results } = analysis;
  const testRuns = getPlugin(trace).findTestRuns?.(trace);
  const { isTest, benchmarkRanges: ranges }: TestRuns = testRuns ? yield* testRuns : { isTest: false };
  if (!ranges) {
    const run = yield* createRun(analysis);
    return [{ ...run, work: { ...run.work, run: isTest ? 1 : undefined } }];
  }
  const isOneOfSeveral = ranges.length > 1;
  if (ranges.length === 0 || ranges.length !== results.length) {
    const run = yield* createRun(analysis, isOneOfSeveral ? undefined : ranges[0]);
    const missingCountReason = explainMissingCount(ranges.length, results.length);
    return [{ ...run, benchmark: { missingCountReason, isOneOfSeveral } }];
  }
  const runs: Run[] = [];
  for (const [index, result] of results.entries()) {
    const run = yield* createRun(analysis, ranges[index], result);
    // A heap profile covers the whole process, so it cannot be split among different benchmarks.
    const isMixed = results.some(({ name }) => name !== result.name);
    const allocationSites = isMixed ? undefined : run.allocationSites;
    runs.push({ ...run, allocationSites, benchmark: { name: result.name, isOneOfSeveral } });
  }
  return runs;
}

const getRuns = memoizeCoroutine(1, listRuns);

/** Of all that is loaded, whatever is selected. */
export function* createComparisonSnapshot(analysis: Analysis, name: string): Coroutine<ComparisonSnapshot> {
  if (analysis.trace.isProfileOnly)
    throw new RequestError(
      'not-comparable',
      `${name} is a pprof profile, which has no time or work to compare by. Compare the traces instead.`,
    );
  return { name, runtime: analysis.trace.runtime, runs: yield* getRuns(analysis) };
}
