import { expect, it } from 'vitest';
import { packArrays } from '../../../src/editor/packArrays';

it('sends a viewport of many lanes to the webview in one buffer, unchanged', () => {
  const lanes = Array.from({ length: 100 }, (_, lane) => ({
    colorCategory: Uint8Array.of(9, lane, 2, 3).subarray(1),
    startNs: Float64Array.of(lane + 0.5, Number.NaN),
    label: new Uint16Array(0),
    labels: ['main.handler'],
    markers: null,
  }));
  const packed = packArrays({ id: 1, result: { lanes } });
  expect(packed).toEqual({ id: 1, result: { lanes } });
  expect(
    new Set(packed.result.lanes.flatMap(({ colorCategory, startNs }) => [colorCategory.buffer, startNs.buffer])).size,
  ).toBe(1);
});
