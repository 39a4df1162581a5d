import { readFile, realpath, stat } from 'node:fs/promises';

const SOURCE_NAME = /\.(go|s|c|h|cc|cpp|m|java|kt|kts|scala|groovy)$/i;
/** Only generated files are larger, and scanning one would block the extension host. */
const MAX_READ_BYTES = 2 * 2 ** 20;

/** The dependencies of a lookup. */
export interface Workspace {
  directories: string[];
  /** The directory that holds the trace, which need not be in the workspace. */
  traceDirectory: string;
  /** The workspace's files that match a glob. */
  findFiles(glob: string): Promise<string[]>;
  goDirectories(): Promise<GoDirectories>;
}

export interface GoDirectories {
  goroot?: string;
  gopaths: string[];
  moduleCache: string;
}

export interface Lookup {
  /** The file, if the match is unambiguous. */
  path?: string;
  /** Otherwise, the candidate files. */
  candidates: string[];
  /** The searched locations, as display text. */
  searched: string[];
}

export function createLookup(matches: string[], searched: string[]): Lookup {
  return matches.length === 1 ? { path: matches[0], candidates: [], searched } : { candidates: matches, searched };
}

export function hasSourceName(path: string): boolean {
  return SOURCE_NAME.test(path);
}

/** A glob that matches the name. It may match a few others. */
export function createGlob(name: string): string {
  return name.replace(/[*[\]{},!\\]/g, '?');
}

/** Keeps the paths that lead to source files, links followed, and only the shortest path to each. */
export async function filterExistingSources(paths: string[]): Promise<string[]> {
  const targets = await Promise.all(
    paths.map(async (path) => {
      try {
        const target = await realpath(path);
        return hasSourceName(target) && (await stat(target)).isFile() ? target : undefined;
      } catch {
        return undefined;
      }
    }),
  );
  const byTarget = new Map<string, string>();
  targets.forEach((target, index) => {
    const known = target && byTarget.get(target);
    if (target && (!known || paths[index].length < known.length)) byTarget.set(target, paths[index]);
  });
  return [...byTarget.values()];
}

export async function readText(path: string): Promise<string | undefined> {
  try {
    const stats = await stat(path);
    return stats.isFile() && stats.size <= MAX_READ_BYTES ? new TextDecoder().decode(await readFile(path)) : undefined;
  } catch {
    return undefined;
  }
}

/** One file at a time, since there can be more files than free descriptors. */
export async function filterByText(paths: string[], test: (text: string, path: string) => boolean): Promise<string[]> {
  const matching: string[] = [];
  for (const path of paths) {
    const text = await readText(path);
    if (text !== undefined && test(text, path)) matching.push(path);
  }
  return matching;
}

/** The items with the highest score. */
export function selectHighestScoring<Item>(items: Item[], score: (item: Item) => number): Item[] {
  const scores = items.map(score);
  const highest = Math.max(...scores);
  return items.filter((_, index) => scores[index] === highest);
}
