import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openTrace } from '../../../src/formats/open';
import { NONE } from '../../../src/model/table';
import { Trace } from '../../../src/model/trace';
import { GcCost, TrackState } from '../../../src/model/trackState';

export const readFixture = (path) => readFileSync(join('test/fixtures', path));

export const listPauses = ({ pauses }) => Array.from({ length: pauses.count }, (_, row) => pauses.get(row));

export async function withFile(bytes, use) {
  const directory = mkdtempSync(join(tmpdir(), 'gc-lens-test-'));
  try {
    writeFileSync(join(directory, 'input'), bytes);
    return await use(join(directory, 'input'));
  } finally {
    rmSync(directory, { recursive: true });
  }
}

/** Reads the bytes from a file whose name says nothing. */
export function loadTrace(bytes, options = {}) {
  const trace = new Trace();
  return withFile(bytes, (path) => openTrace(path, trace, options, async () => {}).then(() => trace));
}

/** A track's spans as text: "0 Running", "10 Sync (chan send)", "20 Running +AssistWork". */
export function formatTrackSpans(trace, id, life = 0) {
  const { spanAttributes, spans, strings, tracks } = trace;
  const track = [...tracks.id.subarray(0, tracks.count).keys()].filter((row) => tracks.id[row] === id)[life];
  const lines = [];
  for (let span = tracks.firstSpan[track]; span !== NONE; span = spans.next(span)) {
    const attributesId = spans.attributesId[span];
    const reason = strings.getText(spanAttributes.reason[attributesId]);
    const cost = spanAttributes.gcCost[attributesId] ? ` +${GcCost[spanAttributes.gcCost[attributesId]]}` : '';
    lines.push(
      `${spans.startNs(span)} ${TrackState[spanAttributes.trackState[attributesId]]}${reason && ` (${reason})`}${cost}`,
    );
  }
  return lines;
}

/** By a plain scan: all that the model says about a range, in a form that does not depend on row numbers. */
export function describeContents(trace, { fromNs, toNs } = trace.range) {
  const { spanAttributes, spans, strings, tracks } = trace;
  const formatStack = (stack) =>
    trace
      .describeStack(stack)
      .map((frame) => `${frame.function}:${frame.line}`)
      .join(';');
  const overlap = (startNs, endNs) => Math.min(endNs, toNs) - Math.max(startNs, fromNs);
  const attributeTexts = Array.from({ length: spanAttributes.count }, (_, attributesId) =>
    [
      TrackState[spanAttributes.trackState[attributesId]],
      spanAttributes.gcCost[attributesId],
      strings.getText(spanAttributes.reason[attributesId]),
    ]
      .concat(formatStack(spanAttributes.stack[attributesId]), formatStack(spanAttributes.gcStack[attributesId]))
      .join(' '),
  );
  const time = new Map();
  for (let span = 0; span < spans.count; span++) {
    const ns = overlap(spans.startNs(span), spans.endNs(span));
    if (ns <= 0 || spans.trackState(span) === TrackState.NotExist) continue;
    const key = `${tracks.id[spans.track[span]]} ${attributeTexts[spans.attributesId[span]]} ${spans.next(span) === NONE}`;
    time.set(key, (time.get(key) ?? 0) + ns);
  }
  const rows = (table) => Array.from({ length: table.count }, (_, row) => row);
  const intervals = (table) =>
    rows(table)
      .filter((row) => overlap(table.startNs[row], table.endNs[row]) > 0)
      .map((row) => `${table.startNs[row]} ${table.endNs[row]} ${strings.getText(table.name[row])}`)
      .sort();
  const markers = (table) =>
    rows(table)
      .map((row) => table.timeNs[row])
      .filter((ns) => ns >= fromNs && ns <= toNs);
  const objects = (list) =>
    list
      .filter(({ startNs, endNs }) => overlap(startNs, endNs) > 0)
      .map((object) => ({
        ...object,
        stack: formatStack(object.stack ?? 0),
        triggerStack: formatStack(object.triggerStack ?? 0),
      }));
  return {
    durationNs: trace.durationNs,
    time: [...time].map((entry) => entry.join(' ')).sort(),
    regions: intervals(trace.regions),
    tasks: intervals(trace.tasks),
    phases: intervals(trace.phases),
    logs: markers(trace.logs),
    samples: markers(trace.cpuSamples),
    collections: objects(trace.collections),
    pauses: objects(listPauses(trace)),
    heapAtStart: trace.heapBytes.value[trace.heapBytes.findSample(fromNs)],
  };
}
