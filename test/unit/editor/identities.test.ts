import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { open } from '../art/open';

const SHOP = readFileSync('media/sample/shop-1.26.trace');
const LAYOUT = { by: 'proc', filter: '', toggled: [], hideTracer: true };
const window = { fromNs: 1.5e9, toNs: 2e9 };

const getPinnedLane = async ({ sendRequest }, pinned) =>
  (await sendRequest('lanes', { layout: { ...LAYOUT, pinned }, offset: 0, limit: 1 })).fixed.find(
    ({ pinKey }) => pinKey,
  );
const getTotalNs = async ({ sendRequest }, selection) =>
  (await sendRequest('profile', { selection, query: { kind: 'sched', granularity: 'line' } })).total;

it('migrates the row indexes of version 1 view state to identities, which hold in a window', async () => {
  const [whole, windowed] = [await open(SHOP), await open(SHOP, { window })];
  const { tracks } = windowed.trace;
  const windowRow = tracks.count - 1;
  const row = whole.trace.tracks.id.indexOf(tracks.id[windowRow]);
  expect(row).not.toBe(windowRow);
  const { title } = await getPinnedLane(whole, [`track:${row}:0`]);
  const version1 = { scope: { kind: 'track', row, title }, pinned: [`track:${row}:0`, 'proc:1:0'] };

  const { scope, pinned } = await whole.sendRequest('resolveReferences', version1);
  expect(pinned[1]).toBe('proc:1:0');
  expect(await getPinnedLane(windowed, pinned)).toMatchObject({ title, id: `track:${windowRow}:0`, pinKey: pinned[0] });
  expect(await windowed.sendRequest('resolveReferences', { scope, pinned })).toEqual({
    scope,
    pinned,
    isScopeMissing: false,
    missingPins: [],
  });
  const expectedNs = await getTotalNs(whole, { scope: version1.scope, range: window });
  expect(expectedNs).toBeGreaterThan(0);
  expect(await getTotalNs(windowed, { scope })).toBe(expectedNs);

  const early = await open(SHOP, { window: { fromNs: 0, toNs: 1e6 } });
  expect(await early.sendRequest('resolveReferences', { scope, pinned })).toMatchObject({
    isScopeMissing: true,
    missingPins: [{ title }],
  });
  expect(await getTotalNs(early, { scope })).toBe(0);
});

it.each(['task', 'region'])('finds the %s of a scope in a window', async (kind) => {
  const [whole, windowed] = [await open(SHOP), await open(SHOP, { window })];
  const row = whole.trace[`${kind}s`].startNs.findIndex((startNs) => startNs > 1.6e9);
  const { scope } = await whole.sendRequest('resolveReferences', { scope: { kind, row, title: kind }, pinned: [] });
  expect((await windowed.sendRequest('resolveReferences', { scope, pinned: [] })).isScopeMissing).toBe(false);
  expect(await getTotalNs(windowed, { scope })).toBe(await getTotalNs(whole, { scope, range: window }));
});
