import * as z from 'zod';
import { basisSchema, comparisonOptionsSchema } from '../../api/comparison';
import { ToolError } from '../errors';
import { createOpenOptions, defineTool, paginateRows, pagingShape, pathSchema, recordingSchema } from '../tool';

const { beforeOps, afterOps, threshold, metricIds } = comparisonOptionsSchema.shape;

export const COMPARE_TOOL = defineTool({
  name: 'compare_recordings',
  title: 'Compare two recordings',
  description:
    'Shows whether a change helped. Returns a verdict, and each metric per unit of work, assessed as better, worse or within noise. Each side is a recording or a directory of repeated runs; 4 or more runs a side can separate small changes from noise.',
  inputSchema: recordingSchema.extend({
    path: pathSchema.describe('The recording, or directory of runs, from after the change.'),
    baselinePath: pathSchema.describe('The one from before the change.'),
    per: basisSchema
      .exclude(['file'])
      .optional()
      .describe('What totals are divided by. Default: the first that both have.'),
    beforeOps: beforeOps.describe('The operations in each baseline run, for a benchmark without its output (--ops).'),
    afterOps: afterOps.describe('The operations in each run of path.'),
    threshold: threshold.describe(
      'Lists as regressions the gated metrics that got worse by more than this: 0.1 is 10%.',
    ),
    metricIds: metricIds.describe('The gated metrics. Default for Go: allocation and cycles.'),
    list: z.enum(['metrics', 'functions']).default('metrics').describe('The rows to return.'),
    ...pagingShape,
  }),
  async run(params, access) {
    if (params.metricIds && params.threshold === undefined)
      throw new ToolError('invalid-params', 'metricIds needs a threshold.');
    const { recording, problems } = await access.openComparison(
      params.baselinePath,
      params.path,
      createOpenOptions(params),
    );
    const { metrics, functions, regressions, ...report } = await recording.sendRequest(
      'comparison',
      comparisonOptionsSchema.parse(params),
    );
    const rows = params.list === 'metrics' ? metrics : functions;
    return {
      fields: { problems, ...report, regressions: regressions.map(({ label }) => label), rowCount: rows.length },
      list: paginateRows(params.list, rows, params),
    };
  },
});
