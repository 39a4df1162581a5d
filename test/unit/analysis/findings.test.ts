import { describe, expect, test } from 'vitest';
import { detectHeapGrowth, detectNoisyRise } from '../../../src/analysis/findings/heapGrowth';
import { MIB } from '../../../src/text/units';
import { openFile } from './scenario';

const getFindings = async (path) => (await (await openFile(path)).sendRequest('summary', { selection: {} })).findings;

test.each([
  ['causes/go-goroutine-leak.trace.gz', 'goroutine-leak', /^2,192 new goroutines blocked at main\.sendResult/],
  [
    'causes/pipeline-goroutine-leak.trace.gz',
    'goroutine-leak',
    /^200 new goroutines blocked at main\.lookUpWithTimeout/,
  ],
  ['causes/go-heap-leak.trace.gz', 'heap-growth', /11\.1 MiB\/s/],
  ['causes/go-memory-limit.trace.gz', 'memory-limit', /Raise the limit to GOMEMLIMIT=120MiB/],
  ['causes/go-memory-limit-gogc-off.trace.gz', 'memory-limit', /Raise the limit to GOMEMLIMIT=120MiB/],
  ['causes/go-oversubscribed.trace.gz', 'cpu-starvation', /GOMAXPROCS=64 assumes/],
  ['causes/pipeline-spin.trace.gz', 'cpu-starvation', /GOMAXPROCS=32 assumes/],
  ['causes/go-pointer-cache.trace.gz', 'expensive-marking', /480 MiB that is full of pointers/],
  ['causes/go-explicit-gc.trace.gz', 'explicit-gc', /Remove the call in main\.collectPeriodically/],
  ['go/shop-1.26.trace', 'allocation-hotspot', /main\.renderPage allocates.*GOGC=\d+ GOMEMLIMIT=\d+MiB/],
  ['go/shop-1.8.trace', 'frequent-gc', /42\.3 times a second/],
  ['causes/jvm-explicit-gc.jfr.gz', 'explicit-gc', /Remove the call at Causes\.main/],
  ['causes/jvm-heap-leak.jfr.gz', 'heap-growth', /123 of 123 .* Causes\.retainSession/],
  ['causes/jvm-humongous.jfr.gz', 'humongous-allocation', /exportReport.*1\.34 MiB.*G1HeapRegionSize=4m/],
])('%s leads with %s', async (path, id, text) => {
  const [first] = await getFindings(path);
  expect(first).toMatchObject({ id, role: 'cause' });
  expect(`${first.headline} ${first.detail} ${first.advice}`).toMatch(text);
});

test.each(['go-healthy.trace.gz', 'go-healthy-warm-up.trace.gz', 'jvm-healthy.jfr.gz'])(
  '%s gets an all-clear and no advice',
  async (name) => {
    expect((await getFindings(`causes/${name}`)).map(({ id, advice }) => [id, advice])).toEqual([
      ['all-clear', undefined],
    ]);
  },
);

test('at a memory limit, nothing advises a higher GOGC, and the symptoms stand under it', async () => {
  const [cause, ...others] = await getFindings('causes/go-memory-limit.trace.gz');
  expect([cause, ...others].map(({ advice }) => advice).join()).not.toMatch(/GOGC=/);
  expect(others.filter(({ role }) => role !== 'note').map(({ causeId }) => causeId)).toEqual([
    'memory-limit',
    'memory-limit',
  ]);
});

test('waits for a lock whose owner assists are a symptom, with a fix of their own', async () => {
  const lock = (await getFindings('go/convoy-1.26.trace')).find(({ id }) => id === 'lock-contention');
  expect(lock).toMatchObject({
    role: 'symptom',
    causeId: 'allocation-hotspot',
    advice: expect.stringContaining('main.restock'),
  });
});

describe('heap growth', () => {
  const detect = (getMebibytes, detectRise = undefined, length = 120) => {
    const collections = Array.from({ length }, (_, id) => ({
      id,
      startNs: id * 1e9,
      endNs: id * 1e9 + 1,
      heapAfterBytes: getMebibytes(id) * MIB,
    }));
    return detectHeapGrowth(
      { trace: { collections, processStartsNs: [] }, range: { fromNs: 0, toNs: length * 1e9 } },
      detectRise,
    );
  };

  test.each([
    ['a steady rise', (second) => 100 + second],
    ['a rise after a large load at the start', (second) => (second === 0 ? 1 : 400 + second)],
    ['a rise under a sawtooth', (second) => 100 + second + 20 * (second % 7)],
  ])('is %s, with its rate', (_, getMebibytes) => {
    expect(detect(getMebibytes).bytesPerSec / MIB).toBeCloseTo(1, 0);
  });

  test.each([
    ['a warm-up', (second) => 100 + 3 * Math.min(second, 60)],
    ['a cache that fills', (second) => 300 - 200 * Math.exp(-second / 30)],
    ['a sawtooth', (second) => 100 + 5 * (second % 40)],
    ['one step', (second) => (second < 80 ? 100 : 200)],
    ['a drift of 5%', (second) => 1000 + second * 0.4],
  ])('is not %s', (_, getMebibytes) => {
    expect(detect(getMebibytes)).toBeUndefined();
    expect(detect(getMebibytes, detectNoisyRise)).toBeUndefined();
  });

  test('in five collections is a leak only if the last one keeps the rate, and is otherwise inconclusive', () => {
    const [leak, warmUp] = [260, 224].map((lastMebibytes) => (id) => (id < 4 ? 100 + 40 * id : lastMebibytes));
    expect(detect(leak, undefined, 5).bytesPerSec / MIB).toBeCloseTo(40);
    expect(detect(warmUp, undefined, 5)).toBeUndefined();
    expect(detect(warmUp, detectNoisyRise, 5).lastBytes).toBe(224 * MIB);
  });
});
