import { allocationGroupingSchema } from '../../api/allocations';
import { ToolError } from '../errors';
import {
  defineTool,
  getCaveats,
  heapProfileShape,
  openRecording,
  paginateRows,
  pagingShape,
  recordingSchema,
} from '../tool';

export const ALLOCATIONS_TOOL = defineTool({
  name: 'get_allocations',
  title: 'Get allocations',
  description:
    'Returns who allocated, largest first, with the garbage collection time that each caused (causedNs) and paid (paidNs). The code that stalls is often not the code that allocates.',
  inputSchema: recordingSchema.extend({
    by: allocationGroupingSchema
      .optional()
      .describe(
        'What to sum by. A group is the goroutines of one start function, or the threads of one name. task and region are for Go, class for a JVM. Default: line if recorded, which for a Go trace needs a heap profile, else group.',
      ),
    ...heapProfileShape,
    ...pagingShape,
  }),
  async run(params, access) {
    const { info, sendRequest } = await openRecording(access, params);
    const groupings = params.by ? [params.by] : (['line', 'group'] as const);
    for (const by of groupings) {
      const { totalBytes, rows } = await sendRequest('allocations', { selection: {}, by });
      if (totalBytes === null) continue;
      return {
        fields: { ...getCaveats(info), by, totalBytes, rowCount: rows.length },
        list: paginateRows('rows', rows, params),
      };
    }
    const advice = params.by === 'line' && info.hasAllTrackStates ? ' Pass heapProfilePath, or use by: "group".' : '';
    throw new ToolError(
      'not-recorded',
      `${params.path} does not record allocation by ${groupings.join(' or ')}.${advice}`,
    );
  },
});
