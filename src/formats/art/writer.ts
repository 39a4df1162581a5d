/** Puts the chosen dump or processes into the shared model. */

import type { TimeRange } from '../../api/selection';
import type { ArtSource } from '../../model/art/file';
import { formatProcessTitle, MAIN_THREAD } from '../../model/art/names';
import { OverviewSeries } from '../../model/overview';
import type { Pause } from '../../model/pauses';
import { EMPTY_STACK, type StackId } from '../../model/stacks';
import type { Trace } from '../../model/trace';
import { GcCost, TrackState } from '../../model/trackState';
import type { TrackId } from '../../model/tracks';
import { PhaseWriter } from '../phases/writer';
import { StagedPhases } from '../staging/phases';
import { StagedWaits, writeWaits } from '../staging/waits';
import type { DumpDraft } from './dumps';
import { overlapsWindow, type ProcessEvents, type Recording } from './events';
import type { DumpedThread } from './threads';

const UNTIMED_WARNING =
  'This log has no timestamps, so its events are laid end to end: their lengths and order are real, their times are not. Save it with adb logcat -v threadtime.';

function internStack({ strings, frames, stacks }: Trace, thread: DumpedThread): StackId {
  return thread.frames.reduceRight(
    (caller, frame) =>
      stacks.push(caller, frames.intern(strings.intern(frame.function), strings.intern(frame.file), frame.line)),
    EMPTY_STACK,
  );
}

export function writeDump(trace: Trace, { dump, threads, main }: DumpDraft): void {
  const { strings, tracks, art } = trace;
  // A dump has cumulative totals, in `art.dump`, and no events.
  if (dump.hasThreads) trace.capabilities.stacks = 'complete';
  if (art && main) art.mainThread = { state: main.state, stack: internStack(trace, main) };
  for (const thread of threads) {
    const track = tracks.add(thread.tid, strings.intern(thread.name));
    trace.waitingThreads.add(0, track, internStack(trace, thread), strings.intern(thread.state), 1);
  }
  if (threads.length > 0) {
    trace.profileWarnings.waiting =
      'A dump shows one moment: it tells which threads were waiting, but not for how long.';
  } else if (dump.missingThreadCount) {
    trace.profileWarnings.waiting = 'The thread list is truncated, so it does not tell whether a thread was waiting.';
  } else if (!dump.hasThreads) {
    trace.profileWarnings.waiting = 'This part of the file lists no threads. A full ANR or SIGQUIT dump does.';
  }
}

/** Logcat prints only slow collections and waits. A system trace with the category `dalvik` has all of them. */
function declareCapabilities({ capabilities, heapBytes }: Trace, source: ArtSource): void {
  const isSystemTrace = source === 'system trace';
  const events = isSystemTrace ? 'complete' : 'sampled';
  capabilities.timeAxis = source === 'untimed log' ? 'absent' : 'complete';
  capabilities.gcCycles = events;
  capabilities.pauses = events;
  capabilities.gcWaits = events;
  capabilities.pauseTimes = isSystemTrace ? 'complete' : 'absent';
  capabilities.trackStates = 'sampled';
  // A log has sizes only after its slow collections, which give neither the peak nor a typical live heap.
  capabilities.heapSize = isSystemTrace && heapBytes.count > 0 ? 'complete' : 'absent';
  capabilities.allocation = isSystemTrace && heapBytes.count > 1 ? 'complete' : 'absent';
}

/** Moves events from the file's clock to the trace's, and keeps those in the window. */
export class EventWriter {
  private readonly window: TimeRange;
  private readonly phaseWriter: PhaseWriter;
  private readonly phases = new StagedPhases();
  private readonly pauses: Pause[] = [];
  private readonly waits = new StagedWaits();

  constructor(
    private readonly trace: Trace,
    private readonly recording: Recording,
  ) {
    trace.durationNs = recording.durationNs;
    this.window = trace.range;
    this.phaseWriter = new PhaseWriter(trace);
  }

  write(processes: ProcessEvents[]): void {
    const { trace, recording } = this;
    for (const process of processes) {
      const title = processes.length > 1 ? formatProcessTitle(process) : undefined;
      this.writeCollections(process, title);
      this.stagePhases(process, title);
      this.stageWaits(process, title);
    }
    if (processes.length === 1) this.writeHeap(processes[0]);
    for (const list of [trace.collections, this.pauses]) list.sort((a, b) => a.startNs - b.startNs);
    for (const pause of this.pauses) trace.pauses.insert(pause);
    this.phaseWriter.write(this.phases);
    writeWaits(trace, this.waits);

    const isTrace = recording.source === 'system trace';
    trace.heapShowsAllocation = isTrace;
    declareCapabilities(trace, recording.source);
    trace.profileWarnings.gc = isTrace
      ? 'A system trace has no stacks, so waits are told apart by their cause alone.'
      : 'Logcat has no stacks, so waits are told apart by their cause alone. It prints only those of over 5 ms.';
    if (recording.source === 'untimed log') trace.warnings.push(UNTIMED_WARNING);
    if (recording.epochMs !== undefined) trace.wallClockStartMs = recording.epochMs + recording.startNs / 1e6;
  }

  /** Returns the events in the window, rebased. All events go into the overview. */
  private selectInWindow<T extends { startNs: number; endNs: number }>(
    events: T[],
    series: (event: T) => OverviewSeries | undefined,
  ): T[] {
    const { overview, durationNs } = this.trace;
    return events.flatMap((event) => {
      const rebased = this.recording.rebaseEvent(event);
      const kind = series(event);
      if (kind !== undefined && rebased.startNs >= 0)
        overview.add(kind, rebased.startNs, Math.min(rebased.endNs, durationNs), 1);
      return overlapsWindow(rebased, this.window) ? [rebased] : [];
    });
  }

  private writeCollections({ collections, pauses }: ProcessEvents, process: string | undefined): void {
    for (const collection of this.selectInWindow(collections, () => OverviewSeries.Collecting)) {
      this.trace.collections.push({ ...collection, process });
    }
    for (const pause of this.selectInWindow(pauses, ({ isGc }) => (isGc ? OverviewSeries.Stalled : undefined))) {
      this.pauses.push(pause);
    }
  }

  private stagePhases({ phases }: ProcessEvents, title = 'GC phases'): void {
    const { recording, trace } = this;
    for (let row = 0; row < phases.count; row++) {
      const phase = recording.rebaseEvent({ startNs: phases.startNs[row], endNs: phases.endNs[row] });
      if (!overlapsWindow(phase, this.window)) continue;
      const name = trace.strings.intern(recording.names.getText(phases.name[row]));
      this.phases.add(
        phase.startNs,
        phase.endNs,
        this.phaseWriter.getLane('Collector', title),
        name,
        phases.collectionId[row],
      );
    }
  }

  private stageWaits({ waits, pid }: ProcessEvents, title: string | undefined): void {
    const { spanAttributes, strings, tracks, durationNs } = this.trace;
    const byThread = new Map<number | undefined, TrackId>();
    for (const { startNs, endNs, tid, category } of this.selectInWindow(waits, () => OverviewSeries.Stalled)) {
      if (!byThread.has(tid)) {
        const name = this.getThreadName(tid, pid);
        const track = tracks.add(tid ?? 0, strings.intern(title ? `${name} · ${title}` : name));
        byThread.set(tid, track);
        if (name === MAIN_THREAD) this.trace.mainTracks.add(track);
      }
      const reason = strings.intern(category);
      const attributesId = spanAttributes.intern(
        TrackState.GcWait,
        GcCost.Stall,
        reason,
        EMPTY_STACK,
        EMPTY_STACK,
        EMPTY_STACK,
      );
      this.waits.add(startNs, Math.min(endNs, durationNs), byThread.get(tid) as TrackId, attributesId);
    }
  }

  private getThreadName(tid: number | undefined, pid: number | undefined): string {
    if (tid === undefined) return 'Unknown thread';
    return tid === pid ? MAIN_THREAD : (this.recording.threadNames.get(tid) ?? `Thread ${tid}`);
  }

  private writeHeap({ heap, collections }: ProcessEvents): void {
    const { heapBytes, heapLimitBytes } = this.trace;
    const { fromNs, toNs } = this.window;
    const add = (counter: typeof heapBytes, clockNs: number, bytes: number): void => {
      const timeNs = clockNs - this.recording.startNs;
      // Of the samples before a window, only the last is kept.
      if (timeNs <= fromNs) counter.count = 0;
      if (timeNs <= toNs) counter.add(Math.max(timeNs, fromNs), bytes);
    };
    for (const row of heap.drain()) add(heapBytes, heap.timeNs[row], heap.value[row]);
    for (const { endNs, heapGoalBytes } of collections.toSorted((a, b) => a.endNs - b.endNs)) {
      if (heapGoalBytes !== undefined) add(heapLimitBytes, endNs, heapGoalBytes);
    }
  }
}
