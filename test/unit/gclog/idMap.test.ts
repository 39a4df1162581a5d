import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { IdMap } from '../../../src/model/idMap';
import { NONE } from '../../../src/model/table';

test('it agrees with a Map, for ids that are consecutive, below the first one or far above it', async () => {
  const ids = fc.array(fc.oneof(fc.integer({ min: 4980, max: 5100 }), fc.integer()), { maxLength: 200, size: 'max' });
  const property = fc.property(ids, (inserted) => {
    const [actual, expected] = [new IdMap(), new Map()];
    for (const [row, id] of [5000, ...inserted].entries()) for (const map of [actual, expected]) map.set(id, row);
    expect(actual.size).toBe(expected.size);
    expect([...actual.listIds()].sort()).toEqual([...expected.keys()].sort());
    const probes = [...inserted, ...inserted.map((id) => id + 1)];
    expect(probes.map((id) => actual.get(id))).toEqual(probes.map((id) => expected.get(id) ?? NONE));
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
