import { RequestError } from '../../api/errors';
import type { BreakdownRecord, Distribution, LatencyRecord, TypeRef } from '../../api/records';
import type { Selection, TimeRange } from '../../api/selection';
import type { IntervalTable } from '../../model/intervals';
import type { Trace } from '../../model/trace';
import { formatCount } from '../../text/units';
import type { Analysis } from '../analysis';
import { type Coroutine, forEachChunk, forEachRow, memoizeByOwner, memoizeCoroutine } from '../coroutine';
import { getDistribution } from '../distribution';
import { TopK } from '../indexes/topK';
import { getPlugin } from '../plugin';
import { sumByUserLine } from '../profiles/profile';
import { sumSamplesBy } from '../profiles/samples';
import { MAX_LISTED_TYPES } from '../tasks/listedTypes';
import type { Breakdown } from './breakdown';
import {
  createBreakdownBuilder,
  createCompleteFilter,
  findTypeRows,
  sortCompleteInstances,
  TYPE_KINDS,
} from './instances';

export interface Latency {
  durations: Distribution;
  /** How many instances each breakdown sums: 1% of them, rounded up. */
  sampled: number;
  slowest: Breakdown;
  /** Those nearest to the median. */
  typical: Breakdown;
}

export function getOnePercentCount(count: number): number {
  return Math.ceil(count / 100);
}

/** "slowest 1%", or "slowest 200" where only so many were explained. */
export function formatSlowest(slowestCount: number, instanceCount: number): string {
  return slowestCount === getOnePercentCount(instanceCount) ? 'slowest 1%' : `slowest ${formatCount(slowestCount)}`;
}

/** `slowestCount` limits how many of the slowest 1% are explained. */
export const getLatency = memoizeCoroutine(
  4,
  function* (analysis: Analysis, selection: Selection, type: TypeRef, slowestCount?: number): Coroutine<Latency> {
    const order = yield* sortCompleteInstances(analysis, selection, type);
    const sampled = Math.min(slowestCount ?? Infinity, getOnePercentCount(order.count));
    const breakdowns = yield* createBreakdownBuilder(analysis.trace, type.kind);
    const middle = order.getRank(0.5) - Math.floor(sampled / 2);
    return {
      durations: yield* getDistribution(order),
      sampled,
      // In order of row, which is the order in memory.
      slowest: yield* breakdowns.buildBreakdown((yield* order.slice(order.count - sampled, order.count)).toSorted()),
      typical: yield* breakdowns.buildBreakdown((yield* order.slice(middle, middle + sampled)).toSorted()),
    };
  },
);

export type TypeTotal = TypeRef & { id: number; count: number; totalNs: number; isInferred: boolean };

/** Testing the range here spares most rows a call. `isInScope` is undefined without a scope. */
function sumByName(
  { name, startNs, endNs }: IntervalTable,
  { fromNs, toNs }: TimeRange,
  isInScope: ((row: number) => boolean) | undefined,
  counts: Int32Array,
  totalsNs: Float64Array,
  from: number,
  to: number,
): void {
  for (let row = from; row < to; row++) {
    if (startNs[row] < fromNs || endNs[row] > toNs || (isInScope && !isInScope(row))) continue;
    counts[name[row]]++;
    totalsNs[name[row]] += endNs[row] - startNs[row];
  }
}

/** Marks the names of inferred requests. */
const getInferredNameMask = memoizeByOwner(({ strings, tasks }: Trace): Uint8Array => {
  const mask = new Uint8Array(strings.count);
  const isInferred = tasks.isInferred.subarray(0, tasks.count);
  for (let row = isInferred.indexOf(1); row >= 0; row = isInferred.indexOf(1, row + 1)) mask[tasks.name[row]] = 1;
  return mask;
});

/** The types of task or region that have complete instances, by their total time. Inferred requests come last. */
export const listIntervalTypes = memoizeCoroutine(
  4,
  function* (analysis: Analysis, selection: Selection, kind: 'taskType' | 'regionType'): Coroutine<TypeTotal[]> {
    const { strings } = analysis.trace;
    const table = analysis.trace[TYPE_KINDS[kind].table];
    const range = analysis.getRange(selection);
    const isInScope = selection.scope && (yield* createCompleteFilter(analysis, selection, kind));
    const [counts, totalsNs] = [new Int32Array(strings.count), new Float64Array(strings.count)];
    yield* forEachChunk(table.count, (from, to) => sumByName(table, range, isInScope, counts, totalsNs, from, to));
    const longest = new TopK(MAX_LISTED_TYPES);
    yield* forEachRow(counts.length, (id) => {
      if (counts[id] > 0) longest.add(id, totalsNs[id]);
    });
    return [...longest.trim().row.subarray(0, longest.count)]
      .map((id) => ({
        kind,
        id,
        name: strings.getText(id),
        count: counts[id],
        totalNs: totalsNs[id],
        isInferred: kind === 'taskType' && getInferredNameMask(analysis.trace)[id] === 1,
      }))
      .sort((a, b) => Number(a.isInferred) - Number(b.isInferred) || b.totalNs - a.totalNs);
  },
);

const MAX_SUGGESTED_NAMES = 20;

function* requireType(trace: Trace, { kind, name }: TypeRef): Coroutine<void> {
  if (!trace.hasAllTrackStates)
    throw new RequestError('not-recorded', 'Latency needs an execution trace, which records every change of state.');
  const { table, noun } = TYPE_KINDS[kind];
  if ((yield* findTypeRows(trace, { kind, name })).length > 0) return;
  if (kind === 'request') {
    throw new RequestError(
      'not-found',
      `The recording has no request that could be inferred. ${getPlugin(trace).advice.missingTasks ?? ''}`,
    );
  }
  const names = [...new Set(trace[table].name.subarray(0, trace[table].count))]
    .map((id) => trace.strings.getText(id))
    .filter(Boolean);
  const known =
    names.length > 0 ? `It has: ${names.slice(0, MAX_SUGGESTED_NAMES).join(', ')}` : `It has no ${noun}s at all.`;
  throw new RequestError('not-found', `The recording has no ${noun} "${name}". ${known}`);
}

export function* createLatencyRecord(
  analysis: Analysis,
  selection: Selection,
  type: TypeRef,
): Coroutine<LatencyRecord> {
  yield* requireType(analysis.trace, type);
  const { durations, sampled, slowest, typical } = yield* getLatency(analysis, selection, type);
  const record = (breakdown: Breakdown): BreakdownRecord => ({
    count: sampled,
    totalNs: breakdown.totalNs,
    parts: Object.fromEntries(
      sumSamplesBy(breakdown.listSamples(), ({ category }) => category).map(({ key, value }) => [key, value]),
    ),
    indirectGcNs: breakdown.indirectGcNs,
    indirectGcLines: sumByUserLine(analysis.trace, breakdown.listIndirectGcSamples()).map(({ frame, value }) => ({
      function: frame.function,
      file: frame.file,
      line: frame.line,
      ns: value,
    })),
  });
  const { count, totalNs, p50Ns, p90Ns, p99Ns, maxNs } = durations;
  return { count, totalNs, p50Ns, p90Ns, p99Ns, maxNs, slowest: record(slowest), median: record(typical) };
}
