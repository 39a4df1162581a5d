import type { Summary } from '../../api/summary';
import {
  defineTool,
  getCaveats,
  heapProfileShape,
  openRecording,
  paginateRows,
  pagingShape,
  recordingSchema,
} from '../tool';

/** Omits the per-phase and histogram tables, whose size the recording controls. */
function omitDetailTables({ jvm, art, ...summary }: Omit<Summary, 'findings'>): object {
  const dumps = art?.dumps.map(({ counters, histograms, histogramRanges, collectors, ...dump }) => ({
    ...dump,
    collectors: collectors.map(({ phaseNs, ...collector }) => collector),
  }));
  return { ...summary, jvm: jvm && { ...jvm, parallelPhases: undefined }, art: art && { ...art, dumps } };
}

export const SUMMARY_TOOL = defineTool({
  name: 'get_summary',
  title: 'Summarize a recording',
  description:
    'Call this first. Reads a Go trace, gctrace log or pprof profile, a JFR file or JVM GC log, or an Android dump or log. Returns its garbage collection figures and its findings, most important first, each with its evidence, source line and fix.',
  inputSchema: recordingSchema.extend({ ...heapProfileShape, ...pagingShape }),
  async run(params, access) {
    const { info, sendRequest } = await openRecording(access, params);
    const { findings, ...summary } = await sendRequest('summary', { selection: {} });
    return {
      fields: { ...getCaveats(info), ...omitDetailTables(summary), findingCount: findings.length },
      list: paginateRows('findings', findings, params),
    };
  },
});
