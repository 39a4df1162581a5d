import { join } from 'node:path';
import { countCommonSuffix, hasPathPrefix, isRecordedAbsolute, normalizePath, splitPath } from './paths';

/** Recorded paths that start with `from` lie under `to` on this machine. */
export interface Mapping {
  from: string;
  to: string;
}

/** Where the mappings put the file, the most specific first. An empty `from` stands for any relative path. */
export function applyMappings(mappings: Mapping[], file: string): string[] {
  return mappings
    .map(({ from, to }) => ({ from: from === '' ? '' : normalizePath(from).replace(/(.)\/$/, '$1'), to }))
    .filter(({ from }) => {
      if (from === '') return !isRecordedAbsolute(file);
      return from === '/' ? file.startsWith('/') : hasPathPrefix(file, from);
    })
    .sort((a, b) => b.from.length - a.from.length)
    .map(({ from, to }) => join(to, file.slice(from.length)));
}

/** Infers mappings from one located file: for the file itself, and for the directory below which both paths agree. */
export function inferMappings(recordedFile: string, localPath: string): Mapping[] {
  const file = normalizePath(recordedFile);
  const exact = { from: file, to: localPath };
  // The last `shared` segments must not include a drive letter, or `from` would match relative paths.
  const shared = Math.min(
    countCommonSuffix(file, localPath),
    splitPath(file).length - Number(isRecordedAbsolute(file)),
  );
  if (shared === 0) return [exact];
  const from = splitPath(file).slice(0, -shared).join('/') || (file.startsWith('/') ? '/' : '');
  return [exact, { from, to: join(localPath, ...Array<string>(shared).fill('..')) }];
}
