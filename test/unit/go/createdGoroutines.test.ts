import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CreatedGoroutines } from '../../../src/formats/go/v1/createdGoroutines';

test('the created ids are those that were added, in runs that may be out of order or overlap', async () => {
  const runs = fc.array(fc.tuple(fc.nat(300), fc.integer({ min: 1, max: 16 })), { maxLength: 20 });
  const check = (starts) => {
    const ids = starts.flatMap(([first, length]) => Array.from({ length }, (_, offset) => first + offset));
    const created = new CreatedGoroutines();
    for (const id of ids) created.add(id);
    const candidates = [...new Array(320).keys()];
    expect(candidates.filter((id) => created.has(id))).toEqual(candidates.filter((id) => ids.includes(id)));
  };
  await fc.assert(fc.property(runs, check), { seed: 19, numRuns: 100 });
});
