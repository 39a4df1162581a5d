import { ColorCategory } from '../api/colorCategory';
import type { TraceInfo } from '../api/info';
import { exceedsHeapLimit } from '../model/heapLimit';
import { TrackState } from '../model/trackState';
import { COLOR_CATEGORIES } from '../text/colorCategories';
import { formatDuration, formatQuantity } from '../text/units';
import type { Analysis } from './analysis';
import { getCategoryName, getColorCategory } from './colorCategories';
import { getPlugin } from './plugin';
import { getGcProfileKind } from './profiles/kinds';
import { getViews } from './registry';
import { getRuntime } from './traits';

function listColorCategories({ trace }: Analysis): ColorCategory[] {
  const colorCategories = new Set<ColorCategory>();
  const { spanAttributes } = trace;
  for (let attributesId = 0; attributesId < spanAttributes.count; attributesId++) {
    if (spanAttributes.trackState[attributesId] !== TrackState.NotExist)
      colorCategories.add(getColorCategory(spanAttributes, attributesId));
  }
  const isGc = trace.pauses.isGc.subarray(0, trace.pauses.count);
  if (isGc.includes(1)) colorCategories.add(ColorCategory.GcPause);
  if (isGc.includes(0)) colorCategories.add(ColorCategory.OtherPause);
  const counts: [ColorCategory, number][] = [
    [ColorCategory.GcCycle, trace.collections.length],
    [ColorCategory.Region, trace.regions.count],
    [ColorCategory.Phase, trace.phaseLanes.length],
    [ColorCategory.Log, trace.logs.count],
    [ColorCategory.Sample, trace.cpuSamples.count],
  ];
  for (const [colorCategory, count] of counts) if (count > 0) colorCategories.add(colorCategory);
  return [...colorCategories].sort((a, b) => a - b);
}

export function getTraceInfo(analysis: Analysis): TraceInfo {
  const { trace } = analysis;
  const { runtime, durationNs, range, wallClockStartMs, recordingTitles, recordingIndex, procs } = trace;
  const hasTimeline = durationNs > 0;
  const headline = [
    trace.title,
    hasTimeline && formatDuration(durationNs),
    procs.count > 0 && formatQuantity(procs.value[procs.count - 1], 'P'),
    hasTimeline && trace.capabilities.gcCycles !== 'absent' && formatQuantity(trace.collections.length, 'GC'),
  ];
  return {
    runtime,
    headline: headline.filter((text): text is string => Boolean(text)),
    durationNs,
    range,
    overBudget: trace.overBudget,
    overHeapLimit: trace.overBudget && exceedsHeapLimit(trace),
    hasPendingIntervals: trace.isPartial && trace.hasDeclaredIntervals,
    wallClockStartMs,
    warnings: [...trace.warnings],
    recordingTitles,
    part: recordingIndex,
    hasRecordingChoiceWarning: trace.hasRecordingChoiceWarning,
    hasAllTrackStates: trace.hasAllTrackStates,
    hasTimeline,
    hasThreads: trace.threadChanges.count > 0,
    colorCategories: listColorCategories(analysis),
    categoryNames: COLOR_CATEGORIES.map((colorCategory) => getCategoryName(trace, colorCategory)),
    tabs: getViews(getPlugin(trace)).tabs.flatMap(({ name, getTitle }) => {
      const title = !trace.isProfileOnly && getTitle(trace, analysis);
      return title ? [{ title, page: { name } }] : [];
    }),
    profileKinds: getRuntime(trace).listProfileKinds(trace),
    sampleTypes: Array.from(trace.pprof?.profiles ?? [], ([kind, { sampleType }]) => ({ name: sampleType, kind })),
    isProfileOnly: trace.isProfileOnly,
    gcProfileKind: getGcProfileKind(trace),
  };
}
