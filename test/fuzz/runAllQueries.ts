import { Engine } from '../../src/engine/engine';
import { createHandlers } from '../../src/engine/handlers';

const token = { isCancellationRequested: false };
const layout = { by: 'proc', filter: '', toggled: [], pinned: [], hideTracer: false };
const MAX_PAGES = 12;

function assertNoNaN(reply) {
  JSON.stringify(reply, (key, value) => {
    if (key === 'value' && Number.isNaN(value)) throw new Error('Expected a number or null in `value`, got NaN.');
    return ArrayBuffer.isView(value) ? undefined : value;
  });
  return reply;
}

/** Opens a file and asks for what every view shows. Throws unless that ends in a result or a rejection. */
export async function runAllQueries(path, options = {}) {
  const engine = createHandlers(new Engine(() => {}));
  const sendRequest = async (method, params) => assertNoNaN(await engine[method](params, token));
  const state = await sendRequest('open', { path, options });
  if (state.phase === 'rejected') return state;
  if (state.phase !== 'ready') throw new Error(state.message);

  const { info } = state;
  const selection = {};
  await sendRequest('overview', { bins: 100 });
  for (const by of ['proc', 'thread']) {
    const { fixed, rows } = await sendRequest('lanes', { layout: { ...layout, by }, offset: 0, limit: 12 });
    const lanes = [...fixed, ...rows].map(({ id }) => id);
    await sendRequest('viewport', { range: info.range, buckets: 200, lanes });
    for (const lane of lanes) await sendRequest('adjacentItem', { lane, timeNs: info.range.fromNs, backward: false });
  }
  for (const kind of info.profileKinds)
    await sendRequest('profile', { selection, query: { kind, granularity: 'line' } });
  const pages = info.tabs.map(({ page }) => page);
  // A window's second load may find the corruption that its first skipped, and then refuses the other pages.
  if (options.window) pages.splice(0, pages.length, { name: 'findings' }, { name: 'gc' });
  for (let index = 0; index < Math.min(pages.length, MAX_PAGES); index++) {
    for (const section of (await sendRequest('page', { selection, page: pages[index] })).sections) {
      if (section.type !== 'table') continue;
      const { rows } = await sendRequest('rows', { selection, query: { table: section.table }, offset: 0, limit: 5 });
      if (rows[0]?.link?.to === 'page') pages.push(rows[0].link.page);
    }
  }
  return state;
}
