// Whether time grows in proportion to the input: ten times the input may take at most twelve times as long.
import { provideInput } from './inputs.mjs';
import { getGclensCommand, measureInterleaved } from './processTiming.mjs';
import { formatTime } from './report.mjs';

const MAX_GROWTH = 12;
const SUMMARY = ['summary'];
const QUEUED_LATENCY = ['latency', '--task', 'queued'];

/** A title, the small and the large input, and the commands to time. */
const INPUT_PAIRS = [
  ['Tasks queued on a mutex', 'queue-9000.trace', 'queue-90000.trace', SUMMARY, QUEUED_LATENCY],
  ['Tasks woken by a broadcast', 'broadcast-9000.trace', 'broadcast-90000.trace', SUMMARY, QUEUED_LATENCY],
  [
    'Shop',
    'shop-small.trace',
    'shop.trace',
    SUMMARY,
    ['latency', '--task', 'checkout'],
    ['allocations', '--by', 'task'],
  ],
  ['100,000 goroutines', 'goroutines-10mb.trace', 'goroutines.trace', SUMMARY],
  ['Deep and varied stacks', 'stacks-10mb.trace', 'stacks.trace', SUMMARY],
  ['Regions and logs', 'regions-10mb.trace', 'regions.trace', SUMMARY, ['allocations', '--by', 'region']],
  ['64 Ps', 'procs-10mb.trace', 'procs.trace', SUMMARY],
  ['JFR', 'g1.jfr', 'g1-10x.jfr', SUMMARY],
  ['Synthetic G1 log', 'g1-50mb.log', 'g1.log', SUMMARY],
];

/** Start-up time is left out, since it would hide the growth. The ratio is scaled to exactly ten times the bytes. */
export async function* measureGrowthRows() {
  for (const [title, smallName, largeName, ...commands] of INPUT_PAIRS) {
    const files = [await provideInput(smallName), await provideInput(largeName)];
    for (const args of commands) {
      const [startUp, ...results] = measureInterleaved(
        getGclensCommand('--version'),
        ...files.map(({ path }) => getGclensCommand(...args, path)),
      );
      const [smallMs, largeMs] = results.map(({ ms }) => ms - startUp.ms);
      const sizeRatio = files[1].bytes / files[0].bytes;
      const growth = (10 * largeMs) / smallMs / sizeRatio;
      yield {
        title: `${title}: ${args[0]} of ${sizeRatio.toFixed(1)}× the input`,
        measured: `${formatTime(largeMs)} against ${formatTime(smallMs)}: ${growth.toFixed(1)}× for 10×`,
        target: `at most ${MAX_GROWTH}×`,
        isMet: growth <= MAX_GROWTH,
      };
    }
  }
}
