/** Goroutines that accumulate. */

import { getStateName } from '../../../analysis/colorCategories';
import type { Coroutine } from '../../../analysis/coroutine';
import type { Diagnosis, FindingRule, RuleContext } from '../../../analysis/findings/rule';
import { findUserFrame } from '../../../analysis/frames';
import { filterRows, findRowsByName } from '../../../analysis/indexes/grouping';
import type { AttributeTotals } from '../../../analysis/indexes/spanAggregates';
import { getTrackIndex } from '../../../analysis/indexes/trackIndex';
import { createPageLink } from '../../../analysis/links';
import { getAttributeTotals } from '../../../analysis/selection/scan';
import { divideOrZero, getLengthNs } from '../../../analysis/time';
import { visitBlockedAtEnd } from '../../../analysis/tracks/blocked';
import { TrackLifetimes } from '../../../analysis/tracks/lifetimes';
import type { ClassifiedFrame } from '../../../api/frame';
import type { TimeRange } from '../../../api/selection';
import type { AttributesId } from '../../../model/spanAttributes';
import { NONE } from '../../../model/table';
import type { Trace } from '../../../model/trace';
import { isBlocked, TrackState, WakeReason } from '../../../model/trackState';
import type { TrackId } from '../../../model/tracks';
import { formatFrame } from '../../../text/frames';
import { formatBytes, formatCount, formatDuration, formatQuantity } from '../../../text/units';

const MIN_LEAKED_COUNT = 20;
/** A program may start a few periodic jobs as it warms up. */
const MIN_LOOPING_COUNT = 100;
const MAX_EXITED_FRACTION = 0.05;
const QUARTER_COUNT = 4;
/** A wait counts as leaked once it is this many times the mean of those that ended at the same line. */
const LEAK_WAIT_FACTOR = 10;
/** The smallest stack. */
const STACK_BYTES = 2048;
const MAX_OTHER_SITES = 3;
const CONNECTION_READ = /^net\/http\.\(\*connReader\)\.(Read|backgroundRead)$/;

/** The waits at one line that last to the end of the range. */
interface BlockedGroup {
  attributesId: AttributesId;
  unfinishedNs: number;
  unfinishedCount: number;
  /** Of the goroutines that were created in the range, with the start of each one's wait. */
  newTracks: TrackId[];
  waitStartsNs: number[];
}

interface Leak {
  group: BlockedGroup;
  /** When each goroutine blocked, or for a loop, when it was created. In ascending order. */
  startsNs: number[];
  isLoop: boolean;
}

/** A pool or a burst begins at one moment. A leak adds goroutines all along. */
function isAccumulating(startsNs: number[], range: TimeRange, minCount: number): boolean {
  const byQuarter = Map.groupBy(startsNs, (startNs) =>
    Math.floor(((startNs - range.fromNs) / getLengthNs(range)) * QUARTER_COUNT),
  );
  const activeQuarters = [...byQuarter]
    .filter(([, starts]) => starts.length >= startsNs.length / 10)
    .map(([quarter]) => quarter);
  return (
    startsNs.length >= minCount &&
    activeQuarters.length >= QUARTER_COUNT - 1 &&
    activeQuarters.includes(QUARTER_COUNT - 1)
  );
}

/** Whether the group's older goroutines came out of long waits about as fast as new ones blocked, as with long polls. */
function* isInSteadyState({ trace, range }: RuleContext, { group, startsNs }: Leak): Coroutine<boolean> {
  const { spans, strings, tracks } = trace;
  const index = yield* getTrackIndex(trace);
  const longWaitEndNs = range.fromNs + getLengthNs(range) / QUARTER_COUNT;
  const resumed = yield* filterRows(
    yield* findRowsByName(trace, 'tracks', strings.getText(tracks.name[group.newTracks[0]])),
    (track) => {
      const span = index.findSpan(track, longWaitEndNs);
      return (
        span !== NONE &&
        isBlocked(spans.trackState(span)) &&
        spans.startNs(span) <= range.fromNs &&
        spans.endNs(span) < range.toNs
      );
    },
  );
  return resumed.length >= startsNs.length / 2;
}

/** A queue serves its oldest waits, and a sleep ends by itself. */
function findEndlessWaits(
  { trace, range }: RuleContext,
  group: BlockedGroup,
  totals: AttributeTotals,
): Leak | undefined {
  const { attributesId, waitStartsNs, unfinishedNs, unfinishedCount } = group;
  if (trace.spanAttributes.trackState[attributesId] === TrackState.Sleep) return undefined;
  const meanFinishedNs = divideOrZero(
    totals.ns[attributesId] - unfinishedNs,
    totals.count[attributesId] - unfinishedCount,
  );
  const startsNs = waitStartsNs.filter((startNs) => range.toNs - startNs > LEAK_WAIT_FACTOR * meanFinishedNs);
  return isAccumulating(startsNs, range, MIN_LEAKED_COUNT)
    ? { group, startsNs: startsNs.sort((a, b) => a - b), isLoop: false }
    : undefined;
}

/** Whether another goroutine has given it work, as in a pool. A ticker's wake-ups come from the runtime. */
function wasWokenByGoroutine({ spans, spanAttributes, strings, tracks }: Trace, track: TrackId): boolean {
  const woken = strings.find(WakeReason.woken);
  let span = tracks.firstSpan[track];
  while (span !== NONE && spanAttributes.reason[spans.attributesId[span]] !== woken) span = spans.next(span);
  return span !== NONE;
}

/** A loop over a ticker or a sleep. Network waits and selects are left out, as a server's new connections have those. */
function* findEndlessLoops({ trace, range }: RuleContext, group: BlockedGroup): Coroutine<Leak | undefined> {
  const { spanAttributes, strings, tracks } = trace;
  const reason = strings.getText(spanAttributes.reason[group.attributesId]);
  if (reason !== 'sleep' && reason !== 'chan receive') return undefined;
  const lifetimes = new TrackLifetimes(trace, range);
  const startsNs = group.newTracks.map((track) => lifetimes.startNs(track));
  if (!isAccumulating(startsNs, range, MIN_LOOPING_COUNT)) return undefined;
  const pooled = yield* filterRows(Int32Array.from(group.newTracks), (track) => wasWokenByGoroutine(trace, track));
  if (reason !== 'sleep' && pooled.length > startsNs.length / 2) return undefined;
  const exited = yield* filterRows(
    yield* findRowsByName(trace, 'tracks', strings.getText(tracks.name[group.newTracks[0]])),
    (track) => lifetimes.endNs(track) > range.fromNs && lifetimes.endNs(track) < range.toNs,
  );
  return exited.length <= MAX_EXITED_FRACTION * startsNs.length
    ? { group, startsNs: startsNs.sort((a, b) => a - b), isLoop: true }
    : undefined;
}

function* groupBlockedAtEnd({ analysis, trace, selection, range }: RuleContext): Coroutine<BlockedGroup[]> {
  const { spans, tracks } = trace;
  const groups = new Map<AttributesId, BlockedGroup>();
  yield* visitBlockedAtEnd(analysis, selection, (span, ns) => {
    const attributesId = spans.attributesId[span];
    const group = groups.get(attributesId) ?? {
      attributesId,
      unfinishedNs: 0,
      unfinishedCount: 0,
      newTracks: [],
      waitStartsNs: [],
    };
    groups.set(attributesId, group);
    group.unfinishedNs += ns;
    group.unfinishedCount++;
    if (spans.startNs(tracks.firstSpan[spans.track[span]]) <= range.fromNs) return;
    group.newTracks.push(spans.track[span]);
    group.waitStartsNs.push(range.toNs - ns);
  });
  return [...groups.values()];
}

function findWaitFrame(trace: Trace, { group }: Leak): ClassifiedFrame | undefined {
  return findUserFrame(trace, trace.spanAttributes.stack[group.attributesId]);
}

/** A server's connection waits for its next request, or for its client to go away during one. */
function isIdleConnection(trace: Trace, { group }: Leak): boolean {
  const stack = trace.spanAttributes.stack[group.attributesId];
  return (
    trace.describeStack(stack).some((frame) => CONNECTION_READ.test(frame.function)) &&
    findUserFrame(trace, stack)?.origin !== 'own'
  );
}

function formatAdvice(trace: Trace, leak: Leak): string {
  const { spans, spanAttributes, tracks } = trace;
  const frame = findWaitFrame(trace, leak);
  if (frame?.function.startsWith('net/http.(*persistConn)'))
    return "These belong to HTTP client connections. Close every response's Body, and share one http.Transport.";
  if (frame && frame.origin !== 'own') {
    const creationSpan = tracks.firstSpan[leak.group.newTracks[0]];
    const creator = findUserFrame(trace, spanAttributes.wakerStack[spans.attributesId[creationSpan]]);
    const subject = creator?.origin === 'own' ? `the call at ${formatFrame(creator)} creates` : 'starts them';
    return `That code is a library's. Close, stop or cancel what ${subject}.`;
  }
  const location = frame ? ` in ${frame.function}` : '';
  if (trace.strings.getText(spanAttributes.reason[leak.group.attributesId]) === 'select')
    return `Unless these waits are meant to last, make a case of the select${location} ready: cancel its context, or give it a deadline.`;
  return leak.isLoop
    ? `Give the loop${location} a way to end, such as a select on ctx.Done(). Stopping a ticker does not close its channel.`
    : `Give the wait${location} a way to end: a buffer of 1 for a result that nobody may read, a select on ctx.Done(), or a deadline.`;
}

function createLeakFinding({ trace, range }: RuleContext, leak: Leak, others: Leak[]): Diagnosis {
  const { group, startsNs, isLoop } = leak;
  const frame = findWaitFrame(trace, leak);
  const formatSite = (site: Leak): string => {
    const siteFrame = findWaitFrame(trace, site);
    return siteFrame ? ` at ${formatFrame(siteFrame)}` : '';
  };
  const perSec = startsNs.length / (getLengthNs(range) / 1e9);
  const step = Math.ceil(startsNs.length / 50);
  const behavior = isLoop
    ? `keep waiting${formatSite(leak)} and never exit`
    : `blocked${formatSite(leak)} and never woke`;
  const sentences = [
    `They wait in ${getStateName(trace, group.attributesId)}, the oldest for ${formatDuration(range.toNs - startsNs[0])}.`,
    `Their stacks alone would take ${formatBytes(perSec * 3600 * STACK_BYTES)} or more an hour, unless a timeout longer than this recording ends them.`,
    ...others.map((other) => `Another ${formatCount(other.startsNs.length)} accumulated${formatSite(other)}.`),
  ];
  return {
    id: 'goroutine-leak',
    role: 'cause',
    severity: startsNs.length >= 1000 ? 'high' : 'medium',
    headline: `${formatQuantity(startsNs.length, 'new goroutine')} ${behavior}: ${formatCount(perSec)} more each second.`,
    detail: sentences.join(' '),
    advice: formatAdvice(trace, leak),
    lostNs: 0,
    frame,
    chart: {
      xUnit: 'time',
      yUnit: 'count',
      series: [
        { label: 'blocked', points: startsNs.flatMap((x, index) => (index % step === 0 ? { x, y: index + 1 } : [])) },
      ],
    },
    evidence: [{ label: 'The blocked goroutines', link: createPageLink('blocked', { site: group.attributesId }) }],
    blamesGc: false,
    topic: 'a goroutine leak',
  };
}

export const findGoroutineLeak: FindingRule = function* (context) {
  if (!context.trace.hasAllTrackStates) return [];
  const totals = yield* getAttributeTotals(context.analysis, context.selection);
  const leaks: Leak[] = [];
  for (const group of yield* groupBlockedAtEnd(context)) {
    const leak = findEndlessWaits(context, group, totals) ?? (yield* findEndlessLoops(context, group));
    if (leak && !isIdleConnection(context.trace, leak) && !(yield* isInSteadyState(context, leak))) leaks.push(leak);
  }
  const [largest, ...others] = leaks.sort((a, b) => b.startsNs.length - a.startsNs.length);
  return largest ? [createLeakFinding(context, largest, others.slice(0, MAX_OTHER_SITES))] : [];
};
