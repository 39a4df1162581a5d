import type { FileCosts, LineAllocation, LineCost } from '../../api/profile';
import type { Selection } from '../../api/selection';
import type { AttributesId } from '../../model/spanAttributes';
import type { SpanId } from '../../model/spans';
import type { FrameId, StackId } from '../../model/stacks';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { GcCost } from '../../model/trackState';
import { TupleIndex } from '../../model/tupleIndex';
import { getBaseName } from '../../text/frames';
import { getAllocations } from '../allocations/allocations';
import type { Analysis } from '../analysis';
import { getStateName } from '../colorCategories';
import { type Coroutine, forEachRow, memoizeCoroutine } from '../coroutine';
import { findUserFrameId } from '../frames';
import type { SpanBlock } from '../indexes/spanAggregates';
import { getItemLocation } from '../links';
import { createAttributeMask, type SpanBatch, scanSpans } from '../selection/scan';
import { sumBy } from '../time';
import { findOutermostCalls } from './callTree';
import { getForcedPauseSamples } from './forcedPauses';
import { getSamples, type Sample } from './samples';

const WORST = 3;

interface Wait {
  span: SpanId;
  ns: number;
}

function selectLongest(waits: Wait[]): Wait[] {
  return waits.sort((a, b) => b.ns - a.ns).slice(0, WORST);
}

/** The longest few spans at each of these stacks of the GC profile, of those over the stack's floor. */
function* findLongestByStack(
  analysis: Analysis,
  selection: Selection,
  floors: Map<StackId, number>,
): Coroutine<Map<StackId, Wait[]>> {
  const { spans, spanAttributes } = analysis.trace;
  const worst = new Map<StackId, Wait[]>();
  const floorNs = new Float64Array(analysis.trace.stacks.count).fill(Infinity);
  for (const [stack, ns] of floors) floorNs[stack] = ns;
  const getFloorNs = (attributesId: AttributesId): number => floorNs[spanAttributes.gcStack[attributesId]];
  const costly = createAttributeMask(
    analysis.trace,
    (attributesId) => spanAttributes.gcCost[attributesId] !== GcCost.None && getFloorNs(attributesId) < Infinity,
  );
  const visitBatch: SpanBatch = (batch, ns, count) => {
    for (let index = 0; index < count; index++) {
      const stack = spanAttributes.gcStack[spans.attributesId[batch[index]]];
      if (ns[index] <= floorNs[stack]) continue;
      const waits = selectLongest([...(worst.get(stack) ?? []), { span: batch[index], ns: ns[index] }]);
      worst.set(stack, waits);
      floorNs[stack] = waits[WORST - 1]?.ns ?? floorNs[stack];
    }
  };
  const isAllShorter = (block: SpanBlock): boolean =>
    analysis.spanAggregates.countUnder(block, costly, getFloorNs) !== undefined;
  yield* scanSpans(analysis, selection, costly, visitBatch, isAllShorter);
  return worst;
}

/** A JVM records no file names, so a class's file may end in either. */
function getFileKey(path: string): string {
  return getBaseName(path).replace(/\.(java|kt)$/, '.java');
}

/** The file's frames, as chains that meet each of a stack's lines, or each of its functions, once. */
const indexCallsInFile = memoizeCoroutine(4, function* (trace: Trace, key: string): Coroutine<{
  lines: Int32Array;
  functions: Int32Array;
}> {
  const { frames, strings } = trace;
  const lines = new Int32Array(frames.count).map((_, frame) =>
    getFileKey(strings.getText(frames.file[frame])) === key ? frame : NONE,
  );
  const index = new TupleIndex();
  const functions = lines.map((frame) =>
    frame === NONE ? NONE : index.intern(frames.function[frame], frames.file[frame], 0, 0),
  );
  return { lines: yield* findOutermostCalls(trace, lines), functions: yield* findOutermostCalls(trace, functions) };
});

class LineSum {
  gcNs = 0;
  ownNs = 0;
  readonly categories = new Map<string, LineCost['categories'][number]>();
  /** The samples with the longest single waits, among which the line's worst waits must be. */
  longest: Sample[] = [];

  add(sample: Sample, isOwn: boolean, hasSpans: boolean): void {
    const { category: name, value, count, longest } = sample;
    this.gcNs += value;
    if (isOwn) this.ownNs += value;
    const category = this.categories.get(name);
    if (category) {
      category.ns += value;
      category.count += count;
    } else {
      this.categories.set(name, { name, ns: value, count });
    }
    if (hasSpans && longest > (this.longest[WORST - 1]?.longest ?? -1)) {
      this.longest = [...this.longest, sample].sort((a, b) => b.longest - a.longest).slice(0, WORST);
    }
  }
}

function getMinDurations(lines: Iterable<LineSum>): Map<StackId, number> {
  const floors = new Map<StackId, number>();
  for (const { longest } of lines) {
    const floorNs = (longest[WORST - 1]?.longest ?? 0) - 1;
    for (const { stack } of longest) floors.set(stack, Math.min(floorNs, floors.get(stack) ?? Infinity));
  }
  return floors;
}

function* listFileAllocations(analysis: Analysis, selection: Selection, fileName: string): Coroutine<LineAllocation[]> {
  const { totalBytes, rows } = yield* getAllocations(analysis, selection, 'line');
  return rows.flatMap(({ frame, bytes, causedNs }) =>
    frame && totalBytes && bytes > 0 && getFileKey(frame.file) === getFileKey(fileName)
      ? { frame, bytes, fraction: bytes / totalBytes, causedNs }
      : [],
  );
}

export function* getFileCosts(analysis: Analysis, selection: Selection, fileName: string): Coroutine<FileCosts> {
  const { trace } = analysis;
  const { frames } = trace;
  const { prefix, frame: leaf } = trace.stacks;
  const waited = yield* getSamples(analysis, selection, 'gc');
  const samples = waited.concat(yield* getForcedPauseSamples(analysis, selection));
  const { lines, functions } = yield* indexCallsInFile(trace, getFileKey(fileName));
  const byLine = new Map<FrameId, LineSum>();
  /** By the frame of the function's outermost call. */
  const functionNs = new Float64Array(frames.count);
  const add = (row: number): void => {
    const sample = samples[row];
    const lead = lines[sample.stack] && findUserFrameId(trace, sample.stack);
    for (let call = lines[sample.stack]; call; call = lines[prefix[call]]) {
      if (!byLine.has(leaf[call])) byLine.set(leaf[call], new LineSum());
      byLine.get(leaf[call])?.add(sample, leaf[call] === lead, row < waited.length);
    }
    for (let call = functions[sample.stack]; call; call = functions[prefix[call]])
      functionNs[leaf[call]] += sample.value;
  };
  yield* forEachRow(samples.length, add, 2 ** 12);

  const worst =
    byLine.size > 0 ? yield* findLongestByStack(analysis, selection, getMinDurations(byLine.values())) : undefined;
  const costs: FileCosts = {
    totalGcNs: sumBy(samples, ({ value }) => value),
    lines: [],
    functions: [],
    allocations: yield* listFileAllocations(analysis, selection, fileName),
  };
  const byFunction = new Map<string, FileCosts['functions'][number]>();
  for (const [id, { gcNs, ownNs, categories, longest }] of [...byLine].sort(([, a], [, b]) => b.gcNs - a.gcNs)) {
    const frame = frames.describe(id);
    const waits = [...new Set(longest.map(({ stack }) => stack))].flatMap((stack) => worst?.get(stack) ?? []);
    costs.lines.push({
      frame,
      gcNs,
      ownNs,
      categories: [...categories.values()].sort((a, b) => b.ns - a.ns),
      worst: selectLongest(waits).map(({ span }): LineCost['worst'][number] => {
        const { range, lane } = getItemLocation(trace, { kind: 'span', row: span });
        return { ...range, category: getStateName(trace, trace.spans.attributesId[span]), span, lane };
      }),
    });
    const key = `${frames.function[id]} ${frames.file[id]}`;
    const known = byFunction.get(key) ?? { frame, gcNs: 0 };
    byFunction.set(key, { frame: known.frame, gcNs: known.gcNs + functionNs[id] });
  }
  return { ...costs, functions: [...byFunction.values()] };
}
