/** The section of a dump that follows "Dumping cumulative Gc timings". */

import type { ArtCollector, ArtDump, ArtTotals } from '../../model/art/dump';
import { copyString } from '../text';
import { parseCount, parseDuration, parseRate, parseSize } from './numbers';

/** The section has no last line. Within it, the lines that we do not read come at most a dozen together. */
const MAX_UNKNOWN_LINES = 24;
const COLLECTOR_START = /^Start Dumping (?:histograms|Averages) for (\d{1,12}) iterations for (.+)$/;

const TOTALS = new Map<string, [keyof ArtTotals, (text: string) => number | undefined]>([
  ['Total GC count:', ['totalGcCount', parseCount]],
  ['Total GC time:', ['totalGcNs', parseDuration]],
  ['Total blocking GC count:', ['blockingGcCount', parseCount]],
  ['Total blocking GC time:', ['blockingGcNs', parseDuration]],
  ['Total pre-OOME GC count:', ['preOomeGcCount', parseCount]],
  ['Total time waiting for GC to complete:', ['waitingForGcNs', parseDuration]],
  ['Total mutator paused time:', ['pausedNs', parseDuration]],
  ['Total bytes allocated', ['allocatedBytes', parseSize]],
  ['Free memory until OOME', ['freeUntilOomeBytes', parseSize]],
  ['Max memory', ['maxHeapBytes', parseSize]],
]);

function parseDurationAfter(label: string, words: string[]): number | undefined {
  return words.includes(label) ? parseDuration(words[words.indexOf(label) + 1]) : undefined;
}

/** By wall time and by CPU time. The rates without a unit, which count objects or repeat the bytes, are skipped. */
function parseRates(text: string, { totalTimeNs = 0 }: ArtCollector): (number | undefined)[] {
  if (totalTimeNs < 1e6) return [];
  const [wall, cpu] = text.split(' per cpu-time: ').map((part) => parseRate(part.split(' ').at(-1)));
  return [wall, cpu === 0 && wall !== 0 ? undefined : cpu];
}

/** `text` follows the collector's name. */
function readCollectorLine(collector: ArtCollector, text: string): void {
  const words = text.split(' ');
  if (text.startsWith('paused:')) {
    collector.pauseNs = parseDurationAfter('Sum:', words);
    collector.meanPauseNs = parseDurationAfter('Avg:', words);
    collector.maxPauseNs = parseDurationAfter('Max:', words);
  } else if (text.startsWith('total time:')) {
    collector.totalTimeNs = parseDurationAfter('time:', words);
  } else if (text.startsWith('freed:')) {
    collector.freedBytes = parseSize(words.at(-1));
  } else if (text.startsWith('throughput:')) {
    [collector.freedBytesPerSec, collector.freedBytesPerCpuSec] = parseRates(text, collector);
  } else if (text.startsWith('tracing throughput:')) {
    [collector.tracingBytesPerSec, collector.tracingBytesPerCpuSec] = parseRates(text, collector);
  }
}

/** Returns whether the section is complete. */
export function readTimings(lines: Iterable<string>, dump: ArtDump): boolean {
  let collector: ArtCollector | undefined;
  let unknownLines = 0;

  function readLine(line: string): boolean {
    const start = COLLECTOR_START.exec(line);
    const lastSpace = line.lastIndexOf(' ');
    const total = TOTALS.get(line.slice(0, lastSpace));
    const phaseEnd = line.indexOf(': Sum: ');
    if (start) {
      collector = { name: copyString(start[2]), iterations: Number(start[1]), phaseNs: new Map() };
      dump.collectors.push(collector);
    } else if (total) {
      dump[total[0]] = total[1](line.slice(lastSpace + 1));
      collector = undefined;
    } else if (collector && line.startsWith(`${collector.name} `)) {
      readCollectorLine(collector, line.slice(collector.name.length + 1));
    } else if (collector && phaseEnd > 0) {
      const ns = parseDurationAfter('Sum:', line.split(' '));
      if (ns !== undefined) collector.phaseNs.set(copyString(line.slice(0, phaseEnd)), ns);
    } else {
      return false;
    }
    return true;
  }

  for (const line of lines) {
    if (line.endsWith(' for JIT timings') || line.startsWith('Histogram of GC count')) break;
    unknownLines = readLine(line) ? 0 : unknownLines + 1;
    if (unknownLines > MAX_UNKNOWN_LINES) break;
  }
  // Android 5 ends the section with the waiting time; later versions go on to the blocking collections.
  return dump.waitingForGcNs !== undefined && (dump.totalGcCount === undefined || dump.blockingGcNs !== undefined);
}
