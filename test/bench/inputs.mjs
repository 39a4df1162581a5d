// Records the benchmark's inputs, once, into a directory outside the project.
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { cacheDirectory, provideGo, provideJava, provideOldGo } from '../../scripts/lib/tools.mjs';
import { writeG1Log, writeGctraceLog, writeSparseGctraceLog } from './gcLogs.mjs';

export const MB = 1e6;
export const benchDirectory = join(cacheDirectory, 'bench');
mkdirSync(benchDirectory, { recursive: true });

export function runTool(program, args, { env, cwd } = {}) {
  const goEnv = { CGO_ENABLED: '0', GOTOOLCHAIN: 'local' };
  const options = { cwd, env: { ...process.env, ...goEnv, ...env }, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] };
  return execFileSync(program, args, options).trim();
}

function recordGo(go, source, args, path, bytes) {
  const directory = join(benchDirectory, 'workload');
  rmSync(directory, { recursive: true, force: true });
  cpSync(source, directory, { recursive: true });
  cpSync('test/workloads/sizelimit', directory, { recursive: true });
  if (!existsSync(join(directory, 'go.mod')))
    appendFileSync(join(directory, 'go.mod'), 'module example.com/shapes\ngo 1.22\n');
  runTool(go, ['build', '-trimpath', '-buildvcs=false', '-o', 'workload', '.'], { cwd: directory });
  const env = { GOMAXPROCS: '8', TRACE_PATH: path, TRACE_BYTES: `${bytes}` };
  runTool(join(directory, 'workload'), [...args, '-d', '1h', '-o', path], { env });
  rmSync(directory, { recursive: true });
}

const SHOP_LOAD = ['-workers', '64', '-page', '2048', '-fanout', '4', '-items', '200000'];

function createShopRecorder(bytes, provide = provideGo) {
  return (path) => recordGo(provide(), 'media/sample', SHOP_LOAD, path, bytes);
}

function createShapeRecorder(name, bytes = 100 * MB) {
  return (path) => recordGo(provideGo(), 'test/workloads/shapes', ['-shape', name], path, bytes);
}

/** These shapes end after `taskCount` tasks, far below the size limit. */
function createTaskShapeRecorder(name, taskCount) {
  return (path) =>
    recordGo(provideGo(), 'test/workloads/shapes', ['-shape', name, '-tasks', `${taskCount}`], path, 1000 * MB);
}

/** These benchmarks talk only to servers of their own, on loopback. */
function recordHttp(path) {
  const benchmarks = ['-run', '^$', '-bench', '^BenchmarkClientServer(Parallel)?$', '-benchtime', '30000x'];
  const program = join(benchDirectory, 'http.test');
  runTool(provideGo(), ['test', '-vet=off', '-o', program, '-trace', path, ...benchmarks, 'net/http'], {
    cwd: benchDirectory,
    env: { GOMAXPROCS: '8' },
  });
  rmSync(program);
}

/** Recordings that are joined end to end are one recording. */
function recordJfr(path) {
  const part = join(benchDirectory, 'part.jfr');
  const collector = ['-XX:+UseG1GC', '-Xmx96m', '-Xmn4m', '-XX:ParallelGCThreads=8'];
  const recording = `-XX:StartFlightRecording=settings=profile,jdk.GCPhaseParallel#enabled=true,filename=${part}`;
  const workload = [resolve('test/fixtures/jfr/GcWorkload.java'), '20', '0'];
  do {
    runTool(provideJava(), [...collector, '-XX:-UseDynamicNumberOfGCThreads', recording, ...workload]);
    appendFileSync(path, readFileSync(part));
  } while (statSync(path).size < 100 * MB);
  rmSync(part);
}

async function writeRepeated(path, name, count) {
  const bytes = readFileSync((await provideInput(name)).path);
  for (let copy = 0; copy < count; copy++) appendFileSync(path, bytes);
}

const RECORDERS = {
  'shop-small.trace': createShopRecorder(17 * MB),
  'shop-100mb.trace': createShopRecorder(100 * MB),
  'shop.trace': createShopRecorder(200 * MB),
  'shop-1.21.trace': createShopRecorder(200 * MB, provideOldGo),
  'shop-1gb.trace': createShopRecorder(1000 * MB),
  'shop-2gb.trace': createShopRecorder(2000 * MB),
  'goroutines.trace': createShapeRecorder('goroutines'),
  'stacks.trace': createShapeRecorder('stacks'),
  'regions.trace': createShapeRecorder('regions'),
  'procs.trace': createShapeRecorder('procs'),
  'stacks-10mb.trace': createShapeRecorder('stacks', 10 * MB),
  'regions-10mb.trace': createShapeRecorder('regions', 10 * MB),
  'procs-10mb.trace': createShapeRecorder('procs', 10 * MB),
  'goroutines-10mb.trace': createShapeRecorder('goroutines', 10 * MB),
  'queue-9000.trace': createTaskShapeRecorder('queue', 9000),
  'queue-90000.trace': createTaskShapeRecorder('queue', 90_000),
  'broadcast-9000.trace': createTaskShapeRecorder('broadcast', 9000),
  'broadcast-90000.trace': createTaskShapeRecorder('broadcast', 90_000),
  'http.trace': recordHttp,
  'g1.jfr': recordJfr,
  'g1-10x.jfr': (path) => writeRepeated(path, 'g1.jfr', 10),
  'g1-50mb.log': (path) => writeG1Log(path, 50 * MB),
  'g1.log': (path) => writeG1Log(path, 500 * MB),
  'gctrace.log': (path) => writeGctraceLog(path, 500 * MB),
  'gctrace-sparse.log': (path) => writeSparseGctraceLog(path, 500 * MB),
  'bugreport.txt': async (path) => (await import('./bugreport.mjs')).writeBugreport(path, 200 * MB),
};

export async function provideInput(name) {
  const path = join(benchDirectory, name);
  if (!existsSync(path)) {
    console.error(`Recording ${path}`);
    const partialPath = `${path}.partial`;
    rmSync(partialPath, { force: true });
    await RECORDERS[name](partialPath);
    renameSync(partialPath, path);
  }
  return { name, path, bytes: statSync(path).size };
}
