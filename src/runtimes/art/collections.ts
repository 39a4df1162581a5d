/** What a log or a system trace adds to the GC tab. */

import { wrapResult } from '../../analysis/coroutine';
import { getFreedBytesPerSec } from '../../analysis/gc/totals';
import { listCollections } from '../../analysis/indexes/collectionColumns';
import { createItemLink } from '../../analysis/links';
import { createTableSection } from '../../analysis/page';
import { createListTable, defineField, type TableBuilder } from '../../analysis/tables/table';
import { getOverlapNs, overlapsRange, sumBy } from '../../analysis/time';
import type { CurvePoint, Section } from '../../api/page';
import type { TimeRange } from '../../api/selection';
import type { ArtProcessTotals } from '../../model/art/file';
import { isLog } from '../../model/art/file';
import { formatProcessTitle, isYoung } from '../../model/art/names';
import type { Collection } from '../../model/collections';
import type { Trace } from '../../model/trace';
import { GENERATIONS } from './generations';

const MAX_POINTS = 500;

export const LOG_BIAS =
  'Logcat prints only explicit collections and slow ones (a pause of 5 ms, or 100 ms in all), so most collections are not here.';

export const buildCausesTable: TableBuilder = (analysis, selection) => {
  const range = analysis.getRange(selection);
  const groups = new Map<string, Collection[]>();
  for (const collection of listCollections(analysis.trace, range)) {
    const key = `${collection.kind} ${collection.cause}`;
    groups.get(key)?.push(collection) ?? groups.set(key, [collection]);
  }
  const getDurationNs = ({ startNs, endNs }: Collection): number => getOverlapNs(startNs, endNs, range);
  const table = createListTable<Collection[]>(
    [...groups.values()],
    [
      defineField('kind', 'Kind', 'text', ([{ kind }]) => kind),
      defineField('cause', 'Cause', 'text', ([{ cause }]) => cause),
      defineField('count', 'Collections', 'count', (group) => group.length),
      defineField('time', 'Time', 'ns', (group) => sumBy(group, getDurationNs)),
      defineField('longest', 'Longest', 'ns', (group) => group.reduce((ns, it) => Math.max(ns, getDurationNs(it)), 0)),
      defineField('throughput', 'Freed throughput', 'bytesPerSec', getFreedBytesPerSec),
    ],
    { defaultSortColumn: 'time' },
  );
  return wrapResult(table);
};

export const buildProcessesTable: TableBuilder = ({ trace: { art } }) =>
  wrapResult(
    createListTable<ArtProcessTotals>(
      art?.processes.filter(({ source }) => source === art.source) ?? [],
      [
        defineField('process', 'Process', 'text', formatProcessTitle),
        defineField('count', 'Collections', 'count', ({ cycles }) => cycles),
        defineField('time', 'Time', 'ns', ({ collectionNs }) => collectionNs),
        defineField('paused', 'Paused', 'ns', ({ pauseNs }) => pauseNs),
        defineField('waits', 'Waits', 'count', ({ waits }) => waits),
        defineField('waited', 'Waited', 'ns', ({ waitNs }) => waitNs),
      ],
      { defaultSortColumn: 'time' },
    ),
  );

function createThroughputCurve(trace: Trace, range: TimeRange): Section[] {
  const series = GENERATIONS.map((generation) => {
    const rows = [...trace.collections.entries()].filter(
      ([, { kind = '', startNs, endNs }]) =>
        isYoung(kind) === (generation === 'Young') && overlapsRange(startNs, endNs, range),
    );
    const step = Math.ceil(rows.length / MAX_POINTS);
    const points = rows.flatMap(([row, collection], index): CurvePoint[] => {
      const y = index % step === 0 ? getFreedBytesPerSec([collection]) : undefined;
      return y === undefined ? [] : [{ x: collection.startNs, y, link: createItemLink(trace, 'collection', row) }];
    });
    return { label: generation.toLowerCase(), points };
  }).filter(({ points }) => points.length > 1);
  const hint = 'Bytes freed by a collection, over its length. Only a dump tells how many bytes were scanned.';
  return series.length > 0
    ? [{ type: 'curve', title: 'Freed throughput', hint, xUnit: 'time', yUnit: 'bytesPerSec', series }]
    : [];
}

/** To go before and after the table of collections. */
export function createGcSections(trace: Trace, range: TimeRange): { before: Section[]; after: Section[] } {
  const { art } = trace;
  if (!art) return { before: [], after: [] };
  const before: Section[] = isLog(art) ? [{ type: 'note', text: LOG_BIAS }] : [];
  if (trace.collections.length > 0)
    before.push(createTableSection('By kind and cause', 'causes', 'No collection is in this time.'));
  const after = createThroughputCurve(trace, range);
  const hint = 'Of all that is loaded, whatever is selected. Choose a process at the top of the view.';
  if (art.processes.length > 1) after.push(createTableSection('All processes', 'processes', '', {}, hint));
  return { before, after };
}
