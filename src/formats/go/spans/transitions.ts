import { NONE } from '../../../model/table';
import type { State, StateMachine } from './states';

/** The words of a cached transition. The first four are its key. */
export enum Word {
  From,
  /** The event, and above it whether the event names a P. */
  Input,
  A,
  B,
  To,
  /** NONE if the span attributes stay the same, so that no span begins. */
  SpanAttributes,
  /** The result of `StateMachine.packChange`. */
  Change,
}

export const HAS_PROC = 1 << 8;
const ENTRY_BITS = 3;
const SLOT_BITS = 13;

export function getCacheEntry(from: State, input: number, a: number, b: number): number {
  const hash = Math.imul(from ^ (input << 20), 0x9e3779b1) ^ Math.imul(b ^ (a << 16), 0x85ebca6b);
  return (hash >>> (32 - SLOT_BITS)) << ENTRY_BITS;
}

/**
 * A program makes the same few thousand transitions millions of times, so each is computed once and then read from
 * one cache line. Entries that collide replace each other. `DECODER_GUARD` covers it.
 */
export const CACHE = new Int32Array(1 << (SLOT_BITS + ENTRY_BITS));

/** The `cacheEpoch` of the `TransitionCache` whose entries are in the cache. */
let currentCacheEpoch = 0;

export class TransitionCache {
  private cacheEpoch = NONE;

  constructor(private readonly states: StateMachine) {}

  /** Clears `CACHE` if another generation has used it meanwhile. */
  claim(): void {
    if (this.cacheEpoch === currentCacheEpoch) return;
    CACHE.fill(NONE);
    this.cacheEpoch = ++currentCacheEpoch;
  }

  cacheTransition(from: State, input: number, a: number, b: number): void {
    const { states } = this;
    const to = states.getNextState(from, input & 0xff, a, b, input >= HAS_PROC);
    const [before, attributesId] = [states.getAttributesId(from), states.getAttributesId(to)];
    const at = getCacheEntry(from, input, a, b);
    CACHE[at + Word.From] = from;
    CACHE[at + Word.Input] = input;
    CACHE[at + Word.A] = a;
    CACHE[at + Word.B] = b;
    CACHE[at + Word.To] = to;
    CACHE[at + Word.SpanAttributes] = attributesId === before ? NONE : attributesId;
    CACHE[at + Word.Change] = states.packChange(before, attributesId);
  }
}
