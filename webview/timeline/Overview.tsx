/** A minimap of the whole trace, with a box on the visible range, or on the loaded window if there is one. */
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ColorCategory } from '../../src/api/colorCategory';
import type { TimeRange } from '../../src/api/selection';
import type { OverviewData } from '../../src/api/timeline';
import { formatRange } from '../../src/text/timestamps';
import { Canvas, roundToDevicePixel, type Surface } from '../components/Canvas';
import { trackDrag } from '../components/drag';
import { useSize } from '../components/useSize';
import { useQuery } from '../host/engine';
import { reopenTrace } from '../state/navigation';
import {
  clampRange,
  clampValue,
  convertPxToTime,
  convertTimeToPx,
  createRange,
  getLengthNs,
  getMiddleNs,
  moveRange,
} from '../state/ranges';
import { selectedRange } from '../state/selection';
import { info, isWindowed, loadedRange } from '../state/session';
import { setView, view } from '../state/view';

const HANDLE_PX = 5;
const COLLECTING_PX = 3;
const REFRESH_MS = 500;

function paintIntervalSeries(
  { context, theme, widthPx, heightPx }: Surface,
  series: OverviewData,
  whole: TimeRange,
): void {
  const getEdgePx = (bin: number): number => roundToDevicePixel(convertTimeToPx(bin * series.binNs, whole, widthPx));
  const paintSeries = (values: Float32Array, colorCategory: ColorCategory, maxHeightPx: number): void => {
    const highest = Math.max(1, ...values);
    context.fillStyle = theme.colorCategories[colorCategory].css;
    for (const [bin, value] of values.entries()) {
      const barHeightPx = Math.ceil((value / highest) * maxHeightPx);
      context.fillRect(getEdgePx(bin), heightPx - barHeightPx, getEdgePx(bin + 1) - getEdgePx(bin), barHeightPx);
    }
  };
  context.globalAlpha = 0.55;
  paintSeries(series.busy, ColorCategory.Running, heightPx - COLLECTING_PX - 4);
  context.globalAlpha = 1;
  paintSeries(series.stalled, ColorCategory.AssistWait, heightPx * 0.6);
  context.fillStyle = theme.colorCategories[ColorCategory.GcCycle].css;
  for (const [bin, fraction] of series.collecting.entries()) {
    context.globalAlpha = fraction > 0 ? clampValue(fraction, 0.3, 1) : 0;
    context.fillRect(getEdgePx(bin), 1, getEdgePx(bin + 1) - getEdgePx(bin), COLLECTING_PX);
  }
}

/** Separate from the box, so that a pan does not repaint it. */
function OverviewCanvas({ whole }: { whole: TimeRange }): JSX.Element {
  const [ref, size] = useSize();
  const bins = Math.ceil(size.widthPx / 2);
  const query = useQuery('overview', bins > 0 ? { bins } : undefined);
  const series = query.response.value?.result;
  useEffect(() => {
    const timer = series?.isGrowing ? setTimeout(() => query.refresh(), REFRESH_MS) : undefined;
    return () => clearTimeout(timer);
  }, [series, query]);
  return (
    <div ref={ref} class="fill">
      <Canvas size={size} paint={(surface) => series && paintIntervalSeries(surface, series, whole)} />
    </div>
  );
}

function Boxes({ whole }: { whole: TimeRange }): JSX.Element {
  const [draft, setDraft] = useState<TimeRange>();
  const windowed = isWindowed.value;
  const box = draft ?? (windowed ? loadedRange.value : view.value);
  const getBoxStyle = (range: TimeRange): Record<string, string> => ({
    left: `${convertTimeToPx(range.fromNs, whole, 100)}%`,
    width: `${(getLengthNs(range) / getLengthNs(whole)) * 100}%`,
  });

  const startDrag = (start: PointerEvent): void => {
    const { left, width } = (start.currentTarget as HTMLElement).getBoundingClientRect();
    const getTimeAt = ({ clientX }: PointerEvent): number =>
      convertPxToTime(clampValue(clientX - left, 0, width), whole, width);
    const [startNs, gripNs] = [getTimeAt(start), (HANDLE_PX / width) * getLengthNs(whole)];
    const isOnBox = startNs > box.fromNs - gripNs && startNs < box.toNs + gripNs;
    const hasHandles = getLengthNs(box) > 4 * gripNs;
    let anchorNs = isOnBox && getLengthNs(box) < getLengthNs(whole) ? undefined : startNs;
    if (hasHandles && Math.abs(startNs - box.fromNs) < gripNs) anchorNs = box.toNs;
    if (hasHandles && Math.abs(startNs - box.toNs) < gripNs) anchorNs = box.fromNs;

    let latest = box;
    const show = (range: TimeRange): void => {
      latest = clampRange(range, whole);
      (windowed ? setDraft : setView)(latest);
    };
    const drop = (): void => {
      setDraft(undefined);
      if (windowed) reopenTrace({ window: createRange(latest.fromNs, latest.toNs) });
    };
    trackDrag(start, {
      move: (event) =>
        show(
          anchorNs === undefined ? moveRange(box, getTimeAt(event) - startNs) : createRange(anchorNs, getTimeAt(event)),
        ),
      drop,
      click: () => {
        if (isOnBox) return;
        show(moveRange(box, startNs - getMiddleNs(box)));
        drop();
      },
    });
  };

  return (
    <div
      class="fill"
      role="img"
      aria-label={`Overview of the whole recording. ${windowed ? 'In memory' : 'In view'}: ${formatRange(box)}`}
      onPointerDown={startDrag}
    >
      {getLengthNs(box) < getLengthNs(whole) && <div class="overview-box" style={getBoxStyle(box)} />}
      {selectedRange.value && <div class="overview-range" style={getBoxStyle(selectedRange.value)} />}
      {draft && <span class="overview-label">Load {formatRange(draft)}</span>}
    </div>
  );
}

export function Overview(): JSX.Element {
  const whole = { fromNs: 0, toNs: Math.max(info.value?.durationNs ?? 0, loadedRange.value.toNs) };
  return (
    <div class="overview">
      <OverviewCanvas whole={whole} />
      <Boxes whole={whole} />
    </div>
  );
}
