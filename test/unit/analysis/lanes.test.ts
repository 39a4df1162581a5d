import { expect, test } from 'vitest';
import { getLanePage, locateLane } from '../../../src/analysis/timeline/laneList';
import { searchTimeline } from '../../../src/analysis/timeline/search';
import { createScenario, openFixture, runToCompletion } from './scenario';

const LAYOUT = { by: 'proc', filter: '', toggled: [], pinned: [], hideTracer: true };
const IDS = [147, 470, 47, 471, 5, 6, 7, 8];

const analysis = createScenario(
  100,
  IDS.map((id, index) => [index, id, 'lock']),
  { regions: [[47, 'checkout', 10, 20]] },
);
const getPage = (layout) => runToCompletion(getLanePage(analysis, { ...LAYOUT, ...layout }, 0, 50));
const listIds = (lanes) => lanes.map(({ id }) => id);

test.each(['47', 'goroutine 47'])('the filter "%s" lists the goroutine with that id first', (filter) => {
  expect(listIds(getPage({ filter }).rows).slice(0, 2)).toEqual(['track:2:0', 'regions:2:0']);
});

test('a pinned lane whose id is the filter is listed only in its group', () => {
  const { rows } = getPage({ filter: '47', pinned: ['track:2:0'] });
  expect(listIds(rows).filter((id) => id === 'track:2:0')).toHaveLength(1);
  expect(rows[0].kind).toBe('heading');
});

test('pinned lanes are fixed with their regions, and scroll only past six rows', () => {
  expect(listIds(getPage({ pinned: ['track:2:0'] }).fixed).slice(-2)).toEqual(['track:2:0', 'regions:2:0']);
  const page = getPage({ pinned: IDS.map((_, track) => `track:${track}:0`), filter: 'no such lane' });
  expect(listIds(page.rows)).toEqual(['track:5:0', 'track:6:0', 'track:7:0']);
  expect(page.hasMatches).toBe(false);
});

test('a link to a lane that the filter excludes keeps the filter', () => {
  const { layout, row } = runToCompletion(locateLane(analysis, { ...LAYOUT, filter: 'goroutine 5' }, 'regions:2:0'));
  expect(layout.filter).toBe('goroutine 5');
  expect(getPage(layout).rows[row].id).toBe('regions:2:0');
});

test.each([
  ['main.go:1', true],
  ['MAIN.GO', true],
  ['main.go:11', false],
  ['ain.go:1', false],
])('a search for "%s" has a match: %s', (text, hasMatch) => {
  const match = runToCompletion(searchTimeline(analysis.trace, { text, fromNs: 0, backward: false }));
  expect(match !== null).toBe(hasMatch);
});

test('a search for a line finds an item with that line on its stack', async () => {
  const { sendRequest } = await openFixture('shop-1.26');
  const { item, lane } = await sendRequest('search', { text: 'main.go:99', fromNs: 0, backward: false });
  expect(JSON.stringify(await sendRequest('item', { item, lane }))).toMatch(/main\.go","line":99\b/);
});
