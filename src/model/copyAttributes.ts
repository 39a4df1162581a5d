import { EMPTY_STACK, type StackId } from './stacks';
import type { StringId } from './strings';
import type { Trace } from './trace';

/** Gives the empty `target` the span attributes of `source`, in the same rows, so that references to those hold in both. */
export function copySpanAttributes(source: Trace, target: Trace): void {
  const { frames, stacks } = source;
  const copyString = (id: StringId): StringId => target.strings.intern(source.strings.getText(id));
  const copiedStacks = new Int32Array(stacks.count);
  const copyStack = (stack: StackId): StackId => {
    if (stack === EMPTY_STACK || copiedStacks[stack] !== EMPTY_STACK) return copiedStacks[stack];
    const frame = stacks.frame[stack];
    copiedStacks[stack] = target.stacks.push(
      copyStack(stacks.prefix[stack]),
      target.frames.intern(copyString(frames.function[frame]), copyString(frames.file[frame]), frames.line[frame]),
    );
    return copiedStacks[stack];
  };
  const { trackState, gcCost, reason, stack, gcStack, wakerStack, isRecorder, count } = source.spanAttributes;
  for (let row = 0; row < count; row++) {
    target.spanAttributes.intern(
      trackState[row],
      gcCost[row],
      copyString(reason[row]),
      copyStack(stack[row]),
      copyStack(gcStack[row]),
      copyStack(wakerStack[row]),
      isRecorder[row] === 1,
    );
  }
}
