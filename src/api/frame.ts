import * as z from 'zod';

/** A position in the source, as recorded. */
const frameSchema = z.object({
  function: z.string(),
  /**
   * Go: the path at build time. JVM and Android: the package's directories and the likely file name, `a/b/Outer.java`.
   */
  file: z.string(),
  /** One-based; 0 when unknown. */
  line: z.number(),
});
export type Frame = z.infer<typeof frameSchema>;

/** Views lead with the first `own` frame and fold `runtime` ones, which include the standard library. */
export const classifiedFrameSchema = frameSchema.extend({ origin: z.enum(['own', 'library', 'runtime']) });
export type ClassifiedFrame = z.infer<typeof classifiedFrameSchema>;
export type FrameOrigin = ClassifiedFrame['origin'];
