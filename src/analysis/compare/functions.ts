/** Compares the two sides by function and by stack. Values are means over the runs, per unit of work. */

import type { Run, Side } from '../../api/comparison';
import type { ClassifiedFrame } from '../../api/frame';
import type { FlameGraph } from '../../api/profile';
import { type Coroutine, forEachRow, memoizeByOwner } from '../coroutine';
import { FlameBuilder, NO_STACK } from '../profiles/flame';
import { type Comparison, SIDES } from './comparison';

/** A function's change is named or colored only if it is at least this fraction of the total's. */
export const MIN_CONTRIBUTION = 0.1;
export const STACKS_PER_CHUNK = 512;

export type SideValues = Record<Side, number>;

export interface FunctionChange {
  /** One of its lines, in the later trace if it is there. */
  frame: ClassifiedFrame;
  /** The GC time of the stacks whose first frame of the user's own code is in it. */
  ownNs: SideValues;
  cumNs: SideValues;
  allocatedBytes: SideValues;
}

export function getDifference({ before, after }: SideValues): number {
  return after - before;
}

/** A profile that one side does not record would read as a change of 100%. */
export function hasGcStacks({ allRuns }: Comparison): boolean {
  return allRuns.every(({ gcStacks }) => gcStacks);
}

export function hasAllocationSites({ allRuns, metrics, hasSeveralBenchmarks }: Comparison): boolean {
  const hasTotal = metrics.some(({ id, before, after }) => id === 'allocation' && before !== null && after !== null);
  return hasTotal && !hasSeveralBenchmarks && allRuns.every(({ allocationSites }) => allocationSites);
}

/** `weight` turns a run's total into its part of the side's mean per unit of work. */
function listWeightedRuns(comparison: Comparison): { run: Run; side: Side; weight: number }[] {
  const [beforeNames, afterNames] = [comparison.listBenchmarkNames('before'), comparison.listBenchmarkNames('after')];
  const isOnBothSides = ({ benchmark: { name = '' } = { isOneOfSeveral: false } }: Run): boolean =>
    !comparison.hasSeveralBenchmarks || (beforeNames.includes(name) && afterNames.includes(name));
  return SIDES.flatMap((side) => {
    const runs = comparison.runs[side].filter(isOnBothSides);
    return runs.map((run) => ({ run, side, weight: 1 / comparison.getWork(run) / runs.length }));
  });
}

interface FunctionGcTime {
  frame: ClassifiedFrame;
  ownNs: number;
  cumNs: number;
  /** The last stack that `cumNs` counts, so that a recursive function counts once. */
  lastStackIndex: number;
}

/** It does not depend on the basis, so it is summed once for each run. */
const sumGcTimeByFunction = memoizeByOwner(({ frames, gcStacks = [] }: Run): FunctionGcTime[] => {
  const totals = new Map<string, FunctionGcTime>();
  const getTotal = (frame = NO_STACK): FunctionGcTime => {
    const total = totals.get(frame.function) ?? { frame, ownNs: 0, cumNs: 0, lastStackIndex: -1 };
    totals.set(frame.function, total);
    return total;
  };
  const totalByFrame = new Array<FunctionGcTime | undefined>(frames.length);
  for (const [stackIndex, { stack, userFrame = -1, ns }] of gcStacks.entries()) {
    const addCumulative = (total: FunctionGcTime): void => {
      if (total.lastStackIndex !== stackIndex) total.cumNs += ns;
      total.lastStackIndex = stackIndex;
    };
    const owner = getTotal(frames[userFrame]);
    owner.ownNs += ns;
    addCumulative(owner);
    for (const index of stack) {
      if (frames[index].origin === 'runtime') continue;
      totalByFrame[index] ??= getTotal(frames[index]);
      addCumulative(totalByFrame[index]);
    }
  }
  return [...totals.values()];
});

/** The largest change of own GC time first. Functions match by name, since lines move. */
export function compareFunctions(comparison: Comparison): FunctionChange[] {
  const changes = new Map<string, FunctionChange>();
  const getEntry = (frame = NO_STACK): FunctionChange => {
    const entry = changes.get(frame.function) ?? {
      frame,
      ownNs: { before: 0, after: 0 },
      cumNs: { before: 0, after: 0 },
      allocatedBytes: { before: 0, after: 0 },
    };
    changes.set(frame.function, entry);
    return entry;
  };
  const [usesStacks, usesSites] = [hasGcStacks(comparison), hasAllocationSites(comparison)];
  const allocation = comparison.metrics.find(({ id }) => id === 'allocation');
  for (const { run, side, weight } of listWeightedRuns(comparison)) {
    const { frames, allocationSites = [] } = run;
    const bytesPerRun = (allocation?.[side] ?? 0) / comparison.runs[side].length;
    for (const { userFrame = -1, fraction } of usesSites ? allocationSites : [])
      getEntry(frames[userFrame]).allocatedBytes[side] += fraction * bytesPerRun;
    for (const { frame, ownNs, cumNs } of usesStacks ? sumGcTimeByFunction(run) : []) {
      const entry = getEntry(frame);
      entry.ownNs[side] += ownNs * weight;
      entry.cumNs[side] += cumNs * weight;
    }
  }
  const getSize = (values: SideValues): number => Math.abs(getDifference(values));
  return [...changes.values()].sort(
    (a, b) => getSize(b.ownNs) - getSize(a.ownNs) || getSize(b.cumNs) - getSize(a.cumNs),
  );
}

export function* buildDifferentialFlameGraph(comparison: Comparison): Coroutine<FlameGraph> {
  const builder = new FlameBuilder((frame) => frame.function);
  for (const { run, side, weight } of listWeightedRuns(comparison)) {
    const { frames, gcStacks = [] } = run;
    const addStack = (row: number): void =>
      builder.add(
        gcStacks[row].stack.map((index) => frames[index]),
        gcStacks[row].ns * weight,
        side,
      );
    yield* forEachRow(gcStacks.length, addStack, STACKS_PER_CHUNK);
  }
  return builder.build(true);
}
