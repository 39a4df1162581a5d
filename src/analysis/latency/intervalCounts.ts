/**
 * A multiset of intervals, as the step function "how many cover this time". It is a treap of the function's steps,
 * so the part after a time is split off, and added to another multiset, without visiting each interval.
 * Every operation consumes its operands. `undefined` is the empty multiset.
 */
export type IntervalCounts = Step | undefined;

interface Step {
  readonly timeNs: number;
  readonly priority: number;
  /** The change of the count at `timeNs`. */
  delta: number;
  /** Of this subtree. */
  deltaSum: number;
  left: IntervalCounts;
  right: IntervalCounts;
}

function createStep(timeNs: number, delta: number): Step {
  // The priority shapes the tree, and never a result.
  return { timeNs, priority: (Math.random() * 2 ** 30) | 0, delta, deltaSum: delta, left: undefined, right: undefined };
}

function setChildren(step: Step, left: IntervalCounts, right: IntervalCounts): Step {
  step.left = left;
  step.right = right;
  step.deltaSum = step.delta + (left?.deltaSum ?? 0) + (right?.deltaSum ?? 0);
  return step;
}

/** The steps before `timeNs`, the delta at it, and the steps after it. */
function splitSteps(
  root: IntervalCounts,
  timeNs: number,
): { before: IntervalCounts; delta: number; after: IntervalCounts } {
  if (!root) return { before: undefined, delta: 0, after: undefined };
  if (root.timeNs === timeNs) return { before: root.left, delta: root.delta, after: root.right };
  const parts = splitSteps(root.timeNs < timeNs ? root.right : root.left, timeNs);
  if (root.timeNs < timeNs) parts.before = setChildren(root, root.left, parts.before);
  else parts.after = setChildren(root, parts.after, root.right);
  return parts;
}

export function addCounts(first: IntervalCounts, second: IntervalCounts): IntervalCounts {
  if (!first || !second) return first ?? second;
  if (first.priority < second.priority) return addCounts(second, first);
  const { before, delta, after } = splitSteps(second, first.timeNs);
  first.delta += delta;
  return setChildren(first, addCounts(first.left, before), addCounts(first.right, after));
}

function addStep(counts: IntervalCounts, timeNs: number, delta: number): IntervalCounts {
  return delta === 0 ? counts : addCounts(counts, createStep(timeNs, delta));
}

/** Adds `count` copies of an interval. */
export function addInterval(counts: IntervalCounts, fromNs: number, toNs: number, count: number): IntervalCounts {
  return toNs > fromNs ? addStep(addStep(counts, fromNs, count), toNs, -count) : counts;
}

/** Splits every interval at `timeNs`. */
export function splitCounts(counts: IntervalCounts, timeNs: number): [before: IntervalCounts, after: IntervalCounts] {
  const { before, delta, after } = splitSteps(counts, timeNs);
  const countBefore = before?.deltaSum ?? 0;
  return [addStep(before, timeNs, -countBefore), addStep(after, timeNs, countBefore + delta)];
}

/** No interval ends after this. */
export function getLastEndNs(counts: Step): number {
  return counts.right ? getLastEndNs(counts.right) : counts.timeNs;
}

/** Visits, in order, the disjoint segments in which the count is constant and positive. */
export function forEachSegment(
  counts: IntervalCounts,
  visit: (fromNs: number, toNs: number, count: number) => void,
): void {
  let [fromNs, count] = [0, 0];
  const visitSteps = (step: IntervalCounts): void => {
    if (!step) return;
    visitSteps(step.left);
    if (count > 0) visit(fromNs, step.timeNs, count);
    fromNs = step.timeNs;
    count += step.delta;
    visitSteps(step.right);
  };
  visitSteps(counts);
}
