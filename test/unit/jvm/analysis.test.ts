import { expect, test } from 'vitest';
import { createAnalysis } from '../../../src/analysis/plugin';
import { buildSummary } from '../../../src/analysis/summary';
import { Engine } from '../../../src/engine/engine';
import { createHandlers } from '../../../src/engine/handlers';
import { PhaseWriter } from '../../../src/formats/phases/writer';
import { StagedPhases } from '../../../src/formats/staging/phases';
import { Trace } from '../../../src/model/trace';
import { RUNTIME_PLUGINS } from '../../../src/runtimes';
import { buildPhaseTree, listLaneTimes } from '../../../src/runtimes/jvm/phaseTotals';
import { getEfficiency, getImbalanceNs, getWorkerLoad } from '../../../src/runtimes/jvm/workerLoads';
import { indexPausePhases } from '../../../src/runtimes/jvm/workerPhases';
import { buildWorkerLoadTable, buildWorkersPage } from '../../../src/runtimes/jvm/workersPage';
import { runToCompletion } from '../analysis/scenario';
import { loadTrace, readFixture } from '../formats/load';

async function open(name) {
  const engine = new Engine(() => {});
  const { info } = await engine.open(`test/fixtures/jfr/${name}`, {});
  return { info, handlers: createHandlers(engine), summary: runToCompletion(buildSummary(engine.analysis, {})) };
}

/** Every time may differ from the JDK's by its rounding of each event. */
function approximate(expected) {
  if (typeof expected === 'number') return expect.closeTo(expected, expected > 1e5 ? -4 : 0);
  if (typeof expected !== 'object') return expected;
  return Object.fromEntries(
    Object.entries(expected).map(([key, value]) => [
      key,
      key === 'ns' ? expect.closeTo(value, -4) : approximate(value),
    ]),
  );
}

test.each([
  'jdk8-g1.jfr',
  'jdk21-g1.jfr.lz4',
  'jdk25-g1.jfr',
  'jdk25-zgc.jfr',
  'jdk25-parallel.jfr',
  'jdk25-shenandoah.jfr',
])("%s has the figures of the JDK's own reader", async (name) => {
  expect((await open(name)).summary).toMatchObject(approximate(JSON.parse(readFixture(`jfr/${name}.json`)).summary));
});

test('nested phases count once, and Termination is not work', () => {
  //  worker 0  [ExtRootScan[ThreadRoots]][ObjCopy          ]
  //  worker 1  [ObjCopy   ][Termination                    ]
  const trace = new Trace();
  const [writer, staged] = [new PhaseWriter(trace), new StagedPhases()];
  const phases = [
    [0, 'ThreadRoots', 10, 40],
    [0, 'ExtRootScan', 0, 40],
    [0, 'ObjCopy', 40, 100],
    [1, 'Termination', 20, 100],
    [1, 'ObjCopy', 0, 20],
  ];
  for (const [worker, name, startNs, endNs] of phases) {
    staged.add(
      startNs,
      endNs,
      writer.getLane('GC workers', `Worker ${worker}`, worker, 'worker'),
      trace.strings.intern(name),
      5,
    );
  }
  writer.write(staged);
  trace.pauses.insert({ startNs: 0, endNs: 120, name: 'GC Pause', isGc: true, collectionId: 5 });

  const phasesOf = runToCompletion(indexPausePhases(trace));
  const balance = getWorkerLoad(trace, phasesOf, 0);
  expect(balance).toMatchObject({ parallelNs: 100, workingNs: 120, terminationNs: 80, straggler: { lane: 0 } });
  expect([getEfficiency([balance]), getImbalanceNs(balance)]).toEqual([0.6, 40]);
  const tree = buildPhaseTree(trace, phasesOf(0, 'workers'));
  expect(tree.map((phase) => `${' '.repeat(phase.depth)}${phase.name} ${listLaneTimes(phase)}`)).toEqual([
    'Termination 80',
    'ObjCopy 20,60',
    'ExtRootScan 40',
    ' ThreadRoots 30',
  ]);
});

test('findings name evacuation failures, full collections and stalls', async () => {
  const getHeadlines = async (name) => (await open(name)).summary.findings.map(({ headline }) => headline).join('\n');
  expect(await getHeadlines('jdk25-g1-evacuation-failure.jfr')).toMatch(
    /9 collections had an evacuation failure[\s\S]*full collection/,
  );
  expect(await getHeadlines('jdk25-zgc.jfr')).toMatch(/The collector took 3\.81 s from threads/);
});

test('with no stalls, the sampled allocations stand in, and say so', async () => {
  const { info, handlers } = await open('jdk25-shenandoah.jfr');
  expect(info.gcProfileKind).toBe('alloc');
  const { note, count } = await handlers.profile({ selection: {}, query: { kind: 'alloc', granularity: 'line' } }, {});
  expect(note).toMatch(/^No allocation stall was recorded/);
  expect(count).toBeGreaterThan(0);
});

test('with G1, allocation samples lead, and the hints are those of the allocations that forced a collection', async () => {
  const { info, handlers } = await open('jdk25-g1.jfr');
  expect(info.gcProfileKind).toBe('alloc');
  expect((await open('jdk8-g1.jfr')).info.gcProfileKind).toBe('forced');
  const { lines } = await handlers.fileCosts({ selection: {}, fileName: 'GcWorkload.java' }, {});
  expect(lines.find(({ frame }) => frame.line === 21).categories).toMatchObject([{ name: 'forced pause' }]);
  expect((await open('jdk25-zgc.jfr')).info.gcProfileKind).toBe('gc');
});

test("the recorder's heap inspections are not blamed on System.gc()", async () => {
  const getText = async (name) => JSON.stringify((await open(name)).summary.findings);
  const text = await getText('heap-inspection.jfr.gz');
  expect(text).toMatch(/came from the recorder.*gc=high/);
  expect(text).not.toContain('System.gc()');
  expect(await getText('jdk25-g1.jfr')).toContain('System.gc()');
});

test('the straggler is the worker that started late, not the one that worked longest', async () => {
  const trace = await loadTrace(readFixture('jfr/jdk25-g1.jfr'));
  const { straggler, busiest, startDelayNs } = getWorkerLoad(trace, runToCompletion(indexPausePhases(trace)), 0);
  expect([straggler, busiest].map(({ lane }) => trace.phaseLanes[lane].title)).toEqual(['Worker 3', 'Worker 0']);
  expect(straggler.lateStartNs / 1e6).toBeCloseTo(24.1, 1);
  expect(startDelayNs / 1e6).toBeCloseTo(18.1, 1);
});

test('GC workers lists the pauses without worker data, and says that its figures leave them out', async () => {
  const analysis = createAnalysis(await loadTrace(readFixture('jfr/jdk25-g1.jfr')), RUNTIME_PLUGINS);
  const { sections } = runToCompletion(buildWorkersPage(analysis, {}, {}));
  expect(sections.find(({ type }) => type === 'note').text).toMatch(/leave out 3 pauses.*108 ms at the longest/);
  expect(runToCompletion(buildWorkerLoadTable(analysis, {}, {})).count).toBe(31);
});
