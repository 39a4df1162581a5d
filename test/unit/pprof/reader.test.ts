import { gunzipSync } from 'node:zlib';
import { Profile, StringTable } from 'pprof-format';
import { expect, test } from 'vitest';
import { InvalidInputError } from '../../../src/formats/errors';
import { openFile } from '../analysis/scenario';
import { loadTrace, readFixture } from '../formats/load';

const getPath = (name) => `test/fixtures/server/${name}`;
const HEAP = gunzipSync(readFixture('server/server.heap.pprof'));

async function getTotal({ info, sendRequest }, sampleType) {
  const { kind } = info.sampleTypes.find(({ name }) => name === sampleType);
  return (await sendRequest('profile', { selection: {}, query: { kind, granularity: 'function' } })).total;
}

// The totals are those of `go tool pprof -top`, from Go 1.26.
test.each([
  ['server.heap', 'alloc_space', 275547842],
  ['server.heap', 'alloc_objects', 20516],
  ['server.heap', 'inuse_space', 2241223],
  ['server.heap', 'inuse_objects', 16514],
  ['cpu', 'cpu', 150000000],
  ['cpu', 'samples', 15],
  ['block', 'delay', 2814136742],
  ['block', 'contentions', 1412],
  ['mutex', 'delay', 6587260],
  ['goroutine', 'goroutine', 14],
])('%s.pprof has a total %s of %i', async (name, sampleType, expected) => {
  expect(await getTotal(await openFile(`server/${name}.pprof`), sampleType)).toBe(expected);
});

test("a profile opens on the file's default sample type, with no other tabs", async () => {
  const { info } = await openFile('server/server.heap.pprof');
  expect([info.gcProfileKind, info.tabs]).toEqual(['inuse', []]);
  expect((await openFile('server/server.heap-base.pprof')).info.gcProfileKind).toBe('alloc');
});

test('a base is subtracted', async () => {
  const companions = { heapBaseProfile: getPath('server.heap-base.pprof') };
  expect(await getTotal(await openFile('server/server.heap.pprof', { companions }), 'alloc_space')).toBe(150115752);
});

test('a synthetic profile keeps negative values, inlined calls and its unit', async () => {
  const stringTable = new StringTable();
  const [type, unit, inner, outer] = ['wall', 'microseconds', 'inner', 'outer'].map((text) => stringTable.dedup(text));
  const profile = new Profile({
    sampleType: [{ type, unit }],
    sample: [{ locationId: [1], value: [-3] }],
    location: [{ id: 1, line: [{ functionId: 1 }, { functionId: 2 }] }],
    function: [
      { id: 1, name: inner },
      { id: 2, name: outer },
    ],
    stringTable,
  });
  const trace = await loadTrace(profile.encode());
  const [[stack, { value }]] = trace.pprof.profiles.get('otherTime').totalsByStack;
  expect([value, trace.describeStack(stack).map((frame) => frame.function)]).toEqual([-3000, ['inner', 'outer']]);
});

test('a profile that is truncated anywhere says so', async () => {
  for (let length = 64; length < HEAP.length; length += 37)
    await expect(loadTrace(HEAP.subarray(0, length)), `${length} bytes`).rejects.toThrow(/pprof profile is truncated/);
});

test('the text form names its cure', async () => {
  await expect(loadTrace('goroutine profile: total 14\n1 @ 0x47 0x48\n')).rejects.toThrow(/without debug=1/);
});

test('a mutated profile opens or is rejected with a message', { timeout: 60_000 }, async () => {
  let state = 1;
  const getRandomBelow = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % limit;
  };
  const outcomes = new Set();
  for (let round = 0; round < 300; round++) {
    const bytes = Buffer.from(HEAP);
    for (let edits = 1 + getRandomBelow(3); edits > 0; edits--)
      bytes[getRandomBelow(bytes.length)] = getRandomBelow(256);
    const error = await loadTrace(bytes).then(
      () => undefined,
      (cause) => cause,
    );
    if (error) expect(error).toBeInstanceOf(InvalidInputError);
    outcomes.add(error === undefined);
  }
  expect(outcomes.size).toBe(2);
});
