import { mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { readFingerprint } from '../../../src/editor/fingerprint';
import { SnapshotStore } from '../../../src/source/client/snapshots';

const directory = mkdtempSync(join(tmpdir(), 'snapshots-'));
afterAll(() => rmSync(directory, { recursive: true }));

async function writeTrace(name, content = name) {
  const path = join(directory, name);
  writeFileSync(path, content);
  return { path, fingerprint: await readFingerprint(path) };
}

it('keeps a text for as long as a trace with the same content exists', async () => {
  const createStore = () => new SnapshotStore(join(directory, 'lifetime'));
  const [kept, rewritten, deleted] = [
    await writeTrace('kept'),
    await writeTrace('rewritten'),
    await writeTrace('deleted'),
  ];
  for (const trace of [kept, rewritten, deleted]) await createStore().write(trace, '/main.go', 'first');
  rmSync(deleted.path);
  await createStore().write(await writeTrace('rewritten', 'new content'), '/main.go', 'second');
  expect(await createStore().read(await writeTrace('kept'), '/main.go')).toBe('first');
  expect(await createStore().read(kept, '/other.go')).toBeUndefined();
  for (const trace of [rewritten, deleted]) expect(await createStore().read(trace, '/main.go')).toBeUndefined();
});

it('evicts the least recently used trace at its bound, and stores nothing larger than the bound', async () => {
  const root = join(directory, 'bound');
  const store = new SnapshotStore(root, 25_000);
  const traces = [await writeTrace('a'), await writeTrace('b'), await writeTrace('c')];
  const text = 'x'.repeat(10_000);
  for (const trace of traces.slice(0, 2)) await store.write(trace, '/main.go', text);
  utimesSync(join(root, traces[1].fingerprint, 'trace-path'), 1, 1);
  await store.write(traces[2], '/main.go', text);
  expect(await Promise.all(traces.map((trace) => store.read(trace, '/main.go')))).toEqual([text, undefined, text]);
  await store.write(traces[2], '/large.go', text.repeat(3));
  expect(await store.read(traces[2], '/large.go')).toBeUndefined();
});
