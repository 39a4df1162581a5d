import { scaleLinear, scaleLog } from 'd3-scale';
import { line } from 'd3-shape';
import type { JSX } from 'preact';
import type { CurvePoint, Section } from '../../../src/api/page';
import { formatTimestamp } from '../../../src/text/timestamps';
import { formatValue } from '../../../src/text/units';
import { Note } from '../../components/controls';
import { Term } from '../../components/Hover';
import { useSize } from '../../components/useSize';
import { Chart, PLOT, removeOverlappingTicks } from './Chart';

const SERIES_COLORS = 6;
/** With more points than this, dots would hide the line. */
const MAX_DOTS = 40;

interface Props {
  section: Section & { type: 'curve' };
  name: string;
}

function getSeriesColor(index: number): string {
  return `var(--series-${index % SERIES_COLORS})`;
}

function Lines({ section: { series, xUnit, yUnit, logX }, name }: Props): JSX.Element {
  const [ref, { widthPx }] = useSize();
  const all = series.flatMap(({ points }) => points);
  const xs = all.map((point) => point.x);
  const x = (logX ? scaleLog() : scaleLinear())
    .domain([Math.min(...xs), Math.max(...xs)])
    .range([PLOT.leftPx, Math.max(PLOT.leftPx, widthPx - PLOT.rightPx)]);
  const highest = Math.max(yUnit === 'share' ? 1 : 0, ...all.map((point) => point.y)) || 1;
  // Sizes are written in powers of 1,024, so their ticks are round in those.
  const yStep = yUnit.startsWith('bytes') ? 1024 ** Math.floor(Math.log2(highest) / 10) : 1;
  const y = scaleLinear([0, highest / yStep], [PLOT.bottomPx, PLOT.topPx]).nice(3);
  const getYPx = (point: CurvePoint): number => y(point.y / yStep);
  const path = line<CurvePoint>((point) => x(point.x), getYPx);

  const xStep = xUnit === 'bytes' ? 1024 ** Math.floor(Math.log2(x.domain()[1]) / 10) : 1;
  const linearTicks = scaleLinear(
    x.domain().map((value) => value / xStep),
    [0, 1],
  ).ticks(widthPx / 90);
  const xValues = logX
    ? x.ticks().filter((value) => /^10*$/.test(String(value)))
    : linearTicks.map((value) => value * xStep);
  const formatXLabel = (value: number): string =>
    xUnit === 'time'
      ? formatTimestamp(value, xValues[1] - xValues[0] || 1e3, x.domain()[1])
      : formatValue(value, xUnit);
  const stops = series.flatMap(({ label, points }) =>
    points.map((point) => ({
      xPx: x(point.x),
      yPx: getYPx(point),
      text: `${point.label ?? label}: ${formatValue(point.y, yUnit)} at ${formatValue(point.x, xUnit)}`,
      link: point.link,
    })),
  );
  return (
    <Chart
      name={name}
      boxRef={ref}
      widthPx={widthPx}
      xTicks={removeOverlappingTicks(xValues.map((value) => ({ px: x(value), label: formatXLabel(value) })))}
      yTicks={y.ticks(3).map((value) => ({ px: y(value), label: formatValue(value * yStep, yUnit) }))}
      stops={stops}
    >
      {series.map(({ label, points }, index) => (
        <g key={label} class="series" style={{ color: getSeriesColor(index) }}>
          <path d={path(points) ?? ''} />
          {points.length <= MAX_DOTS &&
            points.map((point) => (
              <circle key={point.x} cx={x(point.x)} cy={getYPx(point)} r={points.length === 1 ? 5 : 2} />
            ))}
        </g>
      ))}
    </Chart>
  );
}

export function Curve({ section, name }: Props): JSX.Element {
  const isDrawable = ({ x, y }: CurvePoint): boolean => Number.isFinite(x + y) && (!section.logX || x > 0);
  const series = section.series.map(({ label, points }) => ({ label, points: points.filter(isDrawable) }));
  if (series.every(({ points }) => points.length === 0)) return <Note>There is nothing to plot here.</Note>;
  return (
    <>
      <Lines section={{ ...section, series }} name={name} />
      {series.length > 1 && (
        <ul class="chart-key">
          {series.map(({ label }, index) => (
            <li key={label}>
              <span class="swatch" style={{ background: getSeriesColor(index) }} />
              <Term text={label} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
