import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { FlameGraph } from '../../../src/api/profile';
import type { Unit } from '../../../src/api/quantity';
import { formatFileAndLine } from '../../../src/text/frames';
import { formatPercent, formatValue } from '../../../src/text/units';
import { Canvas } from '../../components/Canvas';
import { IconButton, Note, TextBox } from '../../components/controls';
import { Hover, notifyScreenReader, type Point } from '../../components/Hover';
import { runKey } from '../../components/keyboard';
import { FrameLink } from '../../components/links';
import { clampTop, getTopForRow } from '../../components/rowWindow';
import { Scrollbar, scrollByWheel } from '../../components/Scrollbar';
import { useSize } from '../../components/useSize';
import { followLink } from '../../state/navigation';
import { usePersistedState } from '../../state/usePersistedState';
import { findNodeAt, getExtent, getNeighbor, getParent, getRow, getWidestChild, ROOT, searchFlame } from './flameTree';
import { FLAME_ROW_PX, paintFlame } from './paintFlame';

interface Props {
  flame: FlameGraph;
  unit: Unit;
  byLine?: boolean;
  heading?: JSX.Element;
}

function formatAmount({ flame, unit }: Props, node: number): string {
  if (flame.before && flame.after && node !== ROOT) {
    return `${formatValue(flame.before[node], unit)} before, ${formatValue(flame.after[node], unit)} after`;
  }
  const { value } = getExtent(flame, node);
  return `${formatValue(value, unit)} (${formatPercent(value / flame.total)})`;
}

function ColorLegend({ flame }: { flame: FlameGraph }): JSX.Element {
  const origins = { own: 'your code', library: 'libraries', runtime: 'runtime' };
  const present = Object.entries(origins).filter(([origin]) => flame.frames.some((frame) => frame.origin === origin));
  return (
    <ul class="chart-key">
      {(flame.before ? Object.entries({ worse: 'grew', better: 'shrank' }) : present).map(([color, label]) => (
        <li key={color}>
          <span class="swatch" style={{ background: `var(--${color})` }} />
          {label}
        </li>
      ))}
    </ul>
  );
}

function Graph(props: Props): JSX.Element {
  const { flame, byLine = false, heading } = props;
  const [ref, size] = useSize();
  const [{ search }, setSearch] = usePersistedState('flame search', { search: '' });
  const [pointed, setPointed] = useState<Point & { flame: FlameGraph; node: number }>();
  // Node indexes are valid in one graph only, which is identified by its size and total.
  const graphKey = `flame ${byLine} ${flame.depth.length} ${flame.total}`;
  const [position, setPosition] = usePersistedState(graphKey, { zoom: ROOT, cursor: ROOT, top: 0 });
  const hovered = pointed?.flame === flame ? pointed : undefined;
  const { zoom, cursor } = position;
  const clickedNode = useRef<number>(undefined);

  const found = useMemo(() => (search ? searchFlame(flame, search) : undefined), [flame, search]);
  const rowCount = useMemo(() => flame.depth.reduce((deepest, depth) => Math.max(deepest, depth), 0) + 2, [flame]);
  const unclamped = { top: position.top, fitting: size.heightPx / FLAME_ROW_PX, rowCount };
  const rows = { ...unclamped, top: clampTop(unclamped) };
  const scrolling = { rows, scrollTo: (top: number): void => setPosition({ top }) };

  const getFrame = (node: number): FlameGraph['frames'][number] | undefined => flame.frames[flame.frame[node]];
  const openSource = (node: number): void => {
    const frame = getFrame(node);
    if (frame) followLink({ to: 'source', frame });
  };
  const moveTo = (node: number, zoomTo: boolean): void => {
    const [to, shown] = [getExtent(flame, node), getExtent(flame, zoom)];
    const isInView = to.offset < shown.offset + shown.value && to.offset + to.value > shown.offset;
    setPosition({
      cursor: node,
      zoom: zoomTo || !isInView ? node : zoom,
      top: getTopForRow(rows, getRow(flame, node)),
    });
    notifyScreenReader(`${getFrame(node)?.function ?? 'all'}, ${formatAmount(props, node)}`);
  };
  const findNodeUnderPointer = ({ offsetX, offsetY }: MouseEvent): number | undefined => {
    const shown = getExtent(flame, zoom);
    return findNodeAt(
      flame,
      Math.floor(rows.top + offsetY / FLAME_ROW_PX),
      shown.offset + (offsetX / size.widthPx) * shown.value,
    );
  };
  const onClick = (event: MouseEvent): void => {
    // The first click of a double one has zoomed, so another node is under the pointer at the second.
    const isDouble = event.detail === 2;
    if (!isDouble) clickedNode.current = findNodeUnderPointer(event);
    const node = clickedNode.current;
    if (node === undefined) return;
    if (isDouble || event.ctrlKey || event.metaKey) openSource(node);
    else moveTo(node, true);
  };
  const onPointerMove = (event: PointerEvent): void => {
    const node = findNodeUnderPointer(event);
    setPointed(node === undefined ? undefined : { flame, node, clientX: event.clientX, clientY: event.clientY });
  };
  const onKeyDown = (event: KeyboardEvent): void =>
    runKey(event, {
      ArrowUp: () => moveTo(getParent(flame, cursor), false),
      ArrowDown: () => moveTo(getWidestChild(flame, cursor), false),
      ArrowLeft: () => moveTo(getNeighbor(flame, cursor, -1), false),
      ArrowRight: () => moveTo(getNeighbor(flame, cursor, 1), false),
      ' ': () => moveTo(cursor, true),
      Enter: () => openSource(cursor),
      Escape: zoom === ROOT ? undefined : (): void => moveTo(ROOT, true),
    });

  const scene = { flame, zoom, cursor, byLine, topRow: rows.top, hovered: hovered?.node, matches: found?.matches };
  const [cursorFrame, hoveredFrame] = [getFrame(cursor), getFrame(hovered?.node ?? ROOT)];
  return (
    <div class="flame">
      <div class="toolbar">
        {heading}
        <div class="count clipped">
          <ColorLegend flame={flame} />
        </div>
        <span class="muted" role="status">
          {found && (found.value > 0 ? `${formatPercent(found.value / flame.total)} matches` : 'No match')}
        </span>
        <TextBox
          label="Search the flame graph"
          placeholder="Search"
          value={search}
          onInput={(text) => setSearch({ search: text })}
        />
        <IconButton
          icon="screen-full"
          label="Zoom out fully"
          keys="Esc"
          disabled={zoom === ROOT}
          onClick={() => moveTo(ROOT, true)}
        />
      </div>
      <div class="flame-cursor">
        {cursorFrame ? (
          <>
            <span class="clipped">
              <FrameLink frame={cursorFrame} />
            </span>
            <span class="number">{formatAmount(props, cursor)}</span>
            {cursorFrame.file && (
              <IconButton icon="go-to-file" label="Open the source" keys="Enter" onClick={() => openSource(cursor)} />
            )}
          </>
        ) : (
          <span class="muted clipped">Click a frame to zoom, or double-click it to open its source.</span>
        )}
      </div>
      <div
        class="flame-frame"
        style={{ height: `${rowCount * FLAME_ROW_PX}px` }}
        onWheel={(event) => scrollByWheel(event, FLAME_ROW_PX, scrolling)}
      >
        <div
          ref={ref}
          class={`flame-graph ${hovered ? 'clickable' : ''}`}
          role="application"
          tabIndex={0}
          aria-label="Flame graph. Arrows move, Space zooms, and Enter opens the source."
          onClick={onClick}
          onPointerMove={onPointerMove}
          onPointerLeave={() => setPointed(undefined)}
          onKeyDown={onKeyDown}
        >
          <Canvas size={size} paint={(surface) => paintFlame(surface, scene)} />
        </div>
        <Scrollbar {...scrolling} />
      </div>
      {hovered && (
        <Hover at={hovered}>
          <strong class="code">{hoveredFrame?.function ?? 'all'}</strong>
          <div>{formatAmount(props, hovered.node)}</div>
          {hoveredFrame && (
            <div class="muted">Click to zoom. Double-click to open {formatFileAndLine(hoveredFrame)}</div>
          )}
        </Hover>
      )}
    </div>
  );
}

export function FlameView(props: Props): JSX.Element {
  if (props.flame.depth.length > 0 && props.flame.total > 0) return <Graph {...props} />;
  return (
    <div class="flame">
      {props.heading}
      <Note>There is no flame graph, as none of this was recorded with a stack.</Note>
    </div>
  );
}
