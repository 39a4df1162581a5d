/** What has been fetched of each lane. Painting draws whatever is here, rescaled, and never waits for more. */
import { effect, signal } from '@preact/signals';
import type { LaneId } from '../../src/api/references';
import type { LaneData } from '../../src/api/timeline';
import { host } from '../host/connection';
import { lastRequestError } from '../host/engine';
import { getErrorMessage } from '../host/query';
import { loadedRange, traceVersion } from '../state/session';
import { theme } from '../state/theme';
import { view } from '../state/view';
import { containsView, countBuckets, createGrid, type Grid } from './grid';
import { getLaneInRow, laneGeometries, scrollingLanes, tracksSize } from './lanes';
import { prepareToPaint } from './paintSpans';

/** Rows just out of view are fetched too, so that a scroll finds them drawn. */
const OVERSCAN_ROWS = 3;
const MAX_CACHED_TILES = 200;
const TIME_SLICE_MS = 8;

export interface Tile extends LaneData {
  grid: Grid;
  revision: number;
}

export interface Tiles {
  load: number;
  lanes: ReadonlyMap<LaneId, Tile>;
  bands?: Tile;
}

export const tiles = signal<Tiles>({ load: 0, lanes: new Map() });
const isFetching = signal(false);
/** A request that failed is not made again until the view changes. */
let failedRequest = '';

function getRequestedLanes(): LaneId[] {
  const [first, last] = [scrollingLanes.value.at(0)?.row ?? 0, scrollingLanes.value.at(-1)?.row ?? 0];
  const overscan = Array.from({ length: OVERSCAN_ROWS }, (_, index) => [
    Math.max(0, first - index - 1),
    last + index + 1,
  ]);
  const lanes = [...laneGeometries.value.map(({ lane }) => lane), ...overscan.flat().map(getLaneInRow)];
  return [...new Set(lanes.flatMap((lane) => (lane ? [lane.id] : [])))];
}

/** In short time slices, so that frames render between them. */
async function prepareTiles(lanes: LaneData[]): Promise<void> {
  let sliceStartMs = performance.now();
  for (const lane of lanes) {
    prepareToPaint(lane, theme.peek());
    if (performance.now() - sliceStartMs < TIME_SLICE_MS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    sliceStartMs = performance.now();
  }
}

async function fetchTiles(grid: Grid, lanes: LaneId[]): Promise<void> {
  const { load, revision } = traceVersion.peek();
  const key = JSON.stringify([grid, lanes, load, revision]);
  if (key === failedRequest) return;
  isFetching.value = true;
  try {
    const range = { fromNs: grid.fromNs, toNs: grid.toNs };
    const response = await host.sendRequest('viewport', { range, buckets: countBuckets(grid), lanes });
    await prepareTiles(response.lanes);
    if (load !== traceVersion.peek().load) return;
    const retained = [...tiles.peek().lanes].filter(([lane]) => !lanes.includes(lane)).slice(-MAX_CACHED_TILES);
    const fetched = lanes.map((lane, index): [LaneId, Tile] => [lane, { ...response.lanes[index], grid, revision }]);
    tiles.value = { load, lanes: new Map([...retained, ...fetched]), bands: { body: response.bands, grid, revision } };
  } catch (error) {
    failedRequest = key;
    if (load === traceVersion.peek().load)
      lastRequestError.value = `The timeline could not be drawn: ${getErrorMessage(error)}`;
  } finally {
    isFetching.value = false;
  }
}

effect(() => {
  const { load, revision } = traceVersion.value;
  if (tiles.value.load !== load) tiles.value = { load, lanes: new Map() };
  const { widthPx } = tracksSize.value;
  if (isFetching.value || widthPx === 0) return;
  const missing = getRequestedLanes().filter((lane) => {
    const tile = tiles.value.lanes.get(lane);
    return !tile || tile.revision !== revision || !containsView(tile.grid, view.value, widthPx);
  });
  if (missing.length > 0) void fetchTiles(createGrid(view.value, widthPx, loadedRange.value), missing);
});
