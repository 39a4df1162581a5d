import { computed } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ColorCategory } from '../../src/api/colorCategory';
import { COLOR_CATEGORIES } from '../../src/text/colorCategories';
import { explainTerm } from '../../src/text/glossary';
import { Swatch } from '../components/controls';
import { formatShortFunction } from '../components/frameNames';
import { info } from '../state/session';
import { laneGeometries } from './lanes';
import { type Tile, tiles } from './tiles';

function listColorCategories({ body, markers = [] }: Tile): ColorCategory[] {
  if (body?.type === 'counter' && body.isStacked) return [];
  const layers = body?.type === 'counter' ? body.series : body?.type === 'density' ? body.layers : [];
  return [
    ...(body?.type === 'exact' ? new Set(body.colorCategory) : []),
    ...[...layers, ...markers].map(({ colorCategory }) => colorCategory),
  ];
}

/** One bit a paint, so that the legend renders again only when the set changes. */
const categoriesInView = computed(() =>
  laneGeometries.value
    .flatMap(({ lane }) => tiles.value.lanes.get(lane.id) ?? [])
    .flatMap(listColorCategories)
    .reduce((bits: number, colorCategory) => bits | (1 << colorCategory), 0),
);

/** The colors of a stacked counter stand for the recording's own groups, so its series name them. */
const stackedSeries = computed(() =>
  laneGeometries.value.flatMap(({ lane }) => {
    const body = tiles.value.lanes.get(lane.id)?.body;
    return body?.type === 'counter' && body.isStacked ? body.series.slice(0, -1) : [];
  }),
);

function GroupEntries(): JSX.Element {
  return (
    <>
      {stackedSeries.value.map(({ label, colorCategory }) => (
        <li key={colorCategory} data-hint={`Bytes allocated per second by ${label}`}>
          <Swatch colorCategory={colorCategory} />
          {formatShortFunction(label)}
        </li>
      ))}
    </>
  );
}

/** The colours of the lanes in view. The help lists them all. */
export function Legend(): JSX.Element {
  const categoryNames = info.value?.categoryNames ?? [];
  const ref = useRef<HTMLUListElement>(null);
  const measuredWidthPx = useRef(0);
  // At one width it only grows: its height decides which lanes are in view, and they decide its entries.
  useLayoutEffect(() => {
    const legend = ref.current as HTMLUListElement;
    if (legend.offsetWidth !== measuredWidthPx.current) legend.style.minHeight = '';
    measuredWidthPx.current = legend.offsetWidth;
    legend.style.minHeight = `${legend.offsetHeight}px`;
  });
  return (
    <ul ref={ref} class="legend" aria-label="Legend">
      {COLOR_CATEGORIES.filter((colorCategory) => categoriesInView.value & (1 << colorCategory)).map(
        (colorCategory) => (
          <li key={colorCategory} data-hint={explainTerm(categoryNames[colorCategory])}>
            <Swatch colorCategory={colorCategory} />
            {categoryNames[colorCategory]}
          </li>
        ),
      )}
      <GroupEntries />
    </ul>
  );
}
