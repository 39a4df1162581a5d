import { rename } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const SHARING_VIOLATION_CODES = ['EPERM', 'EACCES', 'EBUSY'];
const RETRY_DELAYS_MS = [10, 30, 100, 300, 1000, 3000];

/** Windows refuses to rename a file while a virus scanner, or a killed test that has not yet exited, has it open. */
export async function renameWithRetry(oldPath: string, newPath: string, platform = process.platform): Promise<void> {
  for (const delayMs of platform === 'win32' ? RETRY_DELAYS_MS : []) {
    try {
      return await rename(oldPath, newPath);
    } catch (error) {
      if (!SHARING_VIOLATION_CODES.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      await sleep(delayMs);
    }
  }
  await rename(oldPath, newPath);
}
