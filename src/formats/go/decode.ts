import { ParseError } from '../errors';
import type { DecodeJob } from './decodeJob';
import type { DecodeResult } from './decodeResult';
import { FIRST_V2_FORMAT } from './header';
import { OrderingDeadlockError } from './merge';
import { EventWriter } from './spans/eventWriter';
import { copyBlock, DECODED_BLOCK, DECODER_GUARD, type SpanBlock, type SpanBlockHeader } from './spans/spanBlock';
import { decodeV1 } from './v1/decode';
import { DecoderV2 } from './v2/decode';

/** Decodes into `DECODED_BLOCK`, a block at a time. The last block of each generation has its result. */
function* decodeGenerations(job: DecodeJob): Generator<SpanBlockHeader, void, void> {
  const { source, header, offsets } = job;
  const decoder = header.version >= FIRST_V2_FORMAT ? new DecoderV2(job) : undefined;
  const out = new EventWriter();
  for (const [index, offset] of offsets.entries()) {
    const result: DecodeResult = { hasEvents: false, offset, isTruncated: false, warnings: [] };
    const steps = decoder?.decodeGeneration(index, out, result) ?? decodeV1(source, header.version, out, result);
    try {
      for (const _ of steps) {
        yield out.flush();
        out.claimCache();
      }
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      result.parseError = { message: error.message, offset: error.offset };
      if (error instanceof OrderingDeadlockError) result.trustedUntilNs = Math.max(0, error.sinceNs);
    }
    yield { ...out.flush(), result };
    if (result.parseError || result.isTruncated) return;
  }
}

/** Returns a function that takes the job's generations from bytes to spans. It fills `block`, until the last result. */
export function createBlockDecoder(job: DecodeJob): (block: SpanBlock) => SpanBlockHeader | undefined {
  const headers = decodeGenerations(job);
  return (block) =>
    DECODER_GUARD.runExclusive(() => {
      const header = headers.next().value ?? undefined;
      if (header) copyBlock(DECODED_BLOCK, block, header);
      return header;
    });
}
