// Query latency on an open trace.
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { benchDirectory, provideInput } from './inputs.mjs';
import { measureGoLoadRows } from './loadRows.mjs';
import { runOnce } from './processTiming.mjs';
import { createTimeRow, formatTime } from './report.mjs';
import { computePercentile } from './statistics.mjs';

const PROBES = 2;
/** Queries that a user repeats, with the limit of their 95th percentile. */
const REPEATED_KINDS = {
  range: ['profile of a range', 100],
  page: ['sorted page of goroutines', 100],
  hints: ['hints for a file', 100],
  findings: ['findings of a range', 100],
  gc: ['GC tab of a range', 100],
  allocations: ['Allocations tab of a range', 100],
  tuning: ['Tuning tab of a range', 100],
  control: ['a tuning control', 50],
  compare: ['Compare tab on another basis', 100],
  workers: ['GC workers tab of a range', 100],
  pause: ['page of one pause', 100],
};

const SHAPES = [
  ['goroutines.trace', '100,000 goroutines', 'main.go'],
  ['http.trace', 'net/http', 'server.go'],
  ['stacks.trace', 'Deep and varied stacks', 'main.go', 1.25],
  ['regions.trace', 'Regions and logs', 'main.go'],
  ['procs.trace', '64 Ps', 'main.go'],
];

/** The best value of each statistic over several fresh processes. */
async function runProbes(name, sourceFile) {
  const outfile = join(benchDirectory, 'probe.cjs');
  buildSync({ entryPoints: ['test/bench/probe.mjs'], bundle: true, platform: 'node', outfile });
  const command = [process.execPath, outfile, (await provideInput(name)).path, sourceFile];
  const runs = Array.from({ length: PROBES }, () => JSON.parse(runOnce(command, 'pipe').stdout));
  const getMinimum = (read) => Math.min(...runs.map(read));
  return {
    viewport: runs.map(({ viewport }) => viewport).sort((a, b) => a.p95Ms - b.p95Ms)[0],
    queries: runs[0].queries.map((query, index) => ({
      ...query,
      ms: getMinimum(({ queries }) => queries[index].ms),
      holdMs: getMinimum(({ queries }) => queries[index].holdMs),
    })),
  };
}

function findMaxBy(queries, statistic) {
  return queries.reduce((worst, query) => (query[statistic] > worst[statistic] ? query : worst));
}

function createViewportRow(title, { lanes, p95Ms, maxMs }) {
  return createTimeRow(`${title}: viewport of ${lanes} lanes, p95`, p95Ms, 10, `; slowest ${formatTime(maxMs)}`);
}

export async function measureJfrQueryRows() {
  return createTargetRows('JFR', await runProbes('g1.jfr', 'GcWorkload.java'));
}

function createRepeatedQueryRows(title, queries) {
  return Object.entries(REPEATED_KINDS).flatMap(([kind, [what, limitMs]]) => {
    const times = queries.filter((query) => query.kind === kind).map(({ ms }) => ms);
    if (times.length === 0) return [];
    const slowest = `; slowest ${formatTime(Math.max(...times))}`;
    return createTimeRow(`${title}: ${what}, p95`, computePercentile(times, 0.95), limitMs, slowest);
  });
}

function createTargetRows(title, { viewport, queries }) {
  const [slowest, holder] = [findMaxBy(queries, 'ms'), findMaxBy(queries, 'holdMs')];
  return [
    createViewportRow(title, viewport),
    ...createRepeatedQueryRows(title, queries),
    createTimeRow(`${title}: slowest query`, slowest.ms, 1000, ` (${slowest.name})`),
    { title: `${title}: longest wait of the timeline`, measured: `${formatTime(holder.holdMs)} (${holder.name})` },
  ];
}

export async function measureQueryRows() {
  const results = await runProbes('shop.trace', 'main.go');
  const names = new Set(results.queries.map(({ name }) => name));
  const findSlowestQuery = (name) =>
    findMaxBy(
      results.queries.filter((query) => query.name === name),
      'ms',
    ).ms;
  return [
    ...createTargetRows('Shop', results),
    ...[...names].map((name) => createTimeRow(`Shop: ${name}`, findSlowestQuery(name), 1000)),
  ];
}

export async function* measureGcLogQueryRows() {
  for (const name of ['g1.log', 'gctrace.log']) {
    const { viewport, queries } = await runProbes(name, 'main.go');
    yield createViewportRow(name, viewport);
    yield* createRepeatedQueryRows(name, queries);
    for (const query of queries.filter(({ kind }) => !kind))
      yield createTimeRow(`${name}: ${query.name}`, query.ms, 1000);
  }
}

export async function* measureShapeRows() {
  for (const [name, title, sourceFile, factor = 2] of SHAPES) {
    yield* await measureGoLoadRows(name, title, factor);
    yield* createTargetRows(title, await runProbes(name, sourceFile));
  }
}
