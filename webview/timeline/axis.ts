import { scaleLinear } from 'd3-scale';
import type { TimeRange } from '../../src/api/selection';
import { formatTimestamp } from '../../src/text/timestamps';
import { getLengthNs } from '../state/ranges';

const TICK_SPACING_PX = 110;
/** Above this zoom factor, labels would differ only in their last digits. */
const MAX_PLAIN_ZOOM = 2000;

export interface Axis {
  /** At high zoom, tick labels are relative to this timestamp. */
  origin?: string;
  ticks: { timeNs: number; label: string }[];
}

export function createAxis(view: TimeRange, widthPx: number): Axis {
  const times = scaleLinear([view.fromNs, view.toNs], [0, widthPx])
    .ticks(Math.max(2, widthPx / TICK_SPACING_PX))
    .filter(Number.isInteger);
  const stepNs = times.length > 1 ? times[1] - times[0] : getLengthNs(view) / 10;
  const roundNs = 10 ** Math.ceil(Math.log10(getLengthNs(view)));
  const originNs = view.toNs / getLengthNs(view) > MAX_PLAIN_ZOOM ? Math.floor(view.fromNs / roundNs) * roundNs : 0;
  return {
    origin: originNs > 0 ? formatTimestamp(originNs, roundNs) : undefined,
    ticks: times.map((timeNs) => ({
      timeNs,
      label: `${originNs > 0 ? '+' : ''}${formatTimestamp(timeNs - originNs, stepNs, view.toNs - originNs)}`,
    })),
  };
}
