// The reference commands that GC Lens is benchmarked against.
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { provideGo, provideJava } from '../../scripts/lib/tools.mjs';
import { benchDirectory, runTool } from './inputs.mjs';
import { getNodeCommand } from './processTiming.mjs';

export function getGoReaderCommand({ path }) {
  const go = provideGo();
  const sources = join(runTool(go, ['env', 'GOROOT']), 'src');
  const [overlay, program] = [join(benchDirectory, 'overlay.json'), join(benchDirectory, 'read')];
  const main = join(sources, 'internal/trace/read/main.go');
  writeFileSync(overlay, JSON.stringify({ Replace: { [main]: resolve('test/bench/peers/read.go') } }));
  runTool(go, ['build', '-overlay', overlay, '-o', program, 'internal/trace/read'], { cwd: sources });
  return [program, path];
}

/** It needs over 100 times the trace's size in memory. */
export function getGoToolTraceCommand({ path }) {
  return [provideGo(), 'tool', 'trace', '-pprof=sync', path];
}

/** Compiled beforehand, so that only the reading is timed. */
export function getJdkReaderCommand({ path }) {
  const java = provideJava();
  runTool(java, ['-m', 'jdk.compiler/com.sun.tools.javac.Main', '-d', benchDirectory, 'test/bench/peers/Read.java']);
  return [java, '-cp', benchDirectory, 'Read', path];
}

/** The JDK's own table of worker phases. */
export function getJfrViewCommand({ path }) {
  return [provideJava(), '-m', 'jdk.jfr/jdk.jfr.internal.tool.Main', 'view', 'gc-parallel-phases', path];
}

export function getLineReaderCommand({ path }) {
  return getNodeCommand('test/bench/peers/lines.cjs', path);
}
