import type { Link } from '../api/link';
import type { ItemRef, LaneId, PageRef } from '../api/references';
import type { Scope } from '../api/selection';
import type { ItemLocation } from '../api/timeline';
import { NO_PROC, type SpanId } from '../model/spans';
import { NONE } from '../model/table';
import type { Trace } from '../model/trace';
import { isOnCpu, TrackState } from '../model/trackState';
import type { TrackId } from '../model/tracks';
import { clipRange } from './analysis';
import { createLaneId } from './timeline/laneIds';
import { formatTrackTitle } from './titles';

function getTrackLane(track: TrackId, otherwise: LaneId): LaneId {
  return track === NONE ? otherwise : createLaneId('track', track);
}

function locateItem(trace: Trace, { kind, row }: ItemRef): [startNs: number, endNs: number, lane: LaneId] {
  const { spans, regions, tasks, pauses, logs, cpuSamples } = trace;
  switch (kind) {
    case 'span':
      return [spans.startNs(row), spans.endNs(row), createLaneId('track', spans.track[row])];
    case 'region':
      return [
        regions.startNs[row],
        regions.endNs[row],
        createLaneId('regions', regions.owner[row], regions.depth[row]),
      ];
    case 'task':
      return [tasks.startNs[row], tasks.endNs[row], getTrackLane(tasks.owner[row], createLaneId('gc'))];
    case 'phase': {
      const { startNs, endNs, owner, depth } = trace.phases;
      return [startNs[row], endNs[row], createLaneId('phases', owner[row], depth[row])];
    }
    case 'collection':
      return [trace.collections[row].startNs, trace.collections[row].endNs, createLaneId('gc')];
    case 'pause':
      return [pauses.startNs[row], pauses.endNs[row], createLaneId('gc')];
    case 'log':
      return [logs.timeNs[row], logs.timeNs[row], getTrackLane(logs.track[row], createLaneId('logs'))];
    case 'sample':
      return [
        cpuSamples.timeNs[row],
        cpuSamples.timeNs[row],
        getTrackLane(cpuSamples.track[row], createLaneId('samples')),
      ];
  }
}

export function getItemLocation(trace: Trace, item: ItemRef): ItemLocation {
  const [fromNs, toNs, lane] = locateItem(trace, item);
  return { item, lane, range: clipRange({ fromNs, toNs }, trace.range) };
}

export function createItemLink(trace: Trace, kind: ItemRef['kind'], row: number): Link & { to: 'timeline' } {
  return { to: 'timeline', ...getItemLocation(trace, { kind, row }) };
}

/** The lane of the P that ran the span, if one did. */
export function getProcLanes({ spans }: Trace, span: SpanId): LaneId[] {
  return isOnCpu(spans.trackState(span)) && spans.proc(span) !== NO_PROC
    ? [createLaneId('proc', spans.proc(span))]
    : [];
}

export function createPageLink(name: string, args?: PageRef['args']): Link {
  return { to: 'page', page: { name, args } };
}

/** Opens a JVM pause's phases, with the timeline on it. */
export function createPausePageLink(trace: Trace, row: number): Link {
  return {
    to: 'page',
    page: { name: 'pause', args: { row } },
    range: getItemLocation(trace, { kind: 'pause', row }).range,
  };
}

export function createTrackScope(trace: Trace, track: TrackId): Scope {
  return { kind: 'track', row: track, title: formatTrackTitle(trace, track) };
}

/** Shows the track's lane, from its first span to its last. */
export function createTrackLink({ spans, tracks, range }: Trace, track: TrackId): Link {
  const [first, last] = [tracks.firstSpan[track], tracks.lastSpan[track]];
  const lane = createLaneId('track', track);
  if (first === NONE) return { to: 'timeline', range, lane };
  const toNs = spans.trackState(last) === TrackState.NotExist ? spans.startNs(last) : spans.openEndNs;
  return { to: 'timeline', range: clipRange({ fromNs: spans.startNs(first), toNs }, range), lane };
}
