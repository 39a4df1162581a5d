import type { ColorCategory } from '../../api/colorCategory';
import type { BarSegment } from '../../api/page';
import type { Trace } from '../../model/trace';
import { GcCost, isBlocked, isOnCpu, TrackState } from '../../model/trackState';
import { getColorCategory, getStateName } from '../colorCategories';
import { memoizeByOwner } from '../coroutine';

/** What attribute rows have in common once their stacks are left out. A trace has a few dozen. */
export interface State {
  trackState: TrackState;
  gcCost: GcCost;
  name: string;
  colorCategory: ColorCategory;
}

export const getStates = memoizeByOwner((trace: Trace): { states: State[]; stateByAttributes: Int32Array } => {
  const { spanAttributes } = trace;
  const states: State[] = [];
  const known = new Map<string, number>();
  const stateByAttributes = new Int32Array(spanAttributes.count).map((_, attributesId) => {
    const [trackState, gcCost, name] = [
      spanAttributes.trackState[attributesId],
      spanAttributes.gcCost[attributesId],
      getStateName(trace, attributesId),
    ];
    const key = `${trackState} ${gcCost} ${name}`;
    if (!known.has(key))
      known.set(
        key,
        states.push({ trackState, gcCost, name, colorCategory: getColorCategory(spanAttributes, attributesId) }) - 1,
      );
    return known.get(key) ?? 0;
  });
  return { states, stateByAttributes };
});

const matchGcCost = (cost: GcCost) => (state: State) => state.gcCost === cost;

/** The first four add up to a goroutine's lifetime, and the others lie inside them. */
export const MEASURES = {
  runningNs: (state: State) => isOnCpu(state.trackState),
  runnableNs: (state: State) => state.trackState === TrackState.Runnable,
  syscallNs: (state: State) => state.trackState === TrackState.Syscall,
  blockedNs: (state: State) => isBlocked(state.trackState),
  assistWaitNs: matchGcCost(GcCost.AssistWait),
  assistWorkNs: matchGcCost(GcCost.AssistWork),
  assistRunnableNs: matchGcCost(GcCost.AssistRunnable),
  sweepNs: matchGcCost(GcCost.Sweep),
  gcNs: (state: State) => state.gcCost !== GcCost.None,
  totalNs: (state: State) => state.trackState !== TrackState.NotExist,
} satisfies Record<string, (state: State) => boolean>;

export type Measure = keyof typeof MEASURES;

/** `times` is indexed by state. */
export function sumStateTimes(trace: Trace, times: Float64Array, test: (state: State) => boolean): number {
  const { states } = getStates(trace);
  let ns = 0;
  for (let state = 0; state < states.length; state++) if (times[state] > 0 && test(states[state])) ns += times[state];
  return ns;
}

/** Merges parts of one label, drops empty ones, and puts them in the order of their colors. */
export function mergeSegments(parts: BarSegment[]): BarSegment[] {
  const merged = new Map<string, BarSegment>();
  for (const part of parts)
    merged.set(part.label, { ...part, value: part.value + (merged.get(part.label)?.value ?? 0) });
  return [...merged.values()]
    .filter(({ value }) => value > 0)
    .sort((a, b) => a.colorCategory - b.colorCategory || b.value - a.value);
}

export function createStateSegments(trace: Trace, times: Float64Array): BarSegment[] {
  return mergeSegments(
    getStates(trace).states.map(({ name, colorCategory }, state) => ({
      label: name,
      colorCategory,
      value: times[state],
    })),
  );
}
