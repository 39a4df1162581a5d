// Measures the pacer model's error: records fixed work at GOGC=100, predicts other settings, and runs those for real.
// usage: node test/bench/tuning.mjs
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { median } from 'simple-statistics';
import { provideGo } from '../../scripts/lib/tools.mjs';

const BENCHMARKS = [
  ['encoding/json', 'BenchmarkCodeUnmarshal', '150x'],
  ['go/parser', 'BenchmarkParse', '600x'],
];
const SETTINGS = [{ GOGC: '50' }, { GOGC: '200' }, { GOGC: '400' }, { GOGC: 'off', GOMEMLIMIT: '100MiB' }];
const RUN_COUNT = 3;

const go = provideGo();
const directory = mkdtempSync(join(tmpdir(), 'gc-lens-tuning-'));
const runCli = (...args) => JSON.parse(execFileSync(process.execPath, ['dist/cli.js', ...args, '--json']));
const formatMib = (bytes) => Math.round(bytes / 2 ** 20);

for (const [packagePath, name, count] of BENCHMARKS) {
  const binary = join(directory, 'benchmark');
  execFileSync(go, ['test', '-c', '-o', binary, packagePath], { env: { ...process.env, CGO_ENABLED: '0' } });
  const cwd = execFileSync(go, ['list', '-f', '{{.Dir}}', packagePath], { encoding: 'utf8' }).trim();
  const recordTrace = (fileName, settings) => {
    const path = join(dirname(binary), fileName);
    const args = ['-test.run=^$', `-test.bench=^${name}$`, `-test.benchtime=${count}`, `-test.trace=${path}`];
    execFileSync(binary, args, { cwd, env: { ...process.env, ...settings } });
    return path;
  };
  const baseline = recordTrace('baseline.trace', { GOGC: '100' });
  for (const settings of SETTINGS) {
    const limit = settings.GOMEMLIMIT ? ['--gomemlimit', settings.GOMEMLIMIT] : [];
    const { predicted } = runCli('tune', baseline, '--gogc', settings.GOGC, ...limit);
    const runs = Array.from({ length: RUN_COUNT }, () => runCli('tune', recordTrace('rerun.trace', settings)).recorded);
    const { low, high } = predicted.peakHeapBytes;
    console.log(
      `${packagePath} ${name} ${Object.values(settings).join(', ')}:`,
      `cycles ${predicted.cycles} predicted, ${median(runs.map(({ cycles }) => cycles))} measured;`,
      `peak ${formatMib(low)}-${formatMib(high)} MiB predicted, ${formatMib(median(runs.map((run) => run.peakHeapBytes)))} measured;`,
      `GOGC inferred as ${runs.map(({ gogc }) => String(gogc)).join(', ')}`,
    );
  }
}
rmSync(directory, { recursive: true });
