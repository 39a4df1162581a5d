// Records three benchmarks of Go's standard library, unchanged and with 50% more allocation, for gate.mjs.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { provideGo } from '../../scripts/lib/tools.mjs';
import { benchDirectory, runTool } from './inputs.mjs';

export const gateDirectory = join(benchDirectory, 'gate');

/** `statement` is the first in the benchmark's loop. */
const BENCHMARKS = [
  {
    name: 'BenchmarkParse',
    file: 'go/parser/performance_test.go',
    statement: 'if _, err := ParseFile(token.NewFileSet(), "", src, ParseComments);',
  },
  {
    name: 'BenchmarkCodeUnmarshal',
    file: 'encoding/json/bench_test.go',
    statement: 'var r codeResponse\n\t\t\tif err := Unmarshal(codeJSON, &r);',
  },
  { name: 'BenchmarkCompile/Medium', file: 'regexp/all_test.go', statement: 'if _, err := Compile(data.re);' },
];

/** Returns a `go test` flag that makes each iteration allocate `extraBytes` more, in 256-byte objects. */
function writeOverlay(sourcePath, statement, extraBytes, stem) {
  const source = readFileSync(sourcePath, 'utf8');
  if (!source.includes(statement)) throw new Error(`${sourcePath} does not contain: ${statement}`);
  const loop = `for range ${Math.round(extraBytes / 256)} { allocateExtra() }\n`;
  const helper = '\n//go:noinline\nfunc allocateExtra() *[256]byte { return new([256]byte) }\n';
  writeFileSync(`${stem}.go`, source.replace(statement, loop + statement) + helper);
  writeFileSync(`${stem}.overlay`, JSON.stringify({ Replace: { [sourcePath]: `${stem}.go` } }));
  return `-overlay=${stem}.overlay`;
}

/** The fraction of all CPUs that other processes use. */
async function measureBusyFraction() {
  const sumIdleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0);
  const [startMs, idleMs] = [performance.now(), sumIdleMs()];
  await sleep(300);
  return 1 - (sumIdleMs() - idleMs) / (performance.now() - startMs) / cpus().length;
}

/** Adds `roundCount` recordings of each variant. Each has a `.json` file with the machine's load at the time. */
export async function recordRounds(roundCount, cliPath = 'dist/cli.js') {
  mkdirSync(gateDirectory, { recursive: true });
  const go = provideGo();
  const goroot = runTool(go, ['env', 'GOROOT']);
  for (let round = 0; round < roundCount; round++) {
    for (const { name, file, statement } of BENCHMARKS) {
      const sourcePath = join(goroot, 'src', file);
      const record = async (variant, ...flags) => {
        const stem = join(gateDirectory, `${name.replace('/', '-')}-${variant}-${Date.now()}`);
        const busyBefore = await measureBusyFraction();
        const options = ['--go', go, '--package', join(sourcePath, '..'), '-o', `${stem}.trace`];
        runTool(process.execPath, [cliPath, 'record', 'test', name, ...options, '--', '-vet=off', ...flags]);
        const busyFractions = [busyBefore, await measureBusyFraction()];
        writeFileSync(`${stem}.json`, JSON.stringify({ name, variant, busyFractions, loadAverage: loadavg()[0] }));
        return Number(/(\d+) B\/op/.exec(readFileSync(`${stem}.bench.txt`, 'utf8'))[1]);
      };
      const bytesPerOp = await record('unchanged');
      const overlayStem = join(gateDirectory, name.replace('/', '-'));
      await record('changed', writeOverlay(sourcePath, statement, bytesPerOp / 2, overlayStem));
    }
  }
}
