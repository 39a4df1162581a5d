import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { type Entry, fromRandomAccessReaderPromise, RandomAccessReader, type ZipFile } from 'yauzl';
import { isRotationSet } from '../../api/rotatedFiles';
import { InvalidInputError } from '../errors';
import { HEAD_BYTES, type Source } from '../format';
import { detectFormat } from '../registry';
import { detectSignature } from '../sniff';
import { readChunks } from '../source';

/** An Android bugreport names its main text in this entry. */
const BUGREPORT_POINTER = 'main_entry.txt';

/** Lets the library read a file that it must not close. */
class SourceReader extends RandomAccessReader {
  constructor(private readonly source: Source) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(readChunks(this.source, start, end, HEAD_BYTES), { objectMode: false });
  }
}

/** Names are decoded here because the library rejects a whole archive for one that is unsafe to extract. */
function getEntryName(entry: Entry): string {
  return entry.fileNameRaw.toString();
}

async function readEntryHead(zip: ZipFile, entry: Entry): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of await zip.openReadStreamPromise(entry)) {
    chunks.push(chunk);
    length += chunk.length;
    if (length >= HEAD_BYTES) break;
  }
  return Buffer.concat(chunks, Math.min(length, HEAD_BYTES));
}

async function findCandidateEntries(zip: ZipFile, files: Entry[]): Promise<Entry[]> {
  if (files.length === 1) return files;
  const pointer = files.find((entry) => getEntryName(entry) === BUGREPORT_POINTER && entry.uncompressedSize < 1024);
  const mainName = pointer && (await text(await zip.openReadStreamPromise(pointer))).trim();
  const main = files.find((entry) => getEntryName(entry) === mainName);
  if (main) return [main];

  const recordings: Entry[] = [];
  const archives: Entry[] = [];
  for (const entry of files) {
    const head = await readEntryHead(zip, entry);
    if (detectSignature(head) !== undefined && detectSignature(head) !== 'jfr') archives.push(entry);
    else if (detectFormat(head)) recordings.push(entry);
  }
  // CI archives are full of jars and gzipped profiles, which should not turn one trace into a question.
  const named = archives.filter((entry) => /trace|\.jfr/i.test(getEntryName(entry).replace(/.*\//, '')));
  return recordings.length + named.length > 0 ? [...recordings, ...named] : archives;
}

async function isRotatedLog(zip: ZipFile, entries: Entry[]): Promise<boolean> {
  if (!isRotationSet(entries.map(getEntryName))) return false;
  for (const entry of entries) if (!detectFormat(await readEntryHead(zip, entry))?.linePattern) return false;
  return true;
}

async function* concatenateEntries(zip: ZipFile, entries: Entry[]): AsyncGenerator<Buffer> {
  for (const entry of entries) {
    yield* await zip.openReadStreamPromise(entry);
    yield Buffer.from('\n');
  }
}

/** The entry that the user named. It may be in any of several nested archives. */
export interface EntryRequest {
  /** Cleared by the archive that has it. */
  name?: string;
  /** The entries that were opened instead, on the way in. */
  openedNames: string[];
}

/** The one recording in the archive, or the requested entry if there are several. */
export async function openZipEntry(
  source: Source,
  request: EntryRequest,
): Promise<{ stream: Readable; sizeBytes: number }> {
  const options = { lazyEntries: true, autoClose: false, decodeStrings: false };
  const zip = await fromRandomAccessReaderPromise(new SourceReader(source), source.sizeBytes, options);
  const files: Entry[] = [];
  for await (const entry of zip.eachEntry()) {
    if (entry.uncompressedSize > 0 && !getEntryName(entry).startsWith('__MACOSX/')) files.push(entry);
  }
  const readable = files.filter((entry) => entry.canDecodeFileData());
  if (readable.length === 0 && files.length > 0) {
    throw new InvalidInputError(
      'This zip file is encrypted, or compressed by a method other than deflate. Extract it first.',
    );
  }
  const requested = readable.filter((entry) => getEntryName(entry) === request.name);
  const found = requested.length > 0 ? requested.slice(0, 1) : await findCandidateEntries(zip, readable);
  if (found.length === 0) throw new InvalidInputError('This zip file holds no recording that GC Lens knows.');
  if (await isRotatedLog(zip, found)) {
    const sizeBytes = found.reduce((bytes, entry) => bytes + entry.uncompressedSize, 0);
    request.openedNames.push(getEntryName(found[0]));
    return { stream: Readable.from(concatenateEntries(zip, found)), sizeBytes };
  }
  if (found.length > 1) {
    const entries = found.map(getEntryName);
    throw new InvalidInputError(`This zip file holds ${entries.length} recordings. Choose one.`, { entries });
  }
  if (requested.length > 0) request.name = undefined;
  else request.openedNames.push(getEntryName(found[0]));
  return { stream: await zip.openReadStreamPromise(found[0]), sizeBytes: found[0].uncompressedSize };
}
