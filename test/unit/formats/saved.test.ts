// Files as users really save them: compressed, truncated, appended to, or not traces at all.
import { constants, gzipSync, zstdCompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { describeContents, loadTrace, readFixture } from './load';

const shop = readFixture('go/shop-1.26.trace');
const small = readFixture('go/shop-1.25.trace');
const old = readFixture('go/shop-1.21-cpu.trace');

const WITH_CHECKSUM = { params: { [constants.ZSTD_c_checksumFlag]: 1 } };

/** A zip file of stored entries. Readers do not look at the checksums. */
function buildZip(entries) {
  const locals = [];
  const directory = [];
  for (const [name, data] of Object.entries(entries)) {
    const sizes = Buffer.alloc(26);
    sizes.writeUInt32LE(data.length, 14);
    sizes.writeUInt32LE(data.length, 18);
    sizes.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(Buffer.concat(locals).length, 10);
    directory.push(Buffer.from('PK\x01\x02\0\0'), sizes, place, Buffer.from(name));
    locals.push(Buffer.from('PK\x03\x04'), sizes, Buffer.from(name), data);
  }
  const end = Buffer.alloc(22);
  end.write('PK\x05\x06');
  end.writeUInt16LE(directory.length / 4, 10);
  end.writeUInt32LE(Buffer.concat(locals).length, 16);
  return Buffer.concat([...locals, ...directory, end]);
}

describe('gives the same result as the clean file', async () => {
  const clean = describeContents(await loadTrace(small));
  test.each([
    ['gzip', gzipSync(small)],
    ['Zstandard', zstdCompressSync(small)],
    [
      'Zstandard in several frames',
      Buffer.concat([
        Buffer.from('502a4d180400000001020304', 'hex'),
        zstdCompressSync(small.subarray(0, 100), WITH_CHECKSUM),
        zstdCompressSync(small.subarray(100)),
      ]),
    ],
    ['a CI archive', readFixture('saved/ci-artifact.zip')],
    [
      'gzip in zip, beside a profile',
      buildZip({ 'cpu.pprof': readFixture('saved/pprof-profile.trace'), '../trace.gz': gzipSync(small) }),
    ],
    ['under HTTP headers', Buffer.concat([Buffer.from('HTTP/1.1 200 OK\r\n\r\n'), small])],
  ])('%s', async (_, bytes) => {
    const trace = await loadTrace(bytes);
    expect(trace.warnings).toEqual([]);
    expect(describeContents(trace)).toEqual(clean);
  });
});

test('a zip file with two traces asks which', async () => {
  const zip = buildZip({ 'a.out': small, 'notes.txt': Buffer.from('hello'), 'b.out': old });
  await expect(loadTrace(zip)).rejects.toMatchObject({ details: { entries: ['a.out', 'b.out'] } });
  expect((await loadTrace(zip, { entry: 'b.out' })).title).toBe('Go 1.21');
});

test('an entry that no archive has is rejected, and one in an inner archive is found', async () => {
  const inner = buildZip({ 'a.out': small });
  const outer = buildZip({ 'traces.zip': inner });
  for (const zip of [inner, outer])
    await expect(loadTrace(zip, { entry: 'b.out' })).rejects.toMatchObject({ details: { entries: ['a.out'] } });
  for (const entry of ['a.out', 'traces.zip']) expect((await loadTrace(outer, { entry })).title).toBe('Go 1.25');
});

test('a Zstandard file that is truncated keeps its start, and one with a wrong checksum is rejected', async () => {
  const bytes = zstdCompressSync(shop, WITH_CHECKSUM);
  expect((await loadTrace(bytes.subarray(0, -5000))).warnings[0]).toMatch(/zstd data is truncated or corrupt/);
  bytes[bytes.length - 1] ^= 1;
  await expect(loadTrace(bytes)).rejects.toThrow(/checksum/);
});

test.each([
  ['new, then old', small, old],
  ['old, then new', old, small],
  ['truncated, then complete', shop.subarray(0, 400_000), small],
])('both of two appended traces are reachable: %s', async (_, first, second) => {
  for (const [part, alone] of [first, second].entries()) {
    const trace = await loadTrace(Buffer.concat([first, second]), { part });
    expect(trace.recordingTitles).toHaveLength(2);
    expect(describeContents(trace)).toEqual(describeContents(await loadTrace(alone)));
  }
});

test.each([
  ['plain', shop.subarray(0, 600_000)],
  ['gzipped', gzipSync(shop).subarray(0, -30_000)],
])('a truncated trace keeps its complete generations and says why: %s', async (_, bytes) => {
  const [cut, whole] = [await loadTrace(bytes), await loadTrace(shop)];
  expect(cut.warnings.at(-1)).toMatch(
    /(cut off|truncated)\. The first 2\.01 s are (whole|complete); the last \d+ KiB.*trace\.Stop.*download/,
  );
  expect(cut.collections.slice(0, 24)).toEqual(whole.collections.slice(0, 24));
});

test('a trace that lacks only its end mark is complete', async () => {
  expect(describeContents(await loadTrace(shop.subarray(0, -1)))).toEqual(describeContents(await loadTrace(shop)));
});

test('an old-format trace truncated in its stacks keeps its times', async () => {
  const cut = await loadTrace(old.subarray(0, -500));
  expect(cut.warnings).toEqual([expect.stringMatching(/stacks are missing/)]);
  expect(cut.durationNs).toBe((await loadTrace(old)).durationNs);
});

test('a trace over the memory budget keeps its start, and the overview of its full length', async () => {
  const [trace, whole] = [await loadTrace(shop, { memoryBudgetBytes: 500_000 }), await loadTrace(shop)];
  expect(trace.overBudget).toBe(true);
  expect(trace.range.toNs).toBeLessThan(whole.durationNs * 0.6);
  expect(describeContents(trace)).toEqual(describeContents(whole, trace.range));
  expect(trace.overview).toEqual(whole.overview);
});

test.each([
  ['an empty file', Buffer.alloc(0), /empty/],
  [
    "a server's error",
    readFixture('saved/server-error.trace'),
    /"Could not enable tracing: tracing is already enabled"/,
  ],
  ["Windows PowerShell's redirection", readFixture('saved/powershell-redirect.trace'), /PowerShell.*-OutFile/],
  ['a redirection to UTF-8', Buffer.from(small.toString()), /PowerShell/],
  ['Go 1.5', Buffer.from('go 1.5 trace\0\0\0\0'), /Go 1\.5.*binary/],
  ['a program that never stopped its trace', old.subarray(0, 100_000), /trace\.Stop/],
  ['a tar file', Buffer.concat([Buffer.alloc(257), Buffer.from('ustar'), Buffer.alloc(250), small]), /tar archive/],
  ['a zip file of other things', buildZip({ a: Buffer.alloc(9), b: Buffer.alloc(9) }), /holds no recording/],
  [
    'a truncated zip file',
    readFixture('saved/ci-artifact.zip').subarray(0, 50_000),
    /zip data is truncated or corrupt/,
  ],
  [
    'gzip with a wrong checksum',
    Buffer.concat([gzipSync(small).subarray(0, -8), Buffer.alloc(8)]),
    /gzip data is truncated or corrupt/,
  ],
  ['a gzip bomb', Buffer.concat(Array(300).fill(gzipSync(Buffer.alloc(2 ** 20)))), /decompresses to over/],
])('%s is rejected by name', async (_, bytes, message) => {
  await expect(loadTrace(bytes)).rejects.toThrow(message);
});
