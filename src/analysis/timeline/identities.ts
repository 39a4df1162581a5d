/**
 * Row indexes differ between two loads of a file, so what the view keeps across loads (pinned lanes and the scope) is
 * keyed by what the runtime recorded: ids, names and times.
 */

import type { LaneId } from '../../api/references';
import type { RowIdentity, Scope } from '../../api/selection';
import type { PinKey, ResolvedReferences } from '../../api/timeline';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import type { TrackId } from '../../model/tracks';
import { formatTrackTitle } from '../titles';
import { createLaneId, type LaneKindName, parseLaneId } from './laneIds';

type RowScope = Extract<Scope, { row: number }>;

/** The JSON of a `PinKey`, for the kinds of lane whose id holds a row index. */
type LaneIdentity = { kind: LaneKindName; depth: number; title: string } & ({ track: RowIdentity } | { group: string });

/** JSON has no -Infinity, which is the start of an interval that precedes the trace. */
const BEFORE_START_NS = -1;

function identifyTrack({ tracks, strings, spans }: Trace, track: TrackId): RowIdentity {
  const firstSpan = tracks.firstSpan[track];
  const startNs = firstSpan === NONE ? 0 : spans.startNs(firstSpan);
  return { id: tracks.id[track], name: strings.getText(tracks.name[track]), startNs };
}

/** A window may not reveal a track's name. Of tracks that reuse an id, the last to start by `startNs` matches. */
function findTrack(trace: Trace, { id = NONE, name, startNs }: RowIdentity): TrackId {
  const ids = trace.tracks.id.subarray(0, trace.tracks.count);
  let match = NONE;
  for (let track = ids.indexOf(id); track >= 0; track = ids.indexOf(id, track + 1)) {
    const candidate = identifyTrack(trace, track);
    if (name && candidate.name && name !== candidate.name) continue;
    if (match === NONE || candidate.startNs <= startNs) match = track;
  }
  return match;
}

function identifyRow(trace: Trace, kind: RowScope['kind'], row: number): RowIdentity {
  if (kind === 'track') return identifyTrack(trace, row);
  const { name, startNs, owner } = trace[`${kind}s`];
  const id = owner[row] === NONE ? undefined : trace.tracks.id[owner[row]];
  return { id, name: trace.strings.getText(name[row]), startNs: Math.max(BEFORE_START_NS, startNs[row]) };
}

/** The row that `scope` refers to in this load, or NONE. */
export function findScopeRow(trace: Trace, { kind, row, title, identity }: RowScope): number {
  if (!identity) {
    const isValid = row < trace[`${kind}s`].count && (kind !== 'track' || formatTrackTitle(trace, row) === title);
    return isValid ? row : NONE;
  }
  if (kind === 'track') return findTrack(trace, identity);
  const { name, startNs, count } = trace[`${kind}s`];
  const nameId = trace.strings.find(identity.name);
  for (let index = 0; index < count; index++) {
    if (name[index] !== nameId || Math.max(BEFORE_START_NS, startNs[index]) !== identity.startNs) continue;
    // The goroutine that began a task may lie outside the window.
    const { id } = identifyRow(trace, kind, index);
    if (id === undefined || identity.id === undefined || id === identity.id) return index;
  }
  return NONE;
}

export function createPinKey(trace: Trace, lane: LaneId): PinKey {
  const { kind, owner, depth } = parseLaneId(lane);
  let identity: LaneIdentity | undefined;
  if (kind === 'track' || kind === 'regions') {
    identity = { kind, depth, title: formatTrackTitle(trace, owner), track: identifyTrack(trace, owner) };
  } else if (kind === 'phases') {
    identity = { kind, depth, title: trace.phaseLanes[owner].title, group: trace.phaseLanes[owner].group };
  }
  return identity ? JSON.stringify(identity) : lane;
}

function parsePinKey(key: PinKey): LaneIdentity | undefined {
  return key.startsWith('{') ? JSON.parse(key) : undefined;
}

/**
 * Undefined if this load lacks the lane. A lane id is accepted as a key, since version 1 of the view state has those.
 */
export function findPinnedLane(trace: Trace, key: PinKey): LaneId | undefined {
  const identity = parsePinKey(key);
  if (!identity) {
    const { kind, owner } = parseLaneId(key);
    if (kind === 'track' || kind === 'regions') return owner < trace.tracks.count ? key : undefined;
    return key.startsWith('heading:') || (kind === 'phases' && owner >= trace.phaseLanes.length) ? undefined : key;
  }
  const owner =
    'track' in identity
      ? findTrack(trace, identity.track)
      : trace.phaseLanes.findIndex(({ group, title }) => group === identity.group && title === identity.title);
  return owner === NONE ? undefined : createLaneId(identity.kind, owner, identity.depth);
}

/** Adds identities to references that have only a row index, and lists the references that this load lacks. */
export function resolveReferences(trace: Trace, scope: Scope | undefined, pinned: PinKey[]): ResolvedReferences {
  const resolved: ResolvedReferences = { scope, pinned: [], isScopeMissing: false, missingPins: [] };
  if (scope && 'row' in scope) {
    const row = findScopeRow(trace, scope);
    resolved.isScopeMissing = row === NONE;
    if (row !== NONE && !scope.identity) resolved.scope = { ...scope, identity: identifyRow(trace, scope.kind, row) };
  }
  for (const key of pinned) {
    const [lane, identity] = [findPinnedLane(trace, key), parsePinKey(key)];
    if (identity) resolved.pinned.push(key);
    else if (lane) resolved.pinned.push(createPinKey(trace, lane));
    if (identity && !lane) resolved.missingPins.push({ key, title: identity.title });
  }
  return resolved;
}
