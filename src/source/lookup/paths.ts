/** A recorded path follows the rules of the machine that built the program, and a local path those of `platform`. */
import { posix } from 'node:path';

/** Forward slashes. A UNC path loses its second slash, so a trace cannot make us connect to a host. */
export function normalizePath(recordedPath: string): string {
  return posix.normalize(recordedPath.replaceAll('\\', '/'));
}

export function splitPath(path: string): string[] {
  return path.split(/[\\/]/);
}

function hasDriveLetter(path: string): boolean {
  return /^[a-z]:([\\/]|$)/i.test(path);
}

/** Whether the normalized `recordedPath` is absolute on any platform. */
export function isRecordedAbsolute(recordedPath: string): boolean {
  return recordedPath.startsWith('/') || hasDriveLetter(recordedPath);
}

/** Whether `recordedPath` is absolute on `platform`. Windows would resolve `/app/main.go` on the current drive. */
export function isLocalAbsolute(recordedPath: string, platform = process.platform): boolean {
  return platform === 'win32' ? hasDriveLetter(recordedPath) : recordedPath.startsWith('/');
}

/** Equal for two spellings of one local path. Like VS Code, it ignores case on Windows and macOS. */
export function getPathKey(localPath: string, platform = process.platform): string {
  if (platform === 'win32') return localPath.replaceAll('/', '\\').toLowerCase();
  return platform === 'darwin' ? localPath.toLowerCase() : localPath;
}

/** How many of their first segments are equal. A path with a drive letter is case-insensitive on every platform. */
function countEqualSegments(one: string, other: string, split: (path: string) => string[]): number {
  const ignoresCase = hasDriveLetter(one) || hasDriveLetter(other);
  const [a, b] = [one, other].map((path) => split(ignoresCase ? path.toLowerCase() : path));
  const firstDifference = a.findIndex((segment, index) => segment !== b[index]);
  return firstDifference < 0 ? a.length : firstDifference;
}

/** How many of their last segments two paths share. */
export function countCommonSuffix(one: string, other: string): number {
  return countEqualSegments(one, other, (path) => splitPath(path).reverse());
}

/** Whether `path` is `prefix` or lies below it. `prefix` has no trailing separator. */
export function hasPathPrefix(path: string, prefix: string): boolean {
  return countEqualSegments(prefix, path, splitPath) === splitPath(prefix).length;
}
