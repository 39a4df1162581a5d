// How fast files open. `gclens summary` builds the editor's index and then computes its first tab.
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { benchDirectory, MB, provideInput } from './inputs.mjs';
import {
  getGoReaderCommand,
  getGoToolTraceCommand,
  getJdkReaderCommand,
  getJfrViewCommand,
  getLineReaderCommand,
} from './peers.mjs';
import { getGclensCommand, getGclensCommandForCores, measureInterleaved, runOnce } from './processTiming.mjs';
import { createMemoryRow, createRatioRow, formatSize, formatTime } from './report.mjs';

const WINDOW_NS = 10e9;
const BYTES_PER_COLLECTION = 1000;

export async function measureGoLoadRows(name, title, factor) {
  const file = await provideInput(name);
  const [ours, peer] = measureInterleaved(getGclensCommand('summary', file.path), getGoReaderCommand(file));
  return [
    createRatioRow(`${title}, ${formatSize(file.bytes)}: full index`, ours, peer, "Go's reader", factor),
    createMemoryRow(`${title}: peak memory`, ours, file.bytes, 3),
    {
      title: `${title}: serial part of the CPU time`,
      measured: `${formatTime(ours.mainThreadCpuMs)} of ${formatTime(ours.cpuMs)}: ${Math.round((100 * ours.mainThreadCpuMs) / ours.cpuMs)}%`,
      target: 'at most 25%',
      isMet: ours.mainThreadCpuMs <= 0.25 * ours.cpuMs,
    },
  ];
}

/** The times say little past the machine's own cores, but the memory does. */
export async function measurePoolRows() {
  const { path } = await provideInput('shop.trace');
  const coreCounts = [1, 2, 3, 4];
  const results = measureInterleaved(...coreCounts.map((count) => getGclensCommandForCores(count, 'summary', path)));
  return results.map(({ ms, cpuMs, peakBytes }, index) => ({
    title: `The shop, decoder threads: ${coreCounts[index] - 1}`,
    measured: `${formatTime(ms)}, CPU ${formatTime(cpuMs)}, ${formatSize(peakBytes)}`,
  }));
}

export async function measurePprofRows() {
  const file = await provideInput('shop-small.trace');
  const output = join(benchDirectory, 'block.pprof');
  const command = getGclensCommand('profile', file.path, '--kind', 'block', '--format', 'pprof', '-o', output);
  return [
    createRatioRow(
      `${formatSize(file.bytes)} trace to a pprof file`,
      ...measureInterleaved(command, getGoToolTraceCommand(file)),
      'go tool trace',
      10,
    ),
  ];
}

export async function measureJfrRows() {
  const file = await provideInput('g1.jfr');
  const [ours, peer, view, windowed] = measureInterleaved(
    getGclensCommand('summary', file.path),
    getJdkReaderCommand(file),
    getJfrViewCommand(file),
    getGclensCommand('summary', file.path, '--from', '5s', '--to', '15s'),
  );
  return [
    createRatioRow(`JFR, ${formatSize(file.bytes)}: full index`, ours, peer, 'a RecordingFile loop', 2),
    {
      title: 'JFR: against jfr view gc-parallel-phases',
      measured: `${formatTime(ours.ms)} against ${formatTime(view.ms)}: ${(view.ms / ours.ms).toFixed(2)}×`,
    },
    createMemoryRow('JFR: peak memory', ours, file.bytes, 2),
    { title: 'JFR: a 10 s window', measured: `${formatTime(windowed.ms)}, ${formatSize(windowed.peakBytes)}` },
  ];
}

export async function measureBugreportRows() {
  const file = await provideInput('bugreport.txt');
  const [ours, peer] = measureInterleaved(getGclensCommand('summary', file.path), getLineReaderCommand(file));
  return [
    createRatioRow(`Synthetic bugreport, ${formatSize(file.bytes)}`, ours, peer, 'a readline loop', 1),
    createMemoryRow('Bugreport: peak memory', ours, file.bytes, 0, 300 * MB),
  ];
}

export async function* measureGcLogRows() {
  for (const name of ['g1.log', 'gctrace.log', 'gctrace-sparse.log']) {
    const file = await provideInput(name);
    const [ours, peer] = measureInterleaved(getGclensCommand('summary', file.path), getLineReaderCommand(file));
    const { cycles } = JSON.parse(runOnce(getGclensCommand('summary', file.path, '--json'), 'pipe').stdout).gc;
    yield createRatioRow(`Synthetic ${name}, ${formatSize(file.bytes)}`, ours, peer, 'a readline loop', 1);
    yield {
      title: `${name}: CPU time`,
      measured: `${formatTime(ours.cpuMs)} against ${formatTime(peer.cpuMs)}, at load ${loadavg()[0].toFixed(1)}`,
    };
    yield createMemoryRow(
      `${name}, ${cycles} collections: peak memory`,
      ours,
      0,
      0,
      150 * MB + cycles * BYTES_PER_COLLECTION,
    );
  }
}

export async function measureScaleRows() {
  const files = [await provideInput('shop-100mb.trace'), await provideInput('shop-1gb.trace')];
  const results = measureInterleaved(...files.map(({ path }) => getGclensCommand('summary', path)));
  const createRow = (title, statistic, format) => {
    const [small, large] = results.map((result, index) => (result[statistic] * MB) / files[index].bytes);
    return {
      title: `${formatSize(files[1].bytes)} trace against ${formatSize(files[0].bytes)}: ${title} a megabyte`,
      measured: `${format(large)} against ${format(small)}: ${(large / small).toFixed(2)}×`,
      target: 'at most 1.2×',
      isMet: large <= 1.2 * small,
    };
  };
  return [
    createRow('time', 'ms', formatTime),
    createRow('memory', 'peakBytes', (bytes) => `${(bytes / MB).toFixed(2)} MB`),
  ];
}

/** A window's size in the file is estimated from its goroutines, and its peer is the whole shop, scaled to that size. */
export async function* measureWindowRows() {
  const [file, shop] = [await provideInput('shop-2gb.trace'), await provideInput('shop.trace')];
  const getCommand = (path, ...args) => getGclensCommand('summary', path, '--json', ...args);
  const readSummary = (command) => JSON.parse(runOnce(command, 'pipe').stdout);
  const { durationNs } = readSummary(getCommand(file.path, '--to', '1ms'));
  const bytesPerGoroutine = shop.bytes / readSummary(getCommand(shop.path)).go.goroutines;
  for (const [position, fromNs] of Object.entries({ early: 5e9, late: durationNs - 1.5 * WINDOW_NS })) {
    const command = getCommand(file.path, '--from', `${fromNs}ns`, '--to', `${fromNs + WINDOW_NS}ns`);
    const windowBytes = readSummary(command).go.goroutines * bytesPerGoroutine;
    const [ours, whole] = measureInterleaved(command, getCommand(shop.path));
    const scaledMs = (whole.ms * windowBytes) / shop.bytes;
    const title = `A 10 s window (${formatSize(windowBytes)}), ${position} in ${formatSize(file.bytes)}`;
    yield {
      title,
      measured: `${formatTime(ours.ms)} against ${formatTime(scaledMs)}: ${(ours.ms / scaledMs).toFixed(2)}×`,
      target: 'at most 1.5× a file of its size',
      isMet: ours.ms <= 1.5 * scaledMs,
    };
    yield createMemoryRow(`${title}: peak memory`, ours, windowBytes, 3);
  }
}

export async function measureCommandRows() {
  const sample = 'media/sample/shop-1.26.trace';
  const [bare, start, small] = measureInterleaved(
    [process.execPath, '-e', '0'],
    getGclensCommand('--version'),
    getGclensCommand('summary', sample),
  );
  const { path } = await provideInput('shop.trace');
  return [
    { title: 'gclens --version', measured: `${formatTime(start.ms)}; Node alone ${formatTime(bare.ms)}` },
    { title: 'gclens summary of the sample', measured: formatTime(small.ms) },
    ...[
      ['summary', '--json'],
      ['latency', '--task', 'checkout'],
      ['goroutines', '--json'],
    ].map((args) => ({
      title: `gclens ${args.join(' ')} of the shop, one run`,
      measured: formatTime(runOnce(getGclensCommand(...args, path)).ms),
    })),
  ];
}
