import type { ClassifiedFrame, Frame } from '../api/frame';
import type { Cell } from '../api/page';
import { EMPTY_STACK, type FrameId, type StackId } from '../model/stacks';
import { NONE, RowList } from '../model/table';
import type { Trace } from '../model/trace';
import { formatFrame } from '../text/frames';
import { getRuntime } from './traits';

/** Bounds the objects on the JavaScript heap. */
const MAX_CACHED_FRAMES = 2 ** 17;

interface FrameCache {
  frameCount: number;
  classifiedFrames: Map<FrameId, ClassifiedFrame>;
  frameRanks: RowList;
}

const frameCaches = new WeakMap<Trace, FrameCache>();

/** A frame that loads later can change an earlier one's origin, by showing which package is under test. */
function getFrameCache(trace: Trace): FrameCache {
  let cache = frameCaches.get(trace);
  if (cache?.frameCount !== trace.frames.count) {
    cache = { frameCount: trace.frames.count, classifiedFrames: new Map(), frameRanks: new RowList() };
    frameCaches.set(trace, cache);
  }
  return cache;
}

export function classifyFrame(trace: Trace, id: FrameId): ClassifiedFrame {
  const cached = getFrameCache(trace).classifiedFrames;
  let classified = cached.get(id);
  if (!classified) {
    const frame = trace.frames.describe(id);
    classified = { ...frame, origin: getRuntime(trace).classifyFrame(frame, trace) };
    if (cached.size === MAX_CACHED_FRAMES) cached.clear();
    cached.set(id, classified);
  }
  return classified;
}

/** Leaf first. */
export function classifyStack(trace: Trace, stack: StackId): ClassifiedFrame[] {
  return trace.stacks.listFrames(stack).map((frame) => classifyFrame(trace, frame));
}

function rankFrame(trace: Trace, { origin, function: name }: ClassifiedFrame): number {
  if (origin !== 'runtime') return origin === 'own' ? 3 : 2;
  return getRuntime(trace).isRuntimeInternal(name) ? 0 : 1;
}

/** The first frame of the user's own code; failing that, the one nearest to it in kind. NONE for an empty stack. */
export function findUserFrameId(trace: Trace, stack: StackId): FrameId {
  let lead = NONE;
  let best = -1;
  const ranks = getFrameCache(trace).frameRanks;
  while (ranks.count < trace.frames.count) ranks.add(NONE);
  for (let at = stack; at !== EMPTY_STACK && best < 3; at = trace.stacks.prefix[at]) {
    const frame = trace.stacks.frame[at];
    if (ranks.rows[frame] === NONE) ranks.rows[frame] = rankFrame(trace, classifyFrame(trace, frame));
    if (ranks.rows[frame] <= best) continue;
    lead = frame;
    best = ranks.rows[frame];
  }
  return lead;
}

export function findUserFrame(trace: Trace, stack: StackId): ClassifiedFrame | undefined {
  const id = findUserFrameId(trace, stack);
  return id === NONE ? undefined : classifyFrame(trace, id);
}

/** The frame that `findUserFrame`'s frame called. */
export function findCallee(trace: Trace, stack: StackId): Frame | undefined {
  const frames = trace.stacks.listFrames(stack);
  const index = frames.indexOf(findUserFrameId(trace, stack));
  return index > 0 ? classifyFrame(trace, frames[index - 1]) : undefined;
}

/** Which stacks hold a frame that passes the test, indexed by stack. */
export function findMatchingStacks(trace: Trace, test: (frame: Frame) => boolean): Uint8Array {
  const { frames, stacks } = trace;
  const passes = Uint8Array.from({ length: frames.count }, (_, frame) => Number(test(frames.describe(frame))));
  const holds = new Uint8Array(stacks.count);
  for (let stack = 1; stack < stacks.count; stack++) {
    holds[stack] = passes[stacks.frame[stack]] | holds[stacks.prefix[stack]];
  }
  return holds;
}

export function createFrameCell(frame: Frame | undefined): Cell {
  return frame ? { value: formatFrame(frame), link: { to: 'source', frame } } : { value: null };
}
