import * as z from 'zod';
import { type TypeRef, typeRefSchema } from '../../api/records';
import { ToolError } from '../errors';
import type { Recording } from '../recordingCache';
import {
  convertTableRows,
  defineTool,
  getCaveats,
  openRecording,
  paginateRows,
  pagingShape,
  recordingSchema,
} from '../tool';

const MAX_PARTS = 32;

/** The types that the "Why slow?" tab offers, its default first, and then `type` if it is not among them. */
async function listTypes({ sendRequest }: Recording, type: TypeRef | undefined): Promise<TypeRef[]> {
  const { sections } = await sendRequest('page', { selection: {}, page: { name: 'latency', args: type } });
  return sections
    .flatMap((section) => (section.type === 'choice' ? section.options : []))
    .flatMap(({ link }) => (link.to === 'page' ? [typeRefSchema.parse(link.page.args)] : []));
}

function parseType({ kind, name }: Partial<TypeRef>): TypeRef | undefined {
  if (kind === 'request') return { kind, name: '' };
  if (name !== undefined) return { kind: kind ?? 'taskType', name };
  if (kind !== undefined)
    throw new ToolError('invalid-params', `kind "${kind}" needs a name. Omit both to list the types.`);
  return undefined;
}

export const LATENCY_TOOL = defineTool({
  name: 'get_latency',
  title: 'Explain tail latency',
  description:
    'For a Go execution trace: returns the percentiles of a task, region, goroutine or server request, and where the slowest 1% spent their time beside the median. parts has the mean ns of one instance, and its main line. indirectGcLines are where the collector delayed the goroutines that the slowest waited for. Without kind and name, it explains the first of availableTypes.',
  inputSchema: recordingSchema.extend({
    kind: typeRefSchema.shape.kind
      .optional()
      .describe(
        'group is the goroutines of one start function; request is all net/http and gRPC requests. Default: taskType.',
      ),
    name: z.string().optional().describe('The task type, region type or start function.'),
    ...pagingShape,
  }),
  async run(params, access) {
    const requestedType = parseType(params);
    const recording = await openRecording(access, params);
    const { info, sendRequest } = recording;
    if (!info.hasAllTrackStates)
      throw new ToolError('not-recorded', `Latency needs a Go execution trace, and ${params.path} is not one.`);
    const availableTypes = await listTypes(recording, requestedType);
    const type = requestedType ?? availableTypes.at(0);
    if (!type)
      throw new ToolError(
        'not-found',
        'The trace has no task, region or repeated goroutine. Mark requests with trace.NewTask.',
      );
    const { slowest, median, ...durations } = await sendRequest('latency', { selection: {}, type });
    const table = { name: 'latencyParts', args: type };
    const parts = await sendRequest('rows', { selection: {}, query: { table }, offset: 0, limit: MAX_PARTS });
    return {
      fields: {
        ...getCaveats(info),
        type,
        availableTypes,
        ...durations,
        slowest: { count: slowest.count, totalNs: slowest.totalNs, indirectGcNs: slowest.indirectGcNs },
        parts: convertTableRows(parts).map(({ part, slowest, median, share, line }) => ({
          name: part,
          slowestNs: slowest,
          medianNs: median,
          share,
          frame: typeof line === 'object' ? line : null,
        })),
      },
      list: paginateRows('indirectGcLines', slowest.indirectGcLines, params),
    };
  },
});
