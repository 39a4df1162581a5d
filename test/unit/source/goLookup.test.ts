import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inferMappings } from '../../../src/source/lookup/mappings';
import { createFileSystem } from './fileSystem';

const go = (packageName, ...functions) =>
  `package ${packageName}\n\n${functions.map((name) => `func ${name}() {\n}\n`).join('\n')}`;

const SHOP = {
  'ws/go.mod': 'module example.com/shop\n',
  'ws/main.go': go('main', 'main', 'render'),
  'ws/cmd/tool/main.go': go('main', 'main'),
  'ws/catalog/catalog.go': go('catalog', '(c *Catalog) Total'),
  'ws/sync/mutex.go': go('sync', '(m *Mutex) Lock'),
  'goroot/src/sync/mutex.go': go('sync', '(m *Mutex) Lock'),
  'goroot/src/time/sleep.go': go('time', 'Sleep'),
  'goroot/src/runtime/time.go': `${go('runtime', 'timeSleep')}//go:linkname timeSleep time.Sleep\n`,
  'goroot/src/vendor/golang.org/x/net/idna/idna.go': go('idna', 'ToASCII'),
};

describe("the user's own code", () => {
  test.each([
    ['-trimpath', 'example.com/shop/'],
    ['another machine', '/home/ci/build/shop/'],
    ['a container', '/app/'],
    ['a GOPATH', '/home/ci/go/src/example.com/shop/'],
    ['Windows', 'C:/Users/dev/shop/'],
    ['a network drive', '\\\\server\\share\\shop\\'],
    ['Bazel', ''],
    ["Bazel's sandbox", '/proc/self/cwd/'],
  ])('built with %s', async (_, prefix) => {
    const { find } = createFileSystem(SHOP);
    expect(await find('main.render', `${prefix}main.go`)).toBe('ws/main.go');
    expect(await find('main.main', `${prefix}cmd/tool/main.go`)).toBe('ws/cmd/tool/main.go');
    expect(await find('example.com/shop/catalog.(*Catalog).Total', `${prefix}catalog/catalog.go`)).toBe(
      'ws/catalog/catalog.go',
    );
  });

  test('built here, it is found without a search', async () => {
    const { find, root, searches } = createFileSystem(SHOP);
    expect(await find('main.render', join(root, 'ws/main.go'))).toBe('ws/main.go');
    expect(searches).toEqual([]);
  });

  test('a path that is another program here is skipped', async () => {
    const { find, root } = createFileSystem({ ...SHOP, 'app/main.go': go('main', 'main') });
    expect(await find('main.render', join(root, 'app/main.go'))).toBe('ws/main.go');
  });

  test('an inlined closure lies in its own package, not in the one that names it', async () => {
    const { find } = createFileSystem(SHOP);
    expect(await find('main.main.(*Catalog).Total.func1', '/ci/catalog/catalog.go')).toBe('ws/catalog/catalog.go');
  });

  test('a workspace without go.mod is matched by tail and content', async () => {
    const { find } = createFileSystem({ 'ws/a/main.go': go('main', 'render'), 'ws/b/main.go': go('main', 'other') });
    expect(await find('main.render', 'example.com/shop/main.go')).toBe('ws/a/main.go');
  });

  test('go.work brings in modules outside the workspace', async () => {
    const { find } = createFileSystem({
      'ws/go.work': 'go 1.22\nuse (\n\t./api // ours\n\t"../lib"\n)\n',
      'ws/api/go.mod': 'module example.com/api',
      'ws/api/util.go': go('api', 'Run'),
      'lib/go.mod': 'module example.com/lib',
      'lib/util.go': go('lib', 'Run'),
    });
    expect(await find('example.com/lib.Run', '/ci/x/util.go')).toBe('lib/util.go');
    expect(await find('example.com/api.Run', 'example.com/api/util.go')).toBe('ws/api/util.go');
  });

  test('of two copies of a module, the one that holds the trace wins; otherwise the user is asked', async () => {
    const copy = (directory) => ({
      [`${directory}/go.mod`]: 'module example.com/shop',
      [`${directory}/main.go`]: go('main', 'main'),
    });
    const files = { ...copy('ws/old'), ...copy('ws/new') };
    const frame = ['main.main', 'example.com/shop/main.go'];
    expect(await createFileSystem(files, { traceDirectory: 'ws/new/traces' }).find(...frame)).toBe('ws/new/main.go');
    expect(await createFileSystem(files).find(...frame)).toEqual(['ws/new/main.go', 'ws/old/main.go']);
  });

  test("another program's main.go is offered, and never assumed", async () => {
    const { find } = createFileSystem(SHOP);
    expect(await find('main.render', 'example.com/other/main.go')).toContain('ws/main.go');
    expect(await find('main.render', 'example.com/other/main.go')).toBeInstanceOf(Array);
    expect(await find('main.unrelated', '/ci/other/main.go')).toEqual([]);
  });
});

describe('the standard library', () => {
  test.each([
    '',
    '/usr/local/go/src/',
    'C:/Program Files/Go/src/',
    'GOROOT/src/',
    '/x/pkg/mod/golang.org/toolchain@v0.0.1-go1.22.0.linux-amd64/src/',
  ])('recorded under "%s"', async (prefix) => {
    const { find } = createFileSystem(SHOP);
    expect(await find('sync.(*Mutex).Lock', `${prefix}sync/mutex.go`)).toBe('goroot/src/sync/mutex.go');
    expect(await find('time.Sleep', `${prefix}runtime/time.go`)).toBe('goroot/src/runtime/time.go');
    expect(await find('vendor/golang.org/x/net/idna.ToASCII', `${prefix}vendor/golang.org/x/net/idna/idna.go`)).toBe(
      'goroot/src/vendor/golang.org/x/net/idna/idna.go',
    );
  });

  test('its assembly has functions with no package', async () => {
    const { find } = createFileSystem({ 'goroot/src/runtime/asm_amd64.s': '' });
    expect(await find('gogo', 'runtime/asm_amd64.s')).toBe('goroot/src/runtime/asm_amd64.s');
  });

  test("is not confused with the user's package of the same name, with Go or without", async () => {
    expect(await createFileSystem(SHOP).find('example.com/shop/sync.(*Mutex).Lock', '/src/sync/mutex.go')).toBe(
      'ws/sync/mutex.go',
    );
    expect(await createFileSystem(SHOP, { hasGo: false }).find('sync.(*Mutex).Lock', 'sync/mutex.go')).toBeInstanceOf(
      Array,
    );
  });
});

describe('dependencies', () => {
  const CACHED = 'cache/github.com/!burnt!sushi/toml@v1.2.0/parse.go';
  const PARSE = 'github.com/BurntSushi/toml.parse';
  const source = go('toml', 'parse');

  test.each([
    'github.com/BurntSushi/toml@v1.2.0/parse.go',
    '/root/go/pkg/mod/github.com/!burnt!sushi/toml@v1.2.0/parse.go',
    '/home/a.b/.cache/gomod/github.com/!burnt!sushi/toml@v1.2.0/parse.go',
    '/ci/app/vendor/github.com/BurntSushi/toml/parse.go',
    'external/com_github_burntsushi_toml/parse.go',
  ])('%s is in the module cache, or else vendored', async (file) => {
    const goMod = { 'ws/go.mod': 'module app\nrequire (\n\tgithub.com/BurntSushi/toml v1.2.0 // indirect\n)\n' };
    expect(await createFileSystem({ ...goMod, [CACHED]: source }).find(PARSE, file)).toBe(CACHED);
    const vendored = 'ws/vendor/github.com/BurntSushi/toml/parse.go';
    expect(await createFileSystem({ ...goMod, [vendored]: source }).find(PARSE, file)).toBe(vendored);
  });

  test('a replaced module is found in its replacement', async () => {
    const file = 'github.com/BurntSushi/toml@v1.2.0/parse.go';
    const replace = (target) => ({
      'ws/go.mod': `module app\nreplace github.com/BurntSushi/toml => ${target}\n`,
      [CACHED]: source,
    });
    expect(await createFileSystem({ ...replace('../fork'), 'fork/parse.go': source }).find(PARSE, file)).toBe(
      'fork/parse.go',
    );
    const fork = 'cache/example.com/toml@v2.0.0/parse.go';
    expect(await createFileSystem({ ...replace('example.com/toml v2.0.0'), [fork]: source }).find(PARSE, file)).toBe(
      fork,
    );
  });

  test("Bazel's generated and external files are found through its links", async () => {
    const generated = 'ws/bazel-ws/bazel-out/k8-opt/bin/api/api.pb.go';
    const { find } = createFileSystem({ [generated]: go('api', 'Get') });
    expect(await find('example.com/api.Get', 'bazel-out/k8-opt/bin/api/api.pb.go')).toBe(generated);
  });
});

describe('mappings', () => {
  test('the longest prefix wins, at whole directories only', async () => {
    const configured = (root) => [
      { from: '/build', to: join(root, 'a') },
      { from: '/build/lib/', to: join(root, 'b') },
    ];
    const { find } = createFileSystem({ 'a/lib/x.go': '', 'b/x.go': '', 'a/er/x.go': '' }, { configured });
    expect(await find('lib.F', '/build/lib/x.go')).toBe('b/x.go');
    expect(await find('lib.F', '/builder/x.go')).toEqual([]);
  });

  test('what was learned for one program does not mislead about another with the same paths', async () => {
    const learned = (root) => inferMappings('/app/main.go', join(root, 'ws/cmd/tool/main.go'));
    const { find } = createFileSystem(SHOP, { learned });
    expect(await find('main.main', '/app/main.go')).toBe('ws/cmd/tool/main.go');
    expect(await find('main.render', '/app/main.go')).toBe('ws/main.go');
  });

  test('locating one file finds its siblings', async () => {
    const learned = (root) => inferMappings('C:\\ci\\job\\pkg\\a.go', join(root, 'elsewhere/pkg/a.go'));
    const { find } = createFileSystem({ 'elsewhere/pkg/a.go': '', 'elsewhere/other/b.go': '' }, { learned });
    expect(await find('other.F', 'C:/ci/job/other/b.go')).toBe('elsewhere/other/b.go');
  });
});

test('only source files are found, whatever a trace names', async () => {
  const { find, root } = createFileSystem({ 'ws/secret.env': 'KEY=1', 'ws/folder.go/a.txt': '' });
  symlinkSync(join(root, 'ws/secret.env'), join(root, 'ws/link.go'));
  for (const name of ['secret.env', 'link.go', 'folder.go'])
    expect(await find('main.init', join(root, 'ws', name))).toEqual([]);
});
