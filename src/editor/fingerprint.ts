import { createHash } from 'node:crypto';
import { open, stat } from 'node:fs/promises';

const SAMPLE_BYTES = 2 ** 16;

/**
 * Identifies a recording by its size and its first and last bytes, which hold timestamps. Unlike the modification
 * time, that survives a copy or a checkout. Undefined if `path` is not a readable regular file.
 */
export async function readFingerprint(path: string): Promise<string | undefined> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) return undefined;
    const hash = createHash('sha256').update(`${stats.size}\n`);
    const file = await open(path);
    try {
      for (const position of [0, Math.max(0, stats.size - SAMPLE_BYTES)]) {
        const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(SAMPLE_BYTES), position });
        hash.update(buffer.subarray(0, bytesRead));
      }
    } finally {
      await file.close();
    }
    return hash.digest('hex').slice(0, 32);
  } catch {
    return undefined;
  }
}
