/**
 * The text of each source file when a trace was first matched to it. A frame's line number refers to that text, so it
 * is kept on disk for as long as the trace exists: one directory for each fingerprint, one file for each source path.
 */
import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readFingerprint } from '../../editor/fingerprint';
import { readText } from '../lookup/files';
import { getPathKey } from '../lookup/paths';

const MAX_STORE_BYTES = 64 * 2 ** 20;
/** Holds the trace's last known path. Its modification time is the directory's last use. */
const TRACE_PATH_FILE = 'trace-path';

export interface TraceFileIdentity {
  path: string;
  fingerprint: string;
}

export class SnapshotStore {
  constructor(
    private readonly rootDirectory: string,
    private readonly maxBytes = MAX_STORE_BYTES,
  ) {}

  async read(trace: TraceFileIdentity, sourcePath: string): Promise<string | undefined> {
    const text = await readText(this.getSnapshotPath(trace, sourcePath));
    if (text !== undefined) await this.recordUse(trace);
    return text;
  }

  async write(trace: TraceFileIdentity, sourcePath: string, text: string): Promise<void> {
    await this.recordUse(trace);
    if (Buffer.byteLength(text) > (await this.evict(trace, Buffer.byteLength(text)))) return;
    // Another window may read the snapshot at any time, so it must never be partial.
    const snapshotPath = this.getSnapshotPath(trace, sourcePath);
    const temporaryPath = `${snapshotPath}.${randomUUID()}`;
    await writeFile(temporaryPath, text, { mode: 0o600 });
    await rename(temporaryPath, snapshotPath);
  }

  /** Deletes all snapshots of one trace. */
  async delete(fingerprint: string): Promise<void> {
    await rm(join(this.rootDirectory, fingerprint), { recursive: true, force: true, maxRetries: 3 });
  }

  private getSnapshotPath({ fingerprint }: TraceFileIdentity, sourcePath: string): string {
    return join(this.rootDirectory, fingerprint, createHash('sha256').update(getPathKey(sourcePath)).digest('hex'));
  }

  private async recordUse({ path, fingerprint }: TraceFileIdentity): Promise<void> {
    await mkdir(join(this.rootDirectory, fingerprint), { recursive: true });
    await writeFile(join(this.rootDirectory, fingerprint, TRACE_PATH_FILE), path);
  }

  /**
   * Deletes the snapshots of traces that no longer exist, then those of the least recently used traces other than
   * `current` until `requiredBytes` fit. Returns the free bytes.
   */
  private async evict(current: TraceFileIdentity, requiredBytes: number): Promise<number> {
    const entries = await Promise.all((await readdir(this.rootDirectory)).map((name) => this.inspect(name)));
    const oldestFirst = entries.sort((a, b) => Number(a.exists) - Number(b.exists) || a.usedMs - b.usedMs);
    let freeBytes = entries.reduce((bytes, { sizeBytes }) => bytes - sizeBytes, this.maxBytes);
    for (const { fingerprint, exists, sizeBytes } of oldestFirst) {
      if (fingerprint === current.fingerprint || (exists && freeBytes >= requiredBytes)) continue;
      await this.delete(fingerprint);
      freeBytes += sizeBytes;
    }
    return freeBytes;
  }

  private async inspect(
    fingerprint: string,
  ): Promise<{ fingerprint: string; exists: boolean; usedMs: number; sizeBytes: number }> {
    const directory = join(this.rootDirectory, fingerprint);
    const entry = { fingerprint, exists: true, usedMs: 0, sizeBytes: 0 };
    // Another window may delete or rename these files meanwhile.
    for (const name of await readdir(directory).catch(() => [])) {
      const stats = await stat(join(directory, name)).catch(() => undefined);
      entry.sizeBytes += stats?.size ?? 0;
      if (name !== TRACE_PATH_FILE || !stats?.size) continue;
      entry.usedMs = stats.mtimeMs;
      entry.exists =
        (await readFile(join(directory, name), 'utf8').then(readFingerprint, () => undefined)) === fingerprint;
    }
    return entry;
  }
}
