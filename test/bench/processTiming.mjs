// Times whole processes, from their start to their exit.
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

const ROUNDS = 3;

export function getNodeCommand(...args) {
  return [process.execPath, '--require', resolve('test/bench/resourceUsage.cjs'), ...args];
}

export function getGclensCommand(...args) {
  return getNodeCommand('dist/cli.js', ...args);
}

/** As on a machine with `coreCount` cores, for the size of the decoder pool. */
export function getGclensCommandForCores(coreCount, ...args) {
  const preload = `data:text/javascript,import os from 'node:os'; os.availableParallelism = () => ${coreCount};`;
  return getNodeCommand('--import', preload, 'dist/cli.js', ...args);
}

/** `peakBytes` and the CPU times are known only for a `getNodeCommand`. Pass 'pipe' to get what it printed. */
export function runOnce([program, ...args], stdout = 'ignore') {
  const startMs = performance.now();
  const { status, error, output } = spawnSync(program, args, {
    stdio: ['ignore', stdout, 'pipe', 'pipe'],
  });
  const ms = performance.now() - startMs;
  if (status !== 0) throw new Error(`${[program, ...args].join(' ')} failed: ${error?.message ?? output[2]}`);
  return { ms, ...JSON.parse(String(output[3]) || '{}'), stdout: output[1] };
}

/** Interleaves the commands, so that all see the same machine load. Returns each one's best times and highest memory. */
export function measureInterleaved(...commands) {
  const results = commands.map(() => ({ ms: Infinity, cpuMs: Infinity, mainThreadCpuMs: Infinity, peakBytes: 0 }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, command] of commands.entries()) {
      const { ms, cpuMs, mainThreadCpuMs, peakBytes } = runOnce(command);
      results[index] = {
        ms: Math.min(ms, results[index].ms),
        cpuMs: Math.min(cpuMs, results[index].cpuMs),
        mainThreadCpuMs: Math.min(mainThreadCpuMs, results[index].mainThreadCpuMs),
        peakBytes: Math.max(peakBytes, results[index].peakBytes),
      };
    }
  }
  return results;
}
