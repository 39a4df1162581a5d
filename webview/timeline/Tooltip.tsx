import type { JSX } from 'preact';
import type { ColorCategory } from '../../src/api/colorCategory';
import type { Statistic } from '../../src/api/page';
import type { ItemDetails, Lane } from '../../src/api/timeline';
import { formatFileAndLine } from '../../src/text/frames';
import { formatTimestamp, formatWallClock } from '../../src/text/timestamps';
import { formatValue } from '../../src/text/units';
import { Swatch } from '../components/controls';
import { formatShortFunction } from '../components/frameNames';
import { Hover } from '../components/Hover';
import { getLengthNs } from '../state/ranges';
import { info } from '../state/session';
import { view } from '../state/view';
import { getBucketAt } from './grid';
import { tracksSize } from './lanes';
import { hoveredItem, pointedLane, pointer, pointerNs } from './pointer';
import { tiles } from './tiles';

const MAX_STATISTICS = 6;

function ValueList({ statistics }: { statistics: (Statistic & { colorCategory?: ColorCategory })[] }): JSX.Element {
  return (
    <div class="readings">
      {statistics.map(({ label, value, unit, colorCategory }) => (
        <div key={label}>
          <span class="muted">
            {colorCategory !== undefined && <Swatch colorCategory={colorCategory} />}
            {label}
          </span>
          <span>{formatValue(value, unit)}</span>
        </div>
      ))}
    </div>
  );
}

function ItemSummary({ item }: { item: ItemDetails }): JSX.Element {
  const frames = item.stacks[0]?.frames ?? [];
  const frame = frames.find(({ origin }) => origin === 'own') ?? frames.at(0);
  return (
    <>
      <strong>
        <Swatch colorCategory={item.colorCategory} />
        {item.title}
      </strong>
      <ValueList statistics={item.statistics.slice(0, MAX_STATISTICS)} />
      {frame && (
        <div>
          <span class="code">{formatShortFunction(frame.function)}</span>{' '}
          <span class="muted">{formatFileAndLine(frame)}</span>
        </div>
      )}
    </>
  );
}

function getCounterValues(lane: Lane | undefined, timeNs: number): (Statistic & { colorCategory: ColorCategory })[] {
  const tile = lane && tiles.value.lanes.get(lane.id);
  if (tile?.body?.type !== 'counter') return [];
  const { unit, series } = tile.body;
  return series.map(({ label, colorCategory, peak }) => ({
    label,
    colorCategory,
    unit,
    value: peak[getBucketAt(tile.grid, timeNs)] ?? null,
  }));
}

/** What is under the pointer: an item, a counter's values, or on the axis the time alone. */
export function Tooltip(): JSX.Element | null {
  const [at, timeNs, lane, item] = [pointer.value, pointerNs.value, pointedLane.value, hoveredItem.value];
  if (!at || timeNs === undefined) return null;
  const startMs = info.value?.wallClockStartMs;
  const values = getCounterValues(lane, timeNs);
  return (
    <>
      <div class="time-cursor" style={{ translate: `${at.xPx}px` }} />
      {(item || values.length > 0 || !lane) && (
        <Hover at={at}>
          {item ? <ItemSummary item={item} /> : <ValueList statistics={values} />}
          <div class="muted" hidden={item !== undefined}>
            {formatTimestamp(timeNs, getLengthNs(view.value) / tracksSize.value.widthPx)}
            {startMs !== undefined && ` · ${formatWallClock(startMs, timeNs)}`}
          </div>
        </Hover>
      )}
    </>
  );
}
