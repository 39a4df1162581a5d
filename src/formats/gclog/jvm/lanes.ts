import type { PhaseWriter } from '../../phases/writer';

/** In the order in which they are listed. */
export enum Lane {
  Pause,
  Concurrent,
  Young,
  Old,
  Safepoint,
}

const TITLES = ['Pause phases', 'Concurrent phases', 'Concurrent (young)', 'Concurrent (old)', 'Safepoints'];

/** Adds each lane to the trace on first use. */
export class LaneCache {
  private readonly indexes: number[] = [];

  constructor(private readonly phaseWriter: PhaseWriter) {}

  getIndex(lane: Lane): number {
    this.indexes[lane] ??= this.phaseWriter.getLane(
      'Collector',
      TITLES[lane],
      lane,
      lane === Lane.Pause || lane === Lane.Safepoint ? undefined : 'concurrent',
    );
    return this.indexes[lane];
  }
}
