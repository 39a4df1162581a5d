import type { LaneId } from '../../api/references';

export type LaneKindName =
  | 'gc'
  | 'heap'
  | 'allocation'
  | 'levels'
  | 'syscalls'
  | 'proc'
  | 'thread'
  | 'track'
  | 'regions'
  | 'phases'
  | 'wakes'
  | 'logs'
  | 'samples';

/** `owner` is the P, thread, track or phase lane. */
export function createLaneId(kind: LaneKindName, owner = 0, depth = 0): LaneId {
  return `${kind}:${owner}:${depth}`;
}

export function parseLaneId(lane: LaneId): { kind: LaneKindName; owner: number; depth: number } {
  const [kind, owner, depth] = lane.split(':');
  return { kind: kind as LaneKindName, owner: Number(owner), depth: Number(depth) };
}
