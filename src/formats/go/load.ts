/** Chooses the generations to decode, runs the decoders, and stitches their blocks into the model. */
import { Overview } from '../../model/overview';
import type { Trace } from '../../model/trace';
import { ParseError } from '../errors';
import type { ReadContext, Source } from '../format';
import type { DecodeJob } from './decodeJob';
import type { DecodeResult } from './decodeResult';
import { chooseThreadCount, type Decoder, startDecoders } from './decoderPool';
import { FIRST_V2_FORMAT, HEADER_BYTES, type Header } from './header';
import { ModelBuilder } from './stitch/builder';
import { UnresolvedStateError } from './stitch/goroutines';
import { indexGenerations } from './v2/generationIndex';
import { type Gap, planGaps } from './v2/seekPlan';
import { FIRST_FORMAT_WITH_STATUS_STACKS } from './v2/spec';

interface LoadPlan extends DecodeJob {
  /** By the offset of the generation that follows each. */
  gaps: Map<number, Gap>;
}

async function runSteps<Result>(steps: Generator<void, Result, void>, { progress }: ReadContext): Promise<Result> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await progress(0);
  }
}

async function planLoad(source: Source, header: Header, { window }: Trace, context: ReadContext): Promise<LoadPlan> {
  const start = header.offset + HEADER_BYTES;
  if (header.version < FIRST_V2_FORMAT) return { source, header, offsets: [start], originTicks: 0, gaps: new Map() };
  const generations = await runSteps(indexGenerations(source, header.version, start), context);
  // Without the stacks in statuses, a goroutine's name may show in any generation.
  const canSkip = header.version >= FIRST_FORMAT_WITH_STATUS_STACKS && !context.readsWholeFile;
  const gaps = window && canSkip ? await runSteps(planGaps(generations, window), context) : [];
  const skipped = new Set(gaps.flatMap((gap) => gap.generations));
  return {
    source,
    header,
    offsets: generations.filter((generation) => !skipped.has(generation)).map(({ headers }) => headers.start),
    originTicks: generations[0].headers.firstTicks,
    gaps: new Map(gaps.map((gap) => [gap.endOffset, gap])),
  };
}

async function stitchGeneration(decoder: Decoder, builder: ModelBuilder, context: ReadContext): Promise<DecodeResult> {
  for (;;) {
    const [header, block] = await decoder.readBlock();
    builder.applyBlock(header, block);
    if (header.result) return header.result;
    await context.progress(header.fraction);
  }
}

async function stitchGenerations(plan: LoadPlan, builder: ModelBuilder, context: ReadContext): Promise<DecodeResult> {
  const { gaps, ...job } = plan;
  const decoders = startDecoders(job, context.threadCount ?? chooseThreadCount(job.source.sizeBytes - job.offsets[0]));
  let previous: DecodeResult | undefined;
  try {
    for (const [index, offset] of job.offsets.entries()) {
      builder.beginGeneration(offset, index % decoders.length, gaps.get(offset));
      const result = await stitchGeneration(decoders[index % decoders.length], builder, context).catch(
        (error): DecodeResult => {
          if (!(error instanceof ParseError)) throw error;
          const parseError = { message: error.message, offset };
          return { hasEvents: true, offset, isTruncated: false, warnings: [], parseError };
        },
      );
      // The generation that the last one's late events were moved back for is lost.
      if (!result.hasEvents) builder.advanceClock(previous?.latestCappedNs ?? 0);
      previous = { ...result, hasEvents: result.hasEvents || index > 0 };
      if (result.parseError || result.isTruncated) break;
    }
    return previous as DecodeResult;
  } finally {
    await Promise.all(decoders.map((decoder) => decoder.close()));
  }
}

/** Reads the trace that begins at `header` and ends with `source`. */
export async function loadModel(
  source: Source,
  header: Header,
  trace: Trace,
  context: ReadContext,
): Promise<DecodeResult> {
  const builder = new ModelBuilder(trace);
  try {
    const result = await stitchGenerations(await planLoad(source, header, trace, context), builder, context);
    builder.finish(result.trustedUntilNs);
    result.isStackTableTruncated ||= builder.hasUndefinedStacks && !result.parseError;
    return result;
  } catch (error) {
    if (!(error instanceof UnresolvedStateError)) throw error;
    trace.overview = new Overview();
    trace.isPartial = false;
    return loadModel(source, header, trace, { ...context, readsWholeFile: true });
  }
}
