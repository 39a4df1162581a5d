import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { StringTable } from '../../../src/model/strings';

test('equal texts get equal ids, and read back unchanged', async () => {
  const property = fc.property(fc.array(fc.string({ unit: 'binary', maxLength: 3 }), { size: 'medium' }), (texts) => {
    const strings = new StringTable();
    const ids = texts.map((text) => strings.intern(text));
    expect(ids.map((id) => strings.getText(id))).toEqual(texts);
    expect(texts.map((text) => strings.find(text))).toEqual(ids);
    expect(strings.count).toBe(new Set(['', ...texts]).size);
  });
  await fc.assert(property, { seed: 1 });
});

test('a lone surrogate and a byte order mark are interned once', () => {
  const strings = new StringTable();
  expect(['a\ud800', 'a\ud800', '\ufeffb', '\ufeffb'].map((text) => strings.intern(text))).toEqual([1, 1, 2, 2]);
});

test('more texts than the cache holds are kept, and counted', () => {
  const strings = new StringTable();
  const texts = Array.from({ length: 40_000 }, (_, index) => `GET /users/${index}/é`);
  const ids = texts.map((text) => strings.intern(text));
  expect(ids.map((id) => strings.getText(id))).toEqual(texts);
  expect(strings.find('GET /users')).toBeUndefined();
  expect(strings.memoryBytes).toBeGreaterThan(Buffer.byteLength(texts.join('')));
});
