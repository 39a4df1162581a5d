/**
 * Every request that the engine answers, with its parameter schema and its result type. The webview, the editor and the
 * CLI all use these. A reply is bounded by pixels or rows, and any request can be cancelled.
 */

import * as z from 'zod';
import { type Allocations, allocationGroupingSchema } from './allocations';
import { baselineSchema, type ComparisonReport, type ComparisonSnapshot, comparisonOptionsSchema } from './comparison';
import { type LoadState, openOptionsSchema } from './info';
import { type Page, type TablePage, tableQuerySchema } from './page';
import { type FileCosts, type Profile, profileKindSchema, profileQuerySchema } from './profile';
import { type LatencyRecord, type ProfileRecord, type TrackRecord, typeRefSchema } from './records';
import { itemRefSchema, pageRefSchema } from './references';
import { rowSchema, scopeSchema, selectionSchema as selection, timeRangeSchema } from './selection';
import type { Summary } from './summary';
import type { ResolvedReferences } from './timeline';
import {
  type ItemDetails,
  type ItemLocation,
  type LaneLayout,
  type LanePage,
  laneLayoutSchema,
  type OverviewData,
  type Viewport,
} from './timeline';
import type { TuningReport } from './tuning';
import { tuningOptionsSchema } from './tuning';

interface RequestDefinition<Params extends z.ZodType, Result> {
  params: Params;
  /** Carries the type only. */
  result?: Result;
}

function defineRequest<Result>(): <Shape extends z.ZodRawShape>(
  shape: Shape,
) => RequestDefinition<z.ZodObject<Shape>, Result> {
  return (shape) => ({ params: z.object(shape) });
}

const lane = z.string();
const paging = { offset: rowSchema, limit: rowSchema };
const profileFilter = { kind: profileKindSchema, category: z.string().optional() };
const profileExportSchema = z.object({ format: z.enum(['pprof', 'folded']), ...profileFilter });
const exportSubjectSchema = z.discriminatedUnion('format', [
  profileExportSchema,
  z.object({ format: z.literal('csv'), query: tableQuerySchema }),
]);
export type ExportSubject = z.infer<typeof exportSubjectSchema>;

/** The requests that the editor forwards from the webview. */
const QUERIES = {
  overview: defineRequest<OverviewData>()({ bins: z.number() }),
  lanes: defineRequest<LanePage>()({ layout: laneLayoutSchema, ...paging }),
  /** The lane's row, and the layout with the changes that make it visible. */
  locateLane: defineRequest<{ layout: LaneLayout; row: number } | null>()({ layout: laneLayoutSchema, lane }),
  resolveReferences: defineRequest<ResolvedReferences>()({
    scope: scopeSchema.optional(),
    pinned: z.array(z.string()),
  }),
  viewport: defineRequest<Viewport>()({ range: timeRangeSchema, buckets: z.number(), lanes: z.array(lane) }),
  /** The item under the pointer, or the nearest within `toleranceNs`. */
  itemAt: defineRequest<ItemDetails | null>()({ lane, timeNs: z.number(), toleranceNs: z.number() }),
  item: defineRequest<ItemDetails>()({ item: itemRefSchema, lane: lane.optional() }),
  /** The lane's first item that starts after `timeNs`, or with `backward` its last before. */
  adjacentItem: defineRequest<ItemDetails | null>()({ lane, timeNs: z.number(), backward: z.boolean() }),
  /** Finds functions, tracks, regions, tasks and log text. Starts at `after`, else at `fromNs`, and wraps around. */
  search: defineRequest<ItemLocation | null>()({
    text: z.string(),
    fromNs: z.number(),
    after: itemRefSchema.optional(),
    backward: z.boolean(),
  }),
  profile: defineRequest<Profile>()({ selection, query: profileQuerySchema }),
  page: defineRequest<Page>()({ selection, page: pageRefSchema }),
  rows: defineRequest<TablePage>()({ selection, query: tableQuerySchema, ...paging }),
};

/** The requests that the webview may not send: they name files, or return unformatted records. */
const COMMANDS = {
  /** Send it once. `loadState` notifications report progress until it returns. */
  open: defineRequest<LoadState>()({ path: z.string(), options: openOptionsSchema }),
  /** The profile's categories in the selection. Fails if `category` is not one that the profile can have. */
  profileCategories: defineRequest<{ names: string[]; note?: string }>()({ selection, ...profileFilter }),
  summary: defineRequest<Summary>()({ selection }),
  /** In descending order of value. */
  profileRecords: defineRequest<ProfileRecord[]>()({ selection, ...profileFilter, ...paging }),
  trackRecords: defineRequest<TrackRecord[]>()({ selection, ...paging }),
  allocations: defineRequest<Allocations>()({ selection, by: allocationGroupingSchema }),
  tuning: defineRequest<TuningReport>()({ selection, options: tuningOptionsSchema }),
  latency: defineRequest<LatencyRecord>()({ selection, type: typeRefSchema }),
  /** Costs in every recorded file named `fileName`, in any directory. */
  fileCosts: defineRequest<FileCosts>()({ selection, fileName: z.string() }),
  exportProfile: defineRequest<string | Uint8Array>()({ selection, subject: profileExportSchema }),
  exportFile: defineRequest<null>()({ selection, subject: exportSubjectSchema, path: z.string() }),
  /** Tab-separated, with a header row, for the clipboard. */
  tableText: defineRequest<{ text: string; rows: number }>()({
    selection,
    query: tableQuerySchema,
    maxRows: rowSchema,
  }),
  /** Reduces this recording to what another engine needs to compare with it. `name` labels it. */
  snapshot: defineRequest<ComparisonSnapshot>()({ name: z.string() }),
  /** Sets the baseline and adds the Compare tab; `null` removes both. Returns the new state. */
  compareWith: defineRequest<LoadState>()({ baseline: baselineSchema.nullable() }),
  /** Compares this recording with the baseline. */
  comparison: defineRequest<ComparisonReport>()(comparisonOptionsSchema.shape),
};

export const ENGINE_REQUESTS = { ...QUERIES, ...COMMANDS };

type Signatures<Definitions> = {
  [Method in keyof Definitions]: Definitions[Method] extends RequestDefinition<infer Params, infer Result>
    ? (params: z.infer<Params>) => Result
    : never;
};

export type EngineQueries = Signatures<typeof QUERIES>;
export type EngineRequests = Signatures<typeof ENGINE_REQUESTS>;
