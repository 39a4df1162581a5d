import * as z from 'zod';

/**
 * `time` is a timestamp, in nanoseconds from the start. `share` is 0 to 1. `id` is a number shown without separators.
 */
export const unitSchema = z.enum(['ns', 'time', 'bytes', 'bytesPerSec', 'count', 'share', 'ratio', 'id', 'text']);
export type Unit = z.infer<typeof unitSchema>;

/** `null` is a figure that the file lacks. */
export type Value = number | string | null;
