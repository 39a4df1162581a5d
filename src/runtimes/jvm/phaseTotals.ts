import { type Coroutine, forEachChunk, memoizeCoroutine } from '../../analysis/coroutine';
import type { TimeRange } from '../../api/selection';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { getWorkerLaneMask } from './workerPhases';

/** One worker phase over a range, summed over workers. It includes the phases that nest in it. */
export interface PhaseTotal {
  name: string;
  count: number;
  ns: number;
  longestNs: number;
  longestRow: number;
  isNested: boolean;
  /** Its time in each equal part of the range. */
  trendNs: Float64Array;
}

export const TREND_POINTS = 40;

/** Heaviest first. */
export const getPhaseTotals = memoizeCoroutine(4, function* (trace: Trace, { fromNs, toNs }: TimeRange): Coroutine<
  PhaseTotal[]
> {
  const { startNs, endNs, owner, depth, name } = trace.phases;
  const isWorker = getWorkerLaneMask(trace);
  const byName: (PhaseTotal | undefined)[] = new Array(trace.strings.count).fill(undefined);
  const pointsPerNs = TREND_POINTS / (toNs - fromNs + 1);
  const add = (row: number): PhaseTotal => {
    const [text, trendNs] = [trace.strings.getText(name[row]), new Float64Array(TREND_POINTS)];
    byName[name[row]] = { name: text, count: 0, ns: 0, longestNs: 0, longestRow: row, isNested: true, trendNs };
    return byName[name[row]] as PhaseTotal;
  };
  yield* forEachChunk(trace.phases.count, (from, to) => {
    for (let row = from; row < to; row++) {
      const clippedStartNs = Math.max(startNs[row], fromNs);
      const ns = Math.min(endNs[row], toNs) - clippedStartNs;
      if (isWorker[owner[row]] === 0 || ns < 0 || (ns === 0 && startNs[row] !== endNs[row])) continue;
      const total = byName[name[row]] ?? add(row);
      total.count++;
      total.ns += ns;
      total.trendNs[((clippedStartNs - fromNs) * pointsPerNs) | 0] += ns;
      if (depth[row] === 0) total.isNested = false;
      if (ns <= total.longestNs) continue;
      total.longestNs = ns;
      total.longestRow = row;
    }
  });
  return byName.filter((total) => total !== undefined).sort((a, b) => b.ns - a.ns);
});

/** One phase of one pause, under the phase that it nests in. */
export interface PausePhase {
  name: string;
  depth: number;
  /** By lane: the time of all its runs, and the row of the longest. */
  byLane: Map<number, { ns: number; row: number }>;
  children: PausePhase[];
}

export function listLaneTimes({ byLane }: PausePhase): number[] {
  return [...byLane.values()].map(({ ns }) => ns);
}

/** These phases of one pause: the slowest first, each followed by those inside it. */
export function buildPhaseTree(trace: Trace, rows: Int32Array): PausePhase[] {
  const { startNs, endNs, owner, depth, name } = trace.phases;
  const root: PausePhase = { name: '', depth: NONE, byLane: new Map(), children: [] };
  const openByLane: PausePhase[][] = [];
  for (const row of rows) {
    const lane = owner[row];
    openByLane[lane] ??= [];
    const parent = openByLane[lane][depth[row] - 1] ?? root;
    const text = trace.strings.getText(name[row]);
    let phase = parent.children.find((child) => child.name === text);
    if (!phase) {
      phase = { name: text, depth: parent.depth + 1, byLane: new Map(), children: [] };
      parent.children.push(phase);
    }
    openByLane[lane][depth[row]] = phase;
    const ns = endNs[row] - startNs[row];
    const time = phase.byLane.get(lane) ?? { ns: 0, row };
    phase.byLane.set(lane, { ns: time.ns + ns, row: ns > endNs[time.row] - startNs[time.row] ? row : time.row });
  }
  const flatten = ({ children }: PausePhase): PausePhase[] =>
    children
      .toSorted((a, b) => Math.max(...listLaneTimes(b)) - Math.max(...listLaneTimes(a)))
      .flatMap((child) => [child, ...flatten(child)]);
  return flatten(root);
}
