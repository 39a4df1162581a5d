import { realpath } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import type { Frame } from '../../api/frame';
import type { TraceSession } from '../../editor/session';
import type { DocumentCosts } from '../hintProtocol';
import { listTopLevelClasses } from '../lookup/jvmLookup';
import { isJvmFrame, parseGoSymbol, parseJvmSymbol } from '../symbols';
import type { Sources } from './sources';

/** The file names under which frames of this file can be recorded, none twice whatever its extension. */
function listRecordedFileNames(path: string, text: string): string[] {
  const extension = extname(path);
  if (extension === '.go') return [basename(path)];
  return [...new Set([basename(path), ...listTopLevelClasses(path, text).map((name) => name + extension)])];
}

/** Frames with the same key lie in the same file. */
function getFileKey(frame: Frame): string {
  return `${frame.file}\n${isJvmFrame(frame) ? parseJvmSymbol(frame.function).topLevelClass : parseGoSymbol(frame.function).packagePath}`;
}

/** The engine knows files by name alone. Only frames that a click would open in this very file are kept. */
export async function getDocumentCosts(
  sources: Sources,
  session: TraceSession,
  path: string,
  isTrusted: boolean,
): Promise<DocumentCosts | null> {
  const { selection, fileName: traceName, engine } = session;
  const recordedText = await sources.getRecordedText(session, path);
  if (recordedText === undefined) return null;
  const responses = await Promise.all(
    listRecordedFileNames(path, recordedText).map((fileName) =>
      engine.sendRequest('fileCosts', { selection, fileName }),
    ),
  );
  const lines = responses.flatMap((costs) => costs.lines);
  const functions = responses.flatMap((costs) => costs.functions);
  const allocations = responses.flatMap((costs) => costs.allocations);

  const target = await realpath(path);
  const ownKeys = new Set<string>();
  // Ascending by cost, so that each file is looked up by its hottest frame.
  const byKey = new Map(
    [...allocations.toReversed(), ...lines.toSorted((a, b) => a.gcNs - b.gcNs)].map(({ frame }) => [
      getFileKey(frame),
      frame,
    ]),
  );
  for (const [key, frame] of byKey) {
    const found = (await sources.find(session, frame)).path;
    if (found && (await realpath(found)) === target) ownKeys.add(key);
  }
  if (ownKeys.size === 0) return null;
  await sources.persistRecordedText(session, path);
  const isOwn = ({ frame }: { frame: Frame }): boolean => ownKeys.has(getFileKey(frame));
  const { totalGcNs } = responses[0];
  return {
    traceName,
    selection,
    recordedText,
    totalGcNs,
    lines: lines.filter(isOwn),
    functions: functions.filter(isOwn),
    allocations: allocations.filter(isOwn),
    hasHeapProfile: Boolean(session.info?.sampleTypes.length),
    canExplainEscapes: isTrusted && extname(path) === '.go',
  };
}
