// A time window of a trace decodes only the generations that it needs.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeContents, formatTrackSpans, loadTrace, readFixture } from '../formats/load';
import { buildV2Trace, createRunningStatus, NO_THREAD, WAITING } from './traceBuilder';

function describeWindow(trace) {
  const { tracks, strings, heapAllocations, heapLimitBytes, procs } = trace;
  const listColumn = (table, column) => [...table[column].subarray(0, table.count)];
  return {
    ...describeContents(trace),
    names: listColumn(tracks, 'name').map((name, track) => `${tracks.id[track]} ${strings.getText(name)}`),
    allocations: listColumn(heapAllocations, 'bytes'),
    goals: listColumn(heapLimitBytes, 'value'),
    procs: listColumn(procs, 'value'),
    warnings: trace.warnings,
  };
}

describe('a recorded trace', async () => {
  const bytes = readFixture('go/sessions-1.26.trace.gz');
  const { durationNs } = await loadTrace(bytes);

  test('a window that skips generations equals one that decodes them all', async () => {
    let skippingCount = 0;
    const check = async (fromNs, lengthNs) => {
      const window = { fromNs, toNs: fromNs + lengthNs };
      const actual = await loadTrace(bytes, { window });
      const expected = await loadTrace(bytes, { window, readsWholeFile: true });
      expect(describeWindow(actual)).toEqual(describeWindow(expected));
      expect(expected.isPartial).toBe(false);
      skippingCount += Number(actual.isPartial);
    };
    const instant = fc.nat(999).map((permille) => Math.floor((permille / 1000) * durationNs));
    await fc.assert(fc.property(instant, fc.integer({ min: 1, max: 100e6 }), check), { seed: 19, numRuns: 40 });
    expect(skippingCount).toBeGreaterThan(30);
  });
});

/** Eight generations of 100 ns, in which goroutine 1 runs. `getEvents` and `getIdleEvents` add to each. */
function buildGenerations(getEvents, getIdleEvents = () => []) {
  const generations = Array.from({ length: 8 }, (_, index) => {
    const startNs = index * 100;
    const idleEvents = getIdleEvents(index, startNs);
    const events = [
      ...createRunningStatus(startNs, 0, 1),
      [startNs + 1, 'GoStop', 'preempted', 0],
      [startNs + 2, 'GoStart', 1, 1],
      ...getEvents(index, startNs),
    ];
    return { 1: events, ...(idleEvents.length > 0 && { [NO_THREAD]: idleEvents }) };
  });
  return buildV2Trace(generations);
}

const WINDOW = { fromNs: 610, toNs: 650 };

describe('a wait that began in the third generation keeps its reason', () => {
  const blockInThirdGeneration = (startNs) => [
    [startNs + 3, 'GoCreate', 2, [['main.worker', 'main.go', 3]], 0],
    [startNs + 4, 'GoStop', 'preempted', 0],
    [startNs + 5, 'GoStart', 2, 1],
    [startNs + 6, 'GoBlock', 'chan send', 0],
    [startNs + 7, 'GoStart', 1, 2],
  ];
  const listStatus = (index, startNs) => (index > 2 ? [[startNs + 90, 'GoStatus', 2, 0, WAITING]] : []);

  test('and the other generations are skipped', async () => {
    const bytes = buildGenerations(
      (index, startNs) => (index === 2 ? blockInThirdGeneration(startNs) : []),
      listStatus,
    );
    const trace = await loadTrace(bytes, { window: WINDOW });
    expect([formatTrackSpans(trace, 2), trace.isPartial]).toEqual([['609 Sync (chan send)'], true]);
  });

  test('by decoding every generation, if its statuses do not show that it is idle', async () => {
    const bytes = buildGenerations((index, startNs) =>
      index === 2 ? blockInThirdGeneration(startNs) : listStatus(index, startNs),
    );
    const trace = await loadTrace(bytes, { window: WINDOW });
    expect([formatTrackSpans(trace, 2), trace.isPartial]).toEqual([['609 Sync (chan send)'], false]);
  });
});

test('collections keep their numbers after skipped generations, wherever they begin and end', async () => {
  const check = async (changeCounts) => {
    let [seq, isCollecting] = [0, false];
    const bytes = buildGenerations((index, startNs) => {
      const events = [[startNs + 3, 'ProcsChange', 1, 0], ...(isCollecting ? [[startNs + 3, 'GcActive', ++seq]] : [])];
      for (let change = 0; change < (index === 6 ? 3 : changeCounts[index]); change++) {
        isCollecting = !isCollecting;
        const timeNs = startNs + 15 + 10 * change;
        events.push(isCollecting ? [timeNs, 'GcBegin', ++seq, 0] : [timeNs, 'GcEnd', ++seq]);
      }
      return events;
    });
    const { collections } = await loadTrace(bytes, { window: WINDOW });
    expect(collections).toEqual((await loadTrace(bytes, { window: WINDOW, readsWholeFile: true })).collections);
  };
  const changeCounts = fc.array(fc.nat(3), { minLength: 8, maxLength: 8 });
  await fc.assert(fc.property(changeCounts, check), { seed: 19, numRuns: 100 });
});

test('an event without a status right after a gap adds no goroutine', async () => {
  const generations = Array.from({ length: 8 }, (_, index) => {
    const startNs = index * 100;
    const parksFirst = [
      [startNs, 'ProcStatus', 0, 1],
      [startNs, 'GoBlock', 'preempted', 0],
      [startNs + 1, 'GoStatus', 1, 0, WAITING],
      [startNs + 1, 'GoUnblock', 1, 1, 0],
      [startNs + 2, 'GoStart', 1, 2],
    ];
    return { 1: index === 0 ? createRunningStatus(0, 0, 1) : parksFirst };
  });
  const trace = await loadTrace(buildV2Trace(generations), { window: WINDOW });
  expect([trace.isPartial, trace.tracks.count, formatTrackSpans(trace, 1)[0]]).toEqual([true, 1, '609 Running']);
});
