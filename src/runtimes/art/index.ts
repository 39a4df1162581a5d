import { wrapResult } from '../../analysis/coroutine';
import type { RuntimePlugin } from '../../analysis/plugin';
import type { Section } from '../../api/page';
import type { Trace } from '../../model/trace';
import { JAVA_TRAITS } from '../java';
import { ALLOCATION_ADVICE, FRAME_NS } from './advice';
import { buildCausesTable, buildProcessesTable, createGcSections } from './collections';
import { getArtFindings } from './findings';
import { listArtMetrics } from './metrics';
import { summarizeArt } from './summary';
import { buildThroughputPage, createDumpStatistics, getThroughputTabTitle } from './throughputPage';
import {
  buildAllDumpsTable,
  buildCollectorPausesTable,
  buildCollectorPhasesTable,
  buildThroughputTable,
} from './throughputTables';

function createSummarySections({ art }: Trace): Section[] {
  const dump = art?.dump;
  if (!dump?.hasGcData) return [];
  const throughput: Section[] =
    dump.collectors.length > 0 ? [{ type: 'table', table: { name: 'throughput' }, empty: '' }] : [];
  return [{ type: 'statistics', statistics: createDumpStatistics(dump) }, ...throughput];
}

export const ART_PLUGIN: RuntimePlugin = {
  ...JAVA_TRAITS,
  terms: { ...JAVA_TRAITS.terms, heapLimit: 'goal', lostTime: 'Waited for GC' },
  hasUnmeasuredGcThreads: true,
  isRecorder: () => false,
  // A dump has no durations, so its threads are counted.
  listProfileKinds: ({ art }) => (art?.dump ? ['waiting'] : ['gc']),
  views: {
    tabs: [{ name: 'throughput', order: 0, getTitle: getThroughputTabTitle }],
    pages: { throughput: buildThroughputPage },
    tables: {
      causes: buildCausesTable,
      processes: buildProcessesTable,
      throughput: buildThroughputTable,
      collectorPhases: buildCollectorPhasesTable,
      collectorPauses: buildCollectorPausesTable,
      allDumps: buildAllDumpsTable,
    },
  },
  createGcSections,
  createSummarySections,
  advice: { longPauses: ALLOCATION_ADVICE },
  longPauseNs: FRAME_NS,
  getFindings: getArtFindings,
  summarize: (analysis, selection, gc) => {
    const { art } = analysis.trace;
    return wrapResult(art ? summarizeArt(art, gc, analysis.getRange(selection)) : {});
  },
  // The trace holds one process of a file that may have several, so the shared metrics must not stand for the file.
  listMetrics: listArtMetrics,
  getDefaultGate: () => ['gc-time'],
};
