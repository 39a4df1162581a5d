import { STABLE_METRIC_IDS } from '../../analysis/compare/comparison';
import { applyRules } from '../../analysis/findings/findings';
import { withArgs } from '../../analysis/page';
import type { RuntimePlugin } from '../../analysis/plugin';
import { ColorCategory } from '../../api/colorCategory';
import { tuningOptionsSchema } from '../../api/tuning';
import { GO_RULES } from './findings';
import { classifyGoFrame, isTracerFunction } from './frames';
import { summarizeGo } from './summary';
import { findTestRuns } from './testRuns';
import { buildTuningPage, buildTuningTable, getTuningTabTitle } from './tuning/page';
import { predictTuning } from './tuning/recommendation';

const TRACE_PROFILE_KINDS = ['gc', 'block', 'net', 'syscall', 'sched', 'cpu'] as const;

export const GO_PLUGIN: RuntimePlugin = {
  terms: { track: 'goroutine', groupKey: 'Start function', heapLimit: 'goal', lostTime: 'Lost to GC' },
  hasNamedTracks: false,
  categoryNames: { [ColorCategory.AssistWait]: 'assist wait', [ColorCategory.HeapLimit]: 'heap goal' },
  classifyFrame: classifyGoFrame,
  isRuntimeInternal: (name) => /^(runtime|sync|internal)[./]/.test(name),
  isRecorder: isTracerFunction,
  lockFunction: /^(internal\/)?sync\.\(\*(RW)?Mutex\)\.R?[lL]ock/,
  initializationFunction: /^sync\.\(\*Once\)\.doSlow$/,
  listProfileKinds: ({ pprof, isProfileOnly, isGcLog }) => [
    ...(isProfileOnly || isGcLog ? [] : TRACE_PROFILE_KINDS),
    ...(pprof?.profiles.keys() ?? []),
  ],
  views: {
    tabs: [{ name: 'tuning', order: 35, getTitle: getTuningTabTitle }],
    pages: { tuning: withArgs(tuningOptionsSchema, buildTuningPage) },
    tables: { tuning: withArgs(tuningOptionsSchema, buildTuningTable) },
  },
  predictTuning,
  advice: {
    missingTasks:
      'Requests of net/http and gRPC servers are inferred. Mark other work with trace.NewTask or trace.WithRegion, and record again.',
    longPauses:
      "Go's pauses are short unless a thread is slow to stop. Check that GOMAXPROCS is not above the container's CPU limit, and that the machine is not overloaded or swapping.",
  },
  longPauseNs: 10e6,
  getFindings: (context) => applyRules(context, GO_RULES),
  *summarize(analysis, selection) {
    return analysis.trace.isGcLog ? {} : { go: yield* summarizeGo(analysis, selection) };
  },
  findTestRuns,
  getDefaultGate: () => STABLE_METRIC_IDS,
};
