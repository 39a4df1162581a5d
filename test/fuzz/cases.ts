// The child process of the fuzzer: mutates files and opens them until it is told to stop.
import { writeFileSync } from 'node:fs';
import { READERS } from './readers';
import { runAllQueries } from './runAllQueries';

const [reader, path, firstSeed] = process.argv.slice(2);
const OPTIONS = { 'go-window': { window: { fromNs: 500e6, toNs: 550e6 } } };
const originals = READERS[reader]();

function createMutation(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const getRandomBelow = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % Math.max(1, limit);
  };
  let bytes = Buffer.from(originals[getRandomBelow(originals.length)]);
  for (let edits = 1 + getRandomBelow(4); edits > 0; edits--) {
    // Headers and tables lie near the ends.
    const at = [getRandomBelow(bytes.length), getRandomBelow(200), bytes.length - 1 - getRandomBelow(8000)][
      getRandomBelow(3)
    ];
    const [before, after] = [bytes.subarray(0, Math.max(0, at)), bytes.subarray(Math.max(0, at))];
    const from = getRandomBelow(bytes.length);
    bytes = Buffer.concat(
      [
        [before, Buffer.of(getRandomBelow(256)), after.subarray(1)],
        [before, Buffer.of(after[0] ^ (1 << getRandomBelow(8))), after.subarray(1)],
        [before, Buffer.of(after[0] + 1), after.subarray(1)],
        [before, Buffer.alloc(1 + getRandomBelow(9), 0xff), after.subarray(getRandomBelow(10))],
        [before, Buffer.from('9'.repeat(1 + getRandomBelow(30))), after],
        [before, after.subarray(1 + getRandomBelow(64))],
        [before, bytes.subarray(from, from + getRandomBelow(4096)), after],
        [before],
      ][getRandomBelow(8)],
    );
  }
  return bytes;
}

async function main() {
  for (let seed = Number(firstSeed); ; seed++) {
    writeFileSync(path, createMutation(seed));
    await new Promise((sent) => process.send({ seed }, sent));
    const { phase } = await runAllQueries(path, OPTIONS[reader]);
    process.send({ phase, rssBytes: process.memoryUsage.rss() });
  }
}

main();
