/** Profiles are summed over the prefix tree of stacks, so that their cost follows its nodes and not their depth. */

import type { Granularity } from '../../api/profile';
import { EMPTY_STACK, type FrameId, type StackId } from '../../model/stacks';
import { createRowSequence, NONE, RowList } from '../../model/table';
import type { Trace } from '../../model/trace';
import { TupleIndex } from '../../model/tupleIndex';
import { type Coroutine, forEachChunk, forEachRow, memoizeCoroutine } from '../coroutine';
import type { Sample } from './samples';

/** For each frame, a number that it shares with the frames that count as the same. */
export function getFrameKeys({ frames }: Trace, granularity: Granularity): Int32Array {
  return granularity === 'function' ? frames.function : createRowSequence(frames.count);
}

/** For each stack, the first that counts as the same. */
export const mergeStacks = memoizeCoroutine(
  2,
  function* (trace: Trace, granularity: Granularity): Coroutine<Int32Array> {
    const { prefix, frame: leaf, count } = trace.stacks;
    const merged = new Int32Array(count);
    const [index, firsts] = [new TupleIndex(), new RowList()];
    yield* forEachChunk(count, (from, to) => {
      for (let stack = Math.max(1, from); stack < to; stack++) {
        if (granularity === 'line') {
          merged[stack] = stack;
          continue;
        }
        const path = index.intern(merged[prefix[stack]], trace.frames.function[leaf[stack]], 0, 0);
        if (path === firsts.count) firsts.add(stack);
        merged[stack] = firsts.rows[path];
      }
    });
    return merged;
  },
);

/**
 * For each stack, the nearest of itself and its callers whose leaf is the outermost one with its key. Following these
 * meets each key of a stack once, however deep it recurses. Frames with a negative key are passed over.
 */
export function* findOutermostCalls({ stacks }: Trace, keyByFrame: Int32Array): Coroutine<Int32Array> {
  const { prefix, frame: leaf, count } = stacks;
  const outermost = new Int32Array(count);
  yield* forEachChunk(count, (from, to) => {
    for (let stack = Math.max(1, from); stack < to; stack++) {
      const key = keyByFrame[leaf[stack]];
      let earlier = outermost[prefix[stack]];
      while (key >= 0 && earlier !== 0 && keyByFrame[leaf[earlier]] !== key) earlier = outermost[prefix[earlier]];
      outermost[stack] = key >= 0 && earlier === 0 ? stack : outermost[prefix[stack]];
    }
  });
  return outermost;
}

/** Visits each stack that the samples pass through, once: sample by sample, from the leaf. */
export function forEachCall(
  { stacks }: Trace,
  samples: Sample[],
  merged: Int32Array,
  visit: (stack: StackId) => void,
): Coroutine<void> {
  const { prefix } = stacks;
  const isSeen = new Uint8Array(stacks.count);
  const follow = (row: number): void => {
    for (let stack = samples[row].stack; stack !== EMPTY_STACK && !isSeen[merged[stack]]; stack = prefix[stack]) {
      isSeen[merged[stack]] = 1;
      visit(stack);
    }
  };
  return forEachRow(samples.length, follow, 2 ** 12);
}

/** For each stack, the value of the samples that pass through it. Stacks count under their entry in `merged`. */
export function sumStackWidths({ stacks }: Trace, samples: Sample[], merged: Int32Array): Float64Array {
  const widths = new Float64Array(stacks.count);
  for (const { stack, value } of samples) widths[merged[stack]] += Math.abs(value);
  for (let stack = stacks.count - 1; stack > EMPTY_STACK; stack--)
    widths[merged[stacks.prefix[stack]]] += widths[stack];
  return widths;
}

/** For each key, the frame that most of the samples' value passes through. Stacks with a negative key are skipped. */
export function* findHeaviestFrames(
  trace: Trace,
  samples: Sample[],
  getKey: (stack: StackId) => number,
): Coroutine<Map<number, FrameId>> {
  const { frame: leaf, count } = trace.stacks;
  const widths = sumStackWidths(trace, samples, yield* mergeStacks(trace, 'line'));
  const [pairs, weights] = [new TupleIndex(), [] as number[]];
  const heaviest = new Map<number, { frame: FrameId; weight: number }>();
  yield* forEachRow(count, (stack) => {
    const key = stack !== EMPTY_STACK && widths[stack] > 0 ? getKey(stack) : NONE;
    if (key < 0) return;
    const pair = pairs.intern(key, leaf[stack], 0, 0);
    weights[pair] = (weights[pair] ?? 0) + widths[stack];
    if (weights[pair] > (heaviest.get(key)?.weight ?? 0))
      heaviest.set(key, { frame: leaf[stack], weight: weights[pair] });
  });
  return new Map(Array.from(heaviest, ([key, { frame }]) => [key, frame]));
}
