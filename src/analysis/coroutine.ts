/**
 * A query is a generator that yields every few milliseconds, so that the engine can answer others in between or drop
 * it. Promises were rejected: a cached result that is half built could not be left by one request and taken up by the
 * next. Keep hot loops in plain functions, since V8 optimises loops inside generators poorly.
 */
export type Coroutine<T> = Generator<void, T, void>;

const ROWS_PER_CHUNK = 2 ** 14;

/** Calls `step` on consecutive parts of [0, count). */
export function* forEachChunk(
  count: number,
  step: (from: number, to: number) => void,
  size = ROWS_PER_CHUNK,
): Coroutine<void> {
  for (let from = 0; from < count; from += size) {
    step(from, Math.min(count, from + size));
    yield;
  }
}

export function* forEachRow(count: number, visit: (row: number) => void, size = ROWS_PER_CHUNK): Coroutine<void> {
  const step = (from: number, to: number): void => {
    for (let row = from; row < to; row++) visit(row);
  };
  yield* forEachChunk(count, step, size);
}

/** Advances the coroutines round-robin. */
export function* interleaveCoroutines<T>(coroutines: Coroutine<T>[]): Coroutine<T[]> {
  const results: T[] = [];
  for (let pending = [...coroutines.entries()]; pending.length > 0; yield) {
    pending = pending.filter(([index, coroutine]) => {
      const step = coroutine.next();
      if (step.done) results[index] = step.value;
      return !step.done;
    });
  }
  return results;
}

/** A coroutine that only returns `result`. */
export function* wrapResult<T>(result: T): Coroutine<T> {
  yield;
  return result;
}

interface CacheEntry<T> {
  coroutine: Coroutine<T>;
  step?: IteratorResult<void, T>;
  error?: unknown;
}

/**
 * Memoizes the last `maxEntries` results for each owner, by the JSON of the other arguments. Concurrent callers with the same key
 * resume one shared generator.
 */
export function memoizeCoroutine<Owner extends object, Args extends unknown[], T>(
  maxEntries: number,
  compute: (owner: Owner, ...args: Args) => Coroutine<T>,
): (owner: Owner, ...args: Args) => Coroutine<T> {
  const caches = new WeakMap<Owner, Map<string, CacheEntry<T>>>();
  return function* (owner, ...args) {
    const cache = caches.get(owner) ?? new Map<string, CacheEntry<T>>();
    caches.set(owner, cache);
    const key = JSON.stringify(args);
    const entry = cache.get(key) ?? { coroutine: compute(owner, ...args) };
    cache.delete(key);
    cache.set(key, entry);
    if (cache.size > maxEntries) cache.delete(cache.keys().next().value as string);
    while (!entry.step?.done) {
      if (entry.error) throw entry.error;
      try {
        entry.step = entry.coroutine.next();
      } catch (error) {
        entry.error = error;
      }
      if (!entry.step?.done) yield;
    }
    return entry.step.value;
  };
}

/** Computes a small result once for each owner. */
export function memoizeByOwner<Owner extends object, T>(compute: (owner: Owner) => T): (owner: Owner) => T {
  const results = new WeakMap<Owner, T>();
  return (owner) => {
    if (!results.has(owner)) results.set(owner, compute(owner));
    return results.get(owner) as T;
  };
}
