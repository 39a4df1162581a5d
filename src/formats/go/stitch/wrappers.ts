import { EMPTY_STACK } from '../../../model/stacks';
import type { StringId } from '../../../model/strings';
import { NONE } from '../../../model/table';
import type { Trace } from '../../../model/trace';
import { isBlocked } from '../../../model/trackState';
import type { TrackId } from '../../../model/tracks';

/** Go 1.17 starts `go f(x)` at a generated wrapper, such as "net/http.(*Server).Serve·dwrap·87". No stack shows it. */
const WRAPPER_MARK = '·dwrap·';

function findRootFunction(
  { spans, spanAttributes, stacks, frames, tracks }: Trace,
  track: TrackId,
): StringId | undefined {
  for (let span = tracks.firstSpan[track]; span !== NONE; span = spans.next(span)) {
    const stack = spanAttributes.stack[spans.attributesId[span]];
    if (stack !== EMPTY_STACK && isBlocked(spans.trackState(span)))
      return frames.function[stacks.listFrames(stack).at(-1) ?? 0];
  }
  return undefined;
}

/** Renames the goroutines that start at a wrapper to the function that it wraps, where one of them shows that. */
export function unwrapStartFunctions(trace: Trace): void {
  const { frames, strings, tracks } = trace;
  const functions = new Set(frames.function.subarray(0, frames.count));
  const wrappers = new Set(functions.values().filter((name) => strings.getText(name).includes(WRAPPER_MARK)));
  if (wrappers.size === 0) return;
  const wrapped = new Map<StringId, StringId | undefined>();
  for (let track = 0; track < tracks.count; track++) {
    const name = tracks.name[track];
    if (wrappers.has(name) && wrapped.get(name) === undefined) wrapped.set(name, findRootFunction(trace, track));
  }
  for (let track = 0; track < tracks.count; track++)
    tracks.rename(track, wrapped.get(tracks.name[track]) ?? tracks.name[track]);
}
