import type { ColorCategory } from '../../api/colorCategory';
import type { ProfileKind } from '../../api/profileKinds';
import type { Selection, TimeRange } from '../../api/selection';
import { findFirstIndex } from '../../model/search';
import type { AttributesId } from '../../model/spanAttributes';
import type { StackProfile } from '../../model/stackProfiles';
import { EMPTY_STRING } from '../../model/strings';
import { FLOAT_ZERO, NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { TupleIndex } from '../../model/tupleIndex';
import type { Analysis } from '../analysis';
import { getColorCategory } from '../colorCategories';
import { type Coroutine, forEachRow, memoizeByOwner, memoizeCoroutine } from '../coroutine';
import { classifyFrame, findMatchingStacks } from '../frames';
import { getAttributeTotals } from '../selection/scan';
import { createScopeFilter } from '../selection/scope';
import { getRuntime } from '../traits';
import { type Attribution, getProfileDefinition, type ProfileDefinition } from './kinds';

/** One category at one stack. */
export interface Sample extends Attribution {
  colorCategory: ColorCategory;
  value: number;
  count: number;
  longest: number;
}

const getTracerStackMask = memoizeByOwner((trace: Trace): Uint8Array => {
  const holds = findMatchingStacks(trace, (frame) => getRuntime(trace).isRecorder(frame.function));
  const { prefix, frame: leaf } = trace.stacks;
  // Only the root frame decides: any goroutine may call trace.Start.
  for (let stack = 1; stack < holds.length; stack++) {
    if (!holds[stack]) continue;
    holds[stack] = prefix[stack]
      ? holds[prefix[stack]]
      : Number(getRuntime(trace).isRecorder(classifyFrame(trace, leaf[stack]).function));
  }
  return holds;
});

export const findRecorderTracks = memoizeByOwner((trace: Trace): Uint8Array => {
  const { strings, tracks } = trace;
  const isRecorderByName = new Int8Array(strings.count).fill(NONE);
  const isRecorder = new Uint8Array(tracks.count);
  for (let track = 0; track < tracks.count; track++) {
    const name = tracks.name[track];
    if (isRecorderByName[name] === NONE)
      isRecorderByName[name] = Number(getRuntime(trace).isRecorder(strings.getText(name)));
    isRecorder[track] = isRecorderByName[name];
  }
  return isRecorder;
});

/** What a profile of spans does with each attribute row, for this selection. */
export function createAttributor(
  trace: Trace,
  { hideTracer }: Selection,
  kind: ProfileKind,
): (attributesId: AttributesId) => Attribution | undefined {
  const definition = getProfileDefinition(kind);
  return (attributesId) => {
    const attribution = 'attribute' in definition ? definition.attribute(trace, attributesId) : undefined;
    if (!attribution || !hideTracer) return attribution;
    return trace.spanAttributes.isRecorder[attributesId] || getTracerStackMask(trace)[attribution.stack]
      ? undefined
      : attribution;
  };
}

/** The rows of the markers in (fromNs, toNs], so that adjacent ranges share none. Time 0 is included. */
export function findMarkerRows(
  { count, timeNs }: { count: number; timeNs: Float64Array },
  { fromNs, toNs }: TimeRange,
): [from: number, to: number] {
  return [
    fromNs === 0 ? 0 : findFirstIndex(count, (row) => timeNs[row] > fromNs),
    findFirstIndex(count, (row) => timeNs[row] > toNs),
  ];
}

function createEmptySample({ category, stack }: Attribution): Sample {
  return { category, stack, colorCategory: 0, value: FLOAT_ZERO, count: 0, longest: FLOAT_ZERO };
}

function addTo(sample: Sample, colorCategory: ColorCategory, value: number, count: number, longest: number): void {
  sample.value += value;
  sample.count += count;
  sample.longest = Math.max(sample.longest, longest);
  // A category is drawn as the plainest of its attribute rows: "sync" is not a phase wait because one of them is.
  sample.colorCategory = Math.max(sample.colorCategory, colorCategory);
}

function* aggregateMarkers(
  analysis: Analysis,
  selection: Selection,
  definition: Extract<ProfileDefinition, { markers: unknown }>,
): Coroutine<Sample[]> {
  const { trace } = analysis;
  const markers = definition.markers(trace);
  const [from, to] = findMarkerRows(markers, analysis.getRange(selection));
  const inScope = yield* createScopeFilter(trace, selection.scope);
  const hiddenTracks = selection.hideTracer && getRuntime(trace).hasNamedTracks ? findRecorderTracks(trace) : undefined;
  const samples: Sample[] = [];
  const index = new TupleIndex();
  yield* forEachRow(to - from, (offset) => {
    const row = from + offset;
    if (hiddenTracks?.[markers.track[row]] || !inScope(markers.track[row], markers.timeNs[row])) return;
    const [name, stack] = [Math.max(EMPTY_STRING, markers.name[row]), markers.stack[row]];
    const at = index.intern(name, stack, 0, 0);
    samples[at] ??= createEmptySample({ category: trace.strings.getText(name) || definition.category, stack });
    addTo(samples[at], definition.colorCategory, markers.value[row], 1, markers.value[row]);
  });
  return samples;
}

/** The distinct attributions of a profile, and each attribute row's index among them, or NONE. */
const indexAttributions = memoizeCoroutine(
  8,
  function* (trace: Trace, kind: ProfileKind, hideTracer: boolean): Coroutine<[Attribution[], Int32Array]> {
    const attribute = createAttributor(trace, { hideTracer }, kind);
    const attributions: Attribution[] = [];
    const indexByAttributes = new Int32Array(trace.spanAttributes.count).fill(NONE);
    const categories = new Map<string, number>();
    const index = new TupleIndex();
    yield* forEachRow(trace.spanAttributes.count, (attributesId) => {
      const attribution = attribute(attributesId);
      if (!attribution) return;
      if (!categories.has(attribution.category)) categories.set(attribution.category, categories.size);
      indexByAttributes[attributesId] = index.intern(
        categories.get(attribution.category) ?? 0,
        attribution.stack,
        0,
        0,
      );
      attributions[indexByAttributes[attributesId]] ??= attribution;
    });
    return [attributions, indexByAttributes];
  },
);

function* aggregateSpans(analysis: Analysis, selection: Selection, kind: ProfileKind): Coroutine<Sample[]> {
  const { trace } = analysis;
  const { ns, count, longestNs } = yield* getAttributeTotals(analysis, selection);
  const [attributions, indexByAttributes] = yield* indexAttributions(trace, kind, selection.hideTracer ?? false);
  const samples = new Array<Sample | undefined>(attributions.length).fill(undefined);
  yield* forEachRow(count.length, (attributesId) => {
    const index = indexByAttributes[attributesId];
    if (index === NONE || count[attributesId] === 0) return;
    samples[index] ??= createEmptySample(attributions[index]);
    addTo(
      samples[index],
      getColorCategory(trace.spanAttributes, attributesId),
      ns[attributesId],
      count[attributesId],
      longestNs[attributesId],
    );
  });
  return samples.filter((sample) => sample !== undefined);
}

export function listPprofSamples({ sampleType, totalsByStack }: StackProfile, colorCategory: ColorCategory): Sample[] {
  return Array.from(totalsByStack, ([stack, totals]) => ({
    category: sampleType,
    stack,
    colorCategory,
    ...totals,
    longest: 0,
  }));
}

const getAllSamples = memoizeCoroutine(
  12,
  function* (analysis: Analysis, selection: Selection, kind: ProfileKind): Coroutine<Sample[]> {
    const definition = getProfileDefinition(kind);
    const pprofProfile = analysis.trace.pprof?.profiles.get(kind);
    let samples: Sample[] = [];
    if ('attribute' in definition) samples = yield* aggregateSpans(analysis, selection, kind);
    else if (pprofProfile) samples = listPprofSamples(pprofProfile, definition.colorCategory);
    else if ('markers' in definition) samples = yield* aggregateMarkers(analysis, selection, definition);
    yield;
    return samples.sort((a, b) => b.value - a.value);
  },
);

/** Heaviest first. */
export function* getSamples(
  analysis: Analysis,
  selection: Selection,
  kind: ProfileKind,
  category?: string,
): Coroutine<Sample[]> {
  const samples = yield* getAllSamples(analysis, selection, kind);
  return category === undefined ? samples : samples.filter((sample) => sample.category === category);
}

export interface Total<Key> {
  key: Key;
  value: number;
  count: number;
  longest: number;
  colorCategory: ColorCategory;
}

/** Sums samples by a key, heaviest first. */
export function sumSamplesBy<Key>(samples: Sample[], getKey: (sample: Sample) => Key): Total<Key>[] {
  const totals = new Map<Key, Total<Key>>();
  for (const sample of samples) {
    const key = getKey(sample);
    const total = totals.get(key) ?? { key, value: 0, count: 0, longest: 0, colorCategory: sample.colorCategory };
    total.value += sample.value;
    total.count += sample.count;
    total.longest = Math.max(total.longest, sample.longest);
    total.colorCategory = Math.max(total.colorCategory, sample.colorCategory);
    totals.set(key, total);
  }
  return [...totals.values()].sort((a, b) => b.value - a.value);
}
