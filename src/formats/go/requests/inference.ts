/**
 * Infers the requests of net/http and gRPC servers from the stacks of their goroutines' spans.
 *
 *   HTTP/1 connection:  [network wait][runnable][read][ handler ][write][read][network wait]
 *                                     └──────────── request ───────────┘
 *
 * HTTP/2 and gRPC start a goroutine for each request, whose lifetime is the request.
 */
import { AFTER_TRACE, BEFORE_TRACE } from '../../../model/intervals';
import { ABSENT_ATTRIBUTES, type AttributesId } from '../../../model/spanAttributes';
import type { SpanId } from '../../../model/spans';
import { EMPTY_STACK, type StackId } from '../../../model/stacks';
import type { StringId } from '../../../model/strings';
import { NONE } from '../../../model/table';
import { TaskTable } from '../../../model/tasks';
import type { Trace } from '../../../model/trace';
import { GcCost, isBlocked, TrackState, WakeReason } from '../../../model/trackState';
import type { TrackId } from '../../../model/tracks';
import { SlotTable } from '../idSlots';
import { insertTasks } from './insertTasks';
import {
  classifyServerStack,
  getSingleRequestProtocol,
  isServerFunction,
  type Protocol,
  ServerPhase,
  type ServerStack,
} from './serverStacks';

/**
 * Waits that only some calls of a handler meet, like assists and preemptions. Naming requests by those would sort the
 * slow ones into a type of their own, and so distort its percentiles.
 */
const INCIDENTAL_WAITS = new Set(['sync', 'chan send', 'preempted']);

/** What a span says about a request. */
interface Evidence extends ServerStack {
  stack: StackId;
  /** The stack is of the goroutine that created or woke the span's own. */
  isOfWaker: boolean;
}

/** The end of a span, which may still be open as the trace loads. */
interface SpanEnd {
  span: SpanId;
}

class FinishedTrackTable extends SlotTable {
  isFinished = new Uint8Array(0);
}

/** One goroutine of a server, and the request that it is serving, if any. */
class ServerGoroutine {
  protocol: Protocol = 'HTTP';
  phase = ServerPhase.Reading;
  /** When the request arrived. Undefined between a response and the next read. */
  start?: number | SpanEnd;
  /** When its response was written. */
  end?: number | SpanEnd;
  handlerEvidence?: Evidence;
  isExcluded = false;
}

function findEvidence(trace: Trace, attributesId: AttributesId): Evidence | undefined {
  const { spanAttributes, strings } = trace;
  const trackState: TrackState = spanAttributes.trackState[attributesId];
  const reason = strings.getText(spanAttributes.reason[attributesId]);
  const hasGcCost = spanAttributes.gcCost[attributesId] !== GcCost.None;
  const createEvidence = (stack: StackId, isOfWaker: boolean, namesHandler: boolean): Evidence | undefined => {
    const serverStack = classifyServerStack(trace, stack);
    return serverStack && { ...serverStack, handler: namesHandler ? serverStack.handler : undefined, stack, isOfWaker };
  };
  if (reason === WakeReason.created) return createEvidence(spanAttributes.wakerStack[attributesId], true, true);
  if (hasGcCost) return createEvidence(spanAttributes.gcStack[attributesId], false, false);
  const isRegularWait = trackState >= TrackState.Syscall && !INCIDENTAL_WAITS.has(reason);
  return createEvidence(spanAttributes.stack[attributesId], false, isRegularWait);
}

/** Follows the spans as they are added, while they are still in the processor's cache. */
export class RequestInference {
  private readonly requests = new TaskTable();
  private readonly goroutines = new Map<TrackId, ServerGoroutine>();
  /** By span attributes. */
  private readonly evidence: (Evidence | undefined)[] = [];
  /** By string id. */
  private readonly protocolsByName = new Map<number, Protocol | undefined>();
  private readonly requestNames = new Map<string, StringId>();
  private readonly finishedTracks = new FinishedTrackTable();
  private hasServerFrames = false;
  private frameCount = 0;
  private spanCount = 0;

  constructor(private readonly trace: Trace) {}

  /** Applies the spans that were added since the last call. */
  update(): void {
    const { trace, evidence } = this;
    const { frames, spanAttributes, spans, strings } = trace;
    while (!this.hasServerFrames && this.frameCount < frames.count)
      this.hasServerFrames = isServerFunction(strings.getText(frames.function[this.frameCount++]));
    if (this.hasServerFrames) {
      while (evidence.length < spanAttributes.count) evidence.push(findEvidence(trace, evidence.length));
      this.finishedTracks.reserve(trace.tracks.count);
      this.applySpans(this.spanCount, spans.count);
    }
    this.spanCount = spans.count;
  }

  private applySpans(from: SpanId, to: SpanId): void {
    const { attributesId, track } = this.trace.spans;
    for (let span = from; span < to; span++) {
      const evidence = this.evidence[attributesId[span]];
      if (evidence) this.applyEvidence(span, evidence);
      else if (attributesId[span] === ABSENT_ATTRIBUTES) this.finishGoroutine(track[span]);
    }
  }

  /** Ends the requests that are still open, adds those whose goroutines showed no stack, and inserts all as tasks. */
  finish(): void {
    const { tracks, strings } = this.trace;
    this.update();
    if (!this.hasServerFrames) return;
    for (let track = 0; track < tracks.count; track++) {
      if (this.finishedTracks.isFinished[track]) continue;
      const name = tracks.name[track];
      if (!this.protocolsByName.has(name))
        this.protocolsByName.set(name, getSingleRequestProtocol(strings.getText(name)));
      const protocol = this.protocolsByName.get(name);
      if (protocol && tracks.firstSpan[track] !== NONE)
        Object.assign(this.getGoroutine(track), { protocol, phase: ServerPhase.Handling });
      this.finishGoroutine(track);
    }
    insertTasks(this.trace, this.requests);
  }

  private getTimeNs(time: number | SpanEnd): number {
    return typeof time === 'number' ? time : this.trace.spans.endNs(time.span);
  }

  private getGoroutine(track: TrackId): ServerGoroutine {
    let goroutine = this.goroutines.get(track);
    if (!goroutine) {
      const { spans, spanAttributes, strings, tracks, range } = this.trace;
      const first = tracks.firstSpan[track];
      const isCreated = strings.getText(spanAttributes.reason[spans.attributesId[first]]) === WakeReason.created;
      goroutine = new ServerGoroutine();
      if (isCreated && spans.startNs(first) >= range.fromNs) goroutine.start = spans.startNs(first);
      this.goroutines.set(track, goroutine);
    }
    return goroutine;
  }

  private applyEvidence(span: SpanId, evidence: Evidence): void {
    const { spans } = this.trace;
    const ownerSpan = evidence.isOfWaker ? spans.findWaker(span) : span;
    if (ownerSpan === NONE || this.finishedTracks.isFinished[spans.track[ownerSpan]]) return;
    const track = spans.track[ownerSpan];
    const goroutine = this.getGoroutine(track);
    const [timeNs, trackState] = [spans.startNs(span), spans.trackState(span)];
    const isIdle = isBlocked(trackState) && this.trace.spanAttributes.gcCost[spans.attributesId[span]] === GcCost.None;
    if (evidence.phase < goroutine.phase) {
      const previousEnd = goroutine.end;
      this.endRequest(track, goroutine, timeNs);
      // A pipelined request is in the buffer already, so no read comes before it.
      if (evidence.phase !== ServerPhase.Reading) goroutine.start = previousEnd;
    }
    goroutine.phase = evidence.phase;
    goroutine.protocol = evidence.protocol;
    goroutine.isExcluded ||= evidence.isExcluded;
    if (evidence.phase === ServerPhase.Reading) {
      goroutine.start = isIdle ? { span } : (goroutine.start ?? timeNs);
      // A gRPC worker is woken only for a request, which may show no stack of its own.
      if (evidence.protocol === 'gRPC' && trackState === TrackState.Runnable) goroutine.phase = ServerPhase.Handling;
    } else if (evidence.phase === ServerPhase.Finishing) {
      goroutine.end = trackState === TrackState.Syscall ? { span } : (goroutine.end ?? timeNs);
    } else if (evidence.handler && evidence.handler.depth > (goroutine.handlerEvidence?.handler?.depth ?? 0)) {
      goroutine.handlerEvidence = evidence;
    }
  }

  private finishGoroutine(track: TrackId): void {
    const goroutine = this.goroutines.get(track);
    if (!goroutine) return;
    const { spans, tracks, range } = this.trace;
    const last = tracks.lastSpan[track];
    const hasExited = spans.attributesId[last] === ABSENT_ATTRIBUTES && spans.startNs(last) <= range.toNs;
    if (goroutine.phase !== ServerPhase.Reading)
      this.endRequest(track, goroutine, hasExited ? spans.startNs(last) : AFTER_TRACE);
    this.goroutines.delete(track);
    this.finishedTracks.isFinished[track] = 1;
  }

  private getRequestName(subject: string): StringId {
    const name = this.requestNames.get(subject) ?? this.trace.strings.intern(`${subject} request (inferred)`);
    this.requestNames.set(subject, name);
    return name;
  }

  /** `latestEndNs` is used if the response was not seen to be written. */
  private endRequest(track: TrackId, goroutine: ServerGoroutine, latestEndNs: number): void {
    const { start = BEFORE_TRACE, end = latestEndNs, handlerEvidence, protocol } = goroutine;
    if (!goroutine.isExcluded) {
      const name = this.getRequestName(handlerEvidence?.handler?.name ?? protocol);
      const row = this.requests.add(this.getTimeNs(start), name, handlerEvidence?.stack ?? EMPTY_STACK, track, NONE, 0);
      this.requests.endNs[row] = this.getTimeNs(end);
      this.requests.isInferred[row] = 1;
    }
    goroutine.start = goroutine.end = goroutine.handlerEvidence = undefined;
    goroutine.isExcluded = false;
  }
}
