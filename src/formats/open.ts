import { closeSync, createReadStream, fstatSync, openSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { OpenOptions } from '../api/info';
import { STANDARD_STREAM } from '../api/standardStream';
import { setReservationBasis } from '../model/table';
import type { Trace } from '../model/trace';
import { createBudgetChecker, getBudgetBytes } from './budget';
import { decompressLayer } from './compression/decompress';
import { concatenateRepository, hasChunks } from './compression/repository';
import { Spool } from './compression/spool';
import type { EntryRequest } from './compression/zip';
import { InvalidInputError } from './errors';
import { type Format, HEAD_BYTES, type ReadContext, type Source } from './format';
import { appendLog, listLogPaths, sortByAge } from './gclog/rotation';
import { LIMITS } from './limits';
import { chooseFormat, findLogFormat } from './registry';
import { detectSignature } from './sniff';
import { readBytes } from './source';
import { createUnknownContentError, rejectUnsupportedFormat } from './unsupportedFormats';

const OPEN_ERRORS: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EACCES: 'You are not allowed to read this file.',
};

const STDIN_FD = 0;

interface Resource {
  close(): void;
}

/** Turns a failed system call into an InvalidInputError. */
function translateOpenError(error: unknown): never {
  const { code = '', message, syscall } = error as NodeJS.ErrnoException;
  throw syscall ? new InvalidInputError(OPEN_ERRORS[code] ?? `The file cannot be opened: ${message}.`) : error;
}

/** Turns a path into decompressed bytes with random access, and owns the files that this takes. */
class SourceOpener {
  /** The input is a pipe, which cannot be read a second time. */
  isStream = false;
  private readonly resources: Resource[] = [];

  constructor(
    private readonly warnings: string[],
    private readonly progress: ReadContext['progress'],
  ) {}

  /** `path` is a file, a pipe, a JFR repository or a directory of rotated logs. */
  async open(path: string, { entry, rotatedPaths = [] }: OpenOptions): Promise<Source> {
    if (rotatedPaths.length > 0) {
      const logs = await this.concatenateLogs([path, ...rotatedPaths]);
      if (!logs)
        throw new InvalidInputError('Only the rotated files of a GC log open together, and these are none.', {
          isUnrelatedFiles: true,
        });
      return logs;
    }
    if (path === STANDARD_STREAM || !statSync(path).isDirectory()) return this.openFile(path, entry);
    const logs = entry === undefined && !hasChunks(path) && (await this.concatenateLogs(listLogPaths(path)));
    if (logs) return logs;
    const spool = this.createSpool();
    this.warnings.push(...(await concatenateRepository(path, spool, entry, this.progress)));
    return spool;
  }

  close(): void {
    for (const resource of this.resources.splice(0)) resource.close();
  }

  private createSpool(compressedBytes = Number.POSITIVE_INFINITY): Spool {
    const spool = new Spool(compressedBytes);
    this.resources.push(spool);
    return spool;
  }

  private async openFile(path: string, entry?: string): Promise<Source> {
    const isStdin = path === STANDARD_STREAM;
    const fd = isStdin ? STDIN_FD : openSync(path, 'r');
    if (!isStdin) this.resources.push({ close: () => closeSync(fd) });
    const stats = fstatSync(fd);
    if (!stats.isFIFO() && !stats.isSocket() && (stats.isFile() || !isStdin))
      return this.decompress({ fd, sizeBytes: stats.size }, entry);
    this.isStream = true;
    const spool = this.createSpool();
    await pipeline(isStdin ? process.stdin : createReadStream('', { fd, autoClose: false }), spool.createSink());
    return this.decompress(spool, entry);
  }

  private async decompress(file: Source, entryName: string | undefined): Promise<Source> {
    const entry: EntryRequest = { name: entryName, openedNames: [] };
    let source = file;
    for (let depth = 0; ; depth++) {
      const compression = detectSignature(readBytes(source, 0, 4));
      if (compression === undefined || compression === 'jfr') break;
      if (depth === LIMITS.compressionDepth)
        throw new InvalidInputError(
          `Compression nesting exceeds the limit of ${LIMITS.compressionDepth}. Decompress the file first.`,
        );
      const spool = this.createSpool(file.sizeBytes);
      const warning = await decompressLayer(compression, source, spool, entry, this.progress);
      if (warning) this.warnings.push(warning);
      source = spool;
    }
    if (entry.name !== undefined && entry.openedNames.length > 0)
      throw new InvalidInputError('This zip file holds one recording, under another name.', {
        entries: entry.openedNames.slice(-1),
      });
    return source;
  }

  /** Leaves out the files that have no GC lines. Undefined if none has any. */
  private async concatenateLogs(paths: string[]): Promise<Source | undefined> {
    const spool = this.createSpool();
    const formats = new Set<Format>();
    for (const path of sortByAge(paths)) {
      const opener = new SourceOpener(this.warnings, this.progress);
      try {
        const source = await opener.openFile(path);
        const format = await findLogFormat(source, readBytes(source, 0, HEAD_BYTES), this.progress);
        if (!format) continue;
        if (formats.add(format).size > 1)
          throw new InvalidInputError('These logs are of different runtimes. Open one of them instead.', {
            isUnrelatedFiles: true,
          });
        await appendLog(source, spool);
      } finally {
        opener.close();
      }
    }
    return formats.size > 0 ? spool : undefined;
  }
}

/** Reads the file into the empty `trace`, or throws an InvalidInputError. */
export async function openTrace(
  path: string,
  trace: Trace,
  options: OpenOptions,
  progress: ReadContext['progress'],
): Promise<void> {
  const opener = new SourceOpener(trace.warnings, progress);
  try {
    const source = await opener.open(path, options).catch(translateOpenError);
    const readsWholeFile = options.readsWholeFile || opener.isStream;
    await readDecompressed(source, trace, { ...options, readsWholeFile }, progress);
  } finally {
    setReservationBasis(0);
    opener.close();
  }
}

async function readDecompressed(
  source: Source,
  trace: Trace,
  options: OpenOptions,
  progress: ReadContext['progress'],
): Promise<void> {
  const head = readBytes(source, 0, HEAD_BYTES);
  rejectUnsupportedFormat(head);
  const format = await chooseFormat(source, head, progress);
  if (!format) throw createUnknownContentError(source, head);
  trace.window = options.window;
  const budgetBytes = getBudgetBytes(options);
  setReservationBasis(Math.min(source.sizeBytes, budgetBytes));
  const checkBudget = createBudgetChecker(trace, source.sizeBytes, budgetBytes);
  await format.read(source, trace, {
    recordingIndex: options.part,
    threadCount: options.threadCount,
    readsWholeFile: options.readsWholeFile,
    progress: (fraction) => {
      checkBudget(fraction);
      return progress(fraction);
    },
  });
}
