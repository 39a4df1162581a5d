import type { JSX } from 'preact';
import type { BarSegment, Section } from '../../../src/api/page';
import type { Unit } from '../../../src/api/quantity';
import { formatPercent, formatValue } from '../../../src/text/units';
import { Swatch } from '../../components/controls';
import { removeImportPaths } from '../../components/frameNames';
import { Term } from '../../components/Hover';
import { LinkTo } from '../../components/links';
import { getCategoryVariable } from '../../state/theme';

function sumSegments(segments: BarSegment[]): number {
  return segments.reduce((total, { value }) => total + value, 0);
}

/** `full` is the value that would fill the width. */
export function StackedBar({
  segments,
  unit,
  full,
}: {
  segments: BarSegment[];
  unit: Unit;
  full?: number;
}): JSX.Element {
  const total = sumSegments(segments);
  const shown = segments.filter(({ value }) => value > 0);
  const lines = shown.map(
    ({ label, value }) => `${label}: ${formatValue(value, unit)} (${formatPercent(value / total)})`,
  );
  return (
    <div class="stacked-bar" role="img" aria-label={lines.join(', ') || 'Nothing'} data-hint={lines.join('\n')}>
      {shown.map(({ label, colorCategory, value }, index) => (
        <span
          key={label}
          class={shown[index - 1]?.colorCategory === colorCategory ? 'separated' : undefined}
          style={{ width: `${(100 * value) / (full ?? total)}%`, background: getCategoryVariable(colorCategory) }}
        />
      ))}
    </div>
  );
}

export function Bars({ section }: { section: Section & { type: 'bars' } }): JSX.Element {
  const { bars, unit, normalize } = section;
  const full = normalize ? undefined : Math.max(...bars.map(({ segments }) => sumSegments(segments)));
  const key = new Map(
    bars.flatMap(({ segments }) => segments.filter(({ value }) => value > 0).map((part) => [part.label, part])),
  );
  return (
    <>
      <div class="bars">
        {bars.map(({ label, segments, link }) => (
          <div key={label}>
            <span class="clipped">{link ? <LinkTo link={link}>{label}</LinkTo> : <Term text={label} />}</span>
            <StackedBar segments={segments} unit={unit} full={full} />
            <span class="number">{formatValue(sumSegments(segments), unit)}</span>
          </div>
        ))}
      </div>
      <ul class="chart-key">
        {[...key.values()].map(({ label, colorCategory, value }) => (
          <li key={label}>
            <Swatch colorCategory={colorCategory} />
            <Term text={removeImportPaths(label)} />
            {bars.length === 1 && <strong> {formatValue(value, unit)}</strong>}
          </li>
        ))}
      </ul>
    </>
  );
}
