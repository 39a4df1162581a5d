import { tuningOptionsSchema } from '../../api/tuning';
import { defineTool, getCaveats, openRecording, recordingSchema } from '../tool';

const { gogc, memoryLimitBytes, availableMemoryBytes } = tuningOptionsSchema.shape;

export const TUNING_TOOL = defineTool({
  name: 'predict_tuning',
  title: 'Predict GOGC and GOMEMLIMIT',
  description:
    'For a Go trace or gctrace log: predicts the collections, GC CPU time and peak heap of the same work under other settings, and recommends a GOGC and GOMEMLIMIT. Without gogc and memoryLimitBytes, it predicts for the recommendation. If obstacle is not null, no setting will help, and it says why.',
  inputSchema: recordingSchema.extend({
    gogc: gogc.describe('GOGC: a percentage, or "off".'),
    memoryLimitBytes: memoryLimitBytes.describe('GOMEMLIMIT.'),
    availableMemoryBytes: availableMemoryBytes.describe(
      "What the process may use, such as its container's limit. Default: about four times its peak heap.",
    ),
  }),
  async run(params, access) {
    const { info, sendRequest } = await openRecording(access, params);
    const report = await sendRequest('tuning', { selection: {}, options: tuningOptionsSchema.parse(params) });
    return { fields: { ...getCaveats(info), ...report } };
  },
});
