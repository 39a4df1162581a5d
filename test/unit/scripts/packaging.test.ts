import { expect, test } from 'vitest';
import { hasCurrentDependencies } from '../../../scripts/lib/dependencies.mjs';
import { buildDetailsPage } from '../../../scripts/lib/detailsPage.mjs';
import { createDirectory } from '../source/fileSystem';

test.each([
  ['missing', {}, false],
  ['outdated', { 'node_modules/a/package.json': '{"version":"1.0.0"}' }, false],
  ['current', { 'node_modules/a/package.json': '{"version":"2.0.0"}' }, true],
])('a dependency that is %s is detected', (_, files, expected) => {
  const packages = { '': {}, 'node_modules/a': { version: '2.0.0' }, 'node_modules/a-win32': { optional: true } };
  const directory = createDirectory({ 'package-lock.json': JSON.stringify({ packages }), ...files });
  expect(hasCurrentDependencies(directory)).toBe(expected);
});

test.each([
  ['a![A view](a.png)', 'a'],
  ['[`gclens`](docs/cli.md#json) and [MIT](LICENSE)', '`gclens` and MIT'],
  ['[Go](https://go.dev)', '[Go](https://go.dev)'],
  ['`Map[K](x)`\n```sh\n# comment\n```', '`Map[K](x)`\n```sh\n# comment\n```'],
  ['a\n\n<!-- clone-only -->\nnpm start\n<!-- /clone-only -->\n\nb', 'a\n\nb'],
])('the details page has %j as %j', (markdown, expected) => {
  expect(buildDetailsPage('README.md', () => markdown, { appendsLinkedPages: false })).toBe(expected);
});

test('linked pages are appended in the order of their last links, which lead to their headings', () => {
  const pages = {
    'README.md': '[B](docs/b.md#the-json) [A](docs/a.md) [B](docs/b.md)',
    'docs/a.md': '# A\n[JSON](b.md#the-json)',
    'docs/b.md': '# B\n## The `JSON`',
  };
  expect(buildDetailsPage('README.md', (path) => pages[path], { appendsLinkedPages: true }).split('\n')).toEqual([
    '[B](#docsbmd-the-json) [A](#docsamd-) [B](#docsbmd-)',
    '# <span id="docsamd-"></span>A',
    '[JSON](#docsbmd-the-json)',
    '# <span id="docsbmd-"></span>B',
    '## <span id="docsbmd-the-json"></span>The `JSON`',
  ]);
});
