/** How the workers of each pause shared its work. Phases nest, so a worker's time is that of its outermost ones. */

import { type Coroutine, forEachRow, memoizeByOwner, memoizeCoroutine } from '../../analysis/coroutine';
import { divideOrZero, overlapsRange } from '../../analysis/time';
import type { TimeRange } from '../../api/selection';
import type { IntervalTable } from '../../model/intervals';
import { FLOAT_ZERO, NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { hasWorkerPhases, indexPausePhases, type PhasesOfPause } from './workerPhases';

/** A worker in this phase has run out of work, and waits for the others. */
const TERMINATION = 'Termination';
/** The phase with which each G1 worker begins evacuation, the main parallel task of a pause. */
const ROOT_SCAN = 'ExtRootScan';
const PAUSES_PER_CHUNK = 256;

export interface WorkerTime {
  lane: number;
  workingNs: number;
  terminationNs: number;
  /** When it began the main parallel task; Infinity if it took no part in that, or the collector is not G1. */
  taskStartNs: number;
  /** How long after the first worker that was. */
  lateStartNs: number;
  /** When it ran out of work in that task, and when it left the task. They differ by its wait in Termination. */
  arrivalNs: number;
  exitNs: number;
}

export interface WorkerLoadStats {
  pause: number;
  workerCount: number;
  /** From the start of the first worker's first phase to the end of the last one's last. */
  parallelNs: number;
  workingNs: number;
  terminationNs: number;
  /** The worker that worked longest. */
  busiest: WorkerTime;
  /** The worker that the others waited for. */
  straggler: WorkerTime;
  /** The worker that began the main task last. Undefined if the phases do not show where that task begins. */
  lastToStart?: WorkerTime;
  /** The time from when the work ran out until `lastToStart` began, in which the pause made no progress. */
  startDelayNs: number;
}

export function getEfficiency(workerLoads: WorkerLoadStats[]): number {
  const [workingNs, availableNs] = workerLoads.reduce(
    ([working, available], it) => [working + it.workingNs, available + it.parallelNs * it.workerCount],
    [0, 0],
  );
  return divideOrZero(workingNs, availableNs);
}

/** How much sooner the pause would have ended with the same work shared evenly. */
export function getImbalanceNs({ busiest, workingNs, workerCount }: WorkerLoadStats): number {
  return busiest.workingNs - workingNs / workerCount;
}

const getPhaseNameIds = memoizeByOwner(({ strings }: Trace) => ({
  termination: strings.find(TERMINATION) ?? NONE,
  rootScan: strings.find(ROOT_SCAN) ?? NONE,
}));

function createWorkerTime(lane: number): WorkerTime {
  return {
    lane,
    workingNs: FLOAT_ZERO,
    terminationNs: FLOAT_ZERO,
    taskStartNs: Number.POSITIVE_INFINITY,
    lateStartNs: FLOAT_ZERO,
    arrivalNs: FLOAT_ZERO,
    exitNs: FLOAT_ZERO,
  };
}

/** This and `getWorkerLoad` run for every pause before the findings, so they use plain loops. */
export function getWorkerTimes(
  trace: Trace,
  getPausePhases: PhasesOfPause,
  pause: number,
): { workers: WorkerTime[]; parallelNs: number } {
  const { startNs, endNs, owner, depth, name } = trace.phases;
  const { termination, rootScan } = getPhaseNameIds(trace);
  const rows = getPausePhases(pause, 'workers');
  const terminationRows: number[] = [];
  const byLane = new Array<WorkerTime>(trace.phaseLanes.length);
  let fromNs = Number.POSITIVE_INFINITY;
  let toNs = FLOAT_ZERO;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    byLane[owner[row]] ??= createWorkerTime(owner[row]);
    const worker = byLane[owner[row]];
    const start = startNs[row];
    const end = endNs[row];
    if (depth[row] === 0) worker.workingNs += end - start;
    if (name[row] === termination) {
      worker.workingNs -= end - start;
      worker.terminationNs += end - start;
      terminationRows.push(row);
    } else if (name[row] === rootScan && start < worker.taskStartNs) {
      worker.taskStartNs = start;
    }
    if (end > worker.exitNs) worker.arrivalNs = worker.exitNs = end;
    if (start < fromNs) fromNs = start;
    if (end > toNs) toNs = end;
  }
  const workers = byLane.filter(Boolean);
  setLateStarts(workers);
  setArrivals(trace.phases, terminationRows, byLane);
  return { workers, parallelNs: toNs - fromNs };
}

function isInMainTask({ taskStartNs }: WorkerTime): boolean {
  return taskStartNs !== Number.POSITIVE_INFINITY;
}

function setLateStarts(workers: WorkerTime[]): void {
  let firstStartNs = Number.POSITIVE_INFINITY;
  for (const { taskStartNs } of workers) firstStartNs = Math.min(firstStartNs, taskStartNs);
  for (const worker of workers) if (isInMainTask(worker)) worker.lateStartNs = worker.taskStartNs - firstStartNs;
}

/**
 * Termination is a barrier, which a worker leaves and enters again whenever there is work to steal. Later tasks, such as
 * reference processing, have barriers of their own. The one that counts is that of the longest wait.
 */
function setArrivals({ startNs, endNs, owner }: IntervalTable, terminationRows: number[], byLane: WorkerTime[]): void {
  let [longestRow] = terminationRows;
  for (const row of terminationRows)
    if (endNs[row] - startNs[row] > endNs[longestRow] - startNs[longestRow]) longestRow = row;
  const hasArrived = new Array<boolean>(byLane.length);
  for (const row of terminationRows) {
    if (startNs[row] > endNs[longestRow] && hasArrived[owner[row]]) continue;
    hasArrived[owner[row]] = true;
    byLane[owner[row]].arrivalNs = startNs[row];
    byLane[owner[row]].exitNs = endNs[row];
  }
}

/**
 * The last to run out of work, or the last to leave the barrier if that kept the others longer, as when it had no CPU.
 */
function findStraggler(workers: WorkerTime[]): WorkerTime {
  let lastToArrive = workers[0];
  let lastToExit = workers[0];
  for (const worker of workers) {
    if (worker.arrivalNs > lastToArrive.arrivalNs) lastToArrive = worker;
    if (worker.exitNs > lastToExit.exitNs) lastToExit = worker;
  }
  let extraExitWaitNs = 0;
  for (const { arrivalNs, exitNs } of workers)
    extraExitWaitNs += lastToExit.exitNs - exitNs - (lastToArrive.arrivalNs - arrivalNs);
  return extraExitWaitNs > 0 ? lastToExit : lastToArrive;
}

/** When the workers that began before any ran out of work had all done so. */
function getWorkEndNs(participants: WorkerTime[]): number {
  let firstArrivalNs = Number.POSITIVE_INFINITY;
  for (const { arrivalNs } of participants) firstArrivalNs = Math.min(firstArrivalNs, arrivalNs);
  let endNs = firstArrivalNs;
  for (const { taskStartNs, arrivalNs } of participants)
    if (taskStartNs <= firstArrivalNs) endNs = Math.max(endNs, arrivalNs);
  return endNs;
}

export function getWorkerLoad(trace: Trace, getPausePhases: PhasesOfPause, pause: number): WorkerLoadStats | undefined {
  const { workers, parallelNs } = getWorkerTimes(trace, getPausePhases, pause);
  if (workers.length === 0) return undefined;
  const participants = workers.filter(isInMainTask);
  let busiest = workers[0];
  let lastToStart = participants.at(0);
  let workingNs = 0;
  let terminationNs = 0;
  for (const worker of workers) {
    workingNs += worker.workingNs;
    terminationNs += worker.terminationNs;
    if (worker.workingNs > busiest.workingNs) busiest = worker;
    if (lastToStart && worker.lateStartNs > lastToStart.lateStartNs) lastToStart = worker;
  }
  return {
    pause,
    workerCount: workers.length,
    parallelNs,
    workingNs,
    terminationNs,
    busiest,
    straggler: findStraggler(lastToStart ? participants : workers),
    lastToStart,
    startDelayNs: lastToStart ? Math.max(0, lastToStart.taskStartNs - getWorkEndNs(participants)) : 0,
  };
}

const listAllWorkerLoads = memoizeCoroutine(1, function* (trace: Trace): Coroutine<WorkerLoadStats[]> {
  if (!hasWorkerPhases(trace)) return [];
  const getPausePhases = yield* indexPausePhases(trace);
  const workerLoads: WorkerLoadStats[] = [];
  const add = (pause: number): void => {
    const workerLoad = getWorkerLoad(trace, getPausePhases, pause);
    if (workerLoad) workerLoads.push(workerLoad);
  };
  yield* forEachRow(trace.pauses.count, add, PAUSES_PER_CHUNK);
  return workerLoads;
});

/** Of the range's pauses that have phases by worker, each taken whole. */
export function* listWorkerLoads(trace: Trace, range: TimeRange): Coroutine<WorkerLoadStats[]> {
  const { pauses } = trace;
  return (yield* listAllWorkerLoads(trace)).filter(({ pause }) =>
    overlapsRange(pauses.startNs[pause], pauses.endNs[pause], range),
  );
}
