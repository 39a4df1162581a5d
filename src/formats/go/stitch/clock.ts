import { FLOAT_ZERO } from '../../../model/table';

/** Where the trace's time stands against the window that is kept. */
export enum Phase {
  Before,
  Inside,
  After,
}

/** The time of the event being applied, shared by the parts of the builder. */
export class Clock {
  nowNs = FLOAT_ZERO;
  phase = Phase.Before;
}
