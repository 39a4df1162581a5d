/** What the tools share: their declaration, common parameters, and conversions of the engine's results. */
import { resolve } from 'node:path';
import * as z from 'zod';
import type { OpenOptions, TraceInfo } from '../api/info';
import type { TablePage } from '../api/page';
import { ToolError } from './errors';
import type { Recording, RecordingAccess } from './recordingCache';
import type { ToolOutput } from './result';

export interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  inputSchema: Schema;
  run(params: z.output<Schema>, access: RecordingAccess): Promise<ToolOutput>;
}

export function defineTool<Schema extends z.ZodObject>(tool: Tool<Schema>): Tool {
  return tool;
}

export const pathSchema = z.string().min(1);

/** Strict, so that a misspelled parameter fails instead of being ignored. */
export const recordingSchema = z.strictObject({
  path: pathSchema.describe("The recording: absolute, or relative to the server's working directory."),
  fromNs: z.number().nonnegative().optional().describe('Read only from this time, in ns from the start.'),
  toNs: z.number().positive().optional().describe('Read only up to this time.'),
  part: z.int().positive().optional().describe("Which of the file's recordings or processes, from 1."),
  entry: z.string().optional().describe('Which file of a zip archive, or which JFR repository of a directory.'),
});

export const heapProfileShape = {
  heapProfilePath: pathSchema.optional().describe("A Go trace's heap profile. Default: NAME.heap.pprof beside it."),
  heapBasePath: pathSchema
    .optional()
    .describe('An earlier pprof file, to subtract from the heap profile or from path.'),
};

export const pagingShape = {
  limit: z.int().min(1).max(200).default(20).describe('The most rows to return. Fewer come if they exceed 20 KB.'),
  offset: z.int().nonnegative().default(0).describe('The index of the first row: page.nextOffset of the last call.'),
};

type RecordingParams = z.infer<typeof recordingSchema> & { heapProfilePath?: string; heapBasePath?: string };

export interface Paging {
  offset: number;
  limit: number;
}

export function createOpenOptions(params: RecordingParams): OpenOptions {
  const { fromNs = 0, toNs = Number.MAX_SAFE_INTEGER, part, entry, heapProfilePath, heapBasePath } = params;
  if (toNs <= fromNs) throw new ToolError('invalid-params', `Expected toNs above fromNs (${fromNs}), got ${toNs}.`);
  const companions = {
    ...(heapProfilePath !== undefined && { heapProfile: resolve(heapProfilePath) }),
    ...(heapBasePath !== undefined && { heapBaseProfile: resolve(heapBasePath) }),
  };
  return {
    window: fromNs > 0 || params.toNs !== undefined ? { fromNs, toNs } : undefined,
    part: part && part - 1,
    entry,
    companions,
    requireProfiles: Object.keys(companions).length > 0,
  };
}

export function openRecording(access: RecordingAccess, params: RecordingParams): Promise<Recording> {
  return access.openRecording(params.path, createOpenOptions(params));
}

/** What qualifies every figure: data that was lost, and which of several recordings was read. */
export function getCaveats({ warnings, recordingTitles, part }: TraceInfo): object {
  return {
    ...(warnings.length > 0 && { problems: warnings }),
    ...(recordingTitles.length > 1 && { part: part + 1, partCount: recordingTitles.length }),
  };
}

export function paginateRows(name: string, allRows: unknown[], { offset, limit }: Paging): ToolOutput['list'] {
  return { name, rows: allRows.slice(offset, offset + limit + 1), offset, limit };
}

/** An object for each row, keyed by column id. A cell that links to source becomes its frame. */
export function convertTableRows({ columns, rows }: TablePage): Record<string, unknown>[] {
  return rows.map(({ cells }) =>
    Object.fromEntries(
      cells.map(({ value, link }, index) => [columns[index].id, link?.to === 'source' ? link.frame : value]),
    ),
  );
}
