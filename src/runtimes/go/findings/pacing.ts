/** Why the collections that allocation triggers cost what they do. */

import { getAllocations, sumByGroup } from '../../../analysis/allocations/allocations';
import { createGroupLineLookup, type GroupLine } from '../../../analysis/allocations/groupLines';
import type { Coroutine } from '../../../analysis/coroutine';
import type { Hotspot } from '../../../analysis/findings/hotspot';
import { createAllocationFinding, MIN_HOTSPOT_FRACTION } from '../../../analysis/findings/hotspot';
import { assessImpact, describeGcCost, GC_TAB_LINK, isPaced } from '../../../analysis/findings/impact';
import type { Diagnosis, FindingRule, RuleContext } from '../../../analysis/findings/rule';
import { createPageLink } from '../../../analysis/links';
import { divideOrZero, getLengthNs, sumBy } from '../../../analysis/time';
import { getRuntime } from '../../../analysis/traits';
import type { AllocationGrouping } from '../../../api/allocations';
import type { LabelledLink } from '../../../api/link';
import type { CurvePoint, Finding } from '../../../api/page';
import { EMPTY_STRING } from '../../../model/strings';
import type { Trace } from '../../../model/trace';
import { formatFrame } from '../../../text/frames';
import { formatBytes, formatCount, formatDuration, formatPercent, MIB } from '../../../text/units';
import { getWorkload, predictOutcome } from '../tuning/model';
import { DEFAULT_GOGC, getLimitForGoal } from '../tuning/pacer';
import { buildTuningReport, describeRecommendation, formatCycleChange } from '../tuning/recommendation';

/** Below this fraction of the live heap, headroom is too little, whatever set it. */
const MIN_HEADROOM_FRACTION = 0.5;
/** Each cycle has a fixed cost, which dominates when the headroom is this small. */
const SMALL_HEADROOM_BYTES = 16 * MIB;
const FREQUENT_CYCLES_PER_SEC = 10;
const LARGE_HEAP_BYTES = 128 * MIB;
/** Memory without pointers is not scanned, and costs about a hundredth of this. */
const POINTER_HEAVY_NS_PER_MIB = 0.2e6;

function createAllocationsLink(by: AllocationGrouping): LabelledLink {
  return { label: 'Allocations', link: createPageLink('allocations', { by }) };
}

function* findLineHotspot({ analysis, trace, selection }: RuleContext): Coroutine<Hotspot | undefined> {
  const { totalBytes, rows } = yield* getAllocations(analysis, selection, 'line');
  const [top] = rows;
  if (!totalBytes || !top?.frame || top.bytes < MIN_HOTSPOT_FRACTION * totalBytes) return undefined;
  return {
    subject: formatFrame(top.frame),
    bytes: top.bytes,
    fraction: top.bytes / totalBytes,
    frame: { ...top.frame, origin: getRuntime(trace).classifyFrame(top.frame, trace) },
    link: createAllocationsLink('line'),
  };
}

/** A start function of the runtime or the compiler says nothing by itself. */
function formatGroupSubject(trace: Trace, name: string, line: GroupLine | undefined): string {
  const origin = getRuntime(trace).classifyFrame({ function: name, file: '', line: 0 }, trace);
  const isOpaque = origin === 'runtime' || /\.gowrap\d+$/.test(name);
  return isOpaque && line?.frame.origin === 'own' && line.fraction >= 0.5
    ? `${name}, mostly in ${line.frame.function},`
    : name;
}

/** Sums the bytes alone: the rows of `getAllocations` would also scan every span for what each group paid. */
function* findGroupHotspot({ analysis, trace, selection }: RuleContext): Coroutine<Hotspot | undefined> {
  const bytesByGroup = yield* sumByGroup(analysis, selection, 'bytes');
  const group = bytesByGroup.reduce((largest, bytes, id) => (bytes > bytesByGroup[largest] ? id : largest), 0);
  const fraction = divideOrZero(
    bytesByGroup[group],
    sumBy(bytesByGroup, (bytes) => bytes),
  );
  if (group === EMPTY_STRING || fraction < MIN_HOTSPOT_FRACTION) return undefined;
  const line = (yield* createGroupLineLookup(analysis, selection))(group);
  const name = trace.strings.getText(group);
  return {
    subject: formatGroupSubject(trace, name, line),
    bytes: bytesByGroup[group],
    fraction,
    frame: line?.frame,
    frameFraction: line && fraction * line.fraction,
    detail: line
      ? `It was seen allocating most often at ${formatFrame(line.frame)}.`
      : 'Attach a heap profile to see its lines.',
    link: createAllocationsLink('group'),
  };
}

function createHeadroomChart({ gc, range }: RuleContext): Finding['chart'] {
  const collections = gc.collections.filter(({ endNs }) => endNs <= range.toNs);
  const step = Math.ceil(collections.length / 60);
  const listPoints = (key: 'heapAfterBytes' | 'heapBeforeBytes'): CurvePoint[] =>
    collections.flatMap(({ endNs, [key]: y }, index) => (y === undefined || index % step !== 0 ? [] : { x: endNs, y }));
  return {
    xUnit: 'time',
    yUnit: 'bytes',
    series: [
      { label: 'live heap', points: listPoints('heapAfterBytes') },
      { label: 'heap at the trigger', points: listPoints('heapBeforeBytes') },
    ],
  };
}

export const findPacingCauses: FindingRule = function* (context) {
  const { analysis, range, gc } = context;
  const impact = assessImpact(context, isPaced);
  if (impact.severity === 'info' || impact.collections.length === 0) return [];
  const workload = yield* getWorkload(analysis, range);
  const report = workload && buildTuningReport(workload);
  const settingAdvice = report && report.obstacle !== 'already-cheap' ? describeRecommendation(report) : '';
  const links = settingAdvice && !report?.obstacle ? [{ label: 'Tuning', link: createPageLink('tuning') }] : [];
  const common = {
    role: 'cause',
    severity: impact.severity,
    lostNs: impact.lostNs,
    blamesGc: true,
    evidence: [GC_TAB_LINK, ...links],
  } satisfies Partial<Diagnosis>;
  const causes: Diagnosis[] = [];
  if (workload?.inferred) {
    const { isLimitBound, markedBytes, goalBytes, gogc, memoryLimitBytes, mayBeLimitBound } = workload.inferred;
    const headroomBytes = Math.max(0, goalBytes - markedBytes);
    const isTight = headroomBytes < MIN_HEADROOM_FRACTION * markedBytes;
    const cyclesPerSec = impact.collections.length / (getLengthNs(range) / 1e9);
    const markNsPerMib = workload.markNsPerCycle / (markedBytes / MIB);
    if (isLimitBound && isTight) {
      // Nothing else is advised: no GOGC raises the goal, and little allocation is enough to keep the collector running.
      const limitBytes =
        Math.ceil(
          getLimitForGoal(2 * Math.max(markedBytes, ...workload.segments.map(({ reachableBytes }) => reachableBytes))) /
            (8 * MIB),
        ) *
        8 *
        MIB;
      const prediction = predictOutcome(workload, { gogc: gogc ?? DEFAULT_GOGC, memoryLimitBytes: limitBytes });
      return [
        {
          ...common,
          id: 'memory-limit',
          headline: `The memory limit leaves ${headroomBytes < markedBytes / 100 ? 'no headroom' : formatBytes(headroomBytes)} above a live heap of ${formatBytes(markedBytes)}, so the collector ran for ${formatPercent(divideOrZero(gc.activeNs, getLengthNs(range)))} of the time.`,
          detail: `${describeGcCost(context)}. The heap goal does not follow the live heap, which points at a limit of about ${formatBytes(memoryLimitBytes ?? 0)}. A higher GOGC would change nothing.`,
          advice: `Raise the limit to GOMEMLIMIT=${limitBytes / MIB}MiB, and the container's with it: ${formatCycleChange(prediction, gc.cycles)}. If there is no more memory, keep less.`,
          chart: createHeadroomChart(context),
          evidence: [GC_TAB_LINK],
        },
      ];
    }
    if (isTight || (headroomBytes <= SMALL_HEADROOM_BYTES && cyclesPerSec >= FREQUENT_CYCLES_PER_SEC)) {
      const setting = `GOGC=${gogc}${mayBeLimitBound ? ', or else a memory limit,' : ''}`;
      const reason = isTight && gogc ? `${setting} leaves` : `A live heap of only ${formatBytes(markedBytes)} leaves`;
      causes.push({
        ...common,
        id: 'frequent-gc',
        headline: `${reason} ${formatBytes(headroomBytes)} between collections, so they run ${formatCount(cyclesPerSec)} times a second.`,
        detail: `${describeGcCost(context)}.`,
        advice: settingAdvice,
      });
    } else if (markedBytes >= LARGE_HEAP_BYTES && markNsPerMib >= POINTER_HEAVY_NS_PER_MIB) {
      causes.push({
        ...common,
        id: 'expensive-marking',
        headline: `Each collection spends ${formatDuration(workload.markNsPerCycle)} of CPU marking a live heap of ${formatBytes(markedBytes)} that is full of pointers.`,
        detail: `That is ${formatDuration(markNsPerMib)} per MiB; memory without pointers is not scanned at all. ${describeGcCost(context)}.`,
        advice: `Find the long-lived data in a heap profile (inuse_objects), and store it without pointers: values in slices, with indexes as links. ${settingAdvice}`,
      });
    }
  }
  const hotspot = (yield* findLineHotspot(context)) ?? (yield* findGroupHotspot(context));
  if (causes.length === 0) return [createAllocationFinding(context, impact, hotspot, settingAdvice, links)];
  return hotspot ? [...causes, createAllocationFinding(context, impact, hotspot, '')] : causes;
};
