import { expect, test } from 'vitest';
import { getTraceInfo } from '../../../src/analysis/info';
import { findView, getViews } from '../../../src/analysis/registry';
import { buildSummary } from '../../../src/analysis/summary';
import { getTablePage } from '../../../src/analysis/tables/rows';
import { findItemAt } from '../../../src/analysis/timeline/items';
import { getLanePage } from '../../../src/analysis/timeline/laneList';
import { Engine } from '../../../src/engine/engine';
import { NO_PROC } from '../../../src/model/spans';
import { GcCost, TrackState } from '../../../src/model/trackState';
import { RUNTIME_PLUGINS } from '../../../src/runtimes';
import { getFixturePath, openFile, openFixture, runToCompletion } from './scenario';

const selection = { hideTracer: true };
const layout = { by: 'proc', filter: '', toggled: [], pinned: [], hideTracer: true };

function* findLinks(value) {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return;
  if (typeof value.to === 'string') yield value;
  else for (const part of Object.values(value)) yield* findLinks(part);
}

/** Follows every link from the tabs, and checks each table on the way. */
async function visitViews({ sendRequest }, tabs, visits, tables) {
  // The webview, the source hints and the CLI name these themselves.
  const pending = [...tabs.map(({ page }) => page), { name: 'summary' }];
  const visitCounts = new Map();
  for (const page of pending) {
    if (visitCounts.get(page.name) >= 4) continue;
    visitCounts.set(page.name, (visitCounts.get(page.name) ?? 0) + 1);
    visits.add(page.name);
    const results = [await sendRequest('page', { selection, page })];
    const profileTable = { name: 'profile', args: { kind: 'block', granularity: 'line' } };
    const sectionTables = results[0].sections.flatMap(({ table }) => table ?? []);
    for (const table of page.name === 'summary' ? [profileTable] : sectionTables) {
      tables.add(table.name);
      const getRows = (query) => sendRequest('rows', { selection, query: { table, ...query }, offset: 0, limit: 5 });
      results.push(await getRows({}));
      expect((await getRows({ filter: 'no such text' })).rowCount).toBe(0);
      for (const [index, { id, unsortable, unit }] of results.at(-1).columns.entries()) {
        const values = (await getRows({ sort: { column: id, descending: true } })).rows.map(
          ({ cells }) => cells[index].value,
        );
        if (!unsortable && unit !== 'text')
          expect(values, id).toEqual(values.toSorted((a, b) => (b ?? -1e18) - (a ?? -1e18)));
      }
    }
    for (const link of findLinks(results)) {
      if (link.to === 'page') pending.push(link.page);
      if (link.item && !link.select) expect((await sendRequest('item', link)).range).toEqual(link.range);
    }
  }
}

test('every registered page and table is reached by links, and sorts by every column', async () => {
  const [pages, tables] = [new Set(), new Set()];
  for (const path of [
    'go/shop-1.26.trace',
    'go/convoy-1.26.trace',
    'go/contention-1.26.trace',
    'jfr/jdk25-g1.jfr',
    'art/anr-android14.txt',
    'art/traces-android8.txt',
    'art/logcat.txt',
    'gclog/jdk25-g1.log.gz',
  ]) {
    const opened = await openFile(path);
    const { info } = await opened.sendRequest('compareWith', {
      baseline: { before: [await opened.sendRequest('snapshot', { name: path })] },
    });
    await visitViews(opened, info.tabs, pages, tables);
  }
  const views = Object.values(RUNTIME_PLUGINS).map(getViews);
  expect(pages).toEqual(new Set(views.flatMap((view) => Object.keys(view.pages))));
  expect(tables).toEqual(new Set(views.flatMap((view) => Object.keys(view.tables))));
});

test.each([
  ['rows', { selection, query: { table: { name: 'cycles' } }, offset: -1, limit: 5 }, 'invalid-params', /offset/],
  ['page', { selection, page: { name: 'task', args: { row: 'first' } } }, 'invalid-params', /row: .*expected number/],
  ['page', { selection, page: { name: 'workers' } }, 'not-found', /got "workers"/],
  ['comparison', {}, 'not-comparable', /baseline/],
])('an invalid %s request fails with a code and names the parameter', async (method, params, code, message) => {
  const { sendRequest } = await openFixture('convoy-1.26');
  await expect(sendRequest(method, params)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test('search finds a region, whose lane unfolds and holds it, and steps both ways', async () => {
  const { sendRequest } = await openFixture('shop-1.26');
  const query = { text: 'CHARGE €', fromNs: 1e9, backward: false };
  const found = await sendRequest('search', query);
  const located = await sendRequest('locateLane', { layout, lane: found.lane });
  expect((await sendRequest('lanes', { layout: located.layout, offset: located.row, limit: 1 })).rows[0].id).toBe(
    found.lane,
  );
  const hit = await sendRequest('itemAt', { lane: found.lane, timeNs: found.range.fromNs + 1, toleranceNs: 0 });
  expect(hit).toMatchObject({ title: 'Region charge €', item: found.item });
  const next = await sendRequest('search', { ...query, after: found.item });
  expect(next.range.fromNs).toBeGreaterThan(found.range.fromNs);
  expect(await sendRequest('search', { ...query, after: next.item, backward: true })).toEqual(found);
});

test('OS threads hold every span that ran on a P', async () => {
  const { sendRequest, info } = await openFixture('convoy-1.26');
  const listSpans = async (by) => {
    const { rows } = await sendRequest('lanes', { layout: { ...layout, by }, offset: 0, limit: 99 });
    const lanes = rows.map(({ id }) => id).filter((id) => id.startsWith(by));
    const drawn = await sendRequest('viewport', { range: info.range, buckets: 16_000, lanes });
    return drawn.lanes.flatMap(({ body }) => [...body.startNs]);
  };
  const onThreads = new Set(await listSpans('thread'));
  const onProcs = await listSpans('proc');
  expect(onProcs.length).toBeGreaterThan(1000);
  expect(onProcs.filter((ns) => !onThreads.has(ns))).toEqual([]);
});

test("a line's costs follow the selected range", async () => {
  const { sendRequest } = await openFixture('shop-1.26');
  const getCostAtLine99 = async (range) =>
    (await sendRequest('fileCosts', { selection: { range }, fileName: 'main.go' })).lines.find(
      ({ frame }) => frame.line === 99,
    );
  const [whole, first, rest] = [
    await getCostAtLine99(),
    await getCostAtLine99({ fromNs: 0, toNs: 1e9 }),
    await getCostAtLine99({ fromNs: 1e9, toNs: 9e9 }),
  ];
  expect(first.gcNs).toBeGreaterThan(0);
  expect(first.gcNs + rest.gcNs).toBe(whole.gcNs);
  expect(rest.worst.map(({ toNs }) => toNs > 1e9)).toEqual([true, true, true]);
});

test('a query waits for the load, and one that is cancelled stops', async () => {
  const engine = new Engine(() => {});
  const token = { isCancellationRequested: false };
  let wasComplete = false;
  const endless = engine.query(function* (analysis) {
    wasComplete = analysis.complete;
    setTimeout(() => Object.assign(token, { isCancellationRequested: true }));
    for (;;) yield;
  }, token);
  await engine.open(getFixturePath('shop-1.22'), {});
  await expect(endless).rejects.toThrow('Cancelled');
  expect(wasComplete).toBe(true);
});

test.each(['with only waits and phases', 'with no time axis'])(
  'another runtime %s has lanes and pages',
  async (shape) => {
    const engine = new Engine(() => {});
    const { analysis } = engine;
    const { trace } = analysis;
    const { strings, spanAttributes, spans, tracks, phases } = trace;
    trace.runtime = 'jvm';
    if (shape.includes('phases')) {
      const thread = tracks.add(7, strings.intern('worker-1'));
      spans.begin(
        thread,
        10,
        spanAttributes.intern(TrackState.GcWait, GcCost.Stall, strings.intern('allocation stall'), 0, 0, 0),
        NO_PROC,
      );
      spans.begin(thread, 60, 0, NO_PROC);
      trace.phaseLanes.push({ group: 'GC workers', title: 'Worker 0', depth: 1 });
      const phase = phases.add(20, strings.intern('ObjCopy'), 0, 0, 3, 0);
      phases.endNs[phase] = 40;
      trace.collections.push({ id: 3, startNs: 15, endNs: 50 });
      trace.durationNs = 100;
    }
    analysis.finish();
    const { rows } = runToCompletion(getLanePage(analysis, layout, 0, 9));
    const titles = rows.map(({ id, title }) => [title, runToCompletion(findItemAt(analysis, id, 30, 0))?.title]);
    const pages = getTraceInfo(analysis).tabs.map(({ page }) =>
      runToCompletion(findView(trace, 'pages', page.name)(analysis, selection, {})),
    );
    const tables = pages.flatMap(({ sections }) => sections.flatMap(({ table }) => table ?? []));
    const text = JSON.stringify([
      pages,
      tables.map((table) => runToCompletion(getTablePage(analysis, selection, { table }, 0, 9))),
    ]);
    expect(text).not.toMatch(/goroutine|NaN/i);
    expect(runToCompletion(buildSummary(analysis, {})).profiles.gc.ns).toBe(rows.length > 0 ? 50 : 0);
    const expected = [
      ['GC workers', undefined],
      ['Worker 0', 'ObjCopy'],
      ['worker-1', 'Allocation stall'],
    ];
    expect(titles).toEqual(shape.includes('phases') ? expected : []);
  },
);
