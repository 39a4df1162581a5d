import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, matchesGlob, relative, sep } from 'node:path';
import { onTestFinished } from 'vitest';
import { SourceFinder } from '../../../src/source/lookup/finder';

/** A directory with these files, which lasts as long as the test. */
export function createDirectory(files) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'gc-lens-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

/** A synthetic file system: the workspace is `ws`, beside `goroot`, `gopath` and `cache`. */
export function createFileSystem(
  files,
  { configured = () => [], learned = () => [], traceDirectory = 'downloads', hasGo = true } = {},
) {
  const root = createDirectory({ 'ws/.keep': '', ...files });
  const searches = [];
  const workspace = {
    directories: [join(root, 'ws')],
    traceDirectory: join(root, traceDirectory),
    findFiles: async (glob) => {
      searches.push(glob);
      const paths = readdirSync(join(root, 'ws'), { recursive: true });
      return paths.filter((path) => matchesGlob(path, glob)).map((path) => join(root, 'ws', path));
    },
    goDirectories: async () => ({
      goroot: hasGo ? join(root, 'goroot') : undefined,
      gopaths: [join(root, 'gopath')],
      moduleCache: join(root, 'cache'),
    }),
  };
  const finder = new SourceFinder(workspace, { configured: configured(root), learned: learned(root) });
  return {
    root,
    searches,
    /** The file or, if the match is ambiguous, the candidates. */
    async find(name, file) {
      const { path, candidates } = await finder.find({ function: name, file, line: 3 });
      const formatPath = (found) => relative(root, found).replaceAll(sep, '/');
      return path ? formatPath(path) : candidates.map(formatPath).sort();
    },
  };
}
