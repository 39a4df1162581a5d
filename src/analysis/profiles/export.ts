import { gzipSync } from 'node:zlib';
import * as pprof from 'pprof-format';
import type { ProfileKind } from '../../api/profileKinds';
import type { TimeRange } from '../../api/selection';
import type { FrameId } from '../../model/stacks';
import type { Trace } from '../../model/trace';
import { getLengthNs } from '../time';
import { NO_STACK } from './flame';
import { getProfileDefinition } from './kinds';
import type { Sample } from './samples';

/** Each sample has its category as the label "category", for pprof's -tagfocus. */
export function encodePprof(trace: Trace, kind: ProfileKind, samples: Sample[], range: TimeRange): Uint8Array {
  const strings = new pprof.StringTable();
  const functions = new Map<string, pprof.FunctionInput>();
  const locations = new Map<FrameId, pprof.LocationInput & { id: number }>();
  const locate = (frameId: FrameId): number => {
    const known = locations.get(frameId);
    if (known) return known.id;
    const frame = frameId < 0 ? NO_STACK : trace.frames.describe(frameId);
    const [name, filename] = [strings.dedup(frame.function), strings.dedup(frame.file)];
    const key = `${name} ${filename}`;
    const entry = functions.get(key) ?? { id: functions.size + 1, name, systemName: name, filename };
    functions.set(key, entry);
    const id = locations.size + 1;
    locations.set(frameId, { id, mappingId: 1, line: [{ functionId: entry.id, line: frame.line }] });
    return id;
  };
  const sample = samples.map(({ stack, category, count, value }) => ({
    locationId: (stack ? trace.stacks.listFrames(stack) : [-1]).map(locate),
    value: [count, Math.round(value)],
    label: [{ key: strings.dedup('category'), str: strings.dedup(category) }],
  }));
  const createValueType = (type: string, unit: string): pprof.ValueTypeInput => ({
    type: strings.dedup(type),
    unit: strings.dedup(unit),
  });
  const measures = {
    bytes: ['space', 'bytes'],
    count: ['threads', 'count'],
    ns: [kind === 'cpu' ? 'cpu' : 'delay', 'nanoseconds'],
  };
  const [measureType, measureUnit] = measures[getProfileDefinition(kind).unit];
  const measure = createValueType(measureType, measureUnit);
  const startMs = trace.wallClockStartMs === undefined ? 0 : trace.wallClockStartMs + range.fromNs / 1e6;
  const profile = new pprof.Profile({
    sampleType: [createValueType('events', 'count'), measure],
    sample,
    // Says that the frames have their names, so that pprof looks for no binary.
    mapping: [{ id: 1, hasFunctions: true, hasFilenames: true, hasLineNumbers: true }],
    location: [...locations.values()],
    function: [...functions.values()],
    stringTable: strings,
    timeNanos: BigInt(Math.round(startMs)) * 1_000_000n,
    durationNanos: Math.round(getLengthNs(range)),
  });
  return gzipSync(profile.encode());
}

/** A line for each stack, root first, with its category as a last frame in brackets. */
export function formatFoldedStacks(trace: Trace, samples: Sample[]): string {
  const totals = new Map<string, number>();
  for (const { stack, category, value } of samples) {
    const names = trace.describeStack(stack).map((frame) => frame.function);
    const line = [...names.reverse(), `[${category}]`].map((name) => name.replace(/[;\p{Cc}]/gu, '_')).join(';');
    totals.set(line, (totals.get(line) ?? 0) + value);
  }
  return [...totals].map(([line, value]) => `${line} ${Math.round(value)}\n`).join('');
}
