// A link leads to a view that shows the same figure as the text beside it.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { renderPage, renderStatistics } from '../../../src/cli/render';
import { formatValue } from '../../../src/text/units';
import { openFile } from './scenario';

const FILES = ['go', 'jfr', 'art', 'causes'].flatMap((directory) =>
  readdirSync(`test/fixtures/${directory}`)
    .filter((name) => /\.(trace|jfr|txt)(\.gz)?$/.test(name))
    .map((name) => `${directory}/${name}`),
);
const selection = { hideTracer: true };
const findQuantities = (text) => text.match(/\d[\d,.]* (?:ns|µs|ms|s|[KMG]iB)\b|\d[\d.]*%/g) ?? [];

async function renderTarget({ sendRequest }, link) {
  if (link.to === 'timeline') return renderStatistics((await sendRequest('item', link)).statistics).join('\n');
  if (link.to === 'page') {
    const fetchRows = (table) => sendRequest('rows', { selection, query: { table }, offset: 0, limit: 3 });
    return renderPage(await sendRequest('page', { selection, page: link.page }), fetchRows);
  }
  const query = { kind: link.kind, granularity: 'line' };
  const { total, unit, categories } = await sendRequest('profile', {
    selection: { ...selection, scope: link.scope },
    query,
  });
  return [total, ...categories.map(({ value }) => value)].map((value) => formatValue(value, unit)).join(' ');
}

test.each(FILES)("%s: each finding's links show its figures", async (path) => {
  const opened = await openFile(path);
  const { sections } = await opened.sendRequest('page', { selection, page: { name: 'findings' } });
  for (const { headline, detail = '', advice = '', evidence } of sections[0].findings) {
    const quoted = findQuantities(`${headline} ${detail} ${advice}`);
    for (const { label, link } of quoted.length > 0 ? evidence : []) {
      const shown = findQuantities(await renderTarget(opened, link));
      expect
        .soft(
          quoted.filter((quantity) => shown.includes(quantity)),
          `${label} of: ${headline} ${detail}`,
        )
        .not.toEqual([]);
    }
  }
});

test('where all GC time is indirect, no link leads to an empty GC profile', async () => {
  const opened = await openFile('go/convoy-1.26.trace');
  const page = { name: 'latency', args: { kind: 'regionType', name: 'lookup' } };
  const { links } = await opened.sendRequest('page', { selection, page });
  expect(links.map(({ link }) => link.kind)).toEqual(['block']);
  expect(await renderTarget(opened, links[0].link)).toContain(findQuantities(links[0].label)[0]);
});
