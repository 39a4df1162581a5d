import { expect, test } from 'vitest';
import { Trace } from '../../../src/model/trace';
import { listPauses } from '../formats/load';

test('pauses that are inserted out of order keep their fields, in order of start', () => {
  const trace = new Trace();
  const expected = [
    { startNs: 10, endNs: 15, name: 'young', isGc: true, collectionId: 0, stack: 0 },
    { startNs: 20, endNs: 21, name: 'thread dump', isGc: false, collectionId: undefined, stack: 7 },
    { startNs: 30, endNs: 39, name: 'full', isGc: true, collectionId: 1, stack: 0 },
  ];
  expect([2, 1, 0].map((index) => trace.pauses.insert(expected[index]))).toEqual([0, 0, 0]);
  expect(listPauses(trace)).toEqual(expected);
});

test('a row past the last pause is an error, although the columns have capacity for it', () => {
  const { pauses } = new Trace();
  pauses.insert({ startNs: 10, endNs: 15, name: 'young', isGc: true });
  expect(() => pauses.get(1)).toThrow('Expected a pause row below 1, got 1.');
});
