/** The Tuning tab. */

import { createPageLink } from '../../../analysis/links';
import type { PageBuilder, TabTitle } from '../../../analysis/page';
import type { TableBuilder } from '../../../analysis/tables/table';
import { createListTable, defineField } from '../../../analysis/tables/table';
import type { Control, CurvePoint, Section } from '../../../api/page';
import type { Prediction, TuningOptions, TuningReport } from '../../../api/tuning';
import { formatBytes, formatCount, formatValue, MIB } from '../../../text/units';
import type { Workload } from './model';
import { getWorkload, predictOutcome } from './model';
import { formatSettings } from './pacer';
import {
  buildTuningReport,
  describePrediction,
  describeRecommendation,
  formatPeakRange,
  GOGC_STEPS,
  NO_CYCLES_MESSAGE,
  predictTuning,
} from './recommendation';

const MEMORY_STEPS_BYTES = Array.from({ length: 14 }, (_, step) => 2 ** step * 32 * MIB);

export const getTuningTabTitle: TabTitle = ({ collections }) =>
  collections.some(({ heapAfterBytes }) => heapAfterBytes !== undefined) ? 'Tuning' : undefined;

function createControls(
  workload: Workload,
  { recorded, settings, availableMemoryBytes }: TuningReport,
  options: TuningOptions,
): Section {
  const createControl = (
    label: string,
    key: keyof TuningOptions,
    current: number | 'off' | null,
    steps: (number | 'off' | null)[],
    format: (value: number) => string,
  ): Control => {
    const values = steps.includes(current)
      ? steps
      : [...steps, current].sort((a, b) => (Number(a) || Infinity) - (Number(b) || Infinity));
    // Another memory size asks for a new recommendation. The two settings keep each other's shown value.
    const base =
      key === 'availableMemoryBytes'
        ? {}
        : { ...options, gogc: settings.gogc, memoryLimitBytes: settings.memoryLimitBytes ?? undefined };
    return {
      label,
      options: values.map((value) => ({
        label: typeof value === 'number' ? format(value) : (value ?? 'none'),
        link: createPageLink('tuning', { ...base, [key]: value ?? undefined }),
        chosen: value === current,
      })),
    };
  };
  const sizes = MEMORY_STEPS_BYTES.flatMap((bytes) => [bytes, 1.5 * bytes]).filter(
    (bytes) => bytes >= recorded.peakHeapBytes / 2 && bytes <= Math.max(2 ** 30, 32 * recorded.peakHeapBytes),
  );
  return {
    type: 'controls',
    controls: [
      createControl('Memory available', 'availableMemoryBytes', availableMemoryBytes, sizes, formatBytes),
      createControl('GOGC', 'gogc', settings.gogc, [...GOGC_STEPS, 'off'], String),
      ...(workload.ignoresMemoryLimit
        ? []
        : [createControl('GOMEMLIMIT', 'memoryLimitBytes', settings.memoryLimitBytes, [...sizes, null], formatBytes)]),
    ],
  };
}

function createTradeOffCurve(
  workload: Workload,
  { recorded, predicted, availableMemoryBytes }: TuningReport,
  options: TuningOptions,
): Section {
  const hasCpu = recorded.gcCpuNs !== null;
  const toPoint = ({ cycles, gcCpuNs, peakHeapBytes }: Prediction): CurvePoint => ({
    x: peakHeapBytes.low,
    y: gcCpuNs ?? cycles,
  });
  const points = GOGC_STEPS.map((gogc) => ({
    ...toPoint(predictOutcome(workload, { gogc, memoryLimitBytes: null })),
    label: `GOGC=${gogc}`,
    link: createPageLink('tuning', { availableMemoryBytes: options.availableMemoryBytes, gogc }),
  }));
  const maxBytes = 2 * Math.max(availableMemoryBytes, predicted.peakHeapBytes.low);
  return {
    type: 'curve',
    title: `${hasCpu ? 'GC CPU' : 'Collections'} against peak heap`,
    hint: 'For the same work as was recorded. Click a point to choose its GOGC.',
    xUnit: 'bytes',
    yUnit: hasCpu ? 'ns' : 'count',
    series: [
      { label: 'by GOGC', points: points.filter(({ x }, index) => x <= maxBytes && x !== points[index - 1]?.x) },
      { label: 'recorded', points: [{ x: recorded.peakHeapBytes, y: recorded.gcCpuNs ?? recorded.cycles }] },
      { label: 'predicted', points: [toPoint(predicted)] },
    ],
  };
}

/** Settings that the user chose come before the recommendation. */
function describeReport(workload: Workload, report: TuningReport, { availableMemoryBytes }: TuningOptions): string {
  const settings = formatSettings(report.settings);
  const isRecommended = settings === formatSettings(report.recommended);
  const mayNotFit = report.predicted.peakHeapBytes.high > report.availableMemoryBytes;
  return [
    !isRecommended && `With ${settings}: ${describePrediction(report)}.`,
    mayNotFit &&
      `The heap may not fit in ${formatBytes(report.availableMemoryBytes)}${isRecommended ? ` with ${settings}` : ''}.`,
    describeRecommendation(buildTuningReport(workload, { availableMemoryBytes })),
  ]
    .filter(Boolean)
    .join(' ');
}

export const buildTuningPage: PageBuilder<TuningOptions> = function* (analysis, selection, options) {
  const workload = yield* getWorkload(analysis, analysis.getRange(selection));
  if (!workload) return { title: 'Tuning', sections: [{ type: 'note', text: NO_CYCLES_MESSAGE }] };
  const report = buildTuningReport(workload, options);
  const { settings } = report;
  return {
    title: 'Tuning',
    sections: [
      { type: 'note', text: describeReport(workload, report, options) },
      createControls(workload, report, options),
      { type: 'settings', text: formatSettings(settings), settings },
      createTradeOffCurve(workload, report, options),
      { type: 'table', title: 'Prediction', table: { name: 'tuning', args: options }, empty: '' },
    ],
  };
};

export const buildTuningTable: TableBuilder<TuningOptions> = function* (analysis, selection, options) {
  const { recorded, settings, predicted } = yield* predictTuning(analysis, selection, options);
  const formatLimit = (bytes: number | null, prefix = ''): string =>
    bytes === null ? 'none' : prefix + formatBytes(bytes);
  const rows = [
    ['GOGC', formatValue(recorded.gogc, 'id'), String(settings.gogc)],
    [
      'GOMEMLIMIT',
      recorded.memoryLimitBytes === null ? 'not reached' : formatLimit(recorded.memoryLimitBytes, 'about '),
      formatLimit(settings.memoryLimitBytes),
    ],
    ['Collections', formatCount(recorded.cycles), formatCount(predicted.cycles)],
    ['GC CPU', formatValue(recorded.gcCpuNs, 'ns'), formatValue(predicted.gcCpuNs, 'ns')],
    ['Peak heap', formatBytes(recorded.peakHeapBytes), formatPeakRange(predicted)],
  ];
  const hints = [
    undefined,
    'GOGC and GOMEMLIMIT are inferred from the heap goals.',
    'For the same work. docs/tuning.md gives the measured error.',
  ];
  return createListTable(
    rows,
    ['Figure', 'Recorded', 'Predicted'].map((title, column) =>
      defineField<string[]>(title.toLowerCase(), title, 'text', (row) => row[column], {
        unsortable: true,
        hint: hints[column],
      }),
    ),
  );
};
