import { describe, expect, it } from 'vitest';
import { formatFileAndLine } from '../../../src/text/frames';
import { formatShortFunction, removeImportPaths } from '../../../webview/components/frameNames';
import {
  findNodeAt,
  getNeighbor,
  getParent,
  getWidestChild,
  ROOT,
  searchFlame,
} from '../../../webview/views/flame/flameTree';
import { splitStackRuns } from '../../../webview/views/sections/stackRuns';
import { formatCell, measureColumns } from '../../../webview/views/table/cells';

const createFrame = (name) => ({
  function: name,
  file: 'a.go',
  line: 1,
  origin: name.startsWith('runtime.') ? 'runtime' : 'own',
});

describe('a flame graph', () => {
  //  main 10
  //  log 2 | walk 8
  //          walk 5 | log 1
  const flame = {
    frames: ['main', 'log', 'walk'].map(createFrame),
    frame: Int32Array.of(0, 1, 2, 2, 1),
    depth: Uint16Array.of(0, 1, 1, 2, 2),
    offset: Float64Array.of(0, 0, 2, 2, 7),
    value: Float64Array.of(10, 2, 8, 5, 1),
    total: 10,
  };

  it('finds the node under the pointer, and none in a gap', () => {
    expect([
      findNodeAt(flame, 0, 5),
      findNodeAt(flame, 2, 2),
      findNodeAt(flame, 3, 7.5),
      findNodeAt(flame, 3, 9),
    ]).toEqual([ROOT, 2, 4, undefined]);
  });

  it('goes down by the widest child, and stops at a leaf', () => {
    expect([ROOT, 0, 2, 3].map((node) => getWidestChild(flame, node))).toEqual([0, 2, 3, 3]);
  });

  it('goes up to the root, and sideways to the end of the row', () => {
    expect([4, 2, 0, ROOT].map((node) => getParent(flame, node))).toEqual([2, 0, ROOT, ROOT]);
    expect([getNeighbor(flame, 1, 1), getNeighbor(flame, 2, 1), getNeighbor(flame, 4, -1)]).toEqual([2, 2, 3]);
  });

  it('counts a recursive match once, and separate matches each', () => {
    expect(['WALK', 'log', 'absent'].map((text) => searchFlame(flame, text).value)).toEqual([8, 3, 0]);
  });
});

describe('a stack', () => {
  const shown = (...names) =>
    splitStackRuns(names.map(createFrame)).map(({ frames, folded }) =>
      folded ? `(${frames.length})` : frames.map((frame) => frame.function).join(' '),
    );

  it('folds runs of runtime frames, but not a single one', () => {
    expect(shown('runtime.gopark', 'runtime.mallocgc', 'render', 'serve', 'runtime.main')).toEqual([
      '(2)',
      'render serve',
      'runtime.main',
    ]);
  });

  it('is shown whole if all of it is the runtime’s', () => {
    expect(shown('runtime.gopark', 'runtime.bgsweep')).toEqual(['runtime.gopark runtime.bgsweep']);
  });

  it('drops import paths and directories, but leaves type arguments alone', () => {
    expect(formatShortFunction('net/http.(*conn).serve')).toBe('http.(*conn).serve');
    expect(removeImportPaths('At 5 MiB/s, github.com/a/b/v1.(*API).respond (api.go:4) and net/http.Get')).toBe(
      'At 5 MiB/s, v1.(*API).respond (api.go:4) and net/http.Get',
    );
    expect(formatShortFunction('G8 runtime/trace.Start.func1')).toBe('G8 trace.Start.func1');
    expect(formatShortFunction('example.com/a/list.Map[example.com/b.T]')).toBe('list.Map[example.com/b.T]');
    expect(formatFileAndLine({ function: 'f', file: 'C:\\shop\\main.go', line: 99 })).toBe('main.go:99');
    expect(formatFileAndLine({ function: 'f', file: 'a/Main.java', line: 0 })).toBe('Main.java');
  });
});

describe('a table', () => {
  it('signs differences, and shows a missing figure as absent', () => {
    const change = { id: 'change', title: 'Change', unit: 'ns', signed: true };
    expect([2e6, -2e6, 0, null].map((value) => formatCell({ value }, change))).toEqual([
      '+2.00 ms',
      '−2.00 ms',
      '0',
      '–',
    ]);
  });

  it('keeps a column wide once a long text has scrolled by', () => {
    const columns = [{ id: 'name', title: 'N', unit: 'text' }];
    const measureWidths = (value, known) =>
      measureColumns({ columns, rows: [{ cells: [{ value }] }] }, known, (text) => text.length);
    expect(measureWidths('f', measureWidths('main.renderPage', []))).toEqual([15]);
  });
});
