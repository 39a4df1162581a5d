// What the engine answers before and after it has read the generations that a time window skipped.

import { copyFileSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createEngineClient } from '../../../src/engine/client';
import { acceptsPartialTrace } from '../../../src/engine/partialRequests';
import { Trace } from '../../../src/model/trace';
import { withFile } from '../formats/load';
import { buildV2Trace, createRunningStatus } from './traceBuilder';

const PLAIN = 'test/fixtures/go/sessions-1.26.trace.gz';
const ANNOTATED = 'test/fixtures/go/sessions-1.26-tasks.trace.gz';
const window = { fromNs: 500e6, toNs: 600e6 };
const selection = {};
const TASK_TYPES = { selection, query: { table: { name: 'types', args: { kind: 'taskType' } } }, offset: 0, limit: 9 };

async function openWindow(path, options = {}) {
  const states = [];
  const { sendRequest } = createEngineClient((state) => states.push(state));
  const { info } = await sendRequest('open', { path, options: { window, ...options } });
  return { sendRequest, info, states };
}

function* findPageLinks(value) {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return;
  if (value.to === 'page') yield value.page;
  else for (const part of Object.values(value)) yield* findPageLinks(part);
}

test('every page and table that is answered at once stays the same once the whole file is read', async () => {
  const { sendRequest, info, states } = await openWindow(ANNOTATED);
  const pages = [{ name: 'summary' }, ...info.tabs.map(({ page }) => page)];
  const requests = [
    ['summary', { selection }],
    ['trackRecords', { selection, offset: 0, limit: 1000 }],
    ['profile', { selection, query: { kind: 'block', granularity: 'line' } }],
  ];
  const earlyResults = new Map();
  while (requests.length + pages.length > 0) {
    const [method, params] = requests.pop() ?? ['page', { selection, page: pages.pop() }];
    const key = JSON.stringify([method, params]);
    if (earlyResults.has(key) || !acceptsPartialTrace(method, params)) continue;
    const result = await sendRequest(method, params);
    earlyResults.set(key, result);
    pages.push(...findPageLinks(result));
    for (const { table } of result.sections ?? []) {
      if (table) requests.push(['rows', { selection, query: { table }, offset: 0, limit: 50 }]);
    }
  }
  expect(earlyResults.size).toBeGreaterThan(20);
  expect(states.at(-1).info.hasPendingIntervals).toBe(true);

  await sendRequest('rows', TASK_TYPES);
  expect(states.at(-1).info.hasPendingIntervals).toBe(false);
  for (const [key, expected] of earlyResults) expect(await sendRequest(...JSON.parse(key)), key).toEqual(expected);
});

test.each([
  ['beside the partial trace', false],
  ['in place of the partial trace, if both do not fit the memory budget', true],
])('a query of tasks reads the whole file %s', async (_, isBudgetTight) => {
  const whole = await openWindow(ANNOTATED, { readsWholeFile: true });
  const memoryBytes = 1e6;
  const spy = vi.spyOn(Trace.prototype, 'memoryBytes', 'get').mockReturnValue(memoryBytes);
  onTestFinished(() => spy.mockRestore());
  const partial = await openWindow(ANNOTATED, { memoryBudgetBytes: (isBudgetTight ? 1.9 : 9) * memoryBytes });
  const stateCount = partial.states.length;
  expect(await partial.sendRequest('rows', TASK_TYPES)).toEqual(await whole.sendRequest('rows', TASK_TYPES));
  expect(partial.states.at(-1).info).toEqual(whole.info);
  expect(partial.states.slice(stateCount).some(({ phase }) => phase === 'loading')).toBe(isBudgetTight);
});

test('a task is found although only a skipped generation has any', async () => {
  const generations = Array.from({ length: 8 }, (_, index) => ({
    1: [
      ...createRunningStatus(index * 100, 0, 1),
      [index * 100 + 1, 'GoStop', 'preempted', 0],
      [index * 100 + 2, 'GoStart', 1, 1],
      ...(index === 2 ? [[205, 'TaskBegin', 7, 0, 'import', 0]] : []),
    ],
  }));
  await withFile(buildV2Trace(generations), async (path) => {
    const { sendRequest } = await openWindow(path, { window: { fromNs: 610, toNs: 650 } });
    expect((await sendRequest('search', { text: 'import', fromNs: 0, backward: false })).item.kind).toBe('task');
  });
});

test.each([PLAIN, ANNOTATED])(
  'the overview of %s fills in the background, to that of the whole trace',
  async (path) => {
    const [{ sendRequest }, whole] = [await openWindow(path), await openWindow(path, { window: undefined })];
    expect((await sendRequest('overview', { bins: 50 })).isGrowing).toBe(true);
    await vi.waitUntil(async () => !(await sendRequest('overview', { bins: 50 })).isGrowing, { timeout: 30_000 });
    expect(await sendRequest('overview', { bins: 50 })).toEqual(await whole.sendRequest('overview', { bins: 50 }));
  },
);

test('once the file is gone, only the queries that need its rest fail', () =>
  withFile('', async (path) => {
    copyFileSync(ANNOTATED, path);
    const { sendRequest } = await openWindow(path);
    rmSync(path);
    await expect(sendRequest('rows', TASK_TYPES)).rejects.toThrow(/file has changed, is gone/);
    expect((await sendRequest('summary', { selection })).range).toEqual(window);
    expect((await sendRequest('overview', { bins: 50 })).isGrowing).toBe(false);
  }));
