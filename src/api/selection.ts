import * as z from 'zod';

/** Nanoseconds from the start of the recording. */
export const timeRangeSchema = z.object({ fromNs: z.number(), toNs: z.number() });
export type TimeRange = z.infer<typeof timeRangeSchema>;

export const rowSchema = z.int().nonnegative();

/** Identifies a track, task or region in any load of a file. `id` is the runtime's id of the track, or of the owner. */
const rowIdentitySchema = z.object({ id: z.number().optional(), name: z.string(), startNs: z.number() });
export type RowIdentity = z.infer<typeof rowIdentitySchema>;

/** The tracks or intervals whose time counts. `row` is valid in one load only, so `identity` overrides it. */
export const scopeSchema = z.discriminatedUnion('kind', [
  z.object({ title: z.string(), kind: z.enum(['group', 'taskType', 'regionType']), name: z.string() }),
  z.object({
    title: z.string(),
    kind: z.enum(['track', 'task', 'region']),
    row: rowSchema,
    identity: rowIdentitySchema.optional(),
  }),
]);
export type Scope = z.infer<typeof scopeSchema>;

/** The one selection that profiles, tables, findings and source hints follow. */
export const selectionSchema = z.object({
  /** Defaults to the loaded range. */
  range: timeRangeSchema.optional(),
  /** Defaults to every track. */
  scope: scopeSchema.optional(),
  /** Excludes the tracks that write the recording. The editor sets it by default; the CLI's JSON never does. */
  hideTracer: z.boolean().optional(),
});
export type Selection = z.infer<typeof selectionSchema>;
