import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { formatWallClock } from '../../src/text/timestamps';
import { Canvas } from '../components/Canvas';
import { Choice, IconButton, Note, TextBox } from '../components/controls';
import { Scrollbar } from '../components/Scrollbar';
import { useSize } from '../components/useSize';
import { fitSelection, showAll } from '../state/navigation';
import { pickedDetails, selectedRange } from '../state/selection';
import { info } from '../state/session';
import { layout, topRow, updateLanes, view } from '../state/view';
import { createAxis } from './axis';
import { getLaneElementId, LaneTitles } from './LaneTitles';
import { Legend } from './Legend';
import { onLaneKey } from './laneKeys';
import {
  cursorRow,
  laneGeometries,
  laneQuery,
  moveCursorTo,
  rowsTopPx,
  rowWindow,
  scrollRowsTo,
  tracksSize,
} from './lanes';
import { zoomBy } from './motion';
import { Overview } from './Overview';
import { paintLanes } from './paintLanes';
import { paintSelection } from './paintSelection';
import { draftRange, findOppositeEdge, hoveredItem, onPointerDown, onPointerMove, onWheel, pointer } from './pointer';
import { Tooltip } from './Tooltip';
import { tiles } from './tiles';

function LaneControls(): JSX.Element {
  const change: typeof updateLanes = (choices) => {
    updateLanes(choices);
    topRow.value = 0;
  };
  const by = (value: 'proc' | 'thread', label: string, hint: string) => ({
    label,
    hint,
    chosen: layout.value.by === value,
    choose: (): void => change({ by: value }),
  });
  return (
    <div class="lane-controls">
      <TextBox
        label="Filter lanes"
        placeholder="Filter"
        value={layout.value.filter}
        onInput={(filter) => change({ filter, revealed: undefined })}
      />
      {info.value?.hasThreads && (
        <Choice
          label="Lanes by"
          options={[by('proc', 'P', 'A lane for each processor'), by('thread', 'Thread', 'A lane for each thread')]}
        />
      )}
    </div>
  );
}

/** Beside the axis: the wall-clock time of the view's left edge, and the origin of relative ticks. */
function AxisOrigin(): JSX.Element {
  const startMs = info.value?.wallClockStartMs;
  return (
    <div class="axis-origin">
      <span class="clipped" data-hint="The time of day at the left edge of the view">
        {startMs !== undefined && formatWallClock(startMs, view.value.fromNs)}
      </span>
      <strong>{createAxis(view.value, tracksSize.value.widthPx).origin}</strong>
    </div>
  );
}

function LaneCanvas(): JSX.Element {
  const scene = { view: view.value, lanes: laneGeometries.value, rowsTopPx: rowsTopPx.value, tiles: tiles.value };
  return <Canvas size={tracksSize.value} paint={(surface) => paintLanes(surface, scene)} />;
}

function SelectionCanvas(): JSX.Element | null {
  const scene = {
    view: view.value,
    lanes: laneGeometries.value,
    rowsTopPx: rowsTopPx.value,
    range: draftRange.value ?? selectedRange.value,
    picked: pickedDetails.value,
    hovered: hoveredItem.value,
  };
  if (!(scene.range ?? scene.picked ?? scene.hovered)) return null;
  return <Canvas size={tracksSize.value} paint={(surface) => paintSelection(surface, scene)} />;
}

function PointerLayer(): JSX.Element {
  const isOnEdge = pointer.value && findOppositeEdge(pointer.value.xPx) !== undefined;
  return (
    <div
      class={`fill ${isOnEdge ? 'on-edge' : ''}`}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerLeave={() => {
        pointer.value = undefined;
      }}
    />
  );
}

function Tracks(): JSX.Element {
  const [ref, size] = useSize();
  useLayoutEffect(() => {
    tracksSize.value = size;
    return () => {
      pointer.value = undefined;
    };
  }, [size]);
  return (
    <div ref={ref} class="tracks">
      <LaneCanvas />
      <SelectionCanvas />
      <PointerLayer />
      <Tooltip />
    </div>
  );
}

function Lanes(): JSX.Element {
  const { filter } = layout.value;
  const page = laneQuery.response.value?.result;
  const isCursorShown = laneGeometries.value.some(({ row }) => row === cursorRow.value);
  return (
    <div
      class="lanes"
      role="application"
      tabIndex={0}
      aria-label="Timeline lanes. Up and Down choose a lane, Left and Right step through it, and ? lists the other keys."
      aria-activedescendant={isCursorShown ? getLaneElementId(cursorRow.value) : undefined}
      onKeyDown={onLaneKey}
      onFocus={({ currentTarget }) =>
        !isCursorShown && currentTarget.matches(':focus-visible') && moveCursorTo(Math.ceil(rowWindow.value.top))
      }
      onClick={({ currentTarget }) => currentTarget.focus()}
      onWheel={onWheel}
    >
      <div class="lane-titles">
        <AxisOrigin />
        <LaneTitles />
      </div>
      <Tracks />
      <div class="rows-overlay" style={{ top: `${rowsTopPx.value}px` }}>
        {laneQuery.error.value && <Note icon="error">The lanes could not be listed: {laneQuery.error.value}</Note>}
        {filter && page && !page.hasMatches && page.rowCount === 0 && (
          <Note>No lane’s name holds “{filter}”. Clear the filter to see them all.</Note>
        )}
        <Scrollbar rows={rowWindow.value} scrollTo={scrollRowsTo} />
      </div>
    </div>
  );
}

export function Timeline(): JSX.Element {
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="timeline-top">
        <LaneControls />
        <Overview />
      </div>
      <Lanes />
      <div class="timeline-bottom">
        <Legend />
        <IconButton icon="zoom-in" label="Zoom in" keys="W" onClick={() => zoomBy(0.5)} />
        <IconButton icon="zoom-out" label="Zoom out" keys="S" onClick={() => zoomBy(2)} />
        <IconButton icon="screen-normal" label="Fit the selection" keys="F" onClick={fitSelection} />
        <IconButton icon="screen-full" label="Show the whole recording" keys="0" onClick={showAll} />
      </div>
    </section>
  );
}
