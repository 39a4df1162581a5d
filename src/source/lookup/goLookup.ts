/**
 * A Go frame names its package twice: in its path, in a form that depends on the build, and in its function. Either
 * gives an import path, which the module files turn into a directory. Only frames that give none, as those of package
 * main mostly do, are matched by path suffix: suffixes alone would confuse sync/mutex.go with your mutex.go.
 */
import { existsSync } from 'node:fs';
import { basename, join, posix, relative } from 'node:path';
import type { Frame } from '../../api/frame';
import { canDeclare, stripCommentsAndLiterals } from '../declarations';
import { parseGoSymbol } from '../symbols';
import {
  createGlob,
  createLookup,
  filterByText,
  filterExistingSources,
  type GoDirectories,
  type Lookup,
  selectHighestScoring,
  type Workspace,
} from './files';
import type { GoModule, GoModules } from './goModules';
import { countCommonSuffix, isRecordedAbsolute, splitPath } from './paths';

/** `example.com/lib@v1.2.3/sub/file.go`, as -trimpath writes it, or the same under a module cache. */
const VERSIONED = /^(?:(.*)\/pkg\/mod\/)?([^@]+)@(v[^/]+)\/(.+)$/;

/** The module cache writes each capital as `!` and the small letter. */
function escapeCapitals(path: string): string {
  return path.replace(/[A-Z]/g, (capital) => `!${capital.toLowerCase()}`);
}

function unescapeCapitals(path: string): string {
  return path.replace(/!([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

function startsWithDomain(path: string): boolean {
  return /^[\w-]+\.[^/]+\//.test(path);
}

/** The import path and file name that the path could stand for: under -trimpath, in a vendor directory, in a GOPATH. */
function listImportNames(file: string): string[] {
  const afterRoots = [...file.matchAll(/(?:^|\/)(?:vendor|src)(?=\/)/g)].map(({ 0: root, index }) =>
    file.slice(index + root.length + 1),
  );
  return isRecordedAbsolute(file) ? afterRoots : [file, ...afterRoots];
}

function findInModules(modules: GoModule[], importedName: string): string[] {
  const containing = modules.filter(({ path }) => importedName.startsWith(`${path}/`));
  return containing.map(({ path, directory }) => join(directory, importedName.slice(path.length)));
}

/** Looks for one frame's file. `frame.file` is normalized. */
export class GoLookup {
  private readonly packagePath: string;
  private readonly name: string;

  constructor(
    private readonly frame: Frame,
    private readonly workspace: Workspace,
    private readonly modules: GoModules,
    private readonly go: GoDirectories,
  ) {
    this.packagePath = parseGoSymbol(frame.function).packagePath;
    this.name = posix.basename(frame.file);
  }

  async find(): Promise<Lookup> {
    const searched = [
      'the workspace',
      'vendor directories',
      `the module cache (${this.go.moduleCache})`,
      this.go.goroot ? `GOROOT (${this.go.goroot})` : 'GOROOT (unknown: there is no go on PATH or in gcLens.goPath)',
    ];
    for (const step of [this.findAsDependency, this.findAsBazelOutput, this.findByPath, this.findByFunction]) {
      const matches = await step.call(this);
      if (matches.length > 0) return createLookup(this.preferTraceModule(matches), searched);
    }
    const { likely, possible } = await this.findByPathSuffix();
    return likely.length > 0 ? createLookup(likely, searched) : { candidates: possible, searched };
  }

  private async findAsDependency(): Promise<string[]> {
    const [, cacheRoot, escapedPath, version, rest] = VERSIONED.exec(this.frame.file) ?? [];
    if (!rest) return [];
    // A cache need not be in a pkg/mod directory: the module path then starts at the first element with a dot inside.
    const path = unescapeCapitals(escapedPath).replace(/^(?:\w:)?\/(?:[^/]*\/)*?(?=[\w-]+\.)/, '');
    const cached = this.listCachePaths(`${path}@${unescapeCapitals(version)}`, rest);
    const wasInCache = cacheRoot !== undefined || path !== unescapeCapitals(escapedPath);
    // Under -trimpath, a replaced module is recorded with the version that was required.
    const redirected = this.modules.redirected.get(path);
    return findFirstExisting([
      wasInCache ? [cached] : [],
      findInModules(this.modules.replaced, `${path}/${rest}`),
      redirected ? [this.listCachePaths(redirected, rest)] : [],
      [cached],
      ...this.listCandidatePaths(`${path}/${rest}`),
    ]);
  }

  private findAsBazelOutput(): Promise<string[]> {
    const built = /(?:^|\/)((?:external|bazel-out)\/.+)$/.exec(this.frame.file)?.[1];
    if (!built) return Promise.resolve([]);
    return filterExistingSources(
      this.workspace.directories.map((directory) => join(directory, `bazel-${basename(directory)}`, built)),
    );
  }

  private findByPath(): Promise<string[]> {
    return findFirstExisting(listImportNames(this.frame.file).flatMap((name) => this.listCandidatePaths(name)));
  }

  /** Inlined closures and linknamed functions lie outside the package that names them, hence the check. */
  private async findByFunction(): Promise<string[]> {
    const found = await findFirstExisting(this.listCandidatePaths(`${this.packagePath}/${this.name}`));
    return filterByText(found, (text) => canDeclare(text, this.frame));
  }

  /** Where a package's file may be, in groups, the likeliest group first. */
  private listCandidatePaths(importedName: string): string[][] {
    const { goroot, gopaths } = this.go;
    // The runtime's assembly has functions with no package.
    if (goroot && existsSync(join(goroot, 'src', this.packagePath))) {
      return [[join(goroot, 'src', importedName)]];
    }
    const { local, replaced, vendorDirectories, required, redirected } = this.modules;
    const cached = required
      .filter(({ path }) => importedName.startsWith(`${path}/`))
      .map(({ path, version }) =>
        this.listCachePaths(redirected.get(path) ?? `${path}@${version}`, importedName.slice(path.length)),
      );
    return [
      findInModules(replaced, importedName),
      findInModules(local, importedName),
      vendorDirectories.map((directory) => join(directory, importedName)),
      cached,
      gopaths.map((gopath) => join(gopath, 'src', importedName)),
    ];
  }

  private listCachePaths(versionedPath: string, rest: string): string {
    return join(this.go.moduleCache, escapeCapitals(versionedPath), rest);
  }

  /** Of two copies of a module, prefers the one that contains the trace file. */
  private preferTraceModule(matches: string[]): string[] {
    const own = this.modules.findEnclosingModule(this.workspace.traceDirectory);
    return own
      ? selectHighestScoring(matches, (path) =>
          Number(this.modules.findEnclosingModule(path)?.directory === own.directory),
        )
      : matches;
  }

  private async findByPathSuffix(): Promise<{ likely: string[]; possible: string[] }> {
    const { frame } = this;
    const segments = splitPath(frame.file).filter((segment) => segment !== '..');
    const nearTrace =
      this.modules.findEnclosingModule(this.workspace.traceDirectory)?.directory ?? this.workspace.traceDirectory;
    const named = await filterExistingSources([
      ...(await this.workspace.findFiles(`**/${createGlob(this.name)}`)).filter((path) => basename(path) === this.name),
      ...segments.map((_, start) => join(nearTrace, ...segments.slice(start))),
    ]);
    const getSuffixLength = (path: string): number => countCommonSuffix(frame.file, path);
    const declaring = new Set(await filterByText(named, (text) => canDeclare(text, frame)));
    const inPackage = new Set(await filterByText(named, (text) => this.hasPackageName(text)));
    // The name alone is no evidence. It takes two of: the function, the package, the directory.
    const possible = named.filter(
      (path) => [declaring.has(path), inPackage.has(path), getSuffixLength(path) > 1].filter(Boolean).length >= 2,
    );
    const matching = possible.filter((path) => this.matchesEnclosingModule(path));
    const likely = selectHighestScoring(matching, (path) => getSuffixLength(path) * 2 + Number(declaring.has(path)));
    return { likely: this.preferTraceModule(likely), possible };
  }

  private hasPackageName(text: string): boolean {
    const declared = /^package\s+(\S+)/m.exec(stripCommentsAndLiterals(text))?.[1].replace(/_test$/, '');
    return (
      this.packagePath
        .split('/')
        .slice(-2)
        .includes(declared ?? '/') || this.packagePath === 'command-line-arguments'
    );
  }

  /** Whether a build of the module around this file could have recorded the frame. */
  private matchesEnclosingModule(path: string): boolean {
    const module = this.modules.findEnclosingModule(path);
    if (!module) return true;
    const { file } = this.frame;
    if (startsWithDomain(file) || VERSIONED.test(file)) return false;
    const isOwnPackage = ['main', 'command-line-arguments'].includes(this.packagePath);
    if (!isOwnPackage && !`${this.packagePath}/`.startsWith(`${module.path}/`)) return false;
    // `go run x.go` with -trimpath records no directory at all.
    if (/^(command-line-arguments\/)?[^/]+$/.test(file)) return true;
    return countCommonSuffix(file, path) >= splitPath(relative(module.directory, path)).length;
  }
}

async function findFirstExisting(groups: string[][]): Promise<string[]> {
  for (const paths of groups) {
    const found = await filterExistingSources(paths);
    if (found.length > 0) return found;
  }
  return [];
}
