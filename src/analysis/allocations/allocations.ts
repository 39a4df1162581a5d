/** Who made the garbage, beside who paid for it. */

import type { AllocationGrouping, AllocationRow, Allocations } from '../../api/allocations';
import type { Frame } from '../../api/frame';
import type { Selection } from '../../api/selection';
import { EMPTY_STRING } from '../../model/strings';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import type { Analysis } from '../analysis';
import { type Coroutine, forEachRow, memoizeCoroutine } from '../coroutine';
import { findUserFrameId } from '../frames';
import { getGcTotals } from '../gc/totals';
import { TopK } from '../indexes/topK';
import { NO_STACK } from '../profiles/flame';
import { getSamples, type Sample, sumSamplesBy } from '../profiles/samples';
import { MAX_LISTED_TYPES } from '../tasks/listedTypes';
import { divideOrZero, sumBy } from '../time';
import { forEachAllocation, forEachGcWait, hasAllocationEvents } from './events';
import { createGroupLineLookup } from './groupLines';
import { sumByIntervalType } from './intervalTypes';

type MeasuredRow = Omit<AllocationRow, 'causedNs'>;

/** The groupings that the file has data for. */
export function listAllocationGroupings(trace: Trace): AllocationGrouping[] {
  const hasEvents = hasAllocationEvents(trace);
  const hasSamples = trace.allocationSamples.count > 0;
  const isAvailable: Record<AllocationGrouping, boolean> = {
    group: hasEvents,
    task: hasEvents && trace.tasks.count > 0,
    region: hasEvents && trace.regions.count > 0,
    line: hasSamples || (trace.pprof?.profiles.has('alloc') ?? false),
    class: hasSamples,
  };
  return (Object.keys(isAvailable) as AllocationGrouping[]).filter((by) => isAvailable[by]);
}

/** By the string id of each group's name. Bytes on no track count under the empty name. */
export const sumByGroup = memoizeCoroutine(
  6,
  function* (analysis: Analysis, selection: Selection, measure: 'bytes' | 'paidNs'): Coroutine<Float64Array> {
    const { strings, tracks } = analysis.trace;
    const totals = new Float64Array(strings.count);
    yield* (measure === 'bytes' ? forEachAllocation : forEachGcWait)(analysis, selection, (_timeNs, track, value) => {
      totals[track === NONE ? EMPTY_STRING : tracks.name[track]] += value;
    });
    return totals;
  },
);

function sumValues(samples: Sample[]): number {
  return sumBy(samples, ({ value }) => value);
}

function* getTotalBytes(analysis: Analysis, selection: Selection, by: AllocationGrouping): Coroutine<number> {
  if (by === 'line' || by === 'class') return sumValues(yield* getSamples(analysis, selection, 'alloc'));
  return (yield* sumByGroup(analysis, selection, 'bytes')).reduce((total, bytes) => total + bytes, 0);
}

/** What all allocation cost. Where tracks record only their waits, pauses are the larger part of it. */
function* getLostNs(analysis: Analysis, selection: Selection): Coroutine<number | null> {
  const { capabilities, hasAllTrackStates } = analysis.trace;
  const waitNs = sumValues(yield* getSamples(analysis, selection, 'gc'));
  if (hasAllTrackStates) return waitNs;
  if (capabilities.pauses === 'absent') return null;
  return waitNs + (yield* getGcTotals(analysis, analysis.getRange(selection))).pauses.totalNs;
}

function toPlainFrame({ function: name, file, line }: Frame): Frame {
  return { function: name, file, line };
}

function* listNamedRows(
  analysis: Analysis,
  selection: Selection,
  by: 'group' | 'task' | 'region',
): Coroutine<MeasuredRow[]> {
  const sumByName = (measure: 'bytes' | 'paidNs'): Coroutine<Float64Array> =>
    by === 'group'
      ? sumByGroup(analysis, selection, measure)
      : sumByIntervalType(analysis, selection, `${by}s`, measure);
  const [bytes, paidNs] = [yield* sumByName('bytes'), yield* sumByName('paidNs')];
  const largest = new TopK(MAX_LISTED_TYPES);
  yield* forEachRow(bytes.length, (name) => {
    if (bytes[name] > 0 || paidNs[name] > 0) largest.add(name, bytes[name]);
  });
  const findLine = by === 'group' ? yield* createGroupLineLookup(analysis, selection) : undefined;
  return Array.from(largest.trim().row.subarray(0, largest.count), (name) => {
    const frame = findLine?.(name)?.frame;
    return {
      name: analysis.trace.strings.getText(name),
      bytes: bytes[name],
      paidNs: paidNs[name],
      ...(frame && { frame: toPlainFrame(frame) }),
    };
  });
}

/** Each stack counts for its first frame of the user's own code, in both profiles. */
function* listLineRows(analysis: Analysis, selection: Selection): Coroutine<MeasuredRow[]> {
  const { trace } = analysis;
  const sumByLine = (samples: Sample[]): Map<number, number> =>
    new Map(sumSamplesBy(samples, ({ stack }) => findUserFrameId(trace, stack)).map(({ key, value }) => [key, value]));
  const bytes = sumByLine(yield* getSamples(analysis, selection, 'alloc'));
  const paidNs = sumByLine(yield* getSamples(analysis, selection, 'gc'));
  return Array.from(new Set([...bytes.keys(), ...paidNs.keys()]), (id) => {
    const frame = id === NONE ? undefined : trace.frames.describe(id);
    const name = (frame ?? NO_STACK).function;
    return { name, bytes: bytes.get(id) ?? 0, paidNs: paidNs.get(id) ?? 0, ...(frame && { frame }) };
  });
}

function* listRows(analysis: Analysis, selection: Selection, by: AllocationGrouping): Coroutine<MeasuredRow[]> {
  if (by === 'line') return yield* listLineRows(analysis, selection);
  if (by !== 'class') return yield* listNamedRows(analysis, selection, by);
  const classes = sumSamplesBy(yield* getSamples(analysis, selection, 'alloc'), ({ category }) => category);
  return classes.map(({ key, value }) => ({ name: key, bytes: value, paidNs: null }));
}

export const getAllocations = memoizeCoroutine(
  4,
  function* (analysis: Analysis, requested: Selection, by: AllocationGrouping): Coroutine<Allocations> {
    const { trace } = analysis;
    const requiredGrouping = by === 'task' || by === 'region' ? 'group' : by;
    if (!listAllocationGroupings(trace).includes(requiredGrouping)) return { totalBytes: null, rows: [] };
    // A heap profile has no times or tracks, so it is set against the whole recording.
    const selection = by === 'line' && trace.pprof ? { hideTracer: requested.hideTracer } : requested;
    const { scope: _, ...wholeProgram } = selection;
    const programBytes = yield* getTotalBytes(analysis, wholeProgram, by);
    const lostNs = yield* getLostNs(analysis, wholeProgram);
    const rows = (yield* listRows(analysis, selection, by)).map(({ name, bytes, paidNs, ...location }) => ({
      name,
      bytes,
      causedNs: lostNs === null ? null : Math.round(divideOrZero(bytes, programBytes) * lostNs),
      paidNs: trace.capabilities.gcWaits === 'absent' ? null : paidNs,
      ...location,
    }));
    return {
      totalBytes: yield* getTotalBytes(analysis, selection, by),
      rows: rows.sort((a, b) => b.bytes - a.bytes || (b.paidNs ?? 0) - (a.paidNs ?? 0)),
    };
  },
);
