import type * as z from 'zod';
import { RequestError } from './errors';

/** Throws a RequestError that names each invalid parameter of `subject`. */
export function parseParams<Schema extends z.ZodType>(
  schema: Schema,
  params: unknown,
  subject: string,
): z.output<Schema> {
  const result = schema.safeParse(params);
  if (result.success) return result.data;
  const issues = result.error.issues.map(({ path, message }) => `${path.join('.') || 'params'}: ${message}`);
  throw new RequestError('invalid-params', `Invalid parameters for ${subject}. ${issues.join('; ')}.`);
}
