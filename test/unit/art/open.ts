import { buildSummary } from '../../../src/analysis/summary';
import { Engine } from '../../../src/engine/engine';
import { createHandlers } from '../../../src/engine/handlers';
import { formatValue } from '../../../src/text/units';
import { readFixture, withFile } from '../formats/load';

export const text = (name) => readFixture(`art/${name}`).toString();

/** Opens the bytes as the editor does, and throws a rejection's message. */
export async function open(bytes, options = {}) {
  const engine = new Engine(() => {});
  const state = await withFile(bytes, (path) => engine.open(path, options));
  if (state.phase !== 'ready')
    throw Object.assign(new Error(state.rejection?.message ?? state.message), state.rejection);
  const sendRequest = (method, params) =>
    createHandlers(engine)[method]({ selection: {}, ...params }, { isCancellationRequested: false });
  return {
    sendRequest,
    info: state.info,
    trace: engine.analysis.trace,
    summary: await engine.query((analysis) => buildSummary(analysis, {})),
    async table(name) {
      const { columns, rows } = await sendRequest('rows', {
        query: { table: { name, args: {} } },
        offset: 0,
        limit: 50,
      });
      return rows.map(({ cells }) => cells.map(({ value }, at) => formatValue(value, columns[at].unit)).join(' | '));
    },
  };
}

export const listHeadlines = ({ summary }) => summary.findings.map(({ headline }) => headline);
