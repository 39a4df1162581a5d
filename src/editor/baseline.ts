/** Reads the earlier trace of a comparison, and the other runs of both sides. */
import { basename, dirname } from 'node:path';
import type { ComparisonBaseline, ComparisonSnapshot } from '../api/comparison';
import type { LoadState, OpenOptions } from '../api/info';
import { listRunPaths } from '../recording/runDirectory';
import { RUNS_SUFFIX } from '../text/recordingNames';
import type { Baseline, TraceSession } from './session';

/** False if the user cancelled the load. Throws if the file cannot be read. */
export async function waitUntilReady(session: TraceSession): Promise<boolean> {
  const state: LoadState = await session.waitUntilLoaded();
  if (state.phase === 'rejected') throw new Error(`${session.fileName}: ${state.rejection.message}`);
  if (state.phase === 'failed') throw new Error(`${session.fileName}: ${state.message}`);
  return state.phase === 'ready';
}

export type SessionLoader = (path: string, options: OpenOptions) => TraceSession;

export interface LoadedBaseline {
  snapshots: ComparisonBaseline;
  baseline: Baseline;
}

function isInRunDirectory(path: string): boolean {
  return dirname(path).endsWith(RUNS_SUFFIX);
}

/** Every run directory has a run-1.trace, so its traces are named with their directory. */
function getDisplayName({ path, fileName }: TraceSession): string {
  return isInRunDirectory(path) ? `${basename(dirname(path))}/${fileName}` : fileName;
}

async function readSnapshot(session: TraceSession): Promise<ComparisonSnapshot | undefined> {
  if (!(await waitUntilReady(session))) return undefined;
  return session.engine.sendRequest('snapshot', { name: getDisplayName(session) });
}

/** The other traces of the session's run directory, if it is in one. Undefined if the user cancelled. */
async function readOtherRuns(
  { path, options }: TraceSession,
  load: SessionLoader,
): Promise<ComparisonSnapshot[] | undefined> {
  const snapshots: ComparisonSnapshot[] = [];
  for (const runPath of isInRunDirectory(path) ? listRunPaths(dirname(path)) : []) {
    if (runPath === path) continue;
    const session = load(runPath, options);
    const snapshot = await readSnapshot(session).finally(() => session.dispose());
    if (!snapshot) return undefined;
    snapshots.push(snapshot);
  }
  return snapshots;
}

/** Undefined if the user cancelled. */
export async function readBaseline(
  after: TraceSession,
  before: TraceSession,
  load: SessionLoader,
): Promise<LoadedBaseline | undefined> {
  const snapshot = await readSnapshot(before);
  // Two runs of one directory are compared with each other alone.
  const isSameDirectory = dirname(before.path) === dirname(after.path);
  const beforeRuns = snapshot && (isSameDirectory ? [] : await readOtherRuns(before, load));
  const otherRuns = beforeRuns && (isSameDirectory ? [] : await readOtherRuns(after, load));
  if (!snapshot || !beforeRuns || !otherRuns) return undefined;
  const { path, options, fingerprint } = before;
  return { snapshots: { before: [snapshot, ...beforeRuns], otherRuns }, baseline: { path, options, fingerprint } };
}

/** Compares `after` with `baseline` again. */
export async function restoreComparison(after: TraceSession, baseline: Baseline, load: SessionLoader): Promise<void> {
  const before = load(baseline.path, baseline.options);
  try {
    const loaded = await readBaseline(after, before, load);
    if (before.fingerprint !== baseline.fingerprint) throw new Error(`${before.fileName} has changed.`);
    // The user may have chosen another baseline meanwhile.
    if (loaded && after.baseline === baseline) await after.compareWith(loaded.snapshots, baseline);
  } catch (error) {
    if (after.baseline === baseline) await after.compareWith(null);
    throw new Error(`The comparison of ${after.fileName} was not restored. ${(error as Error).message}`);
  } finally {
    before.dispose();
  }
}
