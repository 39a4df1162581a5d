import type { IntervalTable } from '../../model/intervals';
import type { PhaseLane, Trace } from '../../model/trace';
import type { StagedPhases } from '../staging/phases';
import { sortByStart } from '../staging/timeOrder';

const MAX_DEPTH = 32;
const NEVER_USED = Number.NEGATIVE_INFINITY;
/** Short calls keep a batch's rows in the processor's cache, and let V8 optimise each loop as a whole function. */
const ROWS_PER_CALL = 2 ** 10;

/** Adds staged phases to `trace.phases`. */
export class PhaseWriter {
  /** For each lane, when each of its `MAX_DEPTH` rows is free again. */
  private freeAtNs = new Float64Array(0);
  private readonly lanes = new Map<string, Map<string, number>>();

  constructor(private readonly trace: Trace) {}

  getLane(group: string, title: string, order = 0, kind?: PhaseLane['kind']): number {
    const known = this.lanes.get(group)?.get(title);
    if (known !== undefined) return known;
    const lane = this.trace.phaseLanes.push({ group, title, kind, order, depth: 1 }) - 1;
    this.lanes.set(group, (this.lanes.get(group) ?? new Map()).set(title, lane));
    return lane;
  }

  /** Drains `staged`. Each phase takes the first row of its lane that is free, which nests those that nest. */
  write(staged: StagedPhases): void {
    const { phases, phaseLanes, strings } = this.trace;
    const { count, startNs, endNs, lane: owner } = staged;
    staged.count = 0;
    const first = phases.addBlank(count, strings.count);
    const freeAtNs = new Float64Array(phaseLanes.length * MAX_DEPTH).fill(NEVER_USED);
    freeAtNs.set(this.freeAtNs);
    this.freeAtNs = freeAtNs;
    const rows = sortByStart({ startNs, endNs, owner }, count, phaseLanes.length);
    for (let from = 0; from < count; from += ROWS_PER_CALL) {
      const batch = rows.subarray(from, from + ROWS_PER_CALL);
      copyRows(staged, batch, phases, first + from);
      assignDepths(phases, freeAtNs, first + from, first + from + batch.length);
    }
    for (const [index, lane] of phaseLanes.entries()) {
      while (lane.depth < MAX_DEPTH && freeAtNs[index * MAX_DEPTH + lane.depth] !== NEVER_USED) lane.depth++;
    }
  }
}

function copyRows(staged: StagedPhases, rows: Int32Array, phases: IntervalTable, first: number): void {
  const { startNs: starts, endNs: ends, lane: lanes, name: names, collectionId: ids } = staged;
  const { startNs, endNs, owner, name, parent } = phases;
  for (let at = 0, count = rows.length; at < count; at++) {
    const row = rows[at];
    startNs[first + at] = starts[row];
    endNs[first + at] = ends[row];
    owner[first + at] = lanes[row];
    name[first + at] = names[row];
    parent[first + at] = ids[row];
  }
}

function assignDepths(
  { startNs, endNs, owner, depth }: IntervalTable,
  freeAtNs: Float64Array,
  from: number,
  to: number,
): void {
  for (let row = from | 0, end = to | 0; row < end; row++) {
    const top = owner[row] * MAX_DEPTH;
    const start = startNs[row];
    let level = 0;
    while (freeAtNs[top + level] > start && level < MAX_DEPTH - 1) level++;
    freeAtNs[top + level] = endNs[row];
    depth[row] = level;
  }
}
