// The entry point of a thread that decodes generations of a Go trace, while the engine's thread stitches them.
import { parentPort, workerData } from 'node:worker_threads';
import { createBlockDecoder } from './decode';
import type { DecoderThreadData } from './decoderPool';
import { createBlocks } from './spans/spanBlock';

const { ring, releasedCount, ...job } = workerData as DecoderThreadData;
const blocks = createBlocks(ring);
const decodeBlock = createBlockDecoder(job);

for (let writtenCount = 0; ; writtenCount++) {
  const countWhenFull = writtenCount - blocks.length;
  while (Atomics.load(releasedCount, 0) === countWhenFull) Atomics.wait(releasedCount, 0, countWhenFull);
  const header = decodeBlock(blocks[writtenCount % blocks.length]);
  if (!header) break;
  // Transferring a buffer would have V8 check for that at each access to any typed array.
  parentPort?.postMessage(header);
}
