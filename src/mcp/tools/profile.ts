import * as z from 'zod';
import { profileKindSchema } from '../../api/profile';
import { resolveProfileKind } from '../../client/profileKind';
import {
  convertTableRows,
  defineTool,
  getCaveats,
  heapProfileShape,
  openRecording,
  pagingShape,
  recordingSchema,
} from '../tool';

export const PROFILE_TOOL = defineTool({
  name: 'get_profile',
  title: 'Get a profile',
  description:
    "Returns where a recording's time or bytes went; by default, the time that the garbage collector took from the program. ownLines are the heaviest lines of the program's own code. Rows are heaviest first: flat is with the frame at the top of the stack, cum with it anywhere on the stack. Values are in unit.",
  inputSchema: recordingSchema.extend({
    kind: profileKindSchema.optional().describe('Default: gc, or what stands for it. The result lists availableKinds.'),
    category: z.string().optional().describe('Only this category, such as "assist wait".'),
    by: z.enum(['line', 'function', 'stack']).default('line').describe('What a row is. Stacks are leaf first.'),
    ...heapProfileShape,
    ...pagingShape,
  }),
  async run(params, access) {
    const { category, by, offset, limit } = params;
    const { info, sendRequest } = await openRecording(access, params);
    const kind = resolveProfileKind(info, params.kind);
    const selection = {};
    // Rejects a kind or category that the recording cannot have.
    await sendRequest('profileCategories', { selection, kind, category });
    const query = {
      kind,
      granularity: by === 'function' ? by : 'line',
      ...(category !== undefined && { category }),
    } as const;
    const { unit, total, count, isRecorded, categories, ownLines, note } = await sendRequest('profile', {
      selection,
      query,
    });
    const paging = { offset, limit: limit + 1 };
    const rows =
      by === 'stack'
        ? await sendRequest('profileRecords', { selection, kind, category, ...paging })
        : convertTableRows(
            await sendRequest('rows', { selection, query: { table: { name: 'profile', args: query } }, ...paging }),
          ).map(({ function: frame, location, ...values }) => ({
            frame: typeof frame === 'string' ? { function: frame, location: null } : frame,
            ...values,
          }));
    return {
      fields: {
        ...getCaveats(info),
        kind,
        availableKinds: info.profileKinds,
        unit,
        total: isRecorded ? total : null,
        count: isRecorded ? count : null,
        note,
        categories: categories.map(({ name, value, count }) => ({ name, value, count })),
        // Later pages spend their size on rows.
        ownLines: offset === 0 ? ownLines : undefined,
      },
      list: { name: 'rows', rows, offset, limit },
    };
  },
});
