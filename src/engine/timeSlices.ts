import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long the load or a query may keep other requests waiting. */
export const TIME_SLICE_MS = 10;

export class Cancelled extends Error {
  constructor() {
    super('Cancelled.');
  }
}

/** A request takes one turn of the event loop to arrive, and another to leave the connection's queue. */
export async function yieldToEventLoop(): Promise<void> {
  await nextTurn();
  await nextTurn();
}
