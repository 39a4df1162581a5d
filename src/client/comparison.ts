import type { ComparisonSnapshot } from '../api/comparison';
import type { EngineClient } from '../engine/client';
import { listRunPaths } from '../recording/runDirectory';

interface RecordingReader<Session> {
  /** With an entry, a directory holds JFR repositories, not runs. */
  entry?: string;
  /** May invalidate the session of the previous call. */
  openRecording(path: string): Promise<Session>;
  /** Overrides `openRecording` for the files of which only a snapshot is needed. */
  readSnapshot?(path: string): Promise<ComparisonSnapshot>;
}

function expandSide(path: string, entry: string | undefined): string[] {
  const runPaths = entry === undefined ? listRunPaths(path) : [];
  return runPaths.length > 0 ? runPaths : [path];
}

/**
 * Each side is a recording or a directory of runs. Opens one file at a time, and returns the session of the first
 * run of `afterPath`, with the baseline set.
 */
export async function openComparison<Session extends EngineClient>(
  beforePath: string,
  afterPath: string,
  {
    entry,
    openRecording,
    readSnapshot = async (name) => (await openRecording(name)).sendRequest('snapshot', { name }),
  }: RecordingReader<Session>,
): Promise<Session> {
  const readSnapshots = async (paths: string[]): Promise<ComparisonSnapshot[]> => {
    const snapshots: ComparisonSnapshot[] = [];
    for (const path of paths) snapshots.push(await readSnapshot(path));
    return snapshots;
  };
  const before = await readSnapshots(expandSide(beforePath, entry));
  const [afterName, ...otherPaths] = expandSide(afterPath, entry);
  const otherRuns = await readSnapshots(otherPaths);
  const session = await openRecording(afterName);
  await session.sendRequest('compareWith', { baseline: { before, otherRuns, afterName } });
  return session;
}
