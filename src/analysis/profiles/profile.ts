import { ColorCategory } from '../../api/colorCategory';
import type { ClassifiedFrame } from '../../api/frame';
import type { Link } from '../../api/link';
import type { Cell } from '../../api/page';
import type { FlameGraph, Granularity, Profile, ProfileQuery, ProfileTable } from '../../api/profile';
import type { Selection } from '../../api/selection';
import { EMPTY_STACK, type StackId } from '../../model/stacks';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { formatFileAndLine, formatFrame } from '../../text/frames';
import type { Analysis } from '../analysis';
import { type Coroutine, forEachRow, memoizeCoroutine } from '../coroutine';
import { classifyFrame, findUserFrame, findUserFrameId } from '../frames';
import { createPageLink } from '../links';
import { createListTable, defineField, type TableBuilder } from '../tables/table';
import { divideOrZero, sumBy } from '../time';
import {
  findHeaviestFrames,
  findOutermostCalls,
  forEachCall,
  getFrameKeys,
  mergeStacks,
  sumStackWidths,
} from './callTree';
import { isProfileRecorded } from './coverage';
import { FlameBuilder, type FlameNode, getMinVisibleWidth, NO_STACK } from './flame';
import { getProfileDefinition, getProfileNote } from './kinds';
import { getSamples, type Sample, sumSamplesBy } from './samples';

const NOT_RECORDED = 'This file does not record the time that the collector took from single threads.';
const OWN_LINES = 8;
const SAMPLES_PER_CHUNK = 2 ** 12;

const KEYS: Record<Granularity, (frame: ClassifiedFrame) => unknown> = {
  function: (frame) => frame.function,
  line: (frame) => frame,
};

/** Heaviest first. Lines of the runtime count only where the user's own code and its libraries have none. */
export function sumByUserLine(trace: Trace, samples: Sample[]): Profile['ownLines'] {
  const lines = sumSamplesBy(samples, ({ stack }) => findUserFrameId(trace, stack))
    .filter(({ key }) => key !== NONE)
    .map(({ key, value, count }) => ({ frame: classifyFrame(trace, key), value, count }));
  const own = lines.filter(({ frame }) => frame.origin !== 'runtime');
  return own.length > 0 ? own : lines;
}

/** The samples that `sumByUserLine` counts for `frame`. */
export function filterByUserLine(trace: Trace, samples: Sample[], frame: ClassifiedFrame): Sample[] {
  return samples.filter(({ stack }) => {
    const other = findUserFrame(trace, stack);
    return other?.line === frame.line && other.function === frame.function && other.file === frame.file;
  });
}

/** Where most of the time is, as the end of a sentence, and the line if it is one. */
export function formatHottestLocation(trace: Trace, samples: Sample[]): { at: string; frame?: ClassifiedFrame } {
  const [line] = sumByUserLine(trace, samples);
  const total = sumBy(samples, ({ value }) => value);
  const paused = sumBy(samples, ({ colorCategory, value }) => (colorCategory === ColorCategory.GcPause ? value : 0));
  if (paused > total / 2) return { at: ', mostly in GC pauses' };
  if (!line) return { at: '' };
  return {
    at: `, ${line.value > total / 2 ? 'mostly' : 'above all'} at ${formatFrame(line.frame)}`,
    frame: line.frame,
  };
}

/** A function stands at its heaviest line. */
function* buildFlameGraph(trace: Trace, samples: Sample[], granularity: Granularity): Coroutine<FlameGraph> {
  const { prefix, frame: leaf } = trace.stacks;
  const merged = yield* mergeStacks(trace, granularity);
  const widths = sumStackWidths(trace, samples, merged);
  const stackless = sumBy(samples, ({ stack, value }) => (stack === EMPTY_STACK ? value : 0));
  const thin = getMinVisibleWidth(widths.subarray(1), widths[EMPTY_STACK]);
  const shown: StackId[] = [];
  yield* forEachCall(trace, samples, merged, (stack) => {
    if (widths[merged[stack]] > thin) shown.push(stack);
  });
  const getShownNode = (stack: StackId): number => (widths[merged[stack]] > thin ? merged[stack] : NONE);
  const heaviest = granularity === 'function' ? yield* findHeaviestFrames(trace, samples, getShownNode) : undefined;
  const flame = new FlameBuilder(KEYS[granularity]);
  const nodes = new Map<StackId, FlameNode>();
  if (stackless > 0) flame.addNode(NO_STACK, stackless);
  for (const stack of shown.sort((a, b) => merged[a] - merged[b])) {
    const parent = nodes.get(merged[prefix[stack]]);
    const frame = classifyFrame(trace, heaviest?.get(merged[stack]) ?? leaf[stack]);
    nodes.set(merged[stack], flame.addNode(frame, widths[merged[stack]], parent));
  }
  return flame.build(false, widths[EMPTY_STACK]);
}

export function* buildProfile(analysis: Analysis, selection: Selection, query: ProfileQuery): Coroutine<Profile> {
  const { trace } = analysis;
  const { unit, empty } = getProfileDefinition(query.kind);
  const all = yield* getSamples(analysis, selection, query.kind);
  const samples = yield* getSamples(analysis, selection, query.kind, query.category);
  const isRecorded = yield* isProfileRecorded(analysis, query.kind);
  const categories = sumSamplesBy(all, ({ category }) => category);
  return {
    unit,
    total: sumBy(samples, ({ value }) => value),
    count: sumBy(samples, ({ count }) => count),
    isRecorded,
    categories: categories.map(({ key, colorCategory, value, count }) => ({ name: key, colorCategory, value, count })),
    ownLines: sumByUserLine(trace, samples).slice(0, OWN_LINES),
    flame: yield* buildFlameGraph(
      trace,
      samples.filter(({ value }) => value >= 0),
      query.granularity,
    ),
    note:
      getProfileNote(trace, query.kind) ??
      (samples.length > 0 ? undefined : isRecorded || query.kind !== 'gc' ? empty : NOT_RECORDED),
  };
}

interface Entry {
  frame: ClassifiedFrame;
  flat: number;
  cum: number;
  count: number;
  longest: number;
}

const getOutermostCalls = memoizeCoroutine(2, (trace: Trace, granularity: Granularity) =>
  findOutermostCalls(trace, getFrameKeys(trace, granularity)),
);

/** A function links to its heaviest line. */
function* aggregateEntries(trace: Trace, samples: Sample[], granularity: Granularity): Coroutine<Entry[]> {
  const { prefix, frame: leaf } = trace.stacks;
  const keyByFrame = getFrameKeys(trace, granularity);
  const outermost = yield* getOutermostCalls(trace, granularity);
  const getKey = (stack: StackId): number => (stack === EMPTY_STACK ? NONE : keyByFrame[leaf[stack]]);
  const heaviest = granularity === 'function' ? yield* findHeaviestFrames(trace, samples, getKey) : undefined;
  const entries = new Map<number, Entry>();
  const getEntry = (stack: StackId): Entry => {
    const key = getKey(stack);
    const known = entries.get(key);
    if (known) return known;
    const entry = {
      frame: key === NONE ? NO_STACK : classifyFrame(trace, heaviest?.get(key) ?? leaf[stack]),
      flat: 0,
      cum: 0,
      count: 0,
      longest: 0,
    };
    entries.set(key, entry);
    return entry;
  };
  yield* forEachCall(trace, samples, yield* mergeStacks(trace, 'line'), getEntry);
  const add = (row: number): void => {
    const { stack, value, count, longest } = samples[row];
    getEntry(stack).flat += value;
    let call = outermost[stack];
    do {
      const entry = getEntry(call);
      entry.cum += value;
      entry.count += count;
      entry.longest = Math.max(entry.longest, longest);
      call = call && outermost[prefix[call]];
    } while (call !== EMPTY_STACK);
  };
  yield* forEachRow(samples.length, add, SAMPLES_PER_CHUNK);
  // Sorting keeps this order among equals, so the user's own code leads the runtime frames that it called.
  const isRuntime = ({ frame }: Entry): number => Number(frame.origin === 'runtime');
  return [...entries.values()].sort((a, b) => isRuntime(a) - isRuntime(b));
}

export const buildProfileTable: TableBuilder<ProfileTable['args']> = function* (analysis, selection, args) {
  const { kind, granularity, category } = args;
  const definition = getProfileDefinition(kind);
  const samples = yield* getSamples(analysis, selection, kind, category);
  const total = sumBy(samples, ({ value }) => value);
  const entries = yield* aggregateEntries(analysis.trace, samples, granularity);
  const createSourceLink = (frame: ClassifiedFrame): Link | undefined =>
    frame.file ? { to: 'source', frame } : undefined;
  const createWaitsLink = ({ frame }: Entry): Link | undefined => {
    const line = granularity === 'line' && { file: frame.file, line: frame.line };
    const waitsArgs = { kind, function: frame.function, ...line, ...(category !== undefined && { category }) };
    return 'attribute' in definition ? createPageLink('waits', waitsArgs) : undefined;
  };
  const { unit } = definition;
  const createHeatCell = (value: number): Cell => ({
    value,
    heat: Math.min(1, Math.max(0, divideOrZero(value, total))),
  });
  const eventFields = [
    defineField<Entry>('count', 'Count', 'count', (entry) => ({ value: entry.count, link: createWaitsLink(entry) })),
    defineField<Entry>('longest', unit === 'ns' ? 'Longest' : 'Largest', unit, (entry) => ({
      value: entry.longest,
      link: createWaitsLink(entry),
    })),
  ];
  return createListTable<Entry>(
    entries,
    [
      defineField('function', 'Function', 'text', ({ frame }) => ({
        value: frame.function,
        link: createSourceLink(frame),
      })),
      defineField('location', 'Location', 'text', ({ frame }) => ({
        value: formatFileAndLine(frame),
        link: createSourceLink(frame),
      })),
      defineField('flat', 'Flat', unit, ({ flat }) => createHeatCell(flat), {
        hint: 'With this at the top of the stack.',
      }),
      defineField('cum', 'Cum', unit, ({ cum }) => createHeatCell(cum), { hint: 'With this anywhere on the stack.' }),
      defineField('share', 'Cum %', 'share', ({ cum }) => divideOrZero(cum, total)),
      // A pprof file has only totals, and so no longest event.
      ...(unit === 'count' ? [] : eventFields.slice(0, analysis.trace.pprof?.profiles.has(kind) ? 1 : 2)),
    ],
    { defaultSortColumn: 'cum', link: createWaitsLink },
  );
};
