import { expect, test } from 'vitest';
import { classifyFrame, findUserFrame } from '../../../src/analysis/frames';
import { createAnalysis } from '../../../src/analysis/plugin';
import { Trace } from '../../../src/model/trace';
import { RUNTIME_PLUGINS } from '../../../src/runtimes';

/** The function that a stack, leaf first, is charged to. */
function findUserFunction(...calls) {
  const { trace } = createAnalysis(new Trace(), RUNTIME_PLUGINS);
  const { stacks, frames, strings } = trace;
  const stack = calls.reduceRight(
    (caller, [name, file]) => stacks.push(caller, frames.intern(strings.intern(name), strings.intern(file), 1)),
    0,
  );
  return findUserFrame(trace, stack).function;
}

const MARSHAL = [
  ['runtime.mallocgc', 'malloc.go'],
  ['reflect.New', 'value.go'],
  ['encoding/json.(*encodeState).marshal', 'encode.go'],
];

test.each([
  ['a program', ['main.serve', 'main.go'], 'main.serve'],
  ["another package's test", ['example.com/app.TestServe', 'app_test.go'], 'example.com/app.TestServe'],
  ['its own benchmark', ['encoding/json.BenchmarkMarshal', 'bench_test.go'], MARSHAL[2][0]],
  ['its own external test', ['encoding/json_test.Example', 'example_test.go'], MARSHAL[2][0]],
  ["the runtime's test", ['runtime_test.TestGc', 'gc_test.go'], 'runtime_test.TestGc'],
])('the line that pays when a standard package is called by %s', (_, caller, lead) => {
  expect(findUserFunction(...MARSHAL, caller)).toBe(lead);
});

test.each(['uuid.New', 'simd.LoadFloat32s', 'simd/archsimd.Int32x4.Add'])('%s is in the standard library', (name) => {
  expect(findUserFunction([name, 'std.go'], ['main.serve', 'main.go'])).toBe('main.serve');
});

test("a frame's origin follows the test files that load after it", () => {
  const { trace } = createAnalysis(new Trace(), RUNTIME_PLUGINS);
  const { frames, stacks, strings } = trace;
  const addFrame = ([name, file]) => frames.intern(strings.intern(name), strings.intern(file), 1);
  const marshal = addFrame(MARSHAL[2]);
  const stack = stacks.push(stacks.push(0, marshal), addFrame(MARSHAL[1]));
  expect([classifyFrame(trace, marshal).origin, findUserFrame(trace, stack).function]).toEqual([
    'runtime',
    'reflect.New',
  ]);
  addFrame(['encoding/json.BenchmarkMarshal', 'bench_test.go']);
  expect([classifyFrame(trace, marshal).origin, findUserFrame(trace, stack).function]).toEqual(['own', MARSHAL[2][0]]);
});
