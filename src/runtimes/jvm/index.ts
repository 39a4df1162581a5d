import { applyRules } from '../../analysis/findings/findings';
import { rowArgsSchema, withArgs } from '../../analysis/page';
import type { RuntimePlugin } from '../../analysis/plugin';
import { ColorCategory } from '../../api/colorCategory';
import { isRecorderThreadName } from '../../model/recorderThreads';
import { JAVA_TRAITS } from '../java';
import { JVM_RULES } from './findings';
import { buildPausePage, buildPauseStepsTable, buildWorkerPhasesTable, createPauseLinks } from './pausePage';
import { summarizeJvm } from './summary';
import {
  buildPauseStatsTable,
  buildPhaseStatsTable,
  buildWorkerStatsPage,
  getWorkerStatsTabTitle,
} from './workerStatsPage';
import { buildPhaseTotalsTable, buildWorkerLoadTable, buildWorkersPage, getWorkersTabTitle } from './workersPage';

export const JVM_PLUGIN: RuntimePlugin = {
  ...JAVA_TRAITS,
  categoryNames: {
    ...JAVA_TRAITS.categoryNames,
    [ColorCategory.AssistWait]: 'allocation stall',
    [ColorCategory.HeapLimit]: 'committed heap',
  },
  isRecorder: isRecorderThreadName,
  listProfileKinds: ({ isGcLog, capabilities }) =>
    isGcLog ? (capabilities.gcWaits === 'absent' ? [] : ['gc']) : ['gc', 'block', 'net', 'cpu', 'forced', 'alloc'],
  views: {
    tabs: [
      { name: 'workers', order: 30, getTitle: getWorkersTabTitle },
      { name: 'workerStats', order: 30, getTitle: getWorkerStatsTabTitle },
    ],
    pages: {
      workers: buildWorkersPage,
      workerStats: buildWorkerStatsPage,
      pause: withArgs(rowArgsSchema, buildPausePage),
    },
    tables: {
      balances: buildWorkerLoadTable,
      phaseTotals: buildPhaseTotalsTable,
      pauseStats: buildPauseStatsTable,
      phaseStats: withArgs(rowArgsSchema.partial(), buildPhaseStatsTable),
      workerPhases: withArgs(rowArgsSchema, buildWorkerPhasesTable),
      pauseSteps: withArgs(rowArgsSchema, buildPauseStepsTable),
    },
  },
  createPauseLinks,
  advice: {
    longPauses:
      'See which phase takes the time. A larger heap makes pauses rarer, and a concurrent collector such as ZGC makes them shorter.',
    missingGcEvents: 'Record with the GC events on: -XX:StartFlightRecording:filename=recording.jfr,settings=profile',
  },
  longPauseNs: 100e6,
  getFindings: (context) => applyRules(context, JVM_RULES),
  *summarize(analysis, selection) {
    return { jvm: yield* summarizeJvm(analysis, selection) };
  },
  // Most collectors cost pauses and record no stalls.
  getDefaultGate: (metrics) =>
    metrics.some(({ id }) => id === 'gc-time') ? ['gc-time', 'pause-time'] : ['pause-time'],
};
