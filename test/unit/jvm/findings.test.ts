// All traces here are synthetic.
import { describe, expect, test } from 'vitest';
import { createAnalysis } from '../../../src/analysis/plugin';
import { buildSummary } from '../../../src/analysis/summary';
import { Trace } from '../../../src/model/trace';
import { RUNTIME_PLUGINS } from '../../../src/runtimes';
import { MIB } from '../../../src/text/units';
import { internStack, runToCompletion } from '../analysis/scenario';

/** Ten seconds, with a collection in each that is one pause of 50 ms. `collection` may be a function of its id. */
function diagnose(collection, configure = () => {}) {
  const trace = Object.assign(new Trace(), { runtime: 'jvm', durationNs: 10e9 });
  Object.assign(trace.capabilities, { timeAxis: 'complete', gcCycles: 'complete', pauses: 'complete' });
  for (let id = 0; id < 10; id++) {
    const times = { startNs: id * 1e9, endNs: id * 1e9 + 50e6 };
    trace.collections.push({ id, ...times, ...(typeof collection === 'function' ? collection(id) : collection) });
    trace.pauses.insert({ ...times, name: 'GC Pause', isGc: true, collectionId: id });
  }
  configure(trace);
  const analysis = createAnalysis(trace, RUNTIME_PLUGINS);
  analysis.finish();
  return runToCompletion(buildSummary(analysis, {}))
    .findings.map(({ id, headline, detail, advice }) => `${id}: ${headline} ${detail} ${advice}`)
    .join('\n');
}

function shortenPauses(trace) {
  trace.pauses.endNs.set(trace.pauses.startNs.map((startNs) => startNs + 1e5));
}

describe('a JVM that is paused for 5% of the time', () => {
  const addLoad = (processFraction) => (trace) =>
    trace.hotspot.cpuLoads.push(...[1e9, 2e9].map((timeNs) => ({ timeNs, processFraction, machineFraction: 1 })));

  test.each([
    [
      { causeId: 'metaspace' },
      (trace) => Object.assign(trace.hotspot, { metaspaceBytes: 200 * MIB, metaspaceThresholdBytes: 21 * MIB }),
      /^metaspace: .*from 21\.0 MiB with -XX:MetaspaceSize=512m/,
    ],
    [{ causeId: 'gc-locker' }, undefined, /^gc-locker: 10 collections of 10/],
    [
      { heapAfterBytes: 80 * MIB },
      (trace) => Object.assign(trace.gcConfig, { maxHeapBytes: 100 * MIB }),
      /^heap-too-small: .*-Xmx100m to -Xmx256m/,
    ],
    [
      {},
      (trace) => Object.assign(trace.gcConfig, { pauseTargetNs: 20e6 }),
      /pause-target: 10 of 10 pauses missed .*MaxGCPauseMillis=20/,
    ],
    [
      {},
      (trace) => Object.assign(trace.gcConfig, { gcThreadCount: 16, cpuCount: 2 }),
      /cpu-starvation: .*ParallelGCThreads from 16 to 2/,
    ],
    [{}, addLoad(0.2), /cpu-starvation: Other processes took 80%/],
    [
      {},
      (trace) =>
        trace.hotspot.cpuThrottling.push(
          { timeNs: 0, periodCount: 50, throttledCount: 5 },
          { timeNs: 9e9, periodCount: 150, throttledCount: 45 },
        ),
      /cpu-starvation: .*limit stopped the JVM in 40%/,
    ],
  ])('%o gets the finding %#', (collection, configure, expected) => {
    expect(diagnose(collection, configure)).toMatch(expected);
  });

  test('is not starved by its own load', () => {
    expect(diagnose({}, addLoad(0.95))).not.toContain('cpu-starvation');
  });
});

test('System.gc() from a direct buffer is not to be removed or disabled', () => {
  const findings = diagnose({ causeId: 'explicit' }, (trace) => {
    const stack = internStack(trace, 'App.main', 'java.nio.Bits.reserveMemory', 'java.lang.System.gc');
    trace.hotspot.explicitCalls.push({ startNs: 1e9, endNs: 1.05e9, stack });
  });
  expect(findings).toMatch(/direct buffers allocated at App\.main.*MaxDirectMemorySize\. Do not use -XX:\+Disable/);
  expect(diagnose({ causeId: 'explicit' })).not.toContain('DisableExplicitGC');
});

test('under a concurrent collector, System.gc() costs its caller the whole cycle', () => {
  const createCycle = (id) => ({ causeId: 'explicit', endNs: id * 1e9 + 400e6 });
  expect(diagnose(createCycle, shortenPauses)).toMatch(/^explicit-gc: .*4\.00 s of waiting, 40%/);
});

test("the GC locker's stalls count where they are timed, and rule out an all-clear where they are not", () => {
  const addStall = (trace) => {
    shortenPauses(trace);
    trace.hotspot.lockerStalls.push({ startNs: 1e9, endNs: 6e9, stack: internStack(trace, 'App.compress') });
  };
  expect(diagnose({ causeId: 'gc-locker' }, addStall)).toMatch(/^gc-locker: .*5\.00 s of waiting.*at App\.compress/);
  expect(diagnose({ causeId: 'gc-locker' }, shortenPauses)).toMatch(/^inconclusive: 10 of 10 [^\n]*$/);
});

test('metaspace that ran out gets no higher threshold', () => {
  expect(diagnose({ causeId: 'metaspace-limit' })).toMatch(/^metaspace: .*MetaspaceSize would not help/);
});

test('a small young generation gets -Xmn, however full the old one is', () => {
  const young = { isYoung: true, heapBeforeBytes: 55 * MIB, heapAfterBytes: 50 * MIB };
  expect(diagnose(young, (trace) => trace.heapLimitBytes.add(0, 96 * MIB))).toMatch(/try -Xmn32m/);
});

test('a log of a few collections is too short for a cause', () => {
  const truncate = (trace) => {
    trace.collections.length = trace.pauses.count = 2;
    Object.assign(trace, { isGcLog: true, durationNs: 1.05e9 });
  };
  expect(diagnose({}, truncate)).toMatch(/^inconclusive: The log has only 2 collections[^\n]*$/);
});

describe('a rising heap', () => {
  const createRising = (oldId) => (id) => ({ isYoung: id !== oldId, heapAfterBytes: (50 + 10 * id) * MIB });

  test('is called a leak only once the old generation was collected late in the rise', () => {
    expect(diagnose(createRising(0))).toMatch(/^heap-growth: .*either a leak, or garbage/);
    expect(diagnose(createRising(8))).toMatch(/^heap-growth: The live heap keeps growing.*only delays the end/);
  });

  test('that scatters too much to be sure of gets no all-clear', () => {
    const diagnoseSizes = (mebibytes) => diagnose((id) => ({ heapAfterBytes: mebibytes[id] * MIB }), shortenPauses);
    expect(diagnoseSizes([64, 74, 86, 84, 88, 100, 98, 97, 108, 106])).toMatch(/^inconclusive: .*may be growing/);
    expect(diagnoseSizes([66, 76, 66, 68, 56, 58, 70, 78, 68, 84])).toMatch(/^all-clear/);
  });

  test('is not blamed on what was loaded before it', () => {
    const addSamples = (trace) => {
      const add = (name, fromNs, count) => {
        for (let index = 0; index < count; index++)
          trace.hotspot.oldObjects.set(fromNs + index, { stack: internStack(trace, name), bytes: 16 });
      };
      add('App.loadTable', 1e6, 9);
      add('App.retain', 3e9, 4);
    };
    expect(diagnose(createRising(8), addSamples)).toMatch(/4 of 4 sampled long-lived objects came from App\.retain/);
  });

  test('that stops at the maximum may still be a leak', () => {
    const fill = (id) => ({ heapAfterBytes: Math.min(98, 10 + 15 * id) * MIB });
    const findings = diagnose(fill, (trace) => Object.assign(trace.gcConfig, { maxHeapBytes: 100 * MIB }));
    expect(findings).toMatch(/^heap-too-small: .*rose steadily from 10\.0 MiB until the heap was full/);
  });
});

test.each([
  ['G1', true],
  ['Serial', false],
  ['ZGC', false],
])('%s is advised fewer parallel threads: %s', (collector, isAdvised) => {
  const findings = diagnose({}, (trace) =>
    Object.assign(trace.gcConfig, { collector, gcThreadCount: 16, cpuCount: 2 }),
  );
  expect(findings.includes('ParallelGCThreads')).toBe(isAdvised);
});

test('Shenandoah gets no all-clear while it collects most of the time', () => {
  const configure = (trace) => {
    shortenPauses(trace);
    trace.gcConfig.collector = 'Shenandoah';
  };
  expect(diagnose((id) => ({ endNs: id * 1e9 + 900e6 }), configure)).toMatch(/^inconclusive: .*90% of the time[^\n]*$/);
  expect(diagnose({}, configure)).toMatch(/^all-clear/);
});

test('time without GC events gives no all-clear', () => {
  const configure = (trace) => {
    shortenPauses(trace);
    trace.hotspot.rangesWithoutGcEvents.push({ fromNs: 5e9, toNs: 10e9 });
  };
  expect(diagnose({}, configure)).toMatch(/^inconclusive: 5\.00 s of this time[^\n]*$/);
});

test('without heap sizes, full collections show a heap that is too small', () => {
  const findings = diagnose({ isFull: true }, (trace) => Object.assign(trace.gcConfig, { maxHeapBytes: 1024 * MIB }));
  expect(findings).toMatch(/^heap-too-small: .*-Xmx1024m to -Xmx2g/);
});
