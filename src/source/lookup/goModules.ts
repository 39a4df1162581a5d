import { dirname, join, resolve } from 'node:path';
import { readText, selectHighestScoring, type Workspace } from './files';
import { getPathKey } from './paths';

/** A module path, and the directory that holds its source. */
export interface GoModule {
  path: string;
  directory: string;
}

/** The words of each `verb …` line, and of each line in a `verb (…)` block. */
function parseDirectives(text: string, verb: string): string[][] {
  const found: string[][] = [];
  let block: string | undefined;
  for (const line of text.split('\n')) {
    const words = (line.replace(/\/\/.*/, '').match(/"[^"]*"|[()]|[^\s()]+/g) ?? []).map((word) =>
      word.replaceAll('"', ''),
    );
    if (words[0] === ')') block = undefined;
    else if (words[1] === '(') block = words[0];
    else if (block === verb && words.length > 0) found.push(words);
    else if (!block && words[0] === verb) found.push(words.slice(1));
  }
  return found;
}

function listAncestorDirectories(directory: string): string[] {
  return dirname(directory) === directory ? [directory] : [directory, ...listAncestorDirectories(dirname(directory))];
}

/** What the go.mod and go.work files in and above the workspace say. */
export class GoModules {
  /** The workspace's own modules, and those that a go.work uses. */
  readonly local: GoModule[] = [];
  /** Modules replaced by a directory. */
  readonly replaced: GoModule[] = [];
  /** Modules replaced by another module, as `path@version`. */
  readonly redirected = new Map<string, string>();
  readonly required: { path: string; version: string }[] = [];
  readonly vendorDirectories: string[] = [];
  private readonly seen = new Set<string>();

  static async read(workspace: Workspace): Promise<GoModules> {
    const modules = new GoModules();
    const ancestors = [workspace.traceDirectory, ...workspace.directories].flatMap(listAncestorDirectories);
    const inside = (await workspace.findFiles('**/go.{mod,work}')).map((file) => dirname(file));
    for (const directory of [...ancestors, ...inside]) await modules.readDirectory(directory);
    modules.vendorDirectories.push(...workspace.directories.map((directory) => join(directory, 'vendor')));
    return modules;
  }

  /** The innermost module whose directory holds the path. */
  findEnclosingModule(path: string): GoModule | undefined {
    const ancestors = new Set(listAncestorDirectories(getPathKey(path)));
    const enclosing = [...this.local, ...this.replaced].filter(({ directory }) => ancestors.has(getPathKey(directory)));
    return selectHighestScoring(enclosing, ({ directory }) => directory.length)[0];
  }

  private async readDirectory(directory: string): Promise<void> {
    if (this.seen.has(getPathKey(directory))) return;
    this.seen.add(getPathKey(directory));
    const [work = '', mod = ''] = await Promise.all(
      ['go.work', 'go.mod'].map((name) => readText(join(directory, name))),
    );
    if (!work && !mod) return;
    this.vendorDirectories.push(join(directory, 'vendor'));
    for (const [path] of parseDirectives(mod, 'module')) if (path) this.local.push({ path, directory });
    for (const [path, version] of parseDirectives(mod, 'require')) this.required.push({ path, version });
    for (const words of parseDirectives(`${work}\n${mod}`, 'replace')) {
      const [target = '', version] = words.slice(words.indexOf('=>') + 1);
      if (version) this.redirected.set(words[0], `${target}@${version}`);
      else if (isLocalPath(target)) this.replaced.push({ path: words[0], directory: resolve(directory, target) });
    }
    for (const [used] of parseDirectives(work, 'use'))
      if (isLocalPath(used)) await this.readDirectory(resolve(directory, used));
  }
}

/** The workspace may be untrusted, and looking at a UNC path connects to its host. */
function isLocalPath(path: string | undefined): boolean {
  return Boolean(path) && !/^[\\/]{2}/.test(path ?? '');
}
