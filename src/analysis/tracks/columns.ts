import type { Trace } from '../../model/trace';
import type { Field } from '../tables/table';
import { defineField } from '../tables/table';
import type { Measure } from './states';
import { createStateSegments, MEASURES, sumStateTimes } from './states';

export const GC_OVERLAP_HINT =
  'The part of its life during which a collection was under way. It is exposure, not cost.';

const MEASURE_TITLES: [Measure, title: string, hint?: string][] = [
  ['gcNs', 'Lost to GC', 'All its time in the GC blocking profile. It lies inside the other columns.'],
  ['runningNs', 'Running'],
  ['runnableNs', 'Runnable'],
  ['syscallNs', 'System call'],
  ['blockedNs', 'Blocked'],
  ['assistWaitNs', 'Assist wait'],
  ['assistWorkNs', 'Assist work'],
  ['sweepNs', 'Sweep'],
];

export function listVisibleMeasures(trace: Trace): typeof MEASURE_TITLES {
  if (trace.hasAllTrackStates) return MEASURE_TITLES;
  // Most of the JVM's collectors record no stalls, and a column of zeros would say that they cost nothing.
  return MEASURE_TITLES.filter(
    ([name]) => name === 'blockedNs' || (name === 'gcNs' && trace.spanAttributes.gcCost.some(Boolean)),
  );
}

export function createTimeFields<Item extends { times: Float64Array }>(trace: Trace): Field<Item>[] {
  return [
    defineField('totalNs', 'Time by state', 'bar', ({ times }) => ({
      value: sumStateTimes(trace, times, MEASURES.totalNs),
      segments: createStateSegments(trace, times),
    })),
    ...listVisibleMeasures(trace).map(([name, title, hint]) =>
      defineField<Item>(name, title, 'ns', ({ times }) => sumStateTimes(trace, times, MEASURES[name]), { hint }),
    ),
  ];
}
