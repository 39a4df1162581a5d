import { memoizeByOwner } from '../../analysis/coroutine';
import type { Frame, FrameOrigin } from '../../api/frame';
import type { Trace } from '../../model/trace';

// Listed, since a module's own path need not have a dot in it.
const GO_STANDARD_LIBRARY = new Set(
  `archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag fmt go hash
  html image index internal io iter log maps math mime net os path plugin reflect regexp runtime simd slices sort
  strconv strings structs sync syscall testing text time unicode unique uuid vendor weak`.split(/\s+/),
);

/** "encoding/json", of "encoding/json.(*decodeState).value" and of "encoding/json_test.Example". */
function getPackagePath(functionName: string): string {
  return /^(?:[^[(]*\/)?[^.]*/.exec(functionName)?.[0].replace(/_test$/, '') ?? '';
}

/** These are on the stacks of every test. */
const TEST_HARNESS = ['runtime', 'testing'];
const getTestScan = memoizeByOwner((_trace: Trace) => ({ packages: new Set<string>(), frameCount: 0 }));

/** The packages under test are the user's own, wherever they lie. Frames keep coming while a trace loads. */
function findTestedPackages(trace: Trace): Set<string> {
  const scan = getTestScan(trace);
  for (; scan.frameCount < trace.frames.count; scan.frameCount++) {
    const { function: name, file } = trace.frames.describe(scan.frameCount);
    if (file.endsWith('_test.go') && !TEST_HARNESS.includes(getPackagePath(name)))
      scan.packages.add(getPackagePath(name));
  }
  return scan.packages;
}

export function classifyGoFrame({ function: name, file }: Frame, trace: Trace): FrameOrigin {
  if (file.endsWith('_test.go') || findTestedPackages(trace).has(getPackagePath(name))) return 'own';
  const root = /^([^/.]+)(?:\/|\.(?![^/[(]*\/))/.exec(name)?.[1];
  if (!name.includes('.') || file.endsWith('_testmain.go') || GO_STANDARD_LIBRARY.has(root ?? '')) return 'runtime';
  return !name.startsWith('main.') && /@v\d|(^|\/)vendor\/|^external\//.test(file) ? 'library' : 'own';
}

/** Whether a goroutine that starts in this function only writes the trace. */
export function isTracerFunction(name: string): boolean {
  return /^runtime(\/trace\.(Start|\(\*traceMultiplexer\))|\.(traceStartReadCPU|\(\*traceAdvancerState\)))/.test(name);
}

/** Whether a goroutine that starts in this function belongs to the runtime or the tracer. */
export function isRuntimeGoroutine(name: string): boolean {
  return (/^(runtime|unique)\./.test(name) && name !== 'runtime.main') || isTracerFunction(name);
}
