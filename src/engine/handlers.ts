import { getAllocations } from '../analysis/allocations/allocations';
import { buildComparisonReport, setBaseline } from '../analysis/compare/report';
import { createComparisonSnapshot } from '../analysis/compare/snapshot';
import { wrapResult } from '../analysis/coroutine';
import { getTraceInfo } from '../analysis/info';
import { createLatencyRecord } from '../analysis/latency/latency';
import { getPlugin } from '../analysis/plugin';
import { getFileCosts } from '../analysis/profiles/fileCosts';
import { buildProfile } from '../analysis/profiles/profile';
import { listProfileCategories, listProfileRecords } from '../analysis/profiles/records';
import { findView } from '../analysis/registry';
import { buildSummary } from '../analysis/summary';
import { getTablePage } from '../analysis/tables/rows';
import { formatDelimited } from '../analysis/tables/text';
import { resolveReferences } from '../analysis/timeline/identities';
import { findAdjacentItem, findItemAt, getItemDetails } from '../analysis/timeline/items';
import { getLanePage, locateLane } from '../analysis/timeline/laneList';
import { searchTimeline } from '../analysis/timeline/search';
import { buildViewport } from '../analysis/timeline/viewport';
import { listTrackRecords } from '../analysis/tracks/records';
import { RequestError } from '../api/errors';
import type { Cancellation, Handlers } from '../api/protocol';
import type { ItemRef } from '../api/references';
import type { EngineRequests } from '../api/requests';
import { ENGINE_REQUESTS } from '../api/requests';
import { parseParams } from '../api/validation';
import type { Engine } from './engine';
import { exportFile, exportProfile } from './exportFile';
import { acceptsPartialTrace, isStableItem } from './partialRequests';

/** The timeline is answered while the trace loads; everything else waits until it is ready. */
function createUnvalidatedHandlers(engine: Engine): Handlers<EngineRequests> {
  /** An item whose row would change once the rest of the file is read cannot be picked until then. */
  const hideUnstable = <Found extends { item: ItemRef }>(found: Found | null): Found | null =>
    found && engine.analysis.trace.isPartial && !isStableItem(found.item) ? null : found;
  return {
    open: ({ path, options }, token) => engine.open(path, options, token),

    overview: ({ bins }) => engine.getOverview(bins),
    lanes: ({ layout, offset, limit }, token) => engine.queryNow((it) => getLanePage(it, layout, offset, limit), token),
    viewport: ({ range, buckets, lanes }, token) =>
      engine.queryNow((it) => buildViewport(it, range, buckets, lanes), token),
    itemAt: ({ lane, timeNs, toleranceNs }, token) =>
      engine.queryNow((it) => findItemAt(it, lane, timeNs, toleranceNs), token).then(hideUnstable),
    item: ({ item, lane }) => getItemDetails(engine.analysis.trace, item, lane),
    adjacentItem: ({ lane, timeNs, backward }, token) =>
      engine.queryNow((it) => findAdjacentItem(it, lane, timeNs, backward), token).then(hideUnstable),

    locateLane: ({ layout, lane }, token) => engine.query((it) => locateLane(it, layout, lane), token),
    resolveReferences: ({ scope, pinned }, token) =>
      engine.query(({ trace }) => wrapResult(resolveReferences(trace, scope, pinned)), token),
    search: (query, token) => engine.query(({ trace }) => searchTimeline(trace, query), token),
    profile: ({ selection, query }, token) => engine.query((it) => buildProfile(it, selection, query), token),
    page: ({ selection, page: { name, args = {} } }, token) =>
      engine.query((it) => findView(it.trace, 'pages', name)(it, selection, args), token),
    rows: ({ selection, query, offset, limit }, token) =>
      engine.query((it) => getTablePage(it, selection, query, offset, limit), token),

    fileCosts: ({ selection, fileName }, token) => engine.query((it) => getFileCosts(it, selection, fileName), token),
    summary: ({ selection }, token) => engine.query((it) => buildSummary(it, selection), token),
    profileCategories: (params, token) => engine.query((it) => listProfileCategories(it, params), token),
    profileRecords: (params, token) => engine.query((it) => listProfileRecords(it, params), token),
    trackRecords: ({ selection, offset, limit }, token) =>
      engine.query((it) => listTrackRecords(it, selection, offset, limit), token),
    allocations: ({ selection, by }, token) => engine.query((it) => getAllocations(it, selection, by), token),
    tuning: ({ selection, options }, token) =>
      engine.query((it) => {
        const { predictTuning } = getPlugin(it.trace);
        if (!predictTuning)
          throw new RequestError('not-recorded', `Tuning needs a Go trace or gctrace log; got ${it.trace.title}.`);
        return predictTuning(it, selection, options);
      }, token),
    latency: ({ selection, type }, token) => engine.query((it) => createLatencyRecord(it, selection, type), token),
    comparison: (options, token) => engine.query((it) => buildComparisonReport(it, options), token),
    exportProfile: (params, token) => engine.query((it) => exportProfile(it, params), token),
    exportFile: (params, token) => exportFile(engine, params, token),
    async tableText({ selection, query, maxRows }, token) {
      const page = await engine.query((it) => getTablePage(it, selection, query, 0, maxRows), token);
      return { text: formatDelimited(page, '\t', true), rows: page.rows.length };
    },
    snapshot: ({ name }, token) => engine.query((it) => createComparisonSnapshot(it, name), token),
    compareWith: ({ baseline }, token) =>
      engine.query((analysis) => {
        setBaseline(analysis, baseline);
        return wrapResult({ phase: 'ready', info: getTraceInfo(analysis) });
      }, token),
  };
}

/** Each handler first validates its parameters against the request's schema. */
export function createHandlers(engine: Engine): Handlers<EngineRequests> {
  const handlers = createUnvalidatedHandlers(engine);
  const entries = (Object.keys(handlers) as (keyof EngineRequests)[]).map((method) => [
    method,
    async (unvalidated: unknown, token: Cancellation) => {
      const params = parseParams(ENGINE_REQUESTS[method].params, unvalidated, `"${method}"`);
      if (!acceptsPartialTrace(method, params)) await engine.waitForWholeFile();
      return handlers[method](params as never, token);
    },
  ]);
  return Object.fromEntries(entries);
}
