import { formatDuration } from '../../../text/units';
import type { Source } from '../../format';
import type { DecodeResult } from '../decodeResult';
import type { EventWriter } from '../spans/eventWriter';
import { BatchIndex } from './batchIndex';
import { FutileWakeups } from './futile';
import { OrderingV1 } from './order';

/** The approximate fraction of the decoding time that the scan takes. */
const SCAN_FRACTION = 0.2;

/** Go 1.7 to 1.21. Yields when a block is to be taken from `out`; keeps `result` up to date in case it throws. */
export function* decodeV1(
  source: Source,
  version: number,
  out: EventWriter,
  result: DecodeResult,
): Generator<void, void, void> {
  const start = result.offset;
  const scan = new BatchIndex(source, start);
  while (scan.scanChunk()) {
    out.metadata.fraction = (SCAN_FRACTION * (scan.end - start)) / (source.sizeBytes - start);
    yield;
  }
  if (scan.ticksPerSecond === 0 || scan.batchesByProc.size === 0) {
    result.isTruncated = true;
    if (scan.parseError) throw scan.parseError;
    return;
  }
  result.isStackTableTruncated = scan.isTruncated || !scan.hasStacks || !scan.symbols.hasAllFrameNames();

  const futile = scan.hasFutileWakeups ? new FutileWakeups() : undefined;
  if (futile) {
    const firstPass = new OrderingV1(source, version, scan, out, futile);
    try {
      while (!firstPass.fillBlock()) out.flush();
    } finally {
      out.flush();
      out.timeNs = 0;
    }
    futile.endFirstPass();
  }

  out.useSymbols(scan.symbols.pack());
  const order = new OrderingV1(source, version, scan, out, futile);
  result.hasEvents = true;
  for (let isDone = false; !isDone;) {
    isDone = order.fillBlock();
    result.offset = start + order.progress.bytes;
    out.metadata.fraction = SCAN_FRACTION + ((1 - SCAN_FRACTION) * order.progress.bytes) / (scan.end - start);
    yield;
  }
  result.offset = scan.end;
  if (order.largestRepairNs > 0) {
    result.warnings.push(
      `Some timestamps were out of order, because the CPUs' clocks disagreed. They were repaired by moving events up to ${formatDuration(order.largestRepairNs)} later.`,
    );
  }
  if (scan.parseError) throw scan.parseError;
}
