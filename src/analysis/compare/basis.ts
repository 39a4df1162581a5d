/** Chooses the unit of work that totals are divided by. */
import { type Basis, type BasisOptions, basisSchema, type ComparisonSnapshot, type Run } from '../../api/comparison';
import { RequestError } from '../../api/errors';

const REQUIREMENTS: Record<Basis, string> = {
  op: 'an operation count, from NAME.bench.txt or --ops BEFORE,AFTER',
  task: 'tasks',
  request: 'HTTP or gRPC requests',
  run: 'a whole test run',
  second: 'a time axis',
  file: 'no time axis',
};

export function applyOperationCount(snapshot: ComparisonSnapshot, op: number | undefined): ComparisonSnapshot {
  if (op === undefined) return snapshot;
  if (snapshot.runs.some(({ benchmark }) => benchmark?.isOneOfSeveral)) {
    const message = `${snapshot.name} holds several benchmark results, so one operation count cannot apply. Save the output of go test beside it as NAME.bench.txt.`;
    throw new RequestError('not-comparable', message);
  }
  return { ...snapshot, runs: snapshot.runs.map((run) => ({ ...run, work: { ...run.work, op } })) };
}

/** The bases that every run has, in order of preference. */
export function listBases(runs: Run[]): Basis[] {
  const bases = basisSchema.options.filter((basis) => runs.every(({ work }) => work[basis] !== undefined));
  return bases.filter((basis) => basis !== 'file' || !bases.includes('second'));
}

/** A benchmark runs for a fixed time, so per second a faster one would look worse. */
function requireOperationCounts(snapshots: ComparisonSnapshot[]): void {
  if (!snapshots.some(({ runs }) => runs.some(({ benchmark }) => benchmark))) return;
  for (const { name, runs } of snapshots) {
    const run = runs.find(({ work }) => work.op === undefined);
    if (!run) continue;
    const problem = run.benchmark
      ? `No verdict: the iteration count of the benchmark in ${name} is unknown. ${run.benchmark.missingCountReason}`
      : `No verdict: a benchmark is compared per operation, but ${name} is not a benchmark.`;
    const advice =
      'Record with the Trace lens or gclens record test, save the output of go test -bench -benchmem beside NAME.trace as NAME.bench.txt, or give gclens compare --ops BEFORE,AFTER.';
    throw new RequestError('not-comparable', `${problem} ${advice}`);
  }
}

export function chooseBasis(snapshots: ComparisonSnapshot[], bases: Basis[], { per }: BasisOptions): Basis {
  if (per && !bases.includes(per))
    throw new RequestError('not-recorded', `To compare per ${per}, both sides must have ${REQUIREMENTS[per]}.`);
  if (!per && bases[0] === 'second') requireOperationCounts(snapshots);
  return per ?? bases[0];
}
