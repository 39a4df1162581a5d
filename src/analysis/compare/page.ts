import type { Assessment, BasisOptions, MetricChange } from '../../api/comparison';
import { RequestError } from '../../api/errors';
import type { Cell, Section } from '../../api/page';
import { formatAssessment, formatMedian } from '../../text/comparison';
import type { Coroutine } from '../coroutine';
import { createFrameCell } from '../frames';
import { createPageLink } from '../links';
import { createTableSection, type PageBuilder, type TabTitle } from '../page';
import { createListTable, defineField, type Field, type TableBuilder } from '../tables/table';
import type { Comparison } from './comparison';
import {
  buildDifferentialFlameGraph,
  compareFunctions,
  type FunctionChange,
  getDifference,
  hasAllocationSites,
  hasGcStacks,
  MIN_CONTRIBUTION,
  type SideValues,
} from './functions';
import { getRelativeChange } from './noise';
import { createComparison } from './report';
import { createVerdict, describeMethod } from './verdict';

function getTone(assessment: Assessment | undefined): Cell['tone'] {
  return assessment === 'better' || assessment === 'worse' ? assessment : 'neutral';
}

function findTotal({ metrics }: Comparison, id: string): MetricChange | undefined {
  return metrics.find((metric) => metric.id === id && metric.subject === undefined);
}

function* listSections(comparison: Comparison, options: BasisOptions): Coroutine<(Section | false)[]> {
  const { bases, basis, suffix } = comparison;
  const args = { ...options, per: basis };
  const choices = bases.map((per) => ({
    label: `per ${per}`,
    link: createPageLink('compare', { ...options, per }),
    chosen: per === basis,
  }));
  const flame = hasGcStacks(comparison) && (yield* buildDifferentialFlameGraph(comparison));
  const caveat = getTone(findTotal(comparison, 'gc-time')?.assessment) === 'neutral' ? ' (may be noise)' : '';
  return [
    { type: 'verdict', ...createVerdict(comparison, compareFunctions(comparison)) },
    { type: 'note', text: describeMethod(comparison).join(' ') },
    choices.length > 1 && { type: 'choice', options: choices },
    createTableSection(
      'Figures',
      'compareMetrics',
      'Neither file has figures to compare.',
      args,
      'Of both whole recordings, whatever is selected.',
    ),
    hasAllocationSites(comparison) &&
      createTableSection(
        `Allocation by function${suffix}`,
        'compareFunctions',
        'Neither program allocated.',
        { ...args, by: 'allocation' },
        'Estimated from sampled allocations.',
      ),
    flame &&
      createTableSection(
        `GC time by function${suffix}${caveat}`,
        'compareFunctions',
        'Neither program stalled for the collector, apart from the pauses above.',
        args,
      ),
    flame && flame.total > 0 && { type: 'flame', title: `GC time by stack${suffix}${caveat}`, unit: 'ns', flame },
  ];
}

export const getCompareTabTitle: TabTitle = (_trace, { baseline }) => baseline && 'Compare';

export const buildComparePage: PageBuilder<BasisOptions> = function* (analysis, _selection, options) {
  try {
    const sections = yield* listSections(yield* createComparison(analysis, options), options);
    return { title: 'Compare', sections: sections.filter((section) => section !== false) };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    // A saved basis may not apply to a new baseline.
    if (options.per) return yield* buildComparePage(analysis, _selection, {});
    return { title: 'Compare', sections: [{ type: 'note', text: error.message }] };
  }
};

export const buildCompareMetricsTable: TableBuilder<BasisOptions> = function* (analysis, _selection, options) {
  // Each row has a unit of its own, so these two columns are text.
  const mixed = { unsortable: true };
  return createListTable<MetricChange>((yield* createComparison(analysis, options)).metrics, [
    defineField('figure', 'Figure', 'text', ({ label }) => label),
    defineField('before', 'Before', 'text', (metric) => formatMedian(metric, 'before'), mixed),
    defineField('after', 'After', 'text', (metric) => formatMedian(metric, 'after'), mixed),
    defineField(
      'change',
      'Change',
      'share',
      ({ change, assessment }) => ({ value: change, tone: getTone(assessment) }),
      { signed: true },
    ),
    defineField('assessment', 'Assessment', 'text', (metric) => ({
      value: formatAssessment(metric),
      tone: getTone(metric.assessment),
    })),
  ]);
};

export const buildCompareFunctionsTable: TableBuilder<BasisOptions & { by?: 'allocation' }> = function* (
  analysis,
  _selection,
  { by, ...options },
) {
  const comparison = yield* createComparison(analysis, options);
  const unit = by ? 'bytes' : 'ns';
  const getOwn = (entry: FunctionChange): SideValues => (by ? entry.allocatedBytes : entry.ownNs);
  const total = findTotal(comparison, by ?? 'gc-time');
  const totalDifference = (total?.after ?? 0) - (total?.before ?? 0);
  const getChangeTone = (values: SideValues): Cell['tone'] =>
    getDifference(values) / totalDifference >= MIN_CONTRIBUTION ? getTone(total?.assessment) : 'neutral';
  const createChangeCell = (values: SideValues): Cell => ({
    value: getDifference(values),
    tone: getChangeTone(values),
  });

  const own = { hint: "Of the stacks whose first frame of the program's own code is in this function." };
  const fields: Field<FunctionChange>[] = [
    defineField('function', 'Function', 'text', ({ frame }) =>
      frame.file ? { ...createFrameCell(frame), value: frame.function } : frame.function,
    ),
    defineField('before', 'Before', unit, (entry) => getOwn(entry).before, own),
    defineField('after', 'After', unit, (entry) => getOwn(entry).after, own),
    defineField('change', 'Change', unit, (entry) => createChangeCell(getOwn(entry)), { signed: true }),
    defineField(
      'share',
      'Change %',
      'share',
      (entry) => ({
        ...createChangeCell(getOwn(entry)),
        value: getRelativeChange(getOwn(entry).before, getOwn(entry).after),
      }),
      { signed: true },
    ),
    defineField('cum', 'With callees', 'ns', ({ cumNs }) => (by ? null : createChangeCell(cumNs)), {
      signed: true,
      hint: 'The change in all stacks that hold this function.',
    }),
  ];
  const getSize = (entry: FunctionChange): number => Math.abs(getDifference(getOwn(entry)));
  const rows = compareFunctions(comparison).filter((entry) =>
    Object.values(by ? entry.allocatedBytes : entry.cumNs).some(Boolean),
  );
  return createListTable(
    rows.sort((a, b) => getSize(b) - getSize(a)),
    fields,
  );
};
