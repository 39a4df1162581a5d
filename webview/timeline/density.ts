import type { SpanDensity } from '../../src/api/timeline';
import { isGcCategory } from '../../src/text/colorCategories';

const FULL_FRACTION = 255;

/**
 * Stacks each bucket's fractions into a pixel column, the GC's lowest. Heights are proportional, but the GC's
 * and a bucket's first take at least a pixel, so that one short stall in a long trace can still be seen.
 */
export function layoutDensity({ layers }: SpanDensity, heightPx: number, pixelOf: number[]): Uint32Array<ArrayBuffer> {
  const buckets = layers[0].fraction.length;
  const pixels = new Uint32Array(buckets * heightPx);
  const fractionBelow = new Uint16Array(buckets);
  const filledPx = new Uint8Array(buckets);
  for (const { colorCategory, fraction } of layers.toSorted((one, other) => one.colorCategory - other.colorCategory)) {
    const pixel = pixelOf[colorCategory];
    const hasMinimumHeight = isGcCategory(colorCategory);
    for (let bucket = 0; bucket < buckets; bucket++) {
      if (fraction[bucket] === 0) continue;
      fractionBelow[bucket] += fraction[bucket];
      const fromPx = filledPx[bucket];
      const minPx = hasMinimumHeight || fromPx === 0 ? fromPx + 1 : fromPx;
      const toPx = Math.min(heightPx, Math.max(minPx, Math.round((fractionBelow[bucket] * heightPx) / FULL_FRACTION)));
      for (let y = fromPx; y < toPx; y++) pixels[(heightPx - 1 - y) * buckets + bucket] = pixel;
      filledPx[bucket] = toPx;
    }
  }
  return pixels;
}
