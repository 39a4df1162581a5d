import type { ClassifiedFrame } from '../../api/frame';
import type { Selection } from '../../api/selection';
import { EMPTY_STACK, type StackId } from '../../model/stacks';
import { EMPTY_STRING, type StringId } from '../../model/strings';
import type { Trace } from '../../model/trace';
import { GcCost } from '../../model/trackState';
import type { Analysis } from '../analysis';
import { type Coroutine, forEachRow, memoizeByOwner } from '../coroutine';
import { listCollections } from '../indexes/collectionColumns';
import { getGroupSizes } from '../indexes/grouping';
import { sumByUserLine } from '../profiles/profile';
import { findMarkerRows, type Sample } from '../profiles/samples';
import { getAttributeTotals, scanSpans } from '../selection/scan';
import { sumBy } from '../time';

export interface GroupLine {
  frame: ClassifiedFrame;
  /** Of the group's bytes. Without samples or a heap profile, it may be off by half. */
  fraction: number;
}

/** A stack with fewer frames than this was not truncated, in any version of Go. */
const MAX_WHOLE_DEPTH = 100;

/** The outermost function of each stack, or EMPTY_STRING if that may have been cut off. */
const getRootFunctions = memoizeByOwner(({ stacks, frames }: Trace): Int32Array => {
  const { prefix, frame, count } = stacks;
  const [roots, depths] = [new Int32Array(count), new Int32Array(count)];
  for (let stack = 1; stack < count; stack++) {
    depths[stack] = depths[prefix[stack]] + 1;
    if (depths[stack] < MAX_WHOLE_DEPTH)
      roots[stack] = depths[stack] === 1 ? frames.function[frame[stack]] : roots[prefix[stack]];
  }
  return roots;
});

class GroupStacks {
  readonly weightsByGroup = new Map<StringId, Map<StackId, number>>();

  constructor(
    private readonly trace: Trace,
    private readonly groupSizes: Int32Array,
  ) {}

  add(group: StringId, stack: StackId, weight: number): void {
    if (stack === EMPTY_STACK || weight <= 0) return;
    const weights = this.weightsByGroup.get(group) ?? new Map<StackId, number>();
    this.weightsByGroup.set(group, weights.set(stack, (weights.get(stack) ?? 0) + weight));
  }

  /** A group is named by its start function, which is at or near the root of its stacks. */
  addByRoot(stack: StackId, weight: number): void {
    const { stacks, frames } = this.trace;
    const root = stacks.listFrames(stack).findLast((frame) => this.groupSizes[frames.function[frame]] > 0);
    if (root !== undefined) this.add(frames.function[root], stack, weight);
  }

  /** The group's stacks, with weights that add up to 1. */
  listSamples(group: StringId): Sample[] {
    const weights = this.weightsByGroup.get(group) ?? new Map<StackId, number>();
    const totalWeight = sumBy(weights.values(), (weight) => weight);
    return Array.from(weights, ([stack, weight]) => ({
      stack,
      value: weight / totalWeight,
      category: '',
      colorCategory: 0,
      count: 0,
      longest: 0,
    }));
  }
}

/** Where a stack's root names its group, the totals by attribute row suffice. Only the other stacks' spans are scanned. */
function* addAssistsAndSweeps(
  analysis: Analysis,
  selection: Selection,
  groupSizes: Int32Array,
  target: GroupStacks,
): Coroutine<void> {
  const { spans, spanAttributes, tracks } = analysis.trace;
  const { gcCost, gcStack, count: attributeCount } = spanAttributes;
  const totals = yield* getAttributeTotals(analysis, selection);
  const roots = getRootFunctions(analysis.trace);
  const hasUnknownGroup = new Uint8Array(attributeCount);
  yield* forEachRow(attributeCount, (id) => {
    if ((gcCost[id] !== GcCost.AssistWork && gcCost[id] !== GcCost.Sweep) || gcStack[id] === EMPTY_STACK) return;
    const root = roots[gcStack[id]];
    if (root !== EMPTY_STRING && groupSizes[root] > 0) target.add(root, gcStack[id], totals.ns[id]);
    else hasUnknownGroup[id] = Number(totals.ns[id] > 0);
  });
  if (!hasUnknownGroup.includes(1)) return;
  yield* scanSpans(analysis, selection, hasUnknownGroup, (batch, ns, count) => {
    for (let index = 0; index < count; index++)
      target.add(tracks.name[spans.track[batch[index]]], gcStack[spans.attributesId[batch[index]]], ns[index]);
  });
}

/**
 * Returns a lookup of the line that best locates a group's allocation. Samples or a heap profile say it directly.
 * Without them it is estimated: a goroutine assists and sweeps for a time that is proportional to what it allocates,
 * and the allocation that starts a cycle is a sample by bytes. The two count equally.
 */
export function* createGroupLineLookup(
  analysis: Analysis,
  selection: Selection,
): Coroutine<(group: StringId) => GroupLine | undefined> {
  const { trace } = analysis;
  const { allocationSamples, tracks } = trace;
  const range = analysis.getRange(selection);
  const groupSizes = yield* getGroupSizes(trace);
  const [measured, worked, triggered] = Array.from({ length: 3 }, () => new GroupStacks(trace, groupSizes));
  const [from, to] = findMarkerRows(allocationSamples, range);
  yield* forEachRow(to - from, (offset) => {
    const { track, stack, value } = allocationSamples;
    measured.add(tracks.name[track[from + offset]], stack[from + offset], value[from + offset]);
  });
  for (const [stack, { value }] of trace.pprof?.profiles.get('alloc')?.totalsByStack ?? [])
    measured.addByRoot(stack, value);

  yield* addAssistsAndSweeps(analysis, selection, groupSizes, worked);
  for (const { cause, triggerStack = EMPTY_STACK } of listCollections(trace, range))
    if (cause === 'allocation') triggered.addByRoot(triggerStack, 1);

  const findHottestLine = (samples: Sample[]): GroupLine | undefined => {
    const [line] = sumByUserLine(trace, samples);
    return line && { frame: line.frame, fraction: line.value / sumBy(samples, ({ value }) => value) };
  };
  return (group) =>
    findHottestLine(measured.listSamples(group)) ??
    findHottestLine([...worked.listSamples(group), ...triggered.listSamples(group)]);
}
