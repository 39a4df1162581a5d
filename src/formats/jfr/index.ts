import type { Trace } from '../../model/trace';
import { formatBytes, formatCount, formatDuration, formatQuantity } from '../../text/units';
import { InvalidInputError, ParseError } from '../errors';
import type { Format, ReadContext, Source } from '../format';
import { detectSignature } from '../sniff';
import { ChunkCursor } from './chunkCursor';
import { type Chunk, findChunks } from './chunks';
import { ChunkClock, isContinuation } from './clock';
import { CurrentEvent } from './currentEvent';
import { Recorder } from './recorder';
import { WorkerPhaseReader } from './workerPhases/reader';

const STEP_BYTES = 2 ** 21;
const MAX_WARNINGS = 3;
const TRUNCATION_CAUSES = 'The JVM was killed or is still writing, or the copy is incomplete.';

/** Calls `read`, and returns the ParseError that stopped it, if any. */
async function catchParseError(read: () => unknown): Promise<ParseError | undefined> {
  try {
    await read();
    return undefined;
  } catch (error) {
    if (error instanceof ParseError) return error;
    throw error;
  }
}

async function readChunks(
  source: Source,
  trace: Trace,
  { progress }: ReadContext,
  workerPhases: WorkerPhaseReader,
): Promise<void> {
  const chunks = findChunks(source);
  const cursor = new ChunkCursor(source, trace);
  const clock = new ChunkClock();
  const event = new CurrentEvent(trace, cursor, clock);
  const recorder = new Recorder(trace, cursor, event, workerPhases);
  const warnings: string[] = [];
  let recordingCount = 0;
  let previousChunk: Chunk | undefined;
  trace.runtime = 'jvm';
  trace.title = 'JVM';
  trace.heapShowsAllocation = false;

  async function readChunk(chunk: Chunk): Promise<void> {
    cursor.open(chunk);
    cursor.getConstants();
    if (!previousChunk || !isContinuation(previousChunk, chunk)) {
      if (previousChunk) recorder.endRecording();
      trace.wallClockStartMs ??= Number(chunk.startEpochNs) / 1e6;
      clock.beginRecording(chunk, event.latestNs);
      recorder.beginRecording();
      recordingCount++;
    }
    previousChunk = chunk;
    clock.beginChunk(chunk);
    const { completeUntilTicks: wholeUntilTicks } = cursor;
    event.beginChunk(chunk.offset);
    event.extendTo(
      wholeUntilTicks === undefined ? clock.chunkStartNs + chunk.durationNs : clock.timeNs(wholeUntilTicks),
    );
    recorder.beginChunk(chunk);
    while (cursor.position < cursor.eventsEnd) {
      recorder.readEvents(STEP_BYTES);
      await progress((chunk.offset + cursor.position) / source.sizeBytes);
    }
    if (!chunk.isTruncated) return;
    const lostBytes = formatBytes(chunk.sizeBytes - cursor.position);
    warnings.push(
      `The recording is truncated after ${formatDuration(event.latestNs)}; its last ${lostBytes}, and whatever followed, are lost. ${TRUNCATION_CAUSES}`,
    );
  }

  for (const [index, chunk] of chunks.entries()) {
    const parseError = await catchParseError(() => readChunk(chunk));
    const end = chunk.offset + chunk.sizeBytes;
    const strayBytes = (chunks[index + 1]?.offset ?? source.sizeBytes) - end;
    if (parseError) {
      const loss =
        previousChunk === chunk ? 'Some of its events are missing' : `Its ${formatBytes(chunk.sizeBytes)} are lost`;
      const cause = chunk.isTruncated ? ` ${TRUNCATION_CAUSES}` : '';
      warnings.push(
        `Chunk ${index + 1} cannot be read past byte ${formatCount(parseError.offset)}: ${parseError.message}. ${loss}.${cause}`,
      );
    } else if (chunk.isOpen && !chunk.isTruncated) {
      warnings.push(
        `The JVM was killed, or is still writing: the recording ends at its last flush, after ${formatDuration(event.latestNs)}.`,
      );
    } else if (strayBytes > 0) {
      warnings.push(
        `The ${formatBytes(strayBytes)} after chunk ${index + 1} are truncated or corrupt, and are left out.`,
      );
    }
    recorder.endChunk();
    trace.durationNs = event.latestNs;
    await progress(end / source.sizeBytes);
  }
  if (!previousChunk)
    throw new InvalidInputError(
      warnings[0] ?? `This Flight Recorder file is truncated or corrupt in its header. ${TRUNCATION_CAUSES}`,
    );
  await recorder.finish();
  if (workerPhases.corruptCount > 0)
    warnings.push(`Corrupt events are left out: ${formatQuantity(workerPhases.corruptCount, 'phase')} of GC workers.`);

  if (chunks[0].offset > 0)
    warnings.unshift(`The first ${formatBytes(chunks[0].offset)} are corrupt, and are left out.`);
  trace.warnings.push(...warnings.slice(0, MAX_WARNINGS));
  if (warnings.length > MAX_WARNINGS)
    trace.warnings.push(`The corruption affects ${formatQuantity(warnings.length - MAX_WARNINGS, 'more chunk')}.`);
  if (recorder.lostBytes > 0) {
    trace.warnings.push(
      `The JVM dropped ${formatBytes(recorder.lostBytes)} of events. Give the recorder larger buffers, as with -XX:FlightRecorderOptions:memorysize=64m (the default is 10m).`,
    );
  }
  if (recordingCount === 1) return;
  trace.wallClockStartMs = undefined;
  trace.warnings.push(
    `The file joins ${formatCount(recordingCount)} recordings. They are shown end to end, and their collections are numbered on from one to the next.`,
  );
}

export const JFR_FORMAT: Format = {
  recognizes: (head) => detectSignature(head) === 'jfr',
  read(source, trace, context) {
    const workerPhases = new WorkerPhaseReader(source);
    return readChunks(source, trace, context, workerPhases).finally(() => workerPhases.close());
  },
};
