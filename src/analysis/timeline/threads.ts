import { findFirstIndex } from '../../model/search';
import { SpanList } from '../../model/spanList';
import { NO_PROC, type SpanId, type SpanTable } from '../../model/spans';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { isOnCpu, TrackState } from '../../model/trackState';
import { type Coroutine, forEachChunk, memoizeCoroutine } from '../coroutine';
import { createAttributeMask } from '../selection/scan';

function needsThread(trackState: TrackState): boolean {
  return isOnCpu(trackState) || trackState === TrackState.Syscall;
}

/** The running and system-call spans of each OS thread, by its id. */
export const groupSpansByThread = memoizeCoroutine(1, function* (trace: Trace): Coroutine<Map<number, SpanList>> {
  const { spans, threadChanges } = trace;
  const threads = new Map<number, SpanList>();
  const onProc = new Array<SpanList | undefined>(NO_PROC + 1).fill(undefined);
  const attributeMask = createAttributeMask(trace, (attributesId) =>
    needsThread(trace.spanAttributes.trackState[attributesId]),
  );
  let change = 0;
  yield* forEachChunk(spans.count, (from, to) => {
    for (let span = from; span < to;) {
      for (; change < threadChanges.count && threadChanges.span[change] === span; change++) {
        const id = threadChanges.threadId[change];
        if (id !== NONE && !threads.has(id)) threads.set(id, new SpanList());
        onProc[spans.proc(span)] = threads.get(id);
      }
      const nextChange = change < threadChanges.count ? threadChanges.span[change] : to;
      const end = onProc[NO_PROC] ? span + 1 : Math.max(span + 1, Math.min(to, nextChange));
      listByThread(spans, attributeMask, onProc, span, end);
      onProc[NO_PROC] = undefined;
      span = end;
    }
  });
  return threads;
});

function listByThread(
  spans: SpanTable,
  attributeMask: Uint8Array,
  onProc: (SpanList | undefined)[],
  from: SpanId,
  to: SpanId,
): void {
  const { attributesId } = spans;
  for (let span = from; span < to; span++) if (attributeMask[attributesId[span]]) onProc[spans.proc(span)]?.add(span);
}

/** The id of the OS thread that ran the span, or NONE. */
export function findThread({ spans, threadChanges }: Trace, span: SpanId): number {
  if (!needsThread(spans.trackState(span))) return NONE;
  const proc = spans.proc(span);
  for (let row = findFirstIndex(threadChanges.count, (at) => threadChanges.span[at] > span) - 1; row >= 0; row--) {
    const changed = threadChanges.span[row];
    if (proc === NO_PROC && changed !== span) break;
    if (spans.proc(changed) === proc) return threadChanges.threadId[row];
  }
  return NONE;
}
