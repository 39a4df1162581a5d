/** The part of reading a GC log that no runtime changes. */
import { INTERVAL_ROW_BYTES } from '../../model/intervals';
import type { Trace } from '../../model/trace';
import { formatBytes, formatCount, formatDuration, formatQuantity } from '../../text/units';
import { InvalidInputError } from '../errors';
import type { Format, ReadContext, Source } from '../format';
import { LIMITS } from '../limits';
import { PhaseWriter } from '../phases/writer';
import { decodeText, readTextChunks } from '../text';
import type { LogParser } from './parser';
import { normalizeLines } from './prefixes';
import { layOutRuns, type Run } from './runs';
import { LogWriter } from './writer';

type ParserFactory = (trace: Trace, phaseWriter: PhaseWriter) => LogParser;

/** The part of the load that parsing takes. */
const PARSE_FRACTION = 0.8;
const CHUNKS_PER_STEP = 32;
/** With more of its collections missing, a log gives no rates. */
const MAX_MISSING_FRACTION = 0.05;
/** The log's sizes are printed in MiB. */
const HEAP_RESOLUTION_BYTES = 2 ** 20;

/** With the rows that the deferred phases will add. */
function getStagedBytes({ collections, tables }: LogParser): number {
  const phaseCount = tables.pauseSteps.count + tables.phases.count;
  return collections.memoryBytes + tables.memoryBytes + phaseCount * INTERVAL_ROW_BYTES;
}

async function parseLog(source: Source, trace: Trace, parser: LogParser, { progress }: ReadContext): Promise<void> {
  let chunkCount = 0;
  for (const { text, end } of readTextChunks(source)) {
    parser.parseChunk(normalizeLines(text));
    if (++chunkCount % CHUNKS_PER_STEP !== 0) continue;
    trace.stagedBytes = getStagedBytes(parser);
    await progress((PARSE_FRACTION * end) / source.sizeBytes);
    if (!trace.overBudget) continue;
    throw new InvalidInputError(
      `This log needs about ${formatBytes((trace.stagedBytes * source.sizeBytes) / end)}, which exceeds the memory budget. Raise the budget (--memory, or the setting gcLens.memoryBudgetMiB), or split the file.`,
    );
  }
}

function formatRunTitle({ first, durationNs, collectionCount }: Run, index: number): string {
  const parts = [
    `Run ${index + 1}`,
    first.sourceName,
    formatDuration(durationNs),
    formatQuantity(collectionCount, 'GC'),
  ];
  return parts.filter(Boolean).join(' · ');
}

/** Recording 0 is all runs, and recording N is run N. */
function selectRuns(trace: Trace, runs: Run[], recordingIndex = 0): Run[] {
  if (runs.length === 1) return runs;
  trace.recordingTitles = [`All ${formatCount(runs.length)} runs, end to end`, ...runs.map(formatRunTitle)];
  trace.hasRecordingChoiceWarning = true;
  if (runs[recordingIndex - 1]) {
    trace.recordingIndex = recordingIndex;
    return [runs[recordingIndex - 1]];
  }
  trace.warnings.push(
    `The log holds ${formatCount(runs.length)} runs: the process restarted, or several wrote to it. They are shown end to end, and their collections are numbered consecutively. To see one, choose it at the top of the view, or with --part.`,
  );
  return runs;
}

function reportLosses(trace: Trace, runs: Run[], { malformedLineCount }: LogParser): void {
  const missingCount = runs.reduce((count, run) => count + run.missingCount, 0);
  const presentCount = runs.reduce((count, run) => count + run.collectionCount, 0);
  if (malformedLineCount > 0)
    trace.warnings.push(`Truncated or corrupt GC lines are left out (${formatCount(malformedLineCount)}).`);
  if (missingCount === 0) return;
  trace.warnings.push(
    `The log lacks ${formatCount(missingCount)} of ${formatQuantity(missingCount + presentCount, 'collection')}, by their numbers, so totals are too low. Lines were filtered or dropped, or a rotated file is missing.`,
  );
  if (missingCount <= MAX_MISSING_FRACTION * presentCount) return;
  const { capabilities } = trace;
  for (const name of ['gcCycles', 'pauses', 'pauseTimes', 'gcWaits'] as const)
    if (capabilities[name] === 'complete') capabilities[name] = 'sampled';
  capabilities.allocation = 'absent';
}

async function readLog(source: Source, trace: Trace, context: ReadContext, createParser: ParserFactory): Promise<void> {
  const phaseWriter = new PhaseWriter(trace);
  const parser = createParser(trace, phaseWriter);
  await parseLog(source, trace, parser, context);
  const runs = selectRuns(trace, parser.finish(), context.recordingIndex);
  const durationNs = layOutRuns(runs);
  if (durationNs > LIMITS.durationNs) {
    throw new InvalidInputError(
      `This log spans ${formatCount(Math.round(durationNs / 86_400e9))} days, and the limit is 52. Split the file.`,
    );
  }
  const { first, startNs } = runs[0];
  if (runs.length > 1) trace.processStartsNs = runs.map((run) => run.startNs + run.shiftNs);
  else if (Number.isFinite(first.epochMs)) trace.wallClockStartMs = first.epochMs + startNs / 1e6;
  for (const { config } of runs) Object.assign(trace.gcConfig, config);
  trace.isGcLog = true;
  trace.heapShowsAllocation = false;
  trace.heapResolutionBytes = HEAP_RESOLUTION_BYTES;
  parser.describe(trace, runs);
  reportLosses(trace, runs, parser);
  // The views of the collections and the deferred phases keep these tables.
  trace.stagedBytes = getStagedBytes(parser);
  await new LogWriter(trace, parser, durationNs).write(phaseWriter, (fraction) =>
    context.progress(PARSE_FRACTION + (1 - PARSE_FRACTION) * fraction),
  );
}

export function defineLogFormat(linePattern: RegExp, createParser: ParserFactory): Format {
  return {
    linePattern,
    recognizes: (head) => linePattern.test(decodeText(head)),
    read: (source, trace, context) => readLog(source, trace, context, createParser),
  };
}
