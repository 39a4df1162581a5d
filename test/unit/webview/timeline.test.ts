import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ColorCategory } from '../../../src/api/colorCategory';
import { clampTop, getRowsToFetch, getTopForRow, getVisibleRows } from '../../../webview/components/rowWindow';
import { clampRange, convertTimeToPx, getLengthNs, zoomRange } from '../../../webview/state/ranges';
import { createAxis } from '../../../webview/timeline/axis';
import { layoutDensity } from '../../../webview/timeline/density';
import { containsView, countBuckets, createGrid } from '../../../webview/timeline/grid';

const SEEDED = { seed: 7, numRuns: 300 };
const hour = { fromNs: 0, toNs: 3600e9 };
const anyView = fc
  .record({ at: fc.double({ min: 0, max: 1, noNaN: true }), digits: fc.double({ min: 1, max: 12.5, noNaN: true }) })
  .map(({ at, digits }) => clampRange({ fromNs: at * hour.toNs, toNs: at * hour.toNs + 10 ** digits }, hour));

describe('zooming', () => {
  it('keeps the timestamp under the pointer fixed', () => {
    const closer = zoomRange({ fromNs: 1000, toNs: 2000 }, 0.5, 1200);
    expect(getLengthNs(closer)).toBe(500);
    expect(convertTimeToPx(1200, closer, 1000)).toBe(200);
  });

  it('stops at ten nanoseconds, without sliding away from the pointer', () => {
    let view = hour;
    for (let step = 0; step < 100; step++) view = clampRange(zoomRange(view, 0.5, 1800e9), hour);
    expect(view).toEqual({ fromNs: 1800e9 - 5, toNs: 1800e9 + 5 });
  });

  it('slides a view back from beyond the end, at its length', () => {
    expect(clampRange({ fromNs: 90, toNs: 130 }, { fromNs: 0, toNs: 100 })).toEqual({ fromNs: 60, toNs: 100 });
  });
});

describe('what is fetched for a view', () => {
  it('serves that view at any zoom, in a number of buckets that the width bounds', async () => {
    const property = fc.property(anyView, fc.integer({ min: 100, max: 4000 }), (view, widthPx) => {
      const grid = createGrid(view, widthPx, hour);
      expect(containsView(grid, view, widthPx)).toBe(true);
      expect(countBuckets(grid)).toBeLessThanOrEqual(1.5 * widthPx + 2);
    });
    await fc.assert(property, SEEDED);
  });

  it('still serves after a small pan, but not after a large one or a zoom', () => {
    const grid = createGrid({ fromNs: 10e6, toNs: 11e6 }, 1000, hour);
    expect(containsView(grid, { fromNs: 10.2e6, toNs: 11.2e6 }, 1000)).toBe(true);
    expect(containsView(grid, { fromNs: 10.5e6, toNs: 11.5e6 }, 1000)).toBe(false);
    expect(containsView(grid, { fromNs: 10.4e6, toNs: 10.6e6 }, 1000)).toBe(false);
  });
});

describe('the axis', () => {
  const getTickLabels = (fromNs, toNs) => createAxis({ fromNs, toNs }, 500).ticks.map(({ label }) => label);

  it('uses the unit that suits the recording', () => {
    expect(getTickLabels(0, 2e9)).toEqual(['0.0 s', '0.5 s', '1.0 s', '1.5 s', '2.0 s']);
    expect(getTickLabels(0, 200e3)).toEqual(['0 µs', '50 µs', '100 µs', '150 µs', '200 µs']);
  });

  it('counts from a round moment when close in', () => {
    expect(createAxis({ fromNs: 1_234_567_200, toNs: 1_234_567_600 }, 500).origin).toBe('1.234567 s');
    expect(getTickLabels(1_234_567_200, 1_234_567_600)).toEqual([
      '+200 ns',
      '+300 ns',
      '+400 ns',
      '+500 ns',
      '+600 ns',
    ]);
  });

  it('never writes two ticks alike', async () => {
    const property = fc.property(anyView, ({ fromNs, toNs }) => {
      const all = getTickLabels(fromNs, toNs);
      expect(new Set(all).size).toBe(all.length);
    });
    await fc.assert(property, SEEDED);
  });
});

describe('a lane with too many spans to draw one by one', () => {
  /** One bucket, ten pixels high, from the bottom up. */
  function renderColumn(fractions) {
    const layers = fractions.map(([colorCategory, fraction]) => ({ colorCategory, fraction: Uint8Array.of(fraction) }));
    const letters = { [ColorCategory.AssistWait]: 'W', [ColorCategory.Running]: 'r', [ColorCategory.Syscall]: 's' };
    const pixelOf = Array.from({ length: 32 }, (_, colorCategory) => letters[colorCategory]?.charCodeAt(0));
    const pixels = layoutDensity({ type: 'density', layers }, 10, pixelOf);
    return String.fromCharCode(...pixels.reverse()).replaceAll('\0', '.');
  }

  it('shows time in proportion, the collector’s lowest', () => {
    expect(
      renderColumn([
        [ColorCategory.Running, 128],
        [ColorCategory.AssistWait, 76],
      ]),
    ).toBe('WWWrrrrr..');
  });

  it('keeps a tiny stall in sight, but not a tiny system call', () => {
    expect(
      renderColumn([
        [ColorCategory.AssistWait, 1],
        [ColorCategory.Running, 253],
        [ColorCategory.Syscall, 1],
      ]),
    ).toBe('Wrrrrrrrrr');
  });

  it('never looks idle when anything ran', () => {
    expect(renderColumn([[ColorCategory.Running, 1]])).toBe('r.........');
  });
});

describe('millions of rows', () => {
  const rows = { top: 0, fitting: 10.5, rowCount: 4_000_000 };

  it('scroll until the last one is whole', () => {
    const top = clampTop({ ...rows, top: 1e9 });
    expect(top).toBe(getTopForRow(rows, 3_999_999));
    expect(getVisibleRows({ ...rows, top }).at(-1)).toBe(3_999_999);
  });

  it('are fetched in a window that holds those in view', async () => {
    const property = fc.property(
      fc.double({ min: 0, max: 3e6, noNaN: true }),
      fc.integer({ min: 1, max: 200 }),
      (top, fitting) => {
        const { offset, limit } = getRowsToFetch(top, fitting);
        expect(
          getVisibleRows({ ...rows, top, fitting }).filter((row) => row < offset || row >= offset + limit),
        ).toEqual([]);
      },
    );
    await fc.assert(property, SEEDED);
  });
});
