/** What links point at. */

import * as z from 'zod';
import { rowSchema } from './selection';

/** Opaque outside the engine, but for the names in `KnownPage`. */
export const pageRefSchema = z.object({
  name: z.string(),
  /** Validated by the schema that the page is registered with. */
  args: z.record(z.string(), z.union([z.string(), z.number()]).optional()).optional(),
});
export type PageRef = z.infer<typeof pageRefSchema>;
export type ViewArgs = NonNullable<PageRef['args']>;

export const itemRefSchema = z.object({
  kind: z.enum(['span', 'region', 'task', 'phase', 'collection', 'pause', 'log', 'sample']),
  row: rowSchema,
});
export type ItemRef = z.infer<typeof itemRefSchema>;

/** Opaque outside the engine. Only a heading's is the same in every load of the file. */
export type LaneId = string;
