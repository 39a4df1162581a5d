/** Waits for a lock. Other waits on channels and conditions may be idleness. */

import type { Profile } from '../../api/profile';
import type { Selection } from '../../api/selection';
import type { Trace } from '../../model/trace';
import { GcCost, TrackState } from '../../model/trackState';
import type { Analysis } from '../analysis';
import { getColorCategory } from '../colorCategories';
import { type Coroutine, memoizeByOwner } from '../coroutine';
import { createFrameCell, findMatchingStacks } from '../frames';
import { selectRows } from '../indexes/grouping';
import { createPageLink } from '../links';
import { createStatistics, createTableSection, type PageBuilder } from '../page';
import { sumByUserLine } from '../profiles/profile';
import type { Sample } from '../profiles/samples';
import { createAttributeMask, getAttributeTotals } from '../selection/scan';
import { createListTable, defineField, type TableBuilder } from '../tables/table';
import { sumBy } from '../time';
import { getRuntime } from '../traits';

export const getLockMask = memoizeByOwner((trace: Trace): Uint8Array => {
  const { spanAttributes, strings } = trace;
  const { lockFunction, initializationFunction } = getRuntime(trace);
  const isLocking = findMatchingStacks(trace, (frame) => lockFunction.test(frame.function));
  const isInitializing = findMatchingStacks(trace, (frame) => initializationFunction?.test(frame.function) ?? false);
  const monitorEnter = strings.find('monitor enter');
  return createAttributeMask(
    trace,
    (attributesId) =>
      spanAttributes.trackState[attributesId] === TrackState.Sync &&
      spanAttributes.gcCost[attributesId] === GcCost.None &&
      !spanAttributes.isRecorder[attributesId] &&
      !isInitializing[spanAttributes.stack[attributesId]] &&
      (isLocking[spanAttributes.stack[attributesId]] > 0 || spanAttributes.reason[attributesId] === monitorEnter),
  );
});

export function* getLockSamples(analysis: Analysis, selection: Selection): Coroutine<Sample[]> {
  const { spanAttributes } = analysis.trace;
  const lockMask = getLockMask(analysis.trace);
  const { ns, count, longestNs } = yield* getAttributeTotals(analysis, selection);
  const rows = yield* selectRows(lockMask.length, (attributesId) => lockMask[attributesId] * count[attributesId] > 0);
  return Array.from(rows, (attributesId) => ({
    category: 'lock',
    stack: spanAttributes.stack[attributesId],
    colorCategory: getColorCategory(spanAttributes, attributesId),
    value: ns[attributesId],
    count: count[attributesId],
    longest: longestNs[attributesId],
  }));
}

export const buildLocksPage: PageBuilder = function* (analysis, selection) {
  const samples = yield* getLockSamples(analysis, selection);
  const totals = createStatistics(
    ['Waited for locks', sumBy(samples, ({ value }) => value), 'ns'],
    ['Waits', sumBy(samples, ({ count }) => count), 'count'],
  );
  return {
    title: 'Waits for locks',
    sections: [
      { type: 'statistics', statistics: totals },
      createTableSection('By line', 'lockLines', 'Nothing waited for a lock in the selection.'),
    ],
  };
};

export const buildLockLinesTable: TableBuilder = function* (analysis, selection) {
  return createListTable<Profile['ownLines'][number]>(
    sumByUserLine(analysis.trace, yield* getLockSamples(analysis, selection)),
    [
      defineField('line', 'Line', 'text', ({ frame }) => createFrameCell(frame)),
      defineField('time', 'Time', 'ns', ({ value }) => value),
      defineField('count', 'Waits', 'count', ({ count }) => count),
    ],
    {
      defaultSortColumn: 'time',
      link: ({ frame }) =>
        createPageLink('waits', { kind: 'block', function: frame.function, file: frame.file, line: frame.line }),
    },
  );
};
