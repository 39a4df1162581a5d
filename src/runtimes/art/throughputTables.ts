import { wrapResult } from '../../analysis/coroutine';
import {
  createListTable,
  defineField,
  type Field,
  type TableBuilder,
  type TableModel,
} from '../../analysis/tables/table';
import { divideOrZero, sumBy } from '../../analysis/time';
import type { Unit } from '../../api/quantity';
import type { ArtCollector, ArtDump } from '../../model/art/dump';
import { formatProcessTitle } from '../../model/art/names';
import type { Trace } from '../../model/trace';
import { formatValue } from '../../text/units';
import { divideIfKnown, GENERATIONS, getGeneration, getOnCpuFraction, scaleIfKnown } from './generations';

interface Measure {
  id: string;
  title: string;
  unit: Unit;
  read(collector: ArtCollector): number | undefined;
}

function defineMeasure(id: string, title: string, unit: Unit, read: Measure['read']): Measure {
  return { id, title, unit, read };
}

export const RATES = [
  defineMeasure('tracing', 'Tracing throughput, wall', 'bytesPerSec', (it) => it.tracingBytesPerSec),
  defineMeasure('tracing-cpu', 'Tracing throughput, CPU', 'bytesPerSec', (it) => it.tracingBytesPerCpuSec),
  defineMeasure('freed', 'Freed throughput, wall', 'bytesPerSec', (it) => it.freedBytesPerSec),
  defineMeasure('freed-cpu', 'Freed throughput, CPU', 'bytesPerSec', (it) => it.freedBytesPerCpuSec),
  defineMeasure('on-cpu', 'On-CPU share', 'share', getOnCpuFraction),
];

const COUNT = defineMeasure('count', 'Collections', 'count', (it) => it.iterations);
const TIME = defineMeasure('time', 'Collection time, wall', 'ns', (it) => it.totalTimeNs);

const THROUGHPUT = [
  ...RATES,
  COUNT,
  TIME,
  defineMeasure('cpu', 'Collection time, CPU (implied)', 'ns', (it) =>
    scaleIfKnown(it.totalTimeNs, getOnCpuFraction(it)),
  ),
  defineMeasure('mean', 'Mean collection', 'ns', (it) => divideIfKnown(it.totalTimeNs, it.iterations)),
  defineMeasure('bytes', 'Freed', 'bytes', (it) => it.freedBytes),
];

const PAUSES = [
  defineMeasure('paused', 'Paused', 'ns', (it) => it.pauseNs),
  defineMeasure('mean', 'Mean pause', 'ns', (it) => it.meanPauseNs),
  defineMeasure('longest', 'Longest pause', 'ns', (it) => it.maxPauseNs),
];

interface CollectorColumn {
  title: string;
  collector?: ArtCollector;
}

/** Young beside full, even if one never ran. A generation with several collectors has a column for each. */
function listCollectorColumns({ art }: Trace): CollectorColumn[] {
  return GENERATIONS.flatMap((generation): CollectorColumn[] => {
    const own = art?.dump?.collectors.filter((collector) => getGeneration(collector) === generation) ?? [];
    if (own.length <= 1) return [{ title: generation, collector: own[0] }];
    return own.map((collector) => ({ title: `${generation}: ${collector.name}`, collector }));
  });
}

/** Each row has a unit of its own, so the cells are text. */
function createCollectorTable(trace: Trace, measures: Measure[]): TableModel {
  const columns = listCollectorColumns(trace).map(({ title, collector }, index) =>
    defineField<Measure>(
      `collector${index}`,
      title,
      'count',
      ({ read, unit }) => formatValue((collector && read(collector)) ?? null, unit),
      { unsortable: true, hint: collector?.name ?? 'No such collection has run.' },
    ),
  );
  const label = defineField<Measure>('figure', 'Figure', 'text', ({ title }) => title, { unsortable: true });
  return createListTable(measures, [label, ...columns]);
}

export const buildThroughputTable: TableBuilder = ({ trace }) => wrapResult(createCollectorTable(trace, THROUGHPUT));

export const buildCollectorPausesTable: TableBuilder = ({ trace }) => wrapResult(createCollectorTable(trace, PAUSES));

export const buildCollectorPhasesTable: TableBuilder = ({ trace }) => {
  const collectors = trace.art?.dump?.collectors ?? [];
  const totalsNs = new Map<string, number>();
  for (const { phaseNs } of collectors)
    for (const [name, ns] of phaseNs) totalsNs.set(name, (totalsNs.get(name) ?? 0) + ns);
  const allNs = sumBy(totalsNs.values(), (ns) => ns);
  const columns = listCollectorColumns(trace).map(({ title, collector }, index) =>
    defineField<[string, number]>(`collector${index}`, title, 'ns', ([name]) => collector?.phaseNs.get(name)),
  );
  const fields: Field<[string, number]>[] = [
    defineField('phase', 'Phase', 'text', ([name]) => name),
    ...columns,
    defineField('share', 'Share', 'share', ([, ns]) => ({
      value: divideOrZero(ns, allNs),
      heat: divideOrZero(ns, allNs),
    })),
  ];
  return wrapResult(createListTable([...totalsNs], fields, { defaultSortColumn: 'share' }));
};

export const buildAllDumpsTable: TableBuilder = ({ trace }) => {
  const rows = (trace.art?.dumps ?? []).flatMap((dump) => dump.collectors.map((collector) => ({ dump, collector })));
  const fields: Field<{ dump: ArtDump; collector: ArtCollector }>[] = [
    defineField('process', 'Process', 'text', ({ dump }) => formatProcessTitle(dump)),
    defineField('taken', 'Taken', 'text', ({ dump }) => dump.takenAt?.slice(-8)),
    defineField('generation', 'Kind', 'text', ({ collector }) => getGeneration(collector).toLowerCase()),
    ...[COUNT, TIME, ...RATES].map(({ id, title, unit, read }) =>
      defineField(id, title.replace(' throughput', ''), unit, ({ collector }: (typeof rows)[number]) =>
        read(collector),
      ),
    ),
  ];
  return wrapResult(createListTable(rows, fields, { defaultSortColumn: 'time' }));
};
