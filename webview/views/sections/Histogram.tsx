import { scaleLinear } from 'd3-scale';
import type { JSX } from 'preact';
import type { Section } from '../../../src/api/page';
import { formatCount, formatPercent, formatValue } from '../../../src/text/units';
import { Note } from '../../components/controls';
import { useSize } from '../../components/useSize';
import { Chart, PLOT, removeOverlappingTicks } from './Chart';

interface Props {
  section: Section & { type: 'histogram' };
  name: string;
}

/** Bins have one width whatever their range, since ranges often double from one to the next. */
function Bins({ section: { bins, unit }, name }: Props): JSX.Element {
  const [ref, { widthPx }] = useSize();
  const total = bins.reduce((sum, { count }) => sum + count, 0);
  const x = scaleLinear([0, bins.length], [PLOT.leftPx, Math.max(PLOT.leftPx, widthPx - PLOT.rightPx)]);
  const y = scaleLinear([0, Math.max(...bins.map(({ count }) => count))], [PLOT.bottomPx, PLOT.topPx]).nice(3);
  const edges = [...bins.map(({ from }) => from), bins[bins.length - 1].to];
  const stops = bins.map(({ from, to, count, link }, bin) => {
    const range = `${formatValue(from, unit)} ${to === null ? 'or more' : `to ${formatValue(to, unit)}`}`;
    return { xPx: x(bin + 0.5), text: `${range}: ${formatCount(count)} (${formatPercent(count / total)})`, link };
  });
  return (
    <Chart
      name={name}
      boxRef={ref}
      widthPx={widthPx}
      xTicks={removeOverlappingTicks(
        edges.map((edge, bin) => ({ px: x(bin), label: edge === null ? 'more' : formatValue(edge, unit) })),
      )}
      yTicks={y
        .ticks(3)
        .filter(Number.isInteger)
        .map((count) => ({ px: y(count), label: formatCount(count) }))}
      stops={stops}
    >
      {bins.map(({ from, count }, bin) => {
        // The tail matters most, so a bin of one stays visible beside a bin of a million.
        const tallPx = count > 0 ? Math.max(2, PLOT.bottomPx - y(count)) : 0;
        return (
          <rect key={from} x={x(bin)} y={PLOT.bottomPx - tallPx} width={Math.max(1, x(1) - x(0) - 1)} height={tallPx} />
        );
      })}
    </Chart>
  );
}

export function Histogram(props: Props): JSX.Element {
  return props.section.bins.some(({ count }) => count > 0) ? (
    <Bins {...props} />
  ) : (
    <Note>There are none to count here.</Note>
  );
}
