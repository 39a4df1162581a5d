import { closeSync, constants, openSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { formatBytes } from '../../text/units';
import { InvalidInputError } from '../errors';
import type { Source } from '../format';
import { LIMITS } from '../limits';

const RATIO_APPLIES_FROM_BYTES = 256 * 2 ** 20;
/** Windows' _O_TEMPORARY, which deletes a file when it is closed. `fs.constants` lacks it in Node.js 22. */
const WINDOWS_DELETE_ON_CLOSE = 0x40;

/**
 * A private temporary file that gives readers random access to decompressed bytes at no cost in memory.
 * The system deletes it when it is closed or its thread ends, however that happens.
 */
export class Spool implements Source {
  readonly fd: number;
  sizeBytes = 0;

  constructor(
    private readonly compressedBytes: number,
    platform = process.platform,
  ) {
    const path = join(tmpdir(), `gc-lens-${crypto.randomUUID()}`);
    const flags = constants.O_RDWR | constants.O_CREAT | constants.O_EXCL;
    this.fd = openSync(path, platform === 'win32' ? flags | WINDOWS_DELETE_ON_CLOSE : flags, 0o600);
    // POSIX keeps an unlinked file's data until its last descriptor is closed.
    if (platform !== 'win32') unlinkSync(path);
  }

  /** Writes without buffering, so that all that came before a corrupt block is kept. */
  createSink(): Writable {
    return new Writable({
      write: (chunk: Uint8Array, _encoding, done) => {
        try {
          this.append(chunk);
          done();
        } catch (error) {
          done(error as Error);
        }
      },
    });
  }

  checkSize(bytes: number): void {
    const limit = Math.min(
      LIMITS.decompressedBytes,
      Math.max(RATIO_APPLIES_FROM_BYTES, this.compressedBytes * LIMITS.compressionRatio),
    );
    if (bytes <= limit) return;
    throw new InvalidInputError(
      `The file decompresses to over ${formatBytes(limit)}. The limit is ${formatBytes(LIMITS.decompressedBytes)}, and ${LIMITS.compressionRatio} times the archive's size.`,
    );
  }

  private append(chunk: Uint8Array): void {
    this.checkSize(this.sizeBytes + chunk.length);
    try {
      writeFileSync(this.fd, chunk);
    } catch (error) {
      throw new InvalidInputError(`The file cannot be decompressed into ${tmpdir()}: ${(error as Error).message}.`);
    }
    this.sizeBytes += chunk.length;
  }

  close(): void {
    closeSync(this.fd);
  }
}
