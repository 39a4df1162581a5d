/**
 * Worker phases are most of a large recording, and depend on no other event. So they are decoded and put in order
 * apart from the rest, into a trace of their own, which can be on another thread.
 */
import type { TimeRange } from '../../../api/selection';
import type { IntervalTable } from '../../../model/intervals';
import { NONE } from '../../../model/table';
import { type PhaseLane, Trace } from '../../../model/trace';
import { ParseError } from '../../errors';
import type { Source } from '../../format';
import { LIMITS } from '../../limits';
import { PhaseWriter } from '../../phases/writer';
import { StagedPhases } from '../../staging/phases';
import { ChunkCursor } from '../chunkCursor';
import type { Chunk } from '../chunks';
import { ChunkClock } from '../clock';
import { shiftCollectionId } from '../collections';
import { clampEndNs, clampStartNs } from '../currentEvent';
import { Kind, Slot } from '../events';
import { decodeLong, findEndOfLong } from '../input';
import { isInlineString, type Layout } from '../layout';

/** Plain data, as `DecodedPhases` is, so that it can be posted to another thread. */
export interface ChunkJob {
  chunk: Chunk;
  clock: ChunkClock;
  idShift: number;
  window: TimeRange;
}

export interface DecodedPhases {
  /** Its `name` indexes `names`, and its `owner` indexes `lanes`. */
  phases: IntervalTable;
  names: string[];
  lanes: PhaseLane[];
  corruptCount: number;
}

/** The fields before the name, in every JDK so far. The third is the thread. */
const USUAL_SLOTS = [Slot.Start, Slot.Duration, Slot.Spare, Slot.GcId, Slot.A];
/** Short calls let V8 optimise the loop as a whole function. */
const BYTES_PER_CALL = 2 ** 15;

export class WorkerPhaseDecoder {
  private readonly trace = new Trace();
  private readonly writer = new PhaseWriter(this.trace);
  private readonly staged = new StagedPhases();
  private readonly laneOfWorker = new Int32Array(LIMITS.procs).fill(NONE);
  private readonly clock = new ChunkClock();
  private readonly cursor: ChunkCursor;
  private corruptCount = 0;

  constructor(source: Source) {
    this.cursor = new ChunkCursor(source, this.trace);
  }

  addChunk(job: ChunkJob): void {
    Object.assign(this.clock, job.clock);
    try {
      this.cursor.open(job.chunk);
      this.stageChunk(job);
    } catch (error) {
      // The reader of the other events meets the same malformed input, and reports it.
      if (!(error instanceof ParseError)) throw error;
    }
    this.writer.write(this.staged);
  }

  finish(): DecodedPhases {
    const { phases, phaseLanes: lanes, strings } = this.trace;
    const names = Array.from({ length: strings.count }, (_, id) => strings.getText(id));
    return { phases, names, lanes, corruptCount: this.corruptCount };
  }

  private stageChunk(job: ChunkJob): void {
    const { cursor } = this;
    for (const [type, layout] of cursor.layouts) {
      if (layout.spec.kind !== Kind.WorkerPhase) continue;
      cursor.rewind((kind) => kind === Kind.WorkerPhase);
      while (cursor.position < cursor.eventsEnd)
        this.stageEvents(type, layout, job, Math.min(cursor.eventsEnd, cursor.position + BYTES_PER_CALL));
    }
  }

  private stageEvents(phaseType: number, layout: Layout, { idShift, window }: ChunkJob, limit: number): void {
    const { cursor, clock, staged } = this;
    const { values } = layout;
    const isUsual = layout.isNumbersAndName(USUAL_SLOTS);
    for (let type = cursor.findNextEvent(limit); type !== NONE; type = cursor.findNextEvent(limit)) {
      if (type !== phaseType) continue;
      const isRead = this.readFields(layout, isUsual);
      const timeNs = clock.timeNs(values[Slot.Start]);
      const startNs = clampStartNs(timeNs);
      const endNs = clampEndNs(timeNs, clock.durationNs(values[Slot.Duration]));
      const worker = values[Slot.A] | 0;
      if (!isRead || worker < 0 || worker >= LIMITS.procs || endNs > LIMITS.durationNs) {
        this.corruptCount++;
      } else if (endNs >= window.fromNs && startNs <= window.toNs) {
        const collectionId = shiftCollectionId(values[Slot.GcId] | 0, idShift);
        staged.add(startNs, endNs, this.getLane(worker), values[Slot.Name] | 0, collectionId);
      }
    }
  }

  /** Returns false if the event is malformed. */
  private readFields(layout: Layout, isUsual: boolean): boolean {
    const { cursor } = this;
    try {
      if (!isUsual || !this.readUsualFields(layout.values)) cursor.readFields(layout);
      return cursor.input.pos <= cursor.position;
    } catch (error) {
      if (error instanceof ParseError) return false;
      throw error;
    }
  }

  /** `Layout.read` without its dispatch on each field. Returns false, and consumes nothing, if the name is not inline. */
  private readUsualFields(values: Float64Array): boolean {
    const { input, names } = this.cursor;
    const { bytes } = input;
    let pos = decodeLong(bytes, input.pos, values, Slot.Start);
    pos = decodeLong(bytes, pos, values, Slot.Duration);
    pos = decodeLong(bytes, findEndOfLong(bytes, pos), values, Slot.GcId);
    pos = decodeLong(bytes, pos, values, Slot.A);
    if (!isInlineString(bytes[pos])) return false;
    input.pos = pos;
    values[Slot.Name] = names.read(input);
    return true;
  }

  private getLane(worker: number): number {
    if (this.laneOfWorker[worker] === NONE)
      this.laneOfWorker[worker] = this.writer.getLane(
        'GC workers',
        `Worker ${worker}`,
        worker - LIMITS.procs,
        'worker',
      );
    return this.laneOfWorker[worker];
  }
}
