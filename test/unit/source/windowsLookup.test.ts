// Runs the lookup as on Windows: with path.win32, and a synthetic case-insensitive file system whose current drive is C.
import { win32 } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { SourceFinder } from '../../../src/source/lookup/finder';
import { applyMappings, inferMappings } from '../../../src/source/lookup/mappings';

const disk = await vi.hoisted(async () => {
  const { win32: path } = await import('node:path');
  const state = {
    files: {},
    accessedPaths: [],
    /** The file or directory in its stored case. */
    findEntry(requestedPath) {
      state.accessedPaths.push(requestedPath);
      const key = path.resolve('C:\\', requestedPath).toLowerCase();
      const match = Object.keys(state.files).find((file) => `${file.toLowerCase()}\\`.startsWith(`${key}\\`));
      return match?.slice(0, key.length);
    },
  };
  return state;
});

vi.mock('node:path', async (importOriginal) => (await importOriginal()).win32);
vi.mock('node:fs', () => ({ existsSync: (path) => disk.findEntry(path) !== undefined }));
vi.mock('node:fs/promises', () => {
  const realpath = async (path) => disk.findEntry(path) ?? Promise.reject(new Error(`ENOENT: ${path}`));
  return {
    realpath,
    stat: (path) => realpath(path).then((entry) => ({ isFile: () => entry in disk.files, size: 1 })),
    readFile: async (path) => Buffer.from(disk.files[await realpath(path)]),
  };
});

const { platform } = process;
beforeAll(() => void Object.defineProperty(process, 'platform', { value: 'win32' }));
afterAll(() => void Object.defineProperty(process, 'platform', { value: platform }));

const formatGoFile = (packageName, name) => `package ${packageName}\r\n\r\nfunc ${name}() {\r\n}\r\n`;

const SHOP = {
  'C:\\Work\\Shop\\go.mod': 'module example.com/shop\r\n\r\nrequire github.com/Acme/toml v1.0.0\r\n',
  'C:\\Work\\Shop\\main.go': formatGoFile('main', 'main'),
  'C:\\Work\\Shop\\cmd\\tool\\main.go': formatGoFile('main', 'main'),
  'C:\\Work\\Shop\\catalog\\catalog.go': formatGoFile('catalog', 'Total'),
  'C:\\Program Files\\Go\\src\\sync\\mutex.go': formatGoFile('sync', 'Lock'),
  'D:\\go\\pkg\\mod\\github.com\\!acme\\toml@v1.0.0\\parse.go': formatGoFile('toml', 'Parse'),
};

/** Returns a function that gives a frame's file, else its candidates. VS Code writes drive letters in lower case. */
function createFinder(files, { traceDirectory = 'e:\\Downloads', configured = [], learned = [] } = {}) {
  Object.assign(disk, { files, accessedPaths: [] });
  const directory = 'c:\\Work';
  const relativePaths = Object.keys(files).flatMap((path) => (path.startsWith('C:\\Work\\') ? path.slice(8) : []));
  const workspace = {
    directories: [directory],
    traceDirectory,
    findFiles: async (glob) =>
      relativePaths.filter((path) => win32.matchesGlob(path, glob)).map((path) => win32.join(directory, path)),
    goDirectories: async () => ({
      goroot: 'C:\\Program Files\\Go',
      gopaths: ['D:\\go'],
      moduleCache: 'D:\\go\\pkg\\mod',
    }),
  };
  const finder = new SourceFinder(workspace, { configured, learned });
  return async (name, file) => {
    const { path, candidates } = await finder.find({ function: name, file, line: 3 });
    return path ?? candidates;
  };
}

describe('Go', () => {
  test.each([
    ['Linux', '/home/ci/shop/', '/usr/local/go/', '/home/ci/go/pkg/mod/'],
    ['another Windows machine', 'F:/ci/shop/', 'F:/Go/', 'F:/Users/ci/go/pkg/mod/'],
    ['backslashes', 'F:\\ci\\shop\\', 'F:\\Go\\', 'F:\\modcache\\'],
  ])('a trace from %s finds own code, the standard library and dependencies', async (_, project, goroot, cache) => {
    const find = createFinder(SHOP);
    expect(await find('main.main', `${project}main.go`)).toBe('c:\\Work\\Shop\\main.go');
    expect(await find('main.main', `${project}cmd/tool/main.go`)).toBe('c:\\Work\\Shop\\cmd\\tool\\main.go');
    expect(await find('example.com/shop/catalog.Total', `${project}catalog/catalog.go`)).toBe(
      'c:\\Work\\Shop\\catalog\\catalog.go',
    );
    expect(await find('sync.Lock', `${goroot}src/sync/mutex.go`)).toBe('C:\\Program Files\\Go\\src\\sync\\mutex.go');
    expect(await find('github.com/Acme/toml.Parse', `${cache}github.com/!acme/toml@v1.0.0/parse.go`)).toBe(
      'D:\\go\\pkg\\mod\\github.com\\!acme\\toml@v1.0.0\\parse.go',
    );
  });

  test('a local build is found at its recorded path', async () => {
    expect(await createFinder(SHOP)('main.main', 'C:/Work/Shop/main.go')).toBe('C:\\Work\\Shop\\main.go');
  });

  test('a Linux path is not resolved on the current drive', async () => {
    const find = createFinder({ ...SHOP, 'C:\\app\\main.go': formatGoFile('main', 'main') });
    expect(await find('main.main', '/app/main.go')).toBe('c:\\Work\\Shop\\main.go');
  });

  test('directories match in any case', async () => {
    expect(await createFinder(SHOP)('main.main', 'F:/ci/CMD/Tool/main.go')).toBe('c:\\Work\\Shop\\cmd\\tool\\main.go');
  });

  test("of two copies of a module, the trace's is preferred, whatever the case of its path", async () => {
    const copy = {
      'C:\\Work\\Copy\\go.mod': 'module example.com/shop\r\n',
      'C:\\Work\\Copy\\catalog\\catalog.go': formatGoFile('catalog', 'Total'),
    };
    const find = createFinder({ ...SHOP, ...copy }, { traceDirectory: 'C:\\WORK\\copy\\traces' });
    expect(await find('example.com/shop/catalog.Total', '/ci/catalog/catalog.go')).toMatch(
      /^c:\\work\\copy\\catalog\\catalog\.go$/i,
    );
  });

  test('a UNC path in a trace or a go.mod is never accessed', async () => {
    const goMod = 'module example.com/shop\r\nreplace example.com/lib => \\\\server\\share\\lib\r\n';
    const find = createFinder({ ...SHOP, 'C:\\Work\\Shop\\go.mod': goMod });
    expect(await find('example.com/lib.Get', '\\\\server\\share\\lib\\get.go')).toEqual([]);
    expect(disk.accessedPaths.filter((path) => /^[\\/]{2}/.test(path))).toEqual([]);
  });
});

test('a JVM class is found in its source directory, not in the build output', async () => {
  const text = 'package shop;\r\n\r\nclass Cart {\r\n  void add() {}\r\n}\r\n';
  const find = createFinder({ 'C:\\Work\\src\\shop\\Cart.java': text, 'C:\\Work\\build\\shop\\Cart.java': text });
  expect(await find('shop.Cart.add', 'shop/Cart.java')).toBe('c:\\Work\\src\\shop\\Cart.java');
});

describe('mappings', () => {
  test.each([
    ['/build', '/build/pkg/a.go', ['d:\\src\\pkg\\a.go']],
    ['f:\\Build\\', 'F:/build/pkg/a.go', ['d:\\src\\pkg\\a.go']],
    ['F:\\', 'F:/pkg/a.go', ['d:\\src\\pkg\\a.go']],
    ['F:/build', 'G:/build/pkg/a.go', []],
    ['', 'F:/pkg/a.go', []],
  ])('"%s" maps %s to %j', (from, file, expected) => {
    expect(applyMappings([{ from, to: 'd:\\src' }], file)).toEqual(expected);
  });

  test.each([
    ['/ci/pkg/a.go', '/ci/other/b.go'],
    ['F:/ci/PKG/a.go', 'f:/ci/other/b.go'],
    ['D:/src/pkg/a.go', 'D:/src/other/b.go'],
  ])('locating %s also finds %s', (locatedFile, otherFile) => {
    const mappings = inferMappings(locatedFile, 'd:\\src\\pkg\\a.go');
    expect(applyMappings(mappings, otherFile)).toEqual(['d:\\src\\other\\b.go']);
  });
});
