import { BEFORE_TRACE, type IntervalTable } from '../../../model/intervals';
import type { StackId } from '../../../model/stacks';
import { EMPTY_STRING, type StringId } from '../../../model/strings';
import { createRowSequence, NONE, RowList } from '../../../model/table';
import type { Trace } from '../../../model/trace';
import { IdSlots, SlotTable } from '../idSlots';
import { type Clock, Phase } from './clock';
import type { Goroutines } from './goroutines';
import type { Symbols } from './symbols';

/** Tasks or regions that have begun and not ended. They get a row when the window is open. */
class ActiveIntervalTable extends SlotTable {
  /** NaN in a free slot. */
  startNs = new Float64Array(0);
  /** Before the window, the file's string id until `isNameInterned`: most names there are never needed. */
  name = new Int32Array(0);
  isNameInterned = new Uint8Array(0);
  stack = new Int32Array(0);
  /** The slot and the id of the goroutine that began it. */
  goroutine = new Int32Array(0);
  goroutineId = new Float64Array(0);
  /** The id of its task, or of its parent task. */
  taskId = new Float64Array(0);
  depth = new Int32Array(0);
  row = new Int32Array(0);
  /** For a region, the one around it. */
  outer = new Int32Array(0);
}

class InnermostRegionTable extends SlotTable {
  /** One more than the slot of the goroutine's innermost open region. */
  region = new Int32Array(0);
}

/** Task ids come from one counter, so rows of ended tasks are kept in an array that may have gaps up to this long. */
const ID_GAP = 4096;

/** Tasks and regions. A `nameId` is the file's string id, in the current generation. */
export class Annotations {
  private readonly taskSlots = new IdSlots();
  private readonly openTasks = new ActiveIntervalTable();
  private readonly endedTasks = new RowList();
  private firstEndedId = 0;
  /** Tasks that began before the trace, and have ended. */
  private readonly preTraceTasks = new IdSlots();
  /** The range of the ids of tasks that lie wholly outside the window. A task from before the trace has a lower id. */
  private minSkippedId = Number.POSITIVE_INFINITY;
  private maxSkippedId = 0;
  private readonly openRegions = new ActiveIntervalTable();
  private readonly freeRegions: number[] = [];
  private readonly innermost = new InnermostRegionTable();
  private lastOuterRegion = NONE;

  constructor(
    private readonly trace: Trace,
    private readonly clock: Clock,
    private readonly goroutines: Goroutines,
    private symbols: Symbols,
  ) {}

  get memoryBytes(): number {
    const tables = [
      this.taskSlots,
      this.openTasks,
      this.endedTasks,
      this.preTraceTasks,
      this.openRegions,
      this.innermost,
    ];
    return tables.reduce((bytes, table) => bytes + table.memoryBytes, 0);
  }

  useSymbols(symbols: Symbols): void {
    if (this.clock.phase === Phase.Before) this.internOpenNames();
    this.symbols = symbols;
  }

  private internOpenNames(): void {
    for (const { count, startNs, name, isNameInterned } of [this.openTasks, this.openRegions]) {
      for (let slot = 0; slot < count; slot++) {
        if (isNameInterned[slot] || Number.isNaN(startNs[slot])) continue;
        name[slot] = this.symbols.getString(name[slot]);
        isNameInterned[slot] = 1;
      }
    }
  }

  findTaskRow(id: number): number {
    if (id === 0) return NONE;
    const slot = this.taskSlots.find(id);
    if (slot !== NONE) return this.openTasks.row[slot];
    const index = id - this.firstEndedId;
    return index >= 0 && index < this.endedTasks.count ? this.endedTasks.rows[index] : NONE;
  }

  beginTask(goroutine: number, nameId: number, stack: StackId, id: number, parentId: number): void {
    this.trace.hasDeclaredIntervals = true;
    if (this.taskSlots.find(id) !== NONE) return;
    if (this.clock.phase === Phase.After) this.skipTask(id);
    else
      this.beginInterval(
        this.openTasks,
        this.taskSlots.add(id),
        this.trace.tasks,
        goroutine,
        nameId,
        stack,
        parentId,
        0,
      );
  }

  private skipTask(id: number): void {
    this.minSkippedId = Math.min(this.minSkippedId, id);
    this.maxSkippedId = Math.max(this.maxSkippedId, id);
  }

  endTask(goroutine: number, id: number): void {
    const slot = this.taskSlots.find(id);
    const { tasks } = this.trace;
    if (slot !== NONE) {
      this.taskSlots.release(id);
      const row = this.endInterval(this.openTasks, slot, tasks);
      if (row === NONE) this.skipTask(id);
      else this.indexEndedTask(id, row);
    } else if (!this.isKnownTask(id)) {
      this.trace.hasDeclaredIntervals = true;
      this.preTraceTasks.add(id);
      if (this.clock.phase === Phase.Before) return;
      const row = tasks.add(BEFORE_TRACE, EMPTY_STRING, 0, this.goroutines.getWindowTrack(goroutine), NONE, 0);
      tasks.endNs[row] = this.clock.nowNs;
    }
  }

  /** A program may end a task twice. Only the first end counts. */
  private isKnownTask(id: number): boolean {
    const isSkipped = id >= this.minSkippedId && id <= this.maxSkippedId;
    return isSkipped || this.findTaskRow(id) !== NONE || this.preTraceTasks.find(id) !== NONE;
  }

  private indexEndedTask(id: number, row: number): void {
    const ended = this.endedTasks;
    if (ended.count === 0) this.firstEndedId = id - ID_GAP;
    const index = id - this.firstEndedId;
    if (index < 0 || index > 2 * (this.trace.tasks.count + ID_GAP)) return;
    while (ended.count <= index) ended.add(NONE);
    ended.rows[index] = row;
  }

  beginRegion(goroutine: number, nameId: number, stack: StackId, taskId: number): void {
    const { innermost, openRegions } = this;
    this.trace.hasDeclaredIntervals = true;
    if (goroutine >= innermost.count) innermost.reserve(goroutine);
    const outer = innermost.region[goroutine] - 1;
    const slot = this.freeRegions.pop() ?? openRegions.count;
    const depth = outer === NONE ? 0 : openRegions.depth[outer] + 1;
    this.beginInterval(openRegions, slot, this.trace.regions, goroutine, nameId, stack, taskId, depth);
    openRegions.outer[slot] = outer;
    innermost.region[goroutine] = slot + 1;
  }

  /** The end of a region whose beginning the trace does not hold. */
  endPreTraceRegion(goroutine: number, nameId: number, stack: StackId, taskId: number): void {
    this.trace.hasDeclaredIntervals = true;
    const track = this.goroutines.getWindowTrack(goroutine);
    if (track === NONE) return;
    const name = this.symbols.getString(nameId);
    const { regions } = this.trace;
    this.lastOuterRegion = regions.add(BEFORE_TRACE, name, stack, track, this.findTaskRow(taskId), 0);
    regions.endNs[this.lastOuterRegion] = this.clock.nowNs;
  }

  /** A goroutine's exit ends the regions that it left open. */
  endAllRegions(goroutine: number): void {
    while (this.endRegion(goroutine));
  }

  /** Returns false if the goroutine has none open. */
  endRegion(goroutine: number): boolean {
    const { innermost, openRegions } = this;
    if (goroutine >= innermost.count || innermost.region[goroutine] === 0) return false;
    const slot = innermost.region[goroutine] - 1;
    innermost.region[goroutine] = openRegions.outer[slot] + 1;
    this.freeRegions.push(slot);
    this.endInterval(openRegions, slot, this.trace.regions);
    return true;
  }

  private beginInterval(
    open: ActiveIntervalTable,
    slot: number,
    table: IntervalTable,
    goroutine: number,
    nameId: number,
    stack: StackId,
    taskId: number,
    depth: number,
  ): void {
    if (slot >= open.count) open.reserve(slot);
    const { live } = this.goroutines;
    open.depth[slot] = depth;
    if (this.clock.phase === Phase.Inside) {
      const name = this.symbols.getString(nameId);
      open.row[slot] = this.addRow(table, this.clock.nowNs, name, stack, live.track[goroutine], taskId, depth);
      return;
    }
    open.row[slot] = NONE;
    open.startNs[slot] = this.clock.nowNs;
    open.name[slot] = nameId;
    open.isNameInterned[slot] = 0;
    open.stack[slot] = stack;
    open.goroutine[slot] = goroutine;
    open.goroutineId[slot] = live.id[goroutine];
    open.taskId[slot] = taskId;
  }

  private addRow(
    table: IntervalTable,
    startNs: number,
    name: StringId,
    stack: StackId,
    track: number,
    taskId: number,
    depth: number,
  ): number {
    if (table === this.trace.regions && track !== NONE) this.trace.tracks.updateRegionDepth(track, depth);
    return table.add(startNs, name, stack, track, this.findTaskRow(taskId), depth);
  }

  private endInterval(open: ActiveIntervalTable, slot: number, table: IntervalTable): number {
    const row = open.row[slot];
    open.startNs[slot] = Number.NaN;
    if (row !== NONE) table.endNs[row] = this.clock.nowNs;
    return row;
  }

  openWindow(): void {
    const { tasks, regions } = this.trace;
    const { live } = this.goroutines;
    this.internOpenNames();
    for (const [open, table] of [[this.openTasks, tasks] as const, [this.openRegions, regions] as const]) {
      const slots = createRowSequence(open.count).filter((slot) => open.startNs[slot] >= 0);
      slots.sort((a, b) => open.startNs[a] - open.startNs[b] || open.depth[a] - open.depth[b]);
      for (const slot of slots) {
        const goroutine = open.goroutine[slot];
        const track = live.id[goroutine] === open.goroutineId[slot] ? live.track[goroutine] : NONE;
        const { startNs, name, stack, taskId, depth } = open;
        open.row[slot] = this.addRow(table, startNs[slot], name[slot], stack[slot], track, taskId[slot], depth[slot]);
      }
    }
  }

  /** A region that began before the trace is only seen when it ends, and lies around all its goroutine's earlier ones. */
  finish(): void {
    const { regions, tracks } = this.trace;
    const outerCounts = new Map<number, number>();
    for (let row = this.lastOuterRegion; row >= 0; row--) {
      const track = regions.owner[row];
      if (track === NONE) continue;
      const enclosingCount = outerCounts.get(track) ?? 0;
      regions.depth[row] = Math.min(regions.depth[row] + enclosingCount, 0xfe);
      tracks.updateRegionDepth(track, regions.depth[row]);
      if (regions.startNs[row] === BEFORE_TRACE) outerCounts.set(track, enclosingCount + 1);
    }
  }
}
